/* Of all conserved flows x, seeks the one that minimises
 *
 *     the sum over counts of trust * |sum - value|
 *   + the sum over work of (sum - value * log sum)
 *   + estimate * the sum over wires of x * log (its share of its node / its prior share)
 *
 * Absolute errors let many right counts overrule a misread one wholly, as in the profile inference
 * of He, Mestre, Pupyrev, Wang and Yu (2022). The last term takes the place of their costs, so an
 * open choice is split as the estimate would. Each round is one step of reweighted least squares.
 */
#include "profile/fit.h"

#include "graph/flow.h"
#include "graph/network.h"

#include <math.h>

#define MOST_ROUNDS 40
#define PROJECTIONS 4        /* the last rounds, which only restore conservation */
#define TIGHTENING 0.4       /* of the tolerance, in each round */
#define EXACT_TOLERANCE 1e-4 /* as a share of a count: nearer than this, errors are squared */
#define ROUGH_TOLERANCE 0.03
#define MOST_SHRINKING 0.01 /* in one round */
#define MOST_GROWTH 100     /* that work asks for in one round, which bounds its force */
#define LEAST_FLOW 1e-12
#define LEAST_ENTERING 1e-4 /* a share of a loop's passes, up to one entry */
#define ENTERING_TRUST 1e-3
#define SETTLED 1e-5    /* the greatest change in a round, as a share of a wire's flow */
#define NEGLIGIBLE 1e-3 /* runs */
#define AGREEMENT 1e-4
#define WIDEST_RANGE 1e9 /* of forces: rounding the greatest must leave the least */
#define WORK_PER_WIRE 64
#define LEAST_WORK 100000

/* A wire's resistance is how hard it is held, and its force that times where it is drawn to. */
typedef struct {
    Circulation *routine;
    const Wire *wires;
    int count;
    double *flow, *resistance, *force;
    double *leaving; /* by node */
    double stiffest; /* the greatest force of a count */
} Fitter;

static void draw(Fitter *fit, int wire, double target, double resistance)
{
    fit->resistance[wire] += resistance;
    fit->force[wire] += resistance * target;
}

static void draw_to_count(Fitter *fit, int wire, double target, double trust, double tolerance)
{
    double scale = fmax(target, 1);
    draw(fit, wire, target,
         fmin(trust / fmax(fabs(fit->flow[wire] - target), tolerance * scale),
              fit->stiffest / scale));
}

static double observation_sum(const Fitter *fit, const Observation *seen)
{
    double sum = 0;
    for (const Summand *term = seen->terms; term < seen->terms + seen->count; term++)
        sum += term->times * fit->flow[term->wire];
    return sum;
}

/* The terms share the value as they share the sum. */
static void draw_to_observation(Fitter *fit, const Observation *seen, double tolerance)
{
    double sum = observation_sum(fit, seen);
    if (seen->precision == SEEN_ROUGHLY || seen->count > 1)
        tolerance = fmax(tolerance, ROUGH_TOLERANCE);
    for (const Summand *term = seen->terms; sum > 0 && term < seen->terms + seen->count; term++) {
        double flow = fit->flow[term->wire], target = flow / sum * seen->value;
        if (flow > 0 && seen->precision == SEEN_WORK)
            draw(fit, term->wire, fmin(target, flow * MOST_GROWTH), term->times / flow);
        else if (flow > 0)
            draw_to_count(fit, term->wire, target, seen->trust * term->times, tolerance);
    }
}

