/* Fits a flow through the final graph to its witnesses, which are few, and some of them wrong.
 *
 * It starts from GCC's own probabilities. In each round, a block's witnesses vote on the factor by
 * which it should change, and the weighted median wins. Least squares under conservation of flow
 * then settles the blocks that disagree or have no witness. A block pulls no harder for being
 * further from its aim, so one that was misled loses to its neighbours. The new flows give
 * probabilities, and those give a flow that is exactly conserved. */
#include "cost/machine_flow.h"

#include "graph/flow.h"
#include "graph/network.h"

#include <math.h>
#include <stdlib.h>

#define MOST_ROUNDS 24
#define SETTLED 1e-4        /* a change in one round, as a share of all instructions run */
#define LEAST_GUESS 1e-3    /* no way starts less likely */
#define INERTIA 0.02        /* the weight with which any flow resists change */
#define MOST_WEIGHT 16      /* of one block */
#define AGREEMENT 1.25      /* two votes within this factor agree */
#define MOST_SHRINKING 0.05 /* in one round */
#define NEGLIGIBLE 1e-3     /* runs for one call, of a block whose sources never run */
/* Beyond this a graph is too tangled, and blocks are taken one by one. */
#define WORK_PER_EDGE 64
#define LEAST_WORK 100000

typedef struct {
    double factor, weight;
} Vote;

/* In the network, block b leads from node 2b to node 2b + 1, and the last node is the caller.
 * Its edges are the blocks, then the graph's edges, then the way in, then the ways out. */
typedef struct {
    const MachineProblem *problem;
    const Graph *cfg;
    Components components;
    double *probability, *leak, *source;
    double *runs;     /* by block */
    double *modelled; /* by site: the runs that its witnesses now add up to */
    double *widest;   /* by site: the most copies in one witness */
    Vote *aims;       /* by block */
    Vote *votes;
    int *size; /* by block, in instructions */
    Network *network;
    int wires;
    double *conductance, *force, *current;
} Fitter;

static void normalise(Fitter *fit, int b)
{
    double sum = 0;
    FOR_OUT (e, fit->cfg, b)
        sum += fit->probability[e];
    FOR_OUT (e, fit->cfg, b)
        fit->probability[e] /= sum > 0 ? sum : 1;
}

/* The head of a loop with no way out may leave the function, which is how such a loop ends. */
static void find_ways_out(Arena *arena, Fitter *fit)
{
    bool *is_open = NEW(arena, bool, fit->cfg->edge_count);
    for (int e = 0; e < fit->cfg->edge_count; e++)
        is_open[e] = fit->probability[e] > 0;
    Graph open = graph_filter(arena, fit->cfg, is_open);
    Components components = graph_components(arena, &open);
    bool *is_left = NEW(arena, bool, components.count);
    for (const Edge *edge = open.edges; edge < open.edges + open.edge_count; edge++)
        is_left[components.of[edge->from]] |= components.of[edge->from] != components.of[edge->to];
    for (int b = 0; b < open.node_count; b++) {
        int c = components.of[b];
        if (!is_left[c] && components.nodes[components.first[c]] == b)
            fit->leak[b] = graph_out_degree(&open, b) ? LEAST_GUESS : 1;
    }
}

static void solve_flow(Fitter *fit)
{
    Arena scratch = {0};
    double *weight = NEW(&scratch, double, fit->cfg->edge_count);
    for (int e = 0; e < fit->cfg->edge_count; e++)
        weight[e] = fit->probability[e] * (1 - fit->leak[fit->cfg->edges[e].from]);
    FlowProblem problem = {
        .weight = weight, .source = fit->source, .leak = fit->leak, .components = &fit->components};
    memcpy(fit->runs, flow_solve(&scratch, fit->cfg, &problem).node,
           fit->cfg->node_count * sizeof(double));
    arena_free(&scratch);
}

static int by_factor(const void *a, const void *b)
{
    double left = ((const Vote *)a)->factor, right = ((const Vote *)b)->factor;
    return (left > right) - (left < right);
}

