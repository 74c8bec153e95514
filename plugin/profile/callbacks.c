#include "profile/callbacks.h"

#include "analysis/targets.h"
#include "ir/call_graph.h"
#include "profile/measured.h"

static bool calls_library_by_name(const RoutineProfile *caller, int call)
{
    const Function *fn = caller->fn;
    return caller->callees[call] < 0 && call_symbol(fn, &fn->nodes[fn->calls[call]]);
}

/* Each count is the calls that an estimate would expect. */
static Arcs candidates(Arena *arena, const ProgramAnalysis *analysis, const ProgramProfile *program)
{
    CallTargets targets = targets_find(arena, analysis, NULL);
    Arcs arcs = {0};
    for (const Fan *fan = targets.fans.at; fan < targets.fans.at + targets.fans.count; fan++) {
        const RoutineProfile *caller = &program->routines.at[fan->caller];
        double calls = caller->invocations * caller->profile.call[fan->call] * fan->times;
        if (!(calls > 0) || !calls_library_by_name(caller, fan->call))
            continue;
        for (const int *callee = fan->traced.at; callee < fan->traced.at + fan->traced.count;
             callee++)
            if (program->routines.at[*callee].entries > 0)
                PUSH(arena, arcs, (Arc){fan->caller, fan->call, *callee, calls});
    }
    return arcs;
}

/* By routine: -1 unless a root leads to it, if the callees of `arcs` are no roots. A handler that
 * only installs itself is called from outside after all. */
static const int *reached_without_entries(Arena *arena, const ProgramProfile *program, Arcs arcs)
{
    ProgramProfile trial = program_profile_copy(arena, program);
    trial.arcs = (Arcs){0};
    for (int a = 0; a < program->arcs.count; a++)
        PUSH(arena, trial.arcs, program->arcs.at[a]);
    for (int a = 0; a < arcs.count; a++) {
        PUSH(arena, trial.arcs, arcs.at[a]);
        trial.routines.at[arcs.at[a].callee].entries = 0;
    }
    arcs_merge(&trial.arcs);
    CallGraph calls = solved_call_graph(arena, &trial);
    return graph_search(arena, &calls.graph).pre + 1;
}

void callbacks_attribute(Arena *arena, const ProgramAnalysis *analysis, ProgramProfile *program)
{
    Arena scratch = {0};
    Arcs arcs = candidates(&scratch, analysis, program);
    const int *reached = reached_without_entries(&scratch, program, arcs);
    double *expected = NEW(&scratch, double, program->routines.count);
    for (int a = 0; a < arcs.count; a++)
        expected[arcs.at[a].callee] += arcs.at[a].count;
    for (int a = 0; a < arcs.count; a++) {
        Arc arc = arcs.at[a];
        arc.count = program->routines.at[arc.callee].entries * (arc.count / expected[arc.callee]);
        if (reached[arc.callee] >= 0)
            PUSH(arena, program->arcs, arc);
    }
    for (int a = 0; a < arcs.count; a++)
        if (reached[arcs.at[a].callee] >= 0)
            program->routines.at[arcs.at[a].callee].entries = 0;
    arcs_merge(&program->arcs);
    arena_free(&scratch);
}