static void draw_to_estimate(Fitter *fit, Weighing weighing, double tolerance, bool only_holds)
{
    memset(fit->leaving, 0, fit->routine->wiring.node_count * sizeof(double));
    for (int w = 0; w < fit->count; w++)
        fit->leaving[fit->wires[w].from] += fit->flow[w];
    for (int w = 0; w < fit->count; w++) {
        double flow = fit->flow[w], prior = fit->routine->prior[w];
        fit->resistance[w] = fit->force[w] = 0;
        if (!(flow > 0))
            continue;
        double odds = only_holds ? 1 : prior * fit->leaving[fit->wires[w].from] / flow;
        draw(fit, w, flow * (1 + log(odds)), weighing.estimate / flow);
        if (!only_holds && fit->routine->is_firm[w] && weighing.firm > 0)
            draw_to_count(fit, w, odds * flow, weighing.firm, fmax(tolerance, ROUGH_TOLERANCE));
        /* Flow is conserved even round a loop that nothing enters. */
        int head = fit->routine->feeds[w];
        double least = head < 0 ? 0 : fmin(LEAST_ENTERING * fit->flow[head], 1);
        if (flow < 2 * least)
            draw(fit, w, least, fit->stiffest * ENTERING_TRUST);
        if (!only_holds && wire_is_exceptional(fit->routine, w))
            draw_to_count(fit, w, 0, prior < UNEXPECTED ? weighing.returns : weighing.ends,
                          tolerance);
    }
}

/* Returns the greatest relative change. A flow that was kept from going negative is not conserved,
 * but the next step's is. */
static double take_step(Fitter *fit, Network *network, double *current)
{
    for (int w = 0; w < fit->count; w++)
        fit->resistance[w] = fit->resistance[w] > 0 ? 1 / fit->resistance[w] : 0;
    network_solve(network, fit->resistance, fit->force, current);
    double change = 0;
    for (int w = 0; w < fit->count; w++) {
        double before = fit->flow[w];
        if (fit->routine->prior[w] > 0)
            fit->flow[w] =
                fmin(fmax(fmax(current[w], before * MOST_SHRINKING), LEAST_FLOW), FLOW_MAX);
        change = fmax(change, fabs(fit->flow[w] - before) / (before + NEGLIGIBLE));
    }
    return change;
}

static void run_rounds(Arena *arena, Fitter *fit, Network *network, Observations observations,
                       Weighing weighing)
{
    double *current = NEW(arena, double, fit->count), tolerance = 1;
    for (int w = 0; w < fit->count; w++)
        fit->flow[w] = fit->routine->prior[w] > 0 ? fmax(fit->flow[w], LEAST_FLOW) : 0;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        draw_to_estimate(fit, weighing, tolerance, false);
        for (int i = 0; i < observations.count; i++)
            draw_to_observation(fit, &observations.at[i], tolerance);
        if (take_step(fit, network, current) < SETTLED && tolerance == EXACT_TOLERANCE)
            return;
        tolerance = fmax(tolerance * TIGHTENING, EXACT_TOLERANCE);
    }
    for (int round = 0; round < PROJECTIONS; round++) {
        draw_to_estimate(fit, weighing, tolerance, true);
        if (take_step(fit, network, current) < SETTLED)
            return;
    }
}

static bool agree(double a, double b)
{
    return fabs(a - b) <= AGREEMENT * fmax(a, b) + 10 * NEGLIGIBLE;
}

/* What conservation makes of the wires that are known. */
typedef struct {
    Fitter *fit;
    double *count;   /* by wire */
    double *surplus; /* by node: what its known wires bring */
    int *open;       /* by node: how many of its wires are not known */
    int64_t *sum;    /* by node: of their indices */
    Ints ready;
    Arena *arena;
} Deduction;

static void settle(Deduction *in, int w, double count)
{
    Circulation *routine = in->fit->routine;
    if (routine->is_known[w] || !agree(count, in->fit->flow[w]))
        return;
    routine->is_known[w] = true;
    in->count[w] = count;
    const int ends[] = {in->fit->wires[w].from, in->fit->wires[w].to};
    for (int i = 0; i < LENGTH(ends); i++) {
        in->surplus[ends[i]] += i ? count : -count;
        in->sum[ends[i]] -= w;
        if (--in->open[ends[i]] == 1)
            PUSH(in->arena, in->ready, ends[i]);
    }
}

