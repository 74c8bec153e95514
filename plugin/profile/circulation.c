#include "profile/circulation.h"

#include "base/text.h"
#include "estimate/frequencies.h"
#include "graph/flow.h"

#include <math.h>

#define OUTSIDE 0
#define MOST_SCALING 30
#define LEAST_SHARE 1e-7 /* of a way that the estimate rules out */

/* The wires that can carry flow, but for those from outside, and for the ways out of calls unless
 * they never return. `*wires` tells which each edge is. */
static Graph usual_graph(Arena *arena, const Circulation *in, bool with_lost, int **wires)
{
    const Wire *at = in->wiring.wires.at;
    int count = in->wiring.wires.count, kept = 0;
    int *next = NEW(arena, int, in->wiring.node_count + 1);
    bool *keep = NEW(arena, bool, count);
    for (int w = 0; w < count; w++) {
        keep[w] = at[w].from != OUTSIDE && in->prior[w] > 0 &&
                  (with_lost || at[w].kind != WIRE_LOST || in->prior[w] == 1);
        next[at[w].from + 1] += keep[w];
        kept += keep[w];
    }
    for (int v = 0; v < in->wiring.node_count; v++)
        next[v + 1] += next[v];
    Edge *edges = NEW(arena, Edge, kept);
    *wires = NEW(arena, int, kept);
    for (int w = 0; w < count; w++) {
        if (keep[w]) {
            (*wires)[next[at[w].from]] = w;
            edges[next[at[w].from]++] = (Edge){at[w].from, at[w].to};
        }
    }
    return graph_make(arena, in->wiring.node_count, edges, kept);
}

static double wire_weight(const FunctionAnalysis *analysis, Wire wire, const double *probability)
{
    const Function *fn = analysis->fn;
    if (wire.kind == WIRE_EDGE)
        return fmax(probability[wire.index], LEAST_SHARE);
    if (wire.kind == WIRE_ARRIVAL)
        return LEAST_SHARE;
    if (wire.kind != WIRE_LOST && wire.kind != WIRE_RETURNED)
        return 1;
    const Node *call = &fn->nodes[fn->calls[wire.index]];
    bool is_last = block_ending(fn, call->block, OP_CALL) == call;
    bool returns = !is_last || block_ways(fn, call->block) > 0;
    int callee = analysis->routine->callees[wire.index];
    if (returns && callee >= 0 && analysis->whole->noreturn[callee] != MAY_RETURN &&
        block_edge(fn, call->block, KIND_EH) < 0)
        return wire.kind == WIRE_LOST ? 1 : LEAST_SHARE;
    if (wire.kind == WIRE_RETURNED)
        return returns;
    return returns || block_edge(fn, call->block, KIND_EH) >= 0 ? LEAST_SHARE : 1;
}

static void open_endless_loops(Arena *arena, Arena *scratch, Circulation *in)
{
    int *wires;
    Graph graph = usual_graph(scratch, in, false, &wires);
    Components components = graph_components(scratch, &graph);
    bool *is_left = NEW(scratch, bool, components.count);
    for (int e = 0; e < graph.edge_count; e++) {
        int from = components.of[graph.edges[e].from];
        in->in_cycle[wires[e]] = from == components.of[graph.edges[e].to];
        is_left[from] |= !in->in_cycle[wires[e]] && in->prior[wires[e]] > LEAST_SHARE;
    }
    for (int c = 0; c < components.count; c++) {
        int head = components.nodes[components.first[c]];
        if (!is_left[c] && component_is_cyclic(&graph, &components, c)) {
            in->prior[in->wiring.wires.count] = 1.0 / ENDLESS_PASSES;
            PUSH(arena, in->wiring.wires, (Wire){WIRE_EXIT, -1, head, OUTSIDE});
        }
    }
}

/* A call of setjmp or fork can return more often than it is made. That is a loss below zero, which
 * takes a wire of its own, the other way. */
