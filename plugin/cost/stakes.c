/* One pass back over a function's dominator tree gives the work, with that of callees, that can be
 * reached only through each block. The blocks with more than half of all work lie on one path, and
 * the factors along it are the candidates. What is at stake on a way is the work that would be lost
 * if control took the other ways instead. */
#include "cost/stakes.h"

#include "base/heap.h"
#include "cost/work.h"
#include "ir/call_graph.h"

#include <math.h>

#define SUREST 0.7 /* a way that is likelier than this adds little to the total if it is sure */

typedef struct {
    Arena *arena;
    const ProgramProfile *program;
    const Costs *costs;
    Graph arcs;
    Stakes found;
} Finder;

static void consider(Finder *in, ChainFactor guess, double work)
{
    if (guess.evidence == EVIDENCE_GUESSED && work > in->costs->total / 2)
        PUSH(in->arena, in->found, (Stake){guess, fmin(work / in->costs->total, 1)});
}

static double branch_stake(const RoutineProfile *routine, const CfgInfo *cfg,
                           const ChainFactor *branch, const double *dominated)
{
    const Function *fn = routine->fn;
    int block = fn->cfg.edges[branch->edge].from;
    double others = 0;
    FOR_OUT (e, &fn->cfg, block) {
        int to = edge_target(fn, e);
        if (e != branch->edge && !edge_exits_loop(cfg, e) &&
            !dominates(&cfg->dominators, to, block) &&
            !dominates(&cfg->dominators, to, branch->reached) && !post_dominates(cfg, to, block))
            others += dominated[to];
    }
    return dominated[branch->reached] - others * branch->value / (1 - branch->value);
}

/* The arcs of one site are in a row. */
static void consider_targets(Finder *in, const Outline *outline, int first, int end)
{
    const Arc *arcs = in->program->arcs.at;
    double calls = 0, work = 0;
    int chief = first;
    for (int a = first; a < end; a++) {
        calls += arcs[a].count;
        work += in->costs->arc[a];
        chief = in->costs->arc[a] > in->costs->arc[chief] ? a : chief;
    }
    double own = in->costs->arc[chief], other_calls = calls - arcs[chief].count;
    if (!(other_calls > 0) || own <= in->costs->total / 2)
        return;
    ChainFactors factors = {0};
    factors_to_arc(in->arena, outline, chief, &factors);
    consider(in, factors.at[factors.count - 1],
             own - (work - own) / other_calls * arcs[chief].count);
}

static void consider_routine(Finder *in, const Outline *outline)
{
    Arena scratch = {0};
    int r = outline->routine, deepest = -1;
    const RoutineProfile *routine = &in->program->routines.at[r];
    const Function *fn = routine->fn;
    const CfgInfo *cfg = &in->program->analysis->functions[r].cfg;
    const Arc *arcs = in->program->arcs.at;
    double *dominated = NEW(&scratch, double, fn->cfg.node_count),
           *looped = NEW(&scratch, double, cfg->loops.count + 1) + 1;
    FOR_OUT (a, &in->arcs, r)
        dominated[fn->nodes[fn->calls[arcs[a].call]].block] += in->costs->arc[a];
    for (int b = 0; b < fn->cfg.node_count; b++)
        looped[cfg->loops.of[b]] += dominated[b] +=
            routine->invocations * routine->profile.block[b] * block_work(routine, b);
    for (int l = 0; l < cfg->loops.count; l++)
        looped[cfg->loops.at[l].parent] += looped[l];
    for (const int *b = cfg->search.postorder; b < cfg->search.postorder + cfg->search.count; b++) {
        if (deepest < 0 && dominated[*b] > in->costs->total / 2)
            deepest = *b;
        if (cfg->dominators.parent[*b] >= 0)
            dominated[cfg->dominators.parent[*b]] += dominated[*b];
    }

    ChainFactors factors = {0};
    if (deepest >= 0 && loops_is_head(&cfg->loops, deepest))
        factors_to_body(in->arena, outline, cfg->loops.of[deepest], &factors);
    else if (deepest >= 0)
        factors_to_block(in->arena, outline, deepest, &factors);
    for (const ChainFactor *factor = factors.at; factor < factors.at + factors.count; factor++) {
        if (factor->kind == FACTOR_LOOP)
            consider(in, *factor, looped[factor->loop]);
        else if (factor->kind == FACTOR_BRANCH && factor->value < SUREST)
            consider(in, *factor, branch_stake(routine, cfg, factor, dominated));
    }
    for (int a = in->arcs.first_out[r], end = a; a < in->arcs.first_out[r + 1]; a = end) {
        while (end < in->arcs.first_out[r + 1] && arcs[end].call == arcs[a].call)
            end++;
        consider_targets(in, outline, a, end);
    }
    arena_free(&scratch);
}

/* What is at stake is the work of the calls that come from within it. */
static void consider_recursion(Finder *in, const CallGraph *calls, int r)
{
    const RoutineProfile *routine = &in->program->routines.at[r];
    double again = 0;
    int chief = -1;
    FOR_IN (e, &calls->graph, r + 1) {
        if (closes_cycle(calls, e)) {
            again += calls->weight[e];
            chief = chief < 0 || calls->weight[e] > calls->weight[chief] ? e : chief;
        }
    }
    if (chief >= 0 && routine->damped && again < routine->invocations)
        consider(in,
                 (ChainFactor){FACTOR_RECURSION,
                               routine->invocations / (routine->invocations - again),
                               EVIDENCE_GUESSED,
                               r,
                               {routine->fn->files[0], routine->fn->line},
                               .arc = calls->arc[chief]},
                 in->costs->inclusive[r] * again / routine->invocations);
}

Stakes stakes_find(Arena *arena, Outlines *outlines, const Costs *costs)
{
    const ProgramProfile *program = outlines->program;
    Finder in = {arena, program, costs,
                 .arcs = arcs_graph(arena, program->routines.count, program->arcs)};
    CallGraph calls = solved_call_graph(arena, program);
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        if (costs->inclusive[r] > costs->total / 2 && routine->invocations > 0 &&
            routine_is_estimated(routine)) {
            consider_routine(&in, outline_of(outlines, r));
            consider_recursion(&in, &calls, r);
        }
    }

    double *weights = NEW(arena, double, in.found.count);
    for (int i = 0; i < in.found.count; i++) {
        double value = in.found.at[i].guess.value;
        weights[i] = in.found.at[i].share * log1p(fmax(value, 1 / value));
    }
    const int *order = rank_descending(arena, weights, in.found.count);
    Stakes stakes = {0};
    for (int i = 0; i < in.found.count; i++)
        PUSH(arena, stakes, in.found.at[order[i]]);
    return stakes;
}
