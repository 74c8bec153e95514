/* Sparse Gaussian elimination, one strongly connected component at a time.
 *
 * Wu and Larus (1994) propagate frequencies from inner loops outwards, which is elimination in one
 * particular order and fails on irreducible graphs. Any order gives the exact answer, so this takes
 * the node with the fewest predecessors times successors first (Markowitz 1957). That is about
 * linear on structured code. Whatever is left when the graph has become dense goes into a matrix.
 *
 * A node's pivot is 1 minus the weight of its loop to itself. Where weights are probabilities it is
 * taken as the sum of the weights that leave instead (Grassmann, Taksar and Heyman 1985), and a
 * loop of a billion trips loses no digits.
 *
 * Past the work limit, the rest of the component is iterated, and scaled so that all the flow that
 * enters it also leaves. */
#include "graph/flow.h"

#include "base/heap.h"
#include "base/map.h"

#include <float.h>
#include <math.h>

#define DEFAULT_WORK_LIMIT 1e7
#define DENSE_MIN_NODES 32
#define DENSE_MIN_FILL (1.0 / 16)
#define DENSE_SPEEDUP 500 /* how many matrix updates cost as much as one sparse update */
#define SWEEPS 200

/* A weight between two different nodes. It is alive while both of them are. */
typedef struct {
    int from, to;
    int next_out, next_in; /* lists that end with -1 */
    double weight;
} Link;

typedef struct {
    int first_out, first_in;
    int out_degree, in_degree; /* of living links */
    double source, leak, self; /* `self` is the weight of its loop to itself */
    double flow;
    int step; /* when it was eliminated, or ALIVE */
} Vertex;

#define ALIVE INT32_MAX

/* The equations of one component, whose nodes are numbered from 0. */
typedef struct {
    Arena *arena;
    bool stochastic;
    int count, eliminated, living_links;
    Vertex *nodes;
    int *order; /* of elimination */
    VECTOR(Link) links;
    Map link_between;
    double work;
} System;

static void add_weight(System *system, int from, int to, double weight)
{
    Vertex *u = &system->nodes[from], *v = &system->nodes[to];
    if (from == to) {
        u->self += weight;
        return;
    }
    int *link = map_slot(system->arena, &system->link_between, NULL, map_pair(from, to));
    if (*link < 0) {
        *link = system->links.count;
        PUSH(system->arena, system->links, (Link){from, to, u->first_out, v->first_in, 0});
        u->first_out = v->first_in = *link;
        u->out_degree++;
        v->in_degree++;
        system->living_links++;
    }
    system->links.at[*link].weight += weight;
}

static double pivot(const System *system, double leaving, double self)
{
    return fmax(system->stochastic ? leaving : 1 - self, DBL_MIN);
}

/* These two see the graph as it was when `v` was eliminated, or as it is if `v` is alive. */
static bool was_alive(const System *system, int other, int v)
{
    return system->nodes[other].step >= system->nodes[v].step;
}

static double node_pivot(const System *system, int v)
{
    double leaving = system->nodes[v].leak;
    for (int l = system->nodes[v].first_out; l >= 0; l = system->links.at[l].next_out)
        if (was_alive(system, system->links.at[l].to, v))
            leaving += system->links.at[l].weight;
    return pivot(system, leaving, system->nodes[v].self);
}

static void update_flow(System *system, int v)
{
    double inflow = system->nodes[v].source;
    for (int l = system->nodes[v].first_in; l >= 0; l = system->links.at[l].next_in) {
        const Link *link = &system->links.at[l];
        if (was_alive(system, link->from, v))
            inflow += system->nodes[link->from].flow * link->weight;
    }
    system->nodes[v].flow = fmin(inflow / node_pivot(system, v), FLOW_MAX);
}