static void open_second_returns(Arena *arena, Circulation *in)
{
    const Function *fn = in->fn;
    for (int c = 0; c < fn->call_count; c++) {
        const Node *call = &fn->nodes[fn->calls[c]];
        if (!(call->flags & NODE_RETURNS_TWICE) && !text_equal(call_symbol(fn, call), "fork"))
            continue;
        int before = in->wiring.wires.at[in->of_statement[fn->calls[c]]].to;
        in->prior[in->wiring.wires.count] = LEAST_SHARE;
        PUSH(arena, in->wiring.wires, (Wire){WIRE_LOST, c, OUTSIDE, before});
    }
}

static void start_flow(Arena *scratch, Circulation *in)
{
    const Wire *at = in->wiring.wires.at;
    int *wires;
    Graph graph = usual_graph(scratch, in, true, &wires);
    double *weight = NEW(scratch, double, graph.edge_count);
    double *source = NEW(scratch, double, graph.node_count);
    double *leak = NEW(scratch, double, graph.node_count);
    for (int v = 0; v < graph.node_count; v++) {
        double total = 0;
        FOR_OUT (e, &graph, v)
            total += in->prior[wires[e]];
        FOR_OUT (e, &graph, v)
            weight[e] = in->prior[wires[e]] /= total;
        leak[v] = !(total > 0);
    }
    for (int w = 0; w < in->wiring.wires.count; w++)
        source[at[w].to] += at[w].from == OUTSIDE ? in->prior[w] : 0;
    FlowProblem problem = {.weight = weight, .source = source, .leak = leak};
    const double *node = flow_solve(scratch, &graph, &problem).node;
    for (int w = 0; w < in->wiring.wires.count; w++)
        in->flow[w] = in->prior[w] * (at[w].from == OUTSIDE ? 1 : node[at[w].from]);
}

static void index_wires(Circulation *in)
{
    const Function *fn = in->fn;
    for (int w = 0; w < in->wiring.wires.count; w++) {
        Wire wire = in->wiring.wires.at[w];
        if (wire.kind == WIRE_EDGE)
            in->of_edge[wire.index] = w;
        if (wire.kind != WIRE_BLOCK)
            continue;
        /* Each call is followed by two wires, of which the second is its return. */
        int reaching = in->of_block[wire.index] = w;
        FOR_STATEMENTS (node, fn, wire.index) {
            in->of_statement[node - fn->nodes] = reaching;
            reaching += node->op == OP_CALL ? 2 : 0;
        }
    }
}

static void find_firm(Arena *scratch, Circulation *in, const Loops *loops, const Profile *estimate)
{
    const Function *fn = in->fn;
    bool *is_timed = NEW(scratch, bool, loops->count);
    for (int e = 0; estimate->evidence && e < fn->cfg.edge_count; e++) {
        int from = fn->cfg.edges[e].from, loop = loops->of[from];
        if (!edge_is_ordinary(fn, e) || block_ways(fn, from) < 2 ||
            estimate->evidence[e] < EVIDENCE_PROVED || estimate->probability[e] > 0.5)
            continue;
        in->is_firm[in->of_edge[e]] = true;
        if (loop >= 0 && !loop_contains(loops, loop, edge_target(fn, e)))
            is_timed[loop] |= estimate->probability[e] > 0;
    }
    for (int l = loops->count - 1; l >= 0; l--)
        is_timed[l] &= loops->at[l].parent < 0 || is_timed[loops->at[l].parent];
    for (int w = 0, loop = -1; w < in->wiring.wires.count; w++) {
        if (in->wiring.wires.at[w].kind == WIRE_BLOCK)
            loop = loops->of[in->wiring.wires.at[w].index];
        in->in_cycle[w] &= loop < 0 || !is_timed[loop];
    }
}

static void find_feeders(Circulation *in, const Loops *loops)
{
    const Graph *cfg = &in->fn->cfg;
    for (int l = 0; l < loops->count; l++) {
        int entries = 0, wire = -1;
        FOR_IN (e, cfg, loops->at[l].head) {
            if (!loop_contains(loops, l, cfg->edges[e].from)) {
                wire = in->of_edge[e];
                entries++;
            }
        }
        if (entries == 1 && wire >= 0)
            in->feeds[wire] = in->of_block[loops->at[l].head];
    }
}

