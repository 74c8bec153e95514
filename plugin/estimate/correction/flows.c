#include "estimate/correction/flows.h"

#include "estimate/fitting.h"
#include "estimate/frequencies.h"
#include "estimate/learned/predict.h"
#include "graph/flow.h"
#include "ir/statements.h"

#include <math.h>

#define USUAL_STAY (15.0 / 16)
#define WARM_ITERATIONS 6
#define LIGHTEST_CYCLE 1e-4 /* of a callee's calls: the first to be left out of a tangle */
#define ROUNDING 1e-12

static bool is_guessed(const Profile *profile, int edge)
{
    return profile->evidence[edge] == EVIDENCE_GUESSED && profile->fact[edge] == FACT_NONE &&
           profile->probability[edge] > 0;
}

static bool is_assumed(const Profile *profile, int edge)
{
    return profile->evidence[edge] == EVIDENCE_STATED &&
           (profile->fact[edge] == FACT_NONE || profile->fact[edge] >= FACT_STATED_VALUE);
}

static void shorten_assumed_loops(RoutineFlow *flow, const CfgInfo *cfg)
{
    const Function *fn = cfg->fn;
    const Profile *profile = &flow->routine->profile;
    for (int e = 0; e < fn->cfg.edge_count; e++) {
        if (!is_assumed(profile, e) || flow->untilted[e] <= USUAL_STAY)
            continue;
        bool stays = staying_edge(cfg, fn->cfg.edges[e].from) == e;
        if (stays && flow->untilted[other_edge(fn, e)] > 0)
            flow->untilted[other_edge(fn, e)] = 1 - USUAL_STAY;
        if ((stays && flow->untilted[other_edge(fn, e)] > 0) || profile->fact[e] == FACT_STATED_END)
            flow->untilted[e] = USUAL_STAY;
    }
}

/* A capped head runs less often than its edges say, by what those that return to it lose. */
static void find_caps(RoutineFlow *flow, const CfgInfo *cfg)
{
    const Graph *graph = &cfg->fn->cfg;
    const Profile *profile = &flow->routine->profile;
    for (int b = 0; b < graph->node_count; b++) {
        double entering = b == 0, returning = 0, kept = 1;
        FOR_IN (e, graph, b)
            *(cfg->search.post[graph->edges[e].from] <= cfg->search.post[b] ? &returning
                                                                            : &entering) +=
                profile->edge[e];
        if (profile->capped && returning > 0)
            kept = fmin(fmax(profile->block[b] - entering, 0) / returning, 1);
        FOR_IN (e, graph, b)
            flow->kept[e] =
                cfg->search.post[graph->edges[e].from] <= cfg->search.post[b] ? kept : 1;
    }
}

static RoutineFlow routine_flow(Arena *arena, Flows *flows, int r)
{
    const RoutineProfile *routine = &flows->program->routines.at[r];
    const CfgInfo *cfg = &flows->program->analysis->functions[r].cfg;
    const Graph *graph = &routine->fn->cfg;
    const Profile *profile = &routine->profile;
    RoutineFlow flow = {
        .routine = routine,
        .first_tilt = flows->tilt_count,
        .untilted = COPY(arena, profile->probability, graph->edge_count),
        .probability = COPY(arena, profile->probability, graph->edge_count),
        .kept = NEW(arena, double, graph->edge_count),
        .block = COPY(arena, profile->block, graph->node_count),
        .instructions = NEW(arena, int, graph->node_count),
    };
    bool has_assumed = false;
    for (int b = 0; b < graph->node_count; b++) {
        flow.instructions[b] = block_instructions(routine->fn, b);
        int before = flow.guessed.count;
        FOR_OUT (e, graph, b) {
            has_assumed |= is_assumed(profile, e);
            if (is_guessed(profile, e))
                PUSH(arena, flow.guessed, e);
        }
        flow.guessed.count -= flow.guessed.count == before + 1;
    }
    /* The depth of a recursion was found for these very guesses, and is lost with any other. */
    if ((flow.guessed.count || has_assumed) && !routine->has_depth && !profile->approximate) {
        Arena scratch = {0};
        Components components = graph_components(&scratch, graph);
        flow.factors = factors_plan(arena, graph, &components);
        arena_free(&scratch);
    }
    flow.guessed.count = flow.factors ? flow.guessed.count : 0;
    flows->tilt_count += flow.guessed.count;
    find_caps(&flow, cfg);
    if (flow.factors)
        shorten_assumed_loops(&flow, cfg);
    return flow;
}

/* Where the edges of one block end among the guessed ones, which start at `first`. */
static int block_end(const RoutineFlow *flow, int first)
{
    const Edge *edges = flow->routine->fn->cfg.edges;
    int end = first + 1;
    while (end < flow->guessed.count &&
           edges[flow->guessed.at[end]].from == edges[flow->guessed.at[first]].from)
        end++;
    return end;
}

