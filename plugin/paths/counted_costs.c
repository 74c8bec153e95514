#include "paths/counted_costs.h"

#include "paths/contexts.h"

#include <limits.h>

Costs counted_costs(Arena *arena, const ProgramProfile *program)
{
    Costs costs = calls_costs(arena, program);
    if (!program_has_contexts(program))
        return costs;
    Arena scratch = {0};
    Contexts contexts =
        contexts_measure(&scratch, program, &(ContextRequest){.budget = INT_MAX, .event = -1});
    /* No chain holds a routine twice, so nothing is added twice. */
    double *sums = NEW(&scratch, double, program->routines.count);
    for (const Context *context = contexts.at; context < contexts.at + contexts.count; context++)
        if (context->routine != OTHER)
            sums[context->routine] += context->inclusive;
    for (int r = 0; r < program->routines.count; r++)
        if (sums[r] > 0)
            costs.inclusive[r] = sums[r] > costs.self[r] ? sums[r] : costs.self[r];
    arena_free(&scratch);
    return costs;
}