Circulation circulation_make(Arena *arena, const FunctionAnalysis *analysis,
                             const Profile *estimate)
{
    const Function *fn = analysis->fn;
    Wiring wiring = counters_wire(arena, fn);
    int most = wiring.wires.count + fn->cfg.node_count + fn->call_count;
    Circulation in = {
        .fn = fn,
        .wiring = wiring,
        .of_statement = NEW(arena, int, statement_count(fn) + 1),
        .of_block = NEW(arena, int, fn->cfg.node_count),
        .of_edge = arena_ints(arena, fn->cfg.edge_count, -1),
        .in_cycle = NEW(arena, bool, most),
        .feeds = arena_ints(arena, most, -1),
        .is_firm = NEW(arena, bool, most),
        .prior = NEW(arena, double, most),
        .flow = NEW(arena, double, most),
        .is_known = NEW(arena, bool, most),
    };
    for (int w = 0; w < wiring.wires.count; w++)
        in.prior[w] = wire_weight(analysis, wiring.wires.at[w], estimate->probability);
    Arena scratch = {0};
    index_wires(&in);
    open_endless_loops(arena, &scratch, &in);
    open_second_returns(arena, &in);
    find_firm(&scratch, &in, &analysis->cfg.loops, estimate);
    find_feeders(&in, &analysis->cfg.loops);
    start_flow(&scratch, &in);
    in.expected = COPY(arena, in.flow, in.wiring.wires.count);
    arena_free(&scratch);
    return in;
}

void circulation_scale(Circulation *circulation, double entries)
{
    if (entries > MOST_SCALING * circulation->flow[ENTRY_WIRE])
        memcpy(circulation->flow, circulation->expected,
               circulation->wiring.wires.count * sizeof(double));
    double factor = entries / circulation->flow[ENTRY_WIRE];
    for (int w = 0; w < circulation->wiring.wires.count; w++)
        circulation->flow[w] = fmin(circulation->flow[w] * factor, FLOW_MAX);
}

bool wire_is_exceptional(const Circulation *circulation, int w)
{
    Wire wire = circulation->wiring.wires.at[w];
    return wire.kind == WIRE_LOST || wire.kind == WIRE_ARRIVAL ||
           (wire.kind == WIRE_EDGE && !edge_is_ordinary(circulation->fn, wire.index));
}

static double rounded(double flow, double fraction)
{
    return fabs(flow - round(flow)) < fraction ? round(flow) : flow;
}

/* The flows become shares, and those are solved again. That would wreck a loop whose ways out have
 * all been dropped, so it is only kept if it changes little. */
void circulation_tidy(Circulation *circulation, Negligible negligible)
{
    const double most_change = 0.1, rounding = 1e-9;
    Arena scratch = {0};
    int count = circulation->wiring.wires.count;
    double *flow = circulation->flow;
    for (int w = 0; w < count; w++) {
        bool is_unexpected =
            circulation->prior[w] < UNEXPECTED && wire_is_exceptional(circulation, w);
        bool is_none =
            flow[w] < negligible.flow || (is_unexpected && flow[w] < negligible.unexpected);
        flow[w] = is_none ? 0 : rounded(flow[w], negligible.fraction);
    }
    Circulation again = *circulation;
    again.prior = COPY(&scratch, flow, count);
    again.flow = NEW(&scratch, double, count);
    start_flow(&scratch, &again);
    bool is_near = !circulation->is_tangled;
    for (int w = 0; w < count; w++)
        is_near &= again.flow[w] <= (1 + most_change) * flow[w] + 1;
    for (int w = 0; is_near && w < count; w++)
        flow[w] =
            negligible.fraction ? rounded(again.flow[w], rounding * again.flow[w]) : again.flow[w];
    arena_free(&scratch);
}

/* A longjmp cannot be seen where it leaves, only where it arrives. Arrivals are put on the edges
 * out of the dispatcher, and charged to the calls that did not return. */
