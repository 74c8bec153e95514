/* A function's invocations are the flow through the call graph (Wu and Larus 1994, section 4).
 *
 * Call weights are not probabilities: a function that calls itself twice with probability 0.6 has a
 * gain of 1.2 a level, and its equation has no positive solution. So in each recursive component
 * the calls that close a cycle are scaled down together, until the gain is below a bound.
 * The other calls keep their weights, so that a large component is not starved. */
#include "estimate/calls.h"

#include "base/heap.h"
#include "graph/flow.h"

#include <float.h>
#include <math.h>

#define GAIN_ITERATIONS 40

/* Routine r is node r + 1, and node 0 calls the roots. */
typedef struct {
    Graph graph;
    double *weight;
    int *arc; /* by edge; -1 for those of node 0 */
    Components components;
    int *place; /* by node: its index in components.nodes */
} CallGraph;

/* A caller's heaviest calls come first, so that a search makes the lighter ones close cycles. */
static CallGraph call_graph(Arena *arena, const Program *program, const double *arc_weight)
{
    int n = program->routines.count + 1, most = n + program->arcs.count, count = 0;
    Edge *edges = NEW(arena, Edge, most);
    CallGraph calls = {.weight = NEW(arena, double, most), .arc = arena_ints(arena, most, -1)};
    for (int r = 0; r < program->routines.count; r++) {
        if (program->routines.at[r].entries > 0) {
            calls.weight[count] = program->routines.at[r].entries;
            edges[count++] = (Edge){0, r + 1};
        }
    }
    const Arc *arcs = program->arcs.at;
    for (int first = 0, end = 0; first < program->arcs.count; first = end) {
        while (end < program->arcs.count && arcs[end].caller == arcs[first].caller)
            end++;
        const int *order = rank_descending(arena, &arc_weight[first], end - first);
        for (int i = 0; i < end - first && arc_weight[first + order[i]] > 0; i++) {
            int a = calls.arc[count] = first + order[i];
            calls.weight[count] = arc_weight[a];
            edges[count++] = (Edge){arcs[a].caller + 1, arcs[a].callee + 1};
        }
    }

    calls.graph = graph_make(arena, n, edges, count);
    calls.components = graph_components(arena, &calls.graph);
    calls.place = NEW(arena, int, n);
    for (int i = 0; i < n; i++)
        calls.place[calls.components.nodes[i]] = i;
    return calls;
}