/* Knows the wires whose counts the fit agrees with, those that follow, and those that carry
 * nothing because nothing reaches them or comes of them. */
static bool deduce(Arena *arena, Fitter *fit, Observations observations)
{
    int nodes = fit->routine->wiring.node_count;
    Deduction in = {fit,
                    NEW(arena, double, fit->count),
                    NEW(arena, double, nodes),
                    NEW(arena, int, nodes),
                    NEW(arena, int64_t, nodes),
                    .arena = arena};
    bool *is_known = memset(fit->routine->is_known, 0, fit->count);
    for (int w = 0; w < 2 * fit->count; w++) {
        int node = w % 2 ? fit->wires[w / 2].to : fit->wires[w / 2].from;
        in.open[node]++;
        in.sum[node] += w / 2;
    }
    for (const Observation *seen = observations.at; seen < observations.at + observations.count;
         seen++)
        if (seen->precision == SEEN_EXACTLY && seen->count == 1)
            settle(&in, seen->terms[0].wire, seen->value / seen->terms[0].times);
    for (int w = 0; w < fit->count; w++)
        if (fit->flow[w] < NEGLIGIBLE)
            settle(&in, w, 0);
    while (in.ready.count) {
        int node = in.ready.at[--in.ready.count], w = (int)in.sum[node];
        if (in.open[node] == 1)
            settle(&in, w,
                   fmax(fit->wires[w].to == node ? -in.surplus[node] : in.surplus[node], 0));
    }
    bool is_whole = true;
    for (int w = 0; w < fit->count; w++) {
        is_whole &= is_known[w];
        if (is_known[w])
            fit->flow[w] = fmax(in.count[w], fmin(fit->flow[w], LEAST_FLOW));
    }
    return is_whole;
}

/* All that can be done for a graph that is too tangled. */
static void take_as_seen(Fitter *fit, Observations observations)
{
    for (const Observation *seen = observations.at; seen < observations.at + observations.count;
         seen++)
        if (seen->count == 1 && seen->terms[0].wire == ENTRY_WIRE && seen->precision != SEEN_WORK)
            circulation_scale(fit->routine, fmax(seen->value / seen->terms[0].times, LEAST_FLOW));
    for (const Observation *seen = observations.at; seen < observations.at + observations.count;
         seen++) {
        double sum = observation_sum(fit, seen);
        for (int i = 0; sum > 0 && i < seen->count; i++)
            if (seen->terms[i].wire != ENTRY_WIRE)
                fit->flow[seen->terms[i].wire] *= seen->value / sum;
    }
}

bool circulation_fit(Circulation *circulation, Observations observations, Weighing weighing)
{
    Arena arena = {0};
    const Wiring *wiring = &circulation->wiring;
    int count = wiring->wires.count;
    Fitter fit = {circulation,
                  wiring->wires.at,
                  count,
                  circulation->flow,
                  NEW(&arena, double, count),
                  NEW(&arena, double, count),
                  NEW(&arena, double, wiring->node_count),
                  weighing.estimate * WIDEST_RANGE};
    Edge *edges = NEW(&arena, Edge, count);
    for (int w = 0; w < count; w++)
        edges[w] = (Edge){fit.wires[w].from, fit.wires[w].to};
    Network *network = network_plan(&arena, wiring->node_count, edges, count,
                                    (int)fmin(LEAST_WORK + (double)WORK_PER_WIRE * count, 1e9));
    circulation->is_tangled = !network;
    bool is_counted = false;
    for (int i = 0; i < observations.count; i++)
        is_counted |= observations.at[i].precision == SEEN_EXACTLY;
    if (network)
        run_rounds(&arena, &fit, network, observations, weighing);
    else
        take_as_seen(&fit, observations);
    bool is_whole = network && is_counted && deduce(&arena, &fit, observations);
    arena_free(&arena);
    return is_whole;
}