/* The weighted median, with the weight of the votes that agree with it. */
static Vote count_votes(Vote *votes, int count)
{
    if (count > 1)
        qsort(votes, count, sizeof(Vote), by_factor);
    double all = 0, below = 0;
    for (int i = 0; i < count; i++)
        all += votes[i].weight;
    int median = 0;
    while (median < count - 1 && (below += votes[median].weight) < all / 2 + 1e-9 * all)
        median++;
    Vote result = {count ? votes[median].factor : 1, 0};
    for (int i = 0; i < count; i++)
        if (votes[i].factor <= result.factor * AGREEMENT &&
            result.factor <= votes[i].factor * AGREEMENT)
            result.weight += votes[i].weight;
    result.weight = fmin(result.weight, MOST_WEIGHT);
    return result;
}

/* What a vectorised or unrolled loop lacks goes to it, and not to the loop that finishes it. */
static void find_aims(Fitter *fit)
{
    const MachineProblem *problem = fit->problem;
    const Witness *at = problem->witnesses.at;
    int count = problem->witnesses.count;
    memset(fit->modelled, 0, problem->body->sites.count * sizeof(double));
    for (int w = 0; w < count; w++)
        fit->modelled[at[w].site] += fit->runs[at[w].block] * at[w].copies;
    for (int b = 0, w = 0; b < fit->cfg->node_count; b++) {
        int votes = 0;
        for (; w < count && at[w].block == b; w++) {
            double factor =
                problem->frequency[at[w].site] / fmax(fit->modelled[at[w].site], 1e-150);
            if (at[w].weight > 0)
                fit->votes[votes++] =
                    (Vote){at[w].copies < fit->widest[at[w].site] ? fmin(factor, 1) : factor,
                           at[w].weight};
        }
        fit->aims[b] = count_votes(fit->votes, votes);
    }
}

static void plan_network(Arena *arena, Fitter *fit)
{
    int n = fit->cfg->node_count;
    Edge *wires = NEW(arena, Edge, 2 * n + fit->cfg->edge_count + 1);
    for (int b = 0; b < n; b++)
        wires[fit->wires++] = (Edge){2 * b, 2 * b + 1};
    for (int e = 0; e < fit->cfg->edge_count; e++)
        wires[fit->wires++] = (Edge){2 * fit->cfg->edges[e].from + 1, 2 * fit->cfg->edges[e].to};
    wires[fit->wires++] = (Edge){2 * n, 0};
    for (int b = 0; b < n; b++)
        if (fit->leak[b] > 0)
            wires[fit->wires++] = (Edge){2 * b + 1, 2 * n};
    fit->network = network_plan(arena, 2 * n + 1, wires, fit->wires,
                                (int)fmin(LEAST_WORK + (double)WORK_PER_EDGE * fit->wires, 1e9));
    fit->conductance = NEW(arena, double, fit->wires);
    fit->force = NEW(arena, double, fit->wires);
    fit->current = NEW(arena, double, fit->wires);
}

static double edge_runs(const Fitter *fit, int e)
{
    int from = fit->cfg->edges[e].from;
    return fit->runs[from] * (1 - fit->leak[from]) * fit->probability[e];
}

static double changed(double flow, double change)
{
    return fmax(flow + change, flow * MOST_SHRINKING);
}

