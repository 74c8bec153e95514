/* A function's invocations are the flow through the call graph (Wu and Larus 1994, section 4).
 *
 * Call weights are not probabilities: a function that calls itself twice with probability 0.6 has a
 * gain of 1.2 a level, and its equation has no positive solution. So in each recursive component
 * the calls that close a cycle are scaled down together, until the gain is below a bound.
 * The other calls keep their weights, so that a large component is not starved. */
#include "estimate/calls.h"

#include "estimate/recursion_gain.h"
#include "graph/flow.h"

#include <math.h>

static void damp_recursion(Arena *arena, ProgramProfile *program, CallGraph *calls,
                           double most_gain)
{
    const Components *components = &calls->components;
    GainSearch search = gain_search_make(arena, calls);
    for (int c = 0; c < components->count; c++) {
        if (!component_is_cyclic(&calls->graph, components, c))
            continue;
        /* Calls through several functions keep their mark, as what each passes is only supposed. */
        int size = components->first[c + 1] - components->first[c];
        const RoutineProfile *head =
            &program->routines.at[components->nodes[components->first[c]] - 1];
        double bound = head->most_gain > 0 ? head->most_gain : most_gain;
        if (!head->has_depth)
            recursion_damp(calls, c,
                           fmin(bound / recursion_gain(calls, c, &search, GAIN_ITERATIONS), 1));
        for (int i = components->first[c]; i < components->first[c + 1]; i++)
            program->routines.at[components->nodes[i] - 1].damped = !head->has_depth || size > 1;
    }
}

ProgramProfile calls_solve(Arena *arena, const ProgramProfile *local, Arcs shares, double most_gain)
{
    Arena scratch = {0};
    ProgramProfile program = program_profile_copy(arena, local);
    Arc *arcs = COPY(arena, shares.at, shares.count);
    program.arcs = (Arcs){arcs, shares.count, shares.count};
    program.shares = shares;
    program.most_gain = most_gain;
    double *arc_weight = NEW(&scratch, double, shares.count);
    for (int a = 0; a < shares.count; a++) {
        const Profile *profile = &program.routines.at[arcs[a].caller].profile;
        arc_weight[a] = fmin(profile->call[arcs[a].call] * shares.at[a].count, FLOW_MAX);
        arcs[a].count = 0;
    }
    for (int r = 0; r < program.routines.count; r++)
        program.routines.at[r].damped = false;

    CallGraph calls = call_graph(&scratch, &program, arc_weight);
    damp_recursion(&scratch, &program, &calls, most_gain);
    double *source = NEW(&scratch, double, calls.graph.node_count);
    source[0] = 1;
    Flow flow = flow_solve(&scratch, &calls.graph,
                           &(FlowProblem){.weight = calls.weight, .source = source});

    for (int r = 0; r < program.routines.count; r++)
        program.routines.at[r].invocations = flow.node[r + 1];
    for (int e = 0; e < calls.graph.edge_count; e++)
        if (calls.arc[e] >= 0)
            arcs[calls.arc[e]].count = flow.node[calls.graph.edges[e].from] * calls.weight[e];
    arena_free(&scratch);
    return program;
}