static void count_abnormal_edges(const Function *fn, Profile *profile, const double *lost)
{
    for (int e = 0; e < fn->cfg.edge_count; e++) {
        Edge ends = fn->cfg.edges[e];
        if (fn->kinds[e] != KIND_ABNORMAL || block_ending(fn, ends.from, OP_CALL))
            continue;
        const Node *call = block_ending(fn, ends.to, OP_CALL);
        if (call && (call->flags & NODE_RETURNS_TWICE)) {
            profile->edge[e] = fmax(-lost[call->number], 0);
            profile->block[ends.to] += profile->edge[e];
        } else {
            profile->edge[e] = profile->block[ends.to];
        }
        profile->block[ends.from] += profile->edge[e];
    }
    for (int b = 0; b < fn->cfg.node_count; b++) {
        double arrivals = profile->block[b];
        FOR_IN (e, &fn->cfg, b) {
            const Node *call = block_ending(fn, fn->cfg.edges[e].from, OP_CALL);
            if (fn->kinds[e] == KIND_ABNORMAL && call)
                arrivals -= profile->edge[e] = fmin(fmax(lost[call->number], 0), arrivals);
        }
    }
}

static void fill_counts(Arena *arena, RoutineProfile *routine, const Wiring *wiring,
                        const double *totals)
{
    const Function *fn = routine->fn;
    Profile *profile = &routine->profile;
    double *lost = NEW(arena, double, fn->call_count), reaching = 0;
    bool ran = false;
    for (int w = 0; w < wiring->wires.count; w++) {
        /* A thread that was running when the counts were written can leave one below zero. */
        double count = fmax(totals[w], 0);
        int i = wiring->wires.at[w].index;
        ran |= count > 0;
        switch (wiring->wires.at[w].kind) {
        case WIRE_ENTRY:
            routine->invocations = count;
            break;
        case WIRE_EDGE:
            profile->edge[i] = count;
            break;
        case WIRE_BLOCK:
            profile->block[i] = reaching = count;
            break;
        case WIRE_LOST:
            if (wiring->wires.at[w].from == OUTSIDE) {
                lost[i] -= totals[w];
                break;
            }
            lost[i] = totals[w];
            profile->call[i] = reaching;
            break;
        case WIRE_RETURNED:
            profile->returned[i] = reaching = count;
            break;
        default:
            break;
        }
    }
    count_abnormal_edges(fn, profile, lost);
    /* Given only a forked child's counts, a function can run without being entered. */
    if (ran && routine->invocations == 0)
        routine->invocations = 1;
}

static void divide(double *values, int count, double divisor)
{
    for (int i = 0; divisor > 0 && i < count; i++)
        values[i] /= divisor;
}

/* A branch that never ran has equal shares. */
static void normalize(RoutineProfile *routine)
{
    const Function *fn = routine->fn;
    Profile *profile = &routine->profile;
    for (int b = 0; b < fn->cfg.node_count; b++) {
        double total = 0;
        int ways = block_ways(fn, b);
        FOR_OUT (e, &fn->cfg, b)
            total += profile->edge[e];
        FOR_OUT (e, &fn->cfg, b) {
            double share =
                ways ? (double)edge_is_ordinary(fn, e) / ways : 1.0 / graph_out_degree(&fn->cfg, b);
            profile->probability[e] = total > 0 ? profile->edge[e] / total : share;
        }
    }
    divide(profile->block, fn->cfg.node_count, routine->invocations);
    divide(profile->edge, fn->cfg.edge_count, routine->invocations);
    divide(profile->call, fn->call_count, routine->invocations);
    divide(profile->returned, fn->call_count, routine->invocations);
}

void routine_set_flow(Arena *arena, RoutineProfile *routine, const Wiring *wiring,
                      const double *flow)
{
    Arena scratch = {0};
    routine->profile = profile_make(arena, routine->fn);
    routine->invocations = 0;
    if (flow)
        fill_counts(&scratch, routine, wiring, flow);
    normalize(routine);
    arena_free(&scratch);
}