static bool closes_cycle(const CallGraph *calls, int edge)
{
    return calls->place[calls->graph.edges[edge].to] <= calls->place[calls->graph.edges[edge].from];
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
static double recursion_gain(const CallGraph *calls, int c, double *level, double *entering,
                             double *again)
{
    const int *nodes = calls->components.nodes;
    int first = calls->components.first[c], end = calls->components.first[c + 1];
    for (int i = first; i < end; i++)
        FOR_OUT (e, &calls->graph, nodes[i])
            if (closes_cycle(calls, e))
                level[calls->graph.edges[e].to] = 1;

    double gain = DBL_MAX;
    for (int iteration = 0; iteration < GAIN_ITERATIONS; iteration++) {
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

static void damp_recursion(Arena *arena, Program *program, CallGraph *calls, double most_gain)
{
    const Components *components = &calls->components;
    int n = calls->graph.node_count;
    double *level = NEW(arena, double, n), *entering = NEW(arena, double, n);
    double *again = NEW(arena, double, n);
    for (int c = 0; c < components->count; c++) {
        if (!component_is_cyclic(&calls->graph, components, c))
            continue;
        double damping = fmin(most_gain / recursion_gain(calls, c, level, entering, again), 1);
        for (int i = components->first[c]; i < components->first[c + 1]; i++) {
            program->routines.at[components->nodes[i] - 1].damped = true;
            FOR_OUT (e, &calls->graph, components->nodes[i])
                if (closes_cycle(calls, e))
                    calls->weight[e] *= damping;
        }
    }
}

void calls_solve(Program *program, Arcs shares, double most_gain)
{
    Arena arena = {0};
    Arc *arcs = program->arcs.at;
    double *arc_weight = NEW(&arena, double, program->arcs.count);
    for (int a = 0; a < program->arcs.count; a++) {
        const Profile *profile = &program->routines.at[arcs[a].caller].profile;
        arc_weight[a] = fmin(profile->call[arcs[a].call] * shares.at[a].count, FLOW_MAX);
        arcs[a].count = 0;
    }
    for (int r = 0; r < program->routines.count; r++)
        program->routines.at[r].damped = false;

    CallGraph calls = call_graph(&arena, program, arc_weight);
    damp_recursion(&arena, program, &calls, most_gain);
    double *source = NEW(&arena, double, calls.graph.node_count);
    source[0] = 1;
    Flow flow =
        flow_solve(&arena, &calls.graph, &(FlowProblem){.weight = calls.weight, .source = source});

    for (int r = 0; r < program->routines.count; r++)
        program->routines.at[r].invocations = flow.node[r + 1];
    for (int e = 0; e < calls.graph.edge_count; e++)
        if (calls.arc[e] >= 0)
            arcs[calls.arc[e]].count = flow.node[calls.graph.edges[e].from] * calls.weight[e];
    arena_free(&arena);
}

static CallGraph solved_call_graph(Arena *arena, const Program *program)
{
    double *counts = NEW(arena, double, program->arcs.count);
    for (int a = 0; a < program->arcs.count; a++)
        counts[a] = program->arcs.at[a].count;
    return call_graph(arena, program, counts);
}

int *calls_order(Arena *arena, const Program *program)
{
    CallGraph calls = solved_call_graph(arena, program);
    int *order = NEW(arena, int, program->routines.count), count = 0;
    for (int i = 0; i <= program->routines.count; i++)
        if (calls.components.nodes[i] > 0)
            order[count++] = calls.components.nodes[i] - 1;
    return order;
}

/* Orders a recursive component so that few calls close a cycle: next comes the function that gets
 * the greatest share of its calls from those placed already. */
static void order_by_calls(Arena *arena, CallGraph *calls, int c, double *missing,
                           const double *all)
{
    Components *components = &calls->components;
    int first = components->first[c], end = components->first[c + 1];
    Heap waiting = {0};
    for (int i = first; i < end; i++) {
        int v = components->nodes[i];
        calls->place[v] = -1;
        FOR_IN (e, &calls->graph, v)
            missing[v] += components->of[calls->graph.edges[e].from] == c ? calls->weight[e] : 0;
        heap_push(arena, &waiting, (Ranked){missing[v] / all[v], v});
    }
    while (first < end) {
        int v = heap_pop(&waiting).index;
        if (calls->place[v] >= 0)
            continue;
        components->nodes[calls->place[v] = first++] = v;
        FOR_OUT (e, &calls->graph, v) {
            int to = calls->graph.edges[e].to;
            if (components->of[to] == c && calls->place[to] < 0)
                heap_push(arena, &waiting,
                          (Ranked){(missing[to] -= calls->weight[e]) / all[to], to});
        }
    }
}

static CallGraph cost_graph(Arena *arena, const Program *program)
{
    CallGraph calls = solved_call_graph(arena, program);
    double *all = NEW(arena, double, calls.graph.node_count),
           *missing = NEW(arena, double, calls.graph.node_count);
    for (int e = 0; e < calls.graph.edge_count; e++)
        all[calls.graph.edges[e].to] += calls.weight[e];
    for (int c = 0; c < calls.components.count; c++)
        if (calls.components.first[c + 1] - calls.components.first[c] > 1)
            order_by_calls(arena, &calls, c, missing, all);
    return calls;
}

/* A function's cost goes to its callers in proportion to their calls, as in gprof. Calls that close
 * a cycle take none, since their work is already inside the call that began the recursion. */
Costs calls_costs(Arena *arena, const Program *program)
{
    int count = program->routines.count;
    Costs costs = {
        .self = NEW(arena, double, count),
        .inclusive = NEW(arena, double, count),
        .arc = NEW(arena, double, program->arcs.count),
        .system = NEW(arena, double, program->arcs.count),
    };
    for (int r = 0; r < count; r++) {
        const Routine *routine = &program->routines.at[r];
        costs.inclusive[r] = costs.self[r] = routine->invocations * routine_work(routine);
        costs.total += costs.self[r];
    }

    Arena scratch = {0};
    CallGraph calls = cost_graph(&scratch, program);
    double *own = COPY(&scratch, costs.self, count);

    for (int i = count; i >= 0; i--) {
        int v = calls.components.nodes[i];
        double entered = 0;
        FOR_IN (e, &calls.graph, v)
            entered += closes_cycle(&calls, e) ? 0 : calls.weight[e];
        FOR_IN (e, &calls.graph, v) {
            if (calls.arc[e] < 0 || closes_cycle(&calls, e))
                continue;
            int a = calls.arc[e], caller = calls.graph.edges[e].from - 1;
            double share = calls.weight[e] / entered;
            costs.inclusive[caller] += costs.arc[a] = costs.inclusive[v - 1] * share;
            if (program->routines.at[v - 1].fn->flags & FN_SYSTEM)
                own[caller] += costs.system[a] = own[v - 1] * share;
        }
    }
    arena_free(&scratch);
    return costs;
}
