/* The equations of a loop with no way out have no solution, and those of one that only a failure
 * leaves have an absurd one. Such a loop is capped: its back edges lose just enough flow for its
 * head to run ENDLESS_PASSES times. */
#include "estimate/frequencies.h"

#include "base/vector.h"
#include "estimate/fitting.h"
#include "graph/flow.h"

#include <math.h>

typedef struct {
    const Function *fn;
    const double *probability;
    Components components; /* of the edges that can be taken */
    double *weight, *leak, *source;
} Equations;

static bool is_endless(const Equations *equations, const Graph *taken,
                       const BranchProbabilities *branches, int c)
{
    const Components *components = &equations->components;
    if (!component_is_cyclic(taken, components, c))
        return false;
    for (int i = components->first[c]; i < components->first[c + 1]; i++)
        FOR_OUT (e, &equations->fn->cfg, components->nodes[i])
            if (branches->fact[e] == FACT_STATED_END ||
                (components->of[edge_target(equations->fn, e)] != c &&
                 branches->probability[e] > 0 && branches->fact[e] != FACT_NEVER_RETURNS &&
                 branches->fact[e] != FACT_SUPPOSED_CONSTANT))
                return false;
    return true;
}

static bool returns_to(const Equations *equations, int edge, int head)
{
    const int *of = equations->components.of;
    return of[equations->fn->cfg.edges[edge].from] == of[head];
}

/* Lets only `kept` of the flow that returns to a head reach it. */
static void throttle(Equations *equations, int head, double kept)
{
    FOR_IN (e, &equations->fn->cfg, head) {
        if (!returns_to(equations, e, head))
            continue;
        double *leak = &equations->leak[equations->fn->cfg.edges[e].from];
        double weight = equations->probability[e] * kept;
        *leak = fmax(*leak + equations->weight[e] - weight, 0);
        equations->weight[e] = weight;
    }
}

/* The chance of coming back to a head, throttled or not. */
static double cyclic_probability(const Equations *equations, const Flow *flow, int head)
{
    double returning = 0;
    FOR_IN (e, &equations->fn->cfg, head)
        if (returns_to(equations, e, head))
            returning += flow->node[equations->fn->cfg.edges[e].from] * equations->probability[e];
    return returning / flow->node[head];
}

static Flow solve(Arena *arena, const Equations *equations)
{
    FlowProblem problem = {
        .weight = equations->weight,
        .source = equations->source,
        .leak = equations->leak,
    };
    return flow_solve(arena, &equations->fn->cfg, &problem);
}

static Flow solve_capped(Arena *arena, const Function *fn, const BranchProbabilities *branches,
                         bool *capped)
{
    const Graph *cfg = &fn->cfg;
    bool *can_take = NEW(arena, bool, cfg->edge_count);
    for (int e = 0; e < cfg->edge_count; e++)
        can_take[e] = branches->probability[e] > 0;
    Graph taken = graph_filter(arena, cfg, can_take);
    Equations equations = {
        .fn = fn,
        .probability = branches->probability,
        .components = graph_components(arena, &taken),
        .weight = COPY(arena, branches->probability, cfg->edge_count),
        .leak = NEW(arena, double, cfg->node_count),
        .source = NEW(arena, double, cfg->node_count),
    };
    equations.source[0] = 1;
    for (int b = 0; b < cfg->node_count; b++)
        equations.leak[b] = graph_out_degree(&taken, b) == 0 ? 1 : stated_leak(fn, branches, b);

    const double most = 1 - 1.0 / ENDLESS_PASSES;
    Ints heads = {0};
    for (int c = 0; c < equations.components.count; c++) {
        if (is_endless(&equations, &taken, branches, c)) {
            PUSH(arena, heads, equations.components.nodes[equations.components.first[c]]);
            throttle(&equations, heads.at[heads.count - 1], most);
        }
    }
    Flow flow = solve(arena, &equations);

    /* The first solution tells how much the loop's failures already take. */
    for (int i = 0; i < heads.count; i++) {
        if (flow.node[heads.at[i]] > 0) {
            double cyclic = cyclic_probability(&equations, &flow, heads.at[i]);
            throttle(&equations, heads.at[i], fmin(most / cyclic, 1));
            *capped = true;
        }
    }
    return *capped ? solve(arena, &equations) : flow;
}

void frequencies_spread(Arena *arena, const Function *fn, const double *blocks, Profile *profile)
{
    profile->block = arena_copy(arena, blocks, fn->cfg.node_count, sizeof *blocks);
    profile->edge = NEW(arena, double, fn->cfg.edge_count);
    profile->returned = profile->call = NEW(arena, double, fn->call_count);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        profile->capped |= blocks[b] == FLOW_MAX;
        FOR_OUT (e, &fn->cfg, b)
            profile->edge[e] = blocks[b] * profile->probability[e];
    }
    for (int c = 0; c < fn->call_count; c++)
        profile->call[c] = blocks[fn->nodes[fn->calls[c]].block];
}

Profile frequencies_solve(Arena *arena, const Function *fn, const BranchProbabilities *branches)
{
    Arena scratch = {0};
    Profile profile = {
        .probability = COPY(arena, branches->probability, fn->cfg.edge_count),
        .fact = COPY(arena, branches->fact, fn->cfg.edge_count),
        .evidence = facts_evidence(arena, fn, branches->fact),
    };
    Flow flow = solve_capped(&scratch, fn, branches, &profile.capped);
    profile.approximate = flow.approximate;
    frequencies_spread(arena, fn, flow.node, &profile);
    arena_free(&scratch);
    return profile;
}
