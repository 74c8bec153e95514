/* Each caller makes a share of its callee's calls. The chain with the greatest product of shares
 * accounts for the most of its last function's calls, and is a shortest path in their logarithms.
 * At each function on it, factors then bring in the calls that it leaves out. */
#include "cost/chains.h"

#include "base/heap.h"

#include <math.h>

#define ROUNDING 1e-6

static int *shortest_paths(Arena *arena, const CallGraph *calls)
{
    Arena scratch = {0};
    const Graph *graph = &calls->graph;
    int *last_edge = arena_ints(arena, graph->node_count, -1);
    double *all = NEW(&scratch, double, graph->node_count),
           *made = NEW(&scratch, double, graph->node_count),
           *distance = NEW(&scratch, double, graph->node_count);
    for (int e = 0; e < graph->edge_count; e++)
        all[graph->edges[e].to] += calls->weight[e];
    Heap waiting = {0};
    heap_push(&scratch, &waiting, (Ranked){0, 0});
    while (waiting.count) {
        Ranked next = heap_pop(&waiting);
        if (next.key > distance[next.index])
            continue;
        FOR_OUT (e, graph, next.index)
            made[graph->edges[e].to] += calls->weight[e];
        /* A caller's heaviest edge to each callee comes first, and stands for the rest. */
        FOR_OUT (e, graph, next.index) {
            int to = graph->edges[e].to;
            if (made[to] == 0)
                continue;
            double length = next.key + fmax(log(all[to]) - log(made[to]), 0);
            made[to] = 0;
            if (last_edge[to] < 0 || length < distance[to]) {
                last_edge[to] = e;
                heap_push(&scratch, &waiting, (Ranked){distance[to] = length, to});
            }
        }
    }
    arena_free(&scratch);
    return last_edge;
}

Chains chains_find(Arena *arena, const ProgramProfile *program, const Evidence *roots)
{
    Chains chains = {
        .outlines = {arena, program},
        .costs = calls_costs(arena, program),
        .calls = solved_call_graph(arena, program),
        .arcs = arcs_graph(arena, program->routines.count, program->arcs),
        .roots = roots,
        .arc_evidence = arcs_evidence(arena, program, roots),
    };
    const Graph *graph = &chains.calls.graph;
    chains.last_edge = shortest_paths(arena, &chains.calls);
    bool *is_chosen = NEW(arena, bool, graph->edge_count);
    for (int e = 0; e < graph->edge_count; e++)
        is_chosen[e] = chains.last_edge[graph->edges[e].to] == e;
    Graph tree = graph_filter(arena, graph, is_chosen);
    chains.tree = graph_search(arena, &tree);
    return chains;
}

static bool is_on_chain_of(const Chains *chains, int above, int node)
{
    const Search *tree = &chains->tree;
    return tree->pre[above] <= tree->pre[node] && tree->post[node] <= tree->post[above];
}

static void sort_parts(Arena *arena, ChainFactor *factor)
{
    double *shares = NEW(arena, double, factor->parts.count);
    const Part *unsorted = COPY(arena, factor->parts.at, factor->parts.count);
    for (int i = 0; i < factor->parts.count; i++)
        shares[i] = unsorted[i].share;
    const int *order = rank_descending(arena, shares, factor->parts.count);
    for (int i = 0; i < factor->parts.count; i++)
        factor->parts.at[i] = unsorted[order[i]];
}

/* Adds the calls of an edge's target that do not come along it. Those from the functions whose own
 * chains pass through the target are its recursion. */
static void add_other_calls(Arena *arena, const Chains *chains, int edge, ChainFactors *factors)
{
    const CallGraph *calls = &chains->calls;
    Edge ends = calls->graph.edges[edge];
    const RoutineProfile *callee = &chains->outlines.program->routines.at[ends.to - 1];
    ChainFactor others[] = {
        {.kind = FACTOR_SITES}, {.kind = FACTOR_CALLERS}, {.kind = FACTOR_RECURSION}};
    for (ChainFactor *other = others; other < others + LENGTH(others); other++) {
        other->evidence = EVIDENCE_PROVED;
        other->routine = ends.to - 1;
        other->arc = calls->arc[edge];
    }
    FOR_IN (e, &calls->graph, ends.to) {
        int from = calls->graph.edges[e].from;
        if (e == edge)
            continue;
        ChainFactor *other = &others[from == ends.from                       ? 0
                                     : is_on_chain_of(chains, ends.to, from) ? 2
                                                                             : 1];
        other->value += calls->weight[e];
        other->count++;
        other->evidence = evidence_join(other->evidence, from ? chains->arc_evidence[calls->arc[e]]
                                                              : chains->roots[ends.to - 1]);
        if (!other->parts.count || other->parts.at[other->parts.count - 1].routine != from - 1)
            PUSH(arena, other->parts, (Part){from - 1, 0});
        other->parts.at[other->parts.count - 1].share += calls->weight[e] / callee->invocations;
    }
    if (callee->damped || callee->has_depth)
        others[2].evidence = evidence_join(others[2].evidence,
                                           callee->damped ? EVIDENCE_GUESSED : EVIDENCE_SUPPOSED);

    double so_far = calls->weight[edge];
    for (ChainFactor *other = others; other < others + LENGTH(others); other++) {
        double more = other->value;
        other->value = 1 + more / so_far;
        so_far += more;
        sort_parts(arena, other);
        if (other->count)
            PUSH(arena, *factors, *other);
    }
    double kept = callee->invocations / so_far;
    if (kept < 1 - ROUNDING)
        PUSH(arena, *factors,
             (ChainFactor){FACTOR_ELSEWHERE, kept, routine_evidence(callee),
                           .routine = ends.to - 1});
    else
        factors->at[factors->count - 1].value *= kept;
}

ChainFactors chain_factors(Arena *arena, Chains *chains, int r)
{
    const ProgramProfile *program = chains->outlines.program;
    const CallGraph *calls = &chains->calls;
    Ints edges = {0};
    for (int node = r + 1; chains->last_edge[node] >= 0;
         node = calls->graph.edges[chains->last_edge[node]].from)
        PUSH(arena, edges, chains->last_edge[node]);

    ChainFactors factors = {0};
    int root = edges.count ? calls->graph.edges[edges.at[edges.count - 1]].to - 1 : r;
    const RoutineProfile *first = &program->routines.at[root];
    PUSH(arena, factors,
         (ChainFactor){FACTOR_ROOT, edges.count ? first->entries : first->invocations,
                       chains->roots[root], root, .place = {first->fn->files[0], first->fn->line}});
    for (int i = edges.count - 1; i >= 0; i--) {
        int a = calls->arc[edges.at[i]];
        if (a >= 0)
            factors_to_arc(arena, outline_of(&chains->outlines, program->arcs.at[a].caller), a,
                           &factors);
        add_other_calls(arena, chains, edges.at[i], &factors);
    }
    return factors;
}

Evidence chains_evidence(const Chains *chains, int r)
{
    Evidence evidence = EVIDENCE_PROVED;
    FOR_IN (e, &chains->calls.graph, r + 1) {
        int a = chains->calls.arc[e];
        evidence = evidence_join(evidence, a < 0 ? chains->roots[r] : chains->arc_evidence[a]);
    }
    return evidence;
}