/* A block's guessed edges keep their sum. */
static void tilt(const RoutineFlow *flow, const double *tilts, const double *before, double *after)
{
    const int *guessed = flow->guessed.at;
    memcpy(after, before, flow->routine->fn->cfg.edge_count * sizeof *after);
    for (int first = 0, end; tilts && first < flow->guessed.count; first = end) {
        end = block_end(flow, first);
        double sum = 0, tilted = 0;
        for (int i = first; i < end; i++) {
            sum += before[guessed[i]];
            tilted += after[guessed[i]] *= exp(tilts[flow->first_tilt + i]);
        }
        for (int i = first; tilted > 0 && i < end; i++)
            after[guessed[i]] *= sum / tilted;
    }
}

static void solve_routine(const Flows *flows, RoutineFlow *flow, const double *tilts)
{
    const Graph *graph = &flow->routine->fn->cfg;
    tilt(flow, tilts, flow->untilted, flow->probability);
    for (int e = 0; e < graph->edge_count; e++)
        flows->weight[e] = flow->probability[e] * flow->kept[e];
    factors_update(flow->factors, flows->weight);
    memset(flow->block, 0, graph->node_count * sizeof *flow->block);
    flow->block[0] = 1;
    factors_forward(flow->factors, flow->block);
}

static int arc_block(const ProgramProfile *program, const Arc *arc)
{
    const Function *fn = program->routines.at[arc->caller].fn;
    return fn->nodes[fn->calls[arc->call]].block;
}

/* Where cycles are too tangled, ever heavier ones are left out. */
static void plan_calls(Arena *arena, Flows *flows)
{
    const ProgramProfile *program = flows->program;
    double *weight = NEW(arena, double, program->arcs.count);
    for (int a = 0; a < program->arcs.count; a++) {
        const Arc *share = &flows->program->shares.at[a];
        if (flows->routines[share->caller].block && flows->routines[share->callee].block)
            weight[a] =
                program->routines.at[share->caller].profile.call[share->call] * share->count;
    }
    double least = LIGHTEST_CYCLE;
    while (!flows->factors) {
        CallGraph *calls = &flows->calls;
        *calls = call_graph(arena, program, weight);
        flows->factors = factors_plan(arena, &calls->graph, &calls->components);
        for (int e = 0; !flows->factors && e < calls->graph.edge_count; e++) {
            const Arc *arc = closes_cycle(calls, e) ? &program->arcs.at[calls->arc[e]] : NULL;
            if (arc && arc->count <= least * program->routines.at[arc->callee].invocations)
                weight[calls->arc[e]] = 0;
        }
        least *= 100;
    }
}

Flows flows_make(Arena *arena, const ProgramProfile *program)
{
    int count = program->routines.count, most_edges = 0, most_blocks = 0;
    Flows flows = {.program = program,
                   .routines = NEW(arena, RoutineFlow, count),
                   .invocations = NEW(arena, double, count + 1)};
    for (int r = 0; r < count; r++) {
        const Graph *graph = &program->routines.at[r].fn->cfg;
        if (program->routines.at[r].invocations > 0)
            flows.routines[r] = routine_flow(arena, &flows, r);
        most_edges = graph->edge_count > most_edges ? graph->edge_count : most_edges;
        most_blocks = graph->node_count > most_blocks ? graph->node_count : most_blocks;
    }
    flows.weight = NEW(arena, double, most_edges);
    flows.value = NEW(arena, double, most_blocks);

    plan_calls(arena, &flows);
    const CallGraph *calls = &flows.calls;
    flows.search = gain_search_make(arena, calls);
    flows.site = NEW(arena, int, calls->graph.edge_count);
    for (int e = 0; e < calls->graph.edge_count; e++)
        flows.site[e] =
            calls->arc[e] < 0 ? -1 : arc_block(program, &program->shares.at[calls->arc[e]]);
    for (int c = 0; c < calls->components.count; c++)
        if (component_is_cyclic(&calls->graph, &calls->components, c) &&
            !program->routines.at[calls->components.nodes[calls->components.first[c]] - 1]
                 .has_depth)
            PUSH(arena, flows.recursions, (Recursion){.component = c, .tilt = flows.tilt_count++});
    flows_solve(&flows, NULL);
    return flows;
}

void flows_solve(Flows *flows, const double *tilts)
{
    CallGraph *calls = &flows->calls;
    int count = flows->program->routines.count;
    for (int r = 0; r < count; r++)
        if (flows->routines[r].factors)
            solve_routine(flows, &flows->routines[r], tilts);
    for (int e = 0; e < calls->graph.edge_count; e++) {
        const Arc *share = calls->arc[e] < 0 ? NULL : &flows->program->shares.at[calls->arc[e]];
        calls->weight[e] = share
                               ? flows->routines[share->caller].block[flows->site[e]] * share->count
                               : fmin(calls->weight[e], 1);
    }
    double log_odds = log(flows->program->most_gain / (1 - flows->program->most_gain));
    for (int i = 0; i < flows->recursions.count; i++) {
        Recursion *recursion = &flows->recursions.at[i];
        recursion->bound = logistic(log_odds + (tilts ? tilts[recursion->tilt] : 0));
        recursion->gain = recursion_gain(calls, recursion->component, &flows->search,
                                         tilts ? WARM_ITERATIONS : GAIN_ITERATIONS);
        recursion_damp(calls, recursion->component, fmin(recursion->bound / recursion->gain, 1));
    }
    factors_update(flows->factors, calls->weight);
    memset(flows->invocations, 0, (count + 1) * sizeof *flows->invocations);
    flows->invocations[0] = 1;
    factors_forward(flows->factors, flows->invocations);
}

