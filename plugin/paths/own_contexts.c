#include "paths/own_contexts.h"

#include <math.h>

static bool is_system(const ProgramProfile *program, int routine)
{
    return routine != OTHER && program->routines.at[routine].fn->flags & FN_SYSTEM;
}

/* By routine: whether it is the user's, or can lead to one that is. */
static const bool *find_leading_out(Arena *arena, const ProgramProfile *program)
{
    Graph calls = arcs_graph(arena, program->routines.count, program->arcs);
    bool *leads_out = NEW(arena, bool, program->routines.count);
    Ints waiting = {0};
    for (int r = 0; r < program->routines.count; r++) {
        leads_out[r] = !is_system(program, r);
        if (leads_out[r])
            PUSH(arena, waiting, r);
    }
    for (int i = 0; i < waiting.count; i++) {
        int callee = waiting.at[i];
        FOR_IN (a, &calls, callee) {
            const Arc *arc = &program->arcs.at[a];
            if (arc->count > 0 && !leads_out[arc->caller]) {
                leads_out[arc->caller] = true;
                PUSH(arena, waiting, arc->caller);
            }
        }
    }
    return leads_out;
}

static void add_calls(Arena *arena, Context *sum, const Context *context)
{
    sum->count += context->count;
    sum->recursive |= context->recursive;
    sum->deepest = fmax(sum->deepest, context->deepest);
    for (int i = 0; i < context->depths.count; i++)
        histogram_add(arena, &sum->depths, context->depths.at[i]);
}

Contexts contexts_fold_system(Arena *arena, const ProgramProfile *program, Contexts contexts)
{
    Arena scratch = {0};
    const bool *leads_out = find_leading_out(&scratch, program);
    int *host = NEW(&scratch, int, contexts.count); /* in `own`: what takes its work */
    Map index = {0};                                /* from parent and routine */
    Contexts own = {0};
    PUSH(arena, own, (Context){.routine = OTHER, .parent = -1});
    *map_slot(&scratch, &index, NULL, map_pair(0, 0)) = 0;
    for (int c = 0; c < contexts.count; c++) {
        const Context *context = &contexts.at[c];
        int parent = context->parent < 0 ? -1 : host[context->parent];
        /* Without a caller there is none to charge. */
        bool folds = parent > 0 &&
                     (context->routine == OTHER ? !leads_out[contexts.at[context->parent].routine]
                                                : is_system(program, context->routine));
        host[c] = parent;
        if (!folds) {
            int *slot =
                map_slot(&scratch, &index, NULL, map_pair(parent + 1, context->routine + 1));
            if (*slot < 0) {
                *slot = own.count;
                PUSH(arena, own, (Context){.routine = context->routine, .parent = parent});
            }
            host[c] = *slot;
            add_calls(arena, &own.at[host[c]], context);
        }
        own.at[host[c]].self += context->self;
        charges_merge(arena, &own.at[host[c]].events, &context->events);
    }
    arena_free(&scratch);
    return own;
}