/* Routes the flow through `v` directly from its predecessors to its successors. */
static void eliminate(System *system, int v, Ints *outs)
{
    Vertex *node = &system->nodes[v];
    double divisor = node_pivot(system, v);
    system->order[system->eliminated] = v;
    node->step = system->eliminated++;
    system->living_links -= node->in_degree + node->out_degree;

    outs->count = 0;
    for (int l = node->first_out; l >= 0; l = system->links.at[l].next_out) {
        Vertex *next = &system->nodes[system->links.at[l].to];
        if (next->step == ALIVE) {
            next->source += node->source * (system->links.at[l].weight / divisor);
            next->in_degree--;
            PUSH(system->arena, *outs, l);
        }
    }
    for (int l = node->first_in; l >= 0; l = system->links.at[l].next_in) {
        Link in = system->links.at[l];
        if (system->nodes[in.from].step != ALIVE)
            continue;
        system->nodes[in.from].out_degree--;
        system->nodes[in.from].leak += in.weight * (node->leak / divisor);
        for (int i = 0; i < outs->count; i++) {
            Link out = system->links.at[outs->at[i]];
            add_weight(system, in.from, out.to, in.weight * (out.weight / divisor));
        }
        system->work += outs->count;
    }
}

static Ranked by_cost(const System *system, int v)
{
    /* Among equals, later nodes go first: that is post-order, the order of the paper. */
    return (Ranked){(double)system->nodes[v].in_degree * system->nodes[v].out_degree, -v};
}

static bool is_dense(const System *system)
{
    double left = system->count - system->eliminated;
    return left >= DENSE_MIN_NODES && system->living_links >= DENSE_MIN_FILL * left * left;
}

static void eliminate_sparse(System *system, double work_limit)
{
    Heap heap = {0};
    Ints outs = {0};
    for (int v = 0; v < system->count; v++)
        heap_push(system->arena, &heap, by_cost(system, v));

    /* A cost that has grown is noticed when its node comes up. */
    while (heap.count && system->work < work_limit) {
        Ranked best = heap_pop(&heap), now = by_cost(system, -best.index);
        if (now.key > best.key)
            heap_push(system->arena, &heap, now);
        else if (now.key > DENSE_MIN_NODES && is_dense(system))
            break;
        else
            eliminate(system, -best.index, &outs);
    }
}

__attribute__((optimize("tree-vectorize"))) static void
add_scaled(double *restrict row, const double *restrict other, double factor, size_t count)
{
    for (size_t i = 0; i < count; i++)
        row[i] += factor * other[i];
}

/* The same elimination in a matrix. Column n holds the leaks, and row n the sources. */
static void solve_dense(System *system, const Ints *living)
{
    size_t n = living->count, width = n + 1;
    double *matrix = arena_alloc(system->arena, width * width, sizeof(double));
    double *divisor = NEW(system->arena, double, n);
    int *place = arena_ints(system->arena, system->count, -1);
    for (size_t i = 0; i < n; i++) {
        const Vertex *node = &system->nodes[living->at[i]];
        place[living->at[i]] = (int)i;
        matrix[i * width + i] = node->self;
        matrix[i * width + n] = node->leak;
        matrix[n * width + i] = node->source;
    }
    for (int l = 0; l < system->links.count; l++) {
        const Link *link = &system->links.at[l];
        if (place[link->from] >= 0 && place[link->to] >= 0)
            matrix[place[link->from] * width + place[link->to]] = link->weight;
    }

    for (size_t k = 0; k < n; k++) {
        double *row = &matrix[k * width], leaving = 0;
        for (size_t j = k + 1; j <= n; j++)
            leaving += row[j];
        divisor[k] = pivot(system, leaving, row[k]);
        for (size_t i = k + 1; i <= n; i++)
            if (matrix[i * width + k] > 0)
                add_scaled(&matrix[i * width + k + 1], &row[k + 1],
                           matrix[i * width + k] / divisor[k], n - k);
    }
    for (size_t k = n; k-- > 0;) {
        double inflow = matrix[n * width + k];
        for (size_t i = k + 1; i < n; i++)
            inflow += system->nodes[living->at[i]].flow * matrix[i * width + k];
        system->nodes[living->at[k]].flow = fmin(inflow / divisor[k], FLOW_MAX);
    }
}