static void differentiate_routine(const Flows *flows, int r, const double *worth,
                                  const double *inclusive, double *slopes)
{
    const RoutineFlow *flow = &flows->routines[r];
    const Graph *graph = &flow->routine->fn->cfg, *calls = &flows->calls.graph;
    double *value = memcpy(flows->value, worth, graph->node_count * sizeof *worth);
    FOR_OUT (e, calls, r + 1)
        if (flow->block[flows->site[e]] > 0)
            value[flows->site[e]] += flows->calls.weight[e] / flow->block[flows->site[e]] *
                                     inclusive[calls->edges[e].to];
    factors_backward(flow->factors, value);

    const int *guessed = flow->guessed.at;
    for (int first = 0, end; first < flow->guessed.count; first = end) {
        end = block_end(flow, first);
        double sum = 0, mean = 0;
        for (int i = first; i < end; i++) {
            sum += flow->probability[guessed[i]];
            mean += flow->probability[guessed[i]] * flow->kept[guessed[i]] *
                    value[graph->edges[guessed[i]].to];
        }
        double runs = flows->invocations[r + 1] * flow->block[graph->edges[guessed[first]].from];
        for (int i = first; i < end; i++) {
            int e = guessed[i];
            slopes[flow->first_tilt + i] = runs * flow->probability[e] *
                                           (flow->kept[e] * value[graph->edges[e].to] - mean / sum);
        }
    }
}

/* A bound that the gain does not reach has no effect. */
static double recursion_slope(const Flows *flows, const Recursion *recursion,
                              const double *inclusive)
{
    const CallGraph *calls = &flows->calls;
    const int *first = &calls->components.first[recursion->component];
    double closing = 0;
    for (const int *v = &calls->components.nodes[first[0]]; v < &calls->components.nodes[first[1]];
         v++)
        FOR_OUT (e, &calls->graph, *v)
            if (closes_cycle(calls, e))
                closing +=
                    flows->invocations[*v] * calls->weight[e] * inclusive[calls->graph.edges[e].to];
    return recursion->gain > recursion->bound ? closing * (1 - recursion->bound) : 0;
}

void flows_differentiate(const Flows *flows, double *const *worth, double *inclusive,
                         double *slopes)
{
    int count = flows->program->routines.count;
    memset(inclusive, 0, (count + 1) * sizeof *inclusive);
    for (int r = 0; r < count; r++) {
        const RoutineFlow *flow = &flows->routines[r];
        for (int b = 0; flow->block && b < flow->routine->fn->cfg.node_count; b++)
            inclusive[r + 1] += flow->block[b] * worth[r][b];
    }
    factors_backward(flows->factors, inclusive);
    for (int r = 0; slopes && r < count; r++)
        if (flows->routines[r].guessed.count)
            differentiate_routine(flows, r, worth[r], inclusive, slopes);
    for (int i = 0; slopes && i < flows->recursions.count; i++)
        slopes[flows->recursions.at[i].tilt] =
            recursion_slope(flows, &flows->recursions.at[i], inclusive);
}

Profile flows_profile(Arena *arena, const Flows *flows, int routine, const double *tilts)
{
    const RoutineFlow *flow = &flows->routines[routine];
    const Function *fn = flow->routine->fn;
    const Profile *estimated = &flow->routine->profile;
    Arena scratch = {0};
    BranchProbabilities branches = {NEW(arena, double, fn->cfg.edge_count),
                                    COPY(&scratch, estimated->fact, fn->cfg.edge_count)};
    tilt(flow, tilts, estimated->probability, branches.probability);
    stated_fit(&flows->program->analysis->functions[routine], &branches);

    double *weight = NEW(&scratch, double, fn->cfg.edge_count);
    double *leak = NEW(&scratch, double, fn->cfg.node_count);
    double *source = NEW(&scratch, double, fn->cfg.node_count);
    source[0] = 1;
    for (int b = 0; b < fn->cfg.node_count; b++) {
        double untaken = 1;
        FOR_OUT (e, &fn->cfg, b) {
            weight[e] = branches.probability[e] * flow->kept[e];
            leak[b] += branches.probability[e] - weight[e];
            untaken -= branches.probability[e];
        }
        leak[b] += untaken > ROUNDING ? untaken : 0;
    }
    Flow solved = flow_solve(&scratch, &fn->cfg,
                             &(FlowProblem){.weight = weight, .source = source, .leak = leak});
    Profile profile = *estimated;
    profile.probability = branches.probability;
    frequencies_spread(arena, fn, solved.node, &profile);
    arena_free(&scratch);
    return profile;
}
