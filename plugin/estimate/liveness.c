#include "estimate/liveness.h"

#include "base/text.h"

/* Routines, then cells, wait to have their references followed. */
typedef struct {
    Arena *arena;
    const Supply *supply;
    uint8_t *routines;
    bool *cells;
    Ints waiting;
} Marker;

static void mark_routine(Marker *marker, int routine, Liveness liveness)
{
    if (routine < 0 || marker->routines[routine] >= liveness)
        return;
    if (marker->routines[routine] == LIVE_NOT)
        PUSH(marker->arena, marker->waiting, routine);
    marker->routines[routine] = liveness;
}

static void mark_cell(Marker *marker, const Cell *cell)
{
    int number = cell && cell->variable ? (int)(cell - marker->supply->cells.at) : -1;
    if (number >= 0 && !marker->cells[number]) {
        marker->cells[number] = true;
        PUSH(marker->arena, marker->waiting, marker->supply->program->routines.count + number);
    }
}

static void follow_routine(Marker *marker, int r)
{
    const Program *program = marker->supply->program;
    const Routine *routine = &program->routines.at[r];
    const Function *fn = routine->fn;
    for (int c = 0; c < fn->call_count; c++)
        mark_routine(marker, routine->callees[c], LIVE_CALLED);
    for (const Node *node = fn->nodes; node < fn->nodes + fn->node_count; node++) {
        if (node->op == OP_GLOBAL)
            mark_cell(marker, place_cell(marker->supply, r, node));
        for (int i = node->op == OP_CALL; i < node->operand_count; i++) {
            const Node *operand = node_operand(fn, node, i);
            if (operand->op == OP_FUNCTION && operand->key)
                mark_routine(marker, program_find(program, routine->unit, operand->key),
                             LIVE_ADDRESSED);
        }
    }
}

static void follow_variable(Marker *marker, const Cell *cell)
{
    for (int i = 0; i < cell->variable->pointers.count; i++) {
        const char *symbol = cell->variable->pointers.at[i].symbol;
        mark_routine(marker, program_find(marker->supply->program, cell->unit, symbol),
                     LIVE_ADDRESSED);
        mark_cell(marker, variable_cell(marker->supply, cell->unit, symbol));
    }
}

uint8_t *liveness_find(Arena *arena, const Supply *supply)
{
    const Program *program = supply->program;
    int count = program->routines.count;
    Marker marker = {
        arena, supply, NEW(arena, uint8_t, count), NEW(arena, bool, supply->cells.count), {0}};
    bool starts_at_main = false;
    for (int r = 0; r < count; r++) {
        if (program->routines.at[r].entries > 0) {
            mark_routine(&marker, r, LIVE_CALLED);
            starts_at_main |= text_equal(program->routines.at[r].fn->symbol, "main");
        }
    }
    /* Code that we do not see ran before any other root, and may have set up anything. */
    for (int r = 0; !starts_at_main && r < count; r++)
        mark_routine(&marker, r, LIVE_CALLED);
    for (int c = 0; !starts_at_main && c < supply->cells.count; c++)
        mark_cell(&marker, &supply->cells.at[c]);

    while (marker.waiting.count) {
        int next = marker.waiting.at[--marker.waiting.count];
        if (next < count)
            follow_routine(&marker, next);
        else
            follow_variable(&marker, &supply->cells.at[next - count]);
    }
    return marker.routines;
}
