#include "estimate/recursion_gain.h"

#include "graph/flow.h"

#include <float.h>
#include <math.h>

GainSearch gain_search_make(Arena *arena, const CallGraph *calls)
{
    int n = calls->graph.node_count;
    GainSearch search = {NEW(arena, double, n), NEW(arena, double, n), NEW(arena, double, n)};
    for (int e = 0; e < calls->graph.edge_count; e++)
        if (closes_cycle(calls, e))
            search.level[calls->graph.edges[e].to] = 1;
    return search;
}

/* Sends `entering` through a component once, and gathers what comes round in `again`. */
static void go_round(const CallGraph *calls, int c, double *entering, double *again)
{
    const Components *components = &calls->components;
    for (int i = components->first[c]; i < components->first[c + 1]; i++) {
        int v = components->nodes[i];
        FOR_OUT (e, &calls->graph, v) {
            int to = calls->graph.edges[e].to;
            double *sum = closes_cycle(calls, e) ? &again[to] : &entering[to];
            if (components->of[to] == c)
                *sum = fmin(*sum + entering[v] * calls->weight[e], FLOW_MAX);
        }
    }
}

/* The spectral radius of go_round, by power iteration. The greatest ratio of what comes round to
 * what entered is never below it (Collatz and Wielandt), so stopping early is safe. */
double recursion_gain(const CallGraph *calls, int c, const GainSearch *search, int iterations)
{
    double *level = search->level, *entering = search->entering, *again = search->again;
    const int *nodes = calls->components.nodes;
    int first = calls->components.first[c], end = calls->components.first[c + 1];
    double gain = DBL_MAX;
    for (int iteration = 0; iteration < iterations; iteration++) {
        for (int i = first; i < end; i++) {
            entering[nodes[i]] = level[nodes[i]];
            again[nodes[i]] = 0;
        }
        go_round(calls, c, entering, again);

        double ratio = 0, peak = DBL_MIN;
        for (int i = first; i < end; i++) {
            if (level[nodes[i]] > 0)
                ratio = fmax(ratio, again[nodes[i]] / level[nodes[i]]);
            peak = fmax(peak, again[nodes[i]]);
        }
        gain = fmin(gain, ratio);
        /* Keeping a little of the last level stops a periodic graph from oscillating. */
        for (int i = first; i < end; i++)
            level[nodes[i]] = level[nodes[i]] / 4 + again[nodes[i]] / peak;
    }
    return gain;
}

void recursion_damp(CallGraph *calls, int c, double damping)
{
    const Components *components = &calls->components;
    for (int i = components->first[c]; i < components->first[c + 1]; i++)
        FOR_OUT (e, &calls->graph, components->nodes[i])
            if (closes_cycle(calls, e))
                calls->weight[e] *= damping;
}
