#include "features/describe.h"

#include "analysis/analysis.h"
#include "features/relations.h"
#include "features/scope.h"

/* By loop, the runs of its body if they are the same for every entry, or else 0. */
static double *find_trip_counts(Arena *arena, const FunctionAnalysis *analysis)
{
    double *trips = NEW(arena, double, analysis->cfg.loops.count);
    for (int b = 0; b < analysis->fn->cfg.node_count; b++) {
        const Verdict *verdict = &analysis->verdicts.at[b];
        if (verdict->kind == VERDICT_TRIPS && !verdict->varies)
            trips[analysis->cfg.loops.of[b]] =
                verdict->value + passes_beyond_stays(&analysis->cfg, b);
    }
    return trips;
}

static void add_loops(const ProgramProfile *program, const RoutineProfile *routine, Extras *extras)
{
    Arena scratch = {0};
    const FunctionAnalysis *analysis =
        &program->analysis->functions[routine - program->routines.at];
    const double *trips = find_trip_counts(&scratch, analysis);
    for (int b = 0; b < routine->fn->cfg.node_count; b++) {
        int loop = analysis->cfg.loops.of[b];
        extras[b].value[EXTRA_LOOP_DEPTH] = loops_depth(&analysis->cfg.loops, b);
        extras[b].value[EXTRA_TRIP_COUNT] = loop >= 0 ? trips[loop] : 0;
    }
    arena_free(&scratch);
}

Description describe_routine(Arena *arena, const ProgramProfile *program,
                             const RoutineProfile *routine)
{
    const Function *fn = routine->fn;
    Description description = {
        .routine = routine,
        .features = NEW(arena, BlockVector, fn->cfg.node_count),
        .extras = NEW(arena, Extras, fn->cfg.node_count),
        .dominators = dominator_tree(arena, fn),
        .def_use = def_use_graph(arena, fn),
        .milepost = milepost_features(fn),
    };
    for (int b = 0; b < fn->cfg.node_count; b++) {
        description.features[b] = block_vector(fn, b);
        description.extras[b] = block_extras(fn, b);
        description.extras[b].value[EXTRA_FREQUENCY] = routine->profile.block[b];
    }
    add_loops(program, routine, description.extras);
    return description;
}

Descriptions describe_routines(Arena *arena, const ProgramProfile *program, Strings patterns)
{
    Descriptions descriptions = {0};
    Ints chosen = routines_choose(arena, program->code, patterns);
    for (int i = 0; i < chosen.count; i++)
        PUSH(arena, descriptions,
             describe_routine(arena, program, &program->routines.at[chosen.at[i]]));
    return descriptions;
}
