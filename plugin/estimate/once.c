#include "estimate/once.h"

#include "estimate/frequencies.h"

#include <math.h>
#include <string.h>

/* The calls are an estimate, so later passes are never ruled out, and only in a root are they rare.
 */
#define LEAST_PASSES 2
#define LEAST_PASSES_IN_ROOT 1.001

static bool fit_routine(Arena *arena, RoutineProfile *routine)
{
    const Function *fn = routine->fn;
    Profile *profile = &routine->profile;
    if (!(routine->invocations > 0) || !memchr(profile->fact, FACT_RUNS_ONCE, fn->cfg.edge_count))
        return false;
    BranchProbabilities branches = {COPY(arena, profile->probability, fn->cfg.edge_count),
                                    profile->fact};
    for (int e = 0; e < fn->cfg.edge_count; e++) {
        if (profile->fact[e] != FACT_RUNS_ONCE)
            continue;
        double passes = routine->invocations * profile->block[fn->cfg.edges[e].from];
        branches.probability[e] =
            1 / fmax(passes, routine->entries > 0 ? LEAST_PASSES_IN_ROOT : LEAST_PASSES);
        branches.probability[other_edge(fn, e)] = 1 - branches.probability[e];
    }
    Profile solved = frequencies_solve(arena, fn, &branches);
    solved.evidence = profile->evidence;
    solved.sizes = profile->sizes;
    *profile = solved;
    return true;
}

bool once_apply(Arena *arena, ProgramProfile *program)
{
    bool has_any = false;
    for (int r = 0; r < program->routines.count; r++)
        has_any |= fit_routine(arena, &program->routines.at[r]);
    return has_any;
}