static void take_step(Fitter *fit)
{
    int n = fit->cfg->node_count, way_in = n + fit->cfg->edge_count, wire = way_in + 1;
    for (int b = 0; b < n; b++) {
        Vote aim = fit->aims[b];
        double weight = aim.weight + INERTIA, scale = aim.weight > 0 ? fmax(aim.factor, 1) : 1;
        fit->conductance[b] = fmin(fit->runs[b] * scale, FLOW_MAX) / weight;
        fit->force[b] = aim.weight * (aim.factor - 1) / scale;
        if (fit->leak[b] > 0)
            fit->conductance[wire++] = fit->runs[b] * fit->leak[b] / INERTIA;
    }
    for (int e = 0; e < fit->cfg->edge_count; e++)
        fit->conductance[n + e] = edge_runs(fit, e) / INERTIA;
    fit->conductance[way_in] = fit->problem->is_part ? fit->source[0] / INERTIA : 0;
    network_solve(fit->network, fit->conductance, fit->force, fit->current);

    fit->source[0] = fmin(changed(fit->source[0], fit->current[way_in]), 1);
    wire = way_in + 1;
    for (int b = 0; b < n; b++) {
        double staying = 0;
        if (!(fit->runs[b] > 0))
            continue;
        FOR_OUT (e, fit->cfg, b)
            staying += fit->probability[e] = changed(edge_runs(fit, e), fit->current[n + e]);
        normalise(fit, b);
        if (fit->leak[b] > 0) {
            double leaving = changed(fit->runs[b] * fit->leak[b], fit->current[wire++]);
            fit->leak[b] = leaving > 0 ? leaving / (leaving + staying) : fit->leak[b];
        }
    }
}

/* Returns whether anything is left to settle. */
static bool run_round(Fitter *fit, double *before)
{
    int n = fit->cfg->node_count;
    memcpy(before, fit->runs, n * sizeof(double));
    take_step(fit);
    solve_flow(fit);
    find_aims(fit);
    double all = 0, change = 0;
    bool is_rising = false; /* a block that is still too rare to matter, but will not stay so */
    for (int b = 0; b < n; b++) {
        all += fit->size[b] * fit->runs[b];
        change += fit->size[b] * fabs(fit->runs[b] - before[b]);
        is_rising |= fit->aims[b].factor > 2 && fit->runs[b] > 2 * before[b];
    }
    return is_rising || change > SETTLED * all;
}

double *machine_flow(Arena *arena, const MachineProblem *problem)
{
    Arena scratch = {0};
    const MachineBody *body = problem->body;
    int n = body->cfg.node_count;
    Fitter fit = {
        .problem = problem,
        .cfg = &body->cfg,
        .components = graph_components(&scratch, &body->cfg),
        .probability = NEW(&scratch, double, body->cfg.edge_count),
        .leak = NEW(&scratch, double, n),
        .source = NEW(&scratch, double, n),
        .runs = NEW(arena, double, n),
        .modelled = NEW(&scratch, double, body->sites.count),
        .widest = NEW(&scratch, double, body->sites.count),
        .aims = NEW(&scratch, Vote, n),
        .votes = NEW(&scratch, Vote, problem->witnesses.count),
        .size = NEW(&scratch, int, n),
    };
    for (int e = 0; e < body->cfg.edge_count; e++)
        if (body->guess[e] != MACHINE_EXCEPTIONAL || problem->throws[body->cfg.edges[e].from])
            fit.probability[e] = fmax((double)body->guess[e] / MACHINE_CERTAIN, LEAST_GUESS);
    for (int b = 0; b < n; b++)
        normalise(&fit, b);
    for (int r = 0; r < body->runs.count; r++)
        fit.size[body->runs.at[r].block] = (int)fmin(
            (double)fit.size[body->runs.at[r].block] + body->runs.at[r].instructions, INT32_MAX);
    for (int w = 0; w < problem->witnesses.count; w++) {
        const Witness *witness = &problem->witnesses.at[w];
        fit.widest[witness->site] = fmax(fit.widest[witness->site], witness->copies);
    }
    fit.source[0] = 1;
    find_ways_out(&scratch, &fit);
    solve_flow(&fit);
    find_aims(&fit);

    if (body->cfg.edge_count || problem->is_part) {
        plan_network(&scratch, &fit);
        double *before = NEW(&scratch, double, n);
        for (int round = 0; fit.network && round < MOST_ROUNDS && run_round(&fit, before);)
            round++;
        for (int b = 0; b < n; b++)
            if (!fit.network || (fit.aims[b].factor == 0 && fit.runs[b] < NEGLIGIBLE))
                fit.runs[b] = fmin(fit.runs[b] * fit.aims[b].factor, FLOW_MAX);
    }
    arena_free(&scratch);
    return fit.runs;
}