static void solve_approximately(System *system, const Ints *living)
{
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int i = 0; i < living->count; i++)
            update_flow(system, living->at[i]);

    double entering = 0, leaving = 0;
    for (int i = 0; i < living->count; i++) {
        const Vertex *node = &system->nodes[living->at[i]];
        entering += node->source;
        leaving += node->flow * node->leak;
    }
    for (int i = 0; system->stochastic && leaving > 0 && i < living->count; i++) {
        Vertex *node = &system->nodes[living->at[i]];
        node->flow = fmin(node->flow / leaving * entering, FLOW_MAX);
    }
}

/* Returns whether the answer is exact. */
static bool solve_system(System *system, double work_limit)
{
    eliminate_sparse(system, work_limit);

    Ints living = {0};
    for (int v = 0; v < system->count; v++)
        if (system->nodes[v].step == ALIVE)
            PUSH(system->arena, living, v);
    bool exact = pow(living.count, 3) / 3 <= work_limit * DENSE_SPEEDUP;
    if (!exact)
        solve_approximately(system, &living);
    else if (living.count)
        solve_dense(system, &living);

    for (int step = system->eliminated - 1; step >= 0; step--)
        update_flow(system, system->order[step]);
    return exact;
}

/* Turns the inflows of component c, in `flow`, into its flows. */
static void solve_component(const Graph *graph, const FlowProblem *problem,
                            const Components *components, const int *place, int c, Flow *flow)
{
    Arena arena = {0};
    int first = components->first[c], count = components->first[c + 1] - first;
    const int *members = &components->nodes[first];
    System system = {
        .arena = &arena,
        .stochastic = problem->leak,
        .count = count,
        .nodes = NEW(&arena, Vertex, count),
        .order = NEW(&arena, int, count),
    };
    for (int i = 0; i < count; i++)
        system.nodes[i] = (Vertex){
            .first_out = -1,
            .first_in = -1,
            .source = flow->node[members[i]],
            .leak = problem->leak ? problem->leak[members[i]] : 0,
            .step = ALIVE,
        };
    for (int i = 0; i < count; i++) {
        FOR_OUT (e, graph, members[i]) {
            int to = graph->edges[e].to;
            if (components->of[to] != c)
                system.nodes[i].leak += problem->weight[e];
            else if (problem->weight[e] > 0)
                add_weight(&system, i, place[to] - first, problem->weight[e]);
        }
    }

    if (!solve_system(&system, problem->work_limit ? problem->work_limit : DEFAULT_WORK_LIMIT))
        flow->approximate = true;
    for (int i = 0; i < count; i++)
        flow->node[members[i]] = system.nodes[i].flow;
    arena_free(&arena);
}

Flow flow_solve(Arena *arena, const Graph *graph, const FlowProblem *problem)
{
    int n = graph->node_count;
    Flow flow = {.node = arena_copy(arena, problem->source, n, sizeof(double))};
    Arena scratch = {0};
    Components components =
        problem->components ? *problem->components : graph_components(&scratch, graph);
    int *place = NEW(&scratch, int, n);
    for (int i = 0; i < n; i++)
        place[components.nodes[i]] = i;

    for (int c = 0; c < components.count; c++) {
        if (component_is_cyclic(graph, &components, c))
            solve_component(graph, problem, &components, place, c, &flow);
        for (int i = components.first[c]; i < components.first[c + 1]; i++) {
            int v = components.nodes[i];
            flow.node[v] = fmin(flow.node[v], FLOW_MAX);
            FOR_OUT (e, graph, v)
                if (components.of[graph->edges[e].to] != c)
                    flow.node[graph->edges[e].to] += flow.node[v] * problem->weight[e];
        }
    }
    arena_free(&scratch);
    return flow;
}
