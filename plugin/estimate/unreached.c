#include "estimate/unreached.h"

#include "analysis/handlers.h"
#include "analysis/reachability.h"
#include "base/text.h"
#include "estimate/facts.h"

/* Gives the reason to all that the `waiting` routines can call, and that has no calls. */
static void spread(Arena *arena, const ProgramProfile *program, const Graph *calls, Ints waiting,
                   Unreached reason, uint8_t *reasons)
{
    while (waiting.count) {
        int r = waiting.at[--waiting.count];
        const RoutineProfile *caller = &program->routines.at[r];
        Arena scratch = {0};
        const bool *possible = NULL;
        FOR_OUT (a, calls, r) {
            const Arc *arc = &program->arcs.at[a];
            if (reasons[arc->callee] ||
                program->analysis->functions[arc->callee].stated->never_runs ||
                program->routines.at[arc->callee].invocations > 0)
                continue;
            possible =
                possible ? possible : blocks_possible(&scratch, caller->fn, &caller->profile);
            if (possible[caller->fn->nodes[caller->fn->calls[arc->call]].block]) {
                reasons[arc->callee] = reason;
                PUSH(arena, waiting, arc->callee);
            }
        }
        arena_free(&scratch);
    }
}

/* The libraries call the program's own malloc or operator delete, and its copies of their inline
 * functions, in the place of theirs. */
static bool stands_in_for_library(const ProgramAnalysis *analysis, int r)
{
    const Function *fn = analysis->functions[r].fn;
    if (fn->linkage == LINK_LOCAL)
        return false;
    return ((fn->flags & FN_SYSTEM) && !analysis->flow.calls[r].count) ||
           text_starts(fn->symbol, "_Zn") || text_starts(fn->symbol, "_Zd") ||
           (!(fn->flags & FN_SYSTEM) && library_find(&analysis->library, fn->symbol)->symbol);
}

/* Each unit's copy of an inline function calls that unit's own copy of a header's static function.
 * Only one of the former is linked, so the other units' static functions seem to have no caller. */
static bool is_called_by_copy(const ProgramAnalysis *analysis, const Map *called, int r)
{
    const Function *fn = analysis->functions[r].fn;
    return fn->linkage == LINK_LOCAL && text_starts(fn->symbol, "_Z") &&
           !analysis->flow.calls[r].count && map_find(called, fn->symbol, fn->line) >= 0;
}

uint8_t *unreached_find(Arena *arena, const ProgramProfile *solved)
{
    Arena scratch = {0};
    int count = solved->routines.count;
    uint8_t *reasons = NEW(arena, uint8_t, count);
    double *entries = NEW(&scratch, double, count);
    Ints running = {0}, addressed = {0};
    Map called = {0};
    for (int r = 0; r < count; r++) {
        const RoutineProfile *routine = &solved->routines.at[r];
        entries[r] = routine->entries;
        if (routine->invocations > 0) {
            PUSH(&scratch, running, r);
            *map_slot(&scratch, &called, routine->fn->symbol, routine->fn->line) = r;
        }
    }
    Graph calls = arcs_graph(&scratch, count, solved->arcs);
    spread(&scratch, solved, &calls, running, UNREACHED_EXCEPTIONAL, reasons);

    const bool *handlers = handlers_find(&scratch, &solved->analysis->flow);
    bool is_whole_run = starts_at_main(solved->code, entries);
    const uint8_t *reachability = reachability_find(&scratch, &solved->analysis->flow, entries);
    for (int r = 0; r < count; r++) {
        bool escapes = handlers[r] || reachability[r] == REACHED_ADDRESSED ||
                       is_called_by_copy(solved->analysis, &called, r) ||
                       (is_whole_run && stands_in_for_library(solved->analysis, r));
        if (escapes && !reasons[r] && !solved->analysis->functions[r].stated->never_runs &&
            !solved->analysis->functions[r].stated->is_root &&
            solved->routines.at[r].invocations == 0) {
            reasons[r] = UNREACHED_ESCAPED;
            PUSH(&scratch, addressed, r);
        }
    }
    spread(&scratch, solved, &calls, addressed, UNREACHED_ESCAPED, reasons);
    arena_free(&scratch);
    return reasons;
}
