/* A condition of several tests is fitted in one step, by conditioning on its outcome (Doob's
 * h-transform). A loop is fitted by scaling the odds of all its exits together, so that it is left
 * each way as often as was guessed. Nested loops may share exits, and are fitted in turn until all
 * agree, as in iterative proportional fitting. */
#include "estimate/fitting.h"

#include "analysis/loop_sites.h"
#include "graph/flow.h"

#include <math.h>

#define TOLERANCE 1e-11 /* of a loop's count, as a part of it */
#define MOST_STEPS 60   /* of the search for one scale */
#define MOST_ROUNDS 40  /* over the loops of one function */
#define MOST_RETREATS 64
#define MOST_LOG_SCALE 80
#define FIRST_LOG_STEP 10 /* at most */
#define NOTICED 1e-3      /* the least part by which a count is said to be off */
#define FAILING 1e-6      /* the most that a failure may take of a stated loop's entries */

static void set_fact(const Function *fn, BranchProbabilities *branches, int block, Fact fact)
{
    FOR_OUT (e, &fn->cfg, block)
        if (edge_is_ordinary(fn, e))
            branches->fact[e] = fact;
}

/* Gives a block's ways equal probabilities, if one of them has none. */
static void reopen(const Function *fn, double *probability, int block)
{
    bool is_shut = false;
    FOR_OUT (e, &fn->cfg, block)
        is_shut |= edge_is_ordinary(fn, e) && probability[e] == 0;
    FOR_OUT (e, &fn->cfg, block)
        if (is_shut && edge_is_ordinary(fn, e))
            probability[e] = 1.0 / block_ways(fn, block);
}

/* Sets, by edge, the chance of going on to leave a fork by one of `ends`. Gives that of its start.
 */
static double chances(const Function *fn, const Fork *fork, Ints ends, const double *probability,
                      double *chance)
{
    double here = 0;
    for (int i = 0; i < ends.count; i++)
        chance[ends.at[i]] = 1;
    for (int i = fork->blocks.count - 1; i >= 0; i--) {
        here = 0;
        FOR_OUT (e, &fn->cfg, fork->blocks.at[i])
            here += probability[e] * chance[e];
        FOR_IN (e, &fn->cfg, fork->blocks.at[i])
            chance[e] = i > 0 ? here : chance[e];
    }
    return here;
}

static void fit_branch(const Function *fn, const StatedBranch *stated,
                       BranchProbabilities *branches)
{
    Arena scratch = {0};
    const Fork *fork = &stated->fork;
    double *probability = branches->probability, wanted = stated->probability;
    double *holds = NEW(&scratch, double, fn->cfg.edge_count), held = 0;
    double *fails = NEW(&scratch, double, fn->cfg.edge_count), failed = 0;
    for (int attempt = 0; attempt < 2; attempt++) {
        for (int i = 0; attempt && i < fork->blocks.count; i++)
            reopen(fn, probability, fork->blocks.at[i]);
        held = chances(fn, fork, fork->holding, probability, holds);
        failed = chances(fn, fork, fork->failing, probability, fails);
        if ((held > 0 || wanted == 0) && (failed > 0 || wanted == 1))
            break;
    }
    double for_held = held > 0 ? wanted / held : 0;
    double for_failed = failed > 0 ? (1 - wanted) / failed : 0;
    for (const int *b = fork->blocks.at; b < fork->blocks.at + fork->blocks.count; b++) {
        double total = 0;
        FOR_OUT (e, &fn->cfg, *b)
            total += probability[e] * (for_held * holds[e] + for_failed * fails[e]);
        FOR_OUT (e, &fn->cfg, *b)
            if (total > 0)
                probability[e] *= (for_held * holds[e] + for_failed * fails[e]) / total;
        if (block_ways(fn, *b) > 1)
            set_fact(fn, branches, *b, FACT_STATED_BRANCH);
    }
    arena_free(&scratch);
}

double stated_leak(const Function *fn, const BranchProbabilities *branches, int block)
{
    double left = 1;
    bool ends = false;
    FOR_OUT (e, &fn->cfg, block) {
        left -= branches->probability[e];
        ends |= branches->fact[e] == FACT_STATED_END;
    }
    return ends ? fmax(left, 0) : 0;
}

typedef struct {
    Arena *arena;
    const Function *fn;
    const StatedLoop *loop;
    BranchProbabilities *branches;
    Ints blocks;   /* of the loop */
    bool *leaving; /* by block: it is outside the loop, or bound to leave it */
    double *start; /* by edge: the probability before it was scaled */
    double *weight, *leak, *source;
} Fitter;

static double runs_now(const Fitter *in)
{
    const Graph *cfg = &in->fn->cfg;
    const double *probability = in->branches->probability;
    for (const int *b = in->blocks.at; b < in->blocks.at + in->blocks.count; b++) {
        in->leak[*b] = stated_leak(in->fn, in->branches, *b);
        FOR_OUT (e, cfg, *b) {
            bool stays = in->loop->inside[cfg->edges[e].to];
            in->weight[e] = stays ? probability[e] : 0;
            in->leak[*b] += stays ? 0 : probability[e];
        }
    }
    Arena scratch = {0};
    Flow flow = flow_solve(&scratch, cfg, &(FlowProblem){in->weight, in->source, .leak = in->leak});
    double runs = in->loop->starts_in_body;
    for (const int *e = in->loop->body.at; e < in->loop->body.at + in->loop->body.count; e++)
        runs += flow.node[cfg->edges[*e].from] * probability[*e];
    arena_free(&scratch);
    return runs;
}

static bool leaves(const Fitter *in, int edge)
{
    return edge_is_ordinary(in->fn, edge) && in->leaving[edge_target(in->fn, edge)];
}

/* Whether a block decides when the loop is left, and may be changed. */
static bool is_free(const Fitter *in, int block)
{
    bool has_exit = false;
    FOR_OUT (e, &in->fn->cfg, block) {
        if (in->branches->fact[e] == FACT_STATED_BRANCH)
            return false;
        has_exit |= leaves(in, e);
    }
    return has_exit && !in->leaving[block];
}

/* A failure is no way to end a loop, and must not cut it short. */
static bool is_failure(const Fitter *in, int edge)
{
    Fact fact = in->branches->fact[edge];
    return (fact == FACT_NEVER_RETURNS || fact == FACT_SUPPOSED_CONSTANT) &&
           in->fn->cfg.edges[edge].from != in->loop->test;
}

static bool is_exit(const Fitter *in, int edge)
{
    return leaves(in, edge) && !is_failure(in, edge) && in->branches->probability[edge] > 0;
}

static void normalize(const Fitter *in, int block)
{
    double total = 0, *probability = in->branches->probability;
    FOR_OUT (e, &in->fn->cfg, block)
        total += probability[e];
    FOR_OUT (e, &in->fn->cfg, block)
        probability[e] /= total;
}

/* The blocks with an exit to scale. */
static Ints free_exits(const Fitter *in)
{
    double *probability = in->branches->probability;
    Ints found = {0};
    for (const int *b = in->blocks.at; b < in->blocks.at + in->blocks.count; b++) {
        if (!is_free(in, *b))
            continue;
        bool has_exit = false;
        FOR_OUT (e, &in->fn->cfg, *b) {
            if (leaves(in, e) && is_failure(in, e))
                probability[e] = fmin(probability[e], FAILING / fmax(in->loop->runs, 1));
            has_exit |= is_exit(in, e);
        }
        normalize(in, *b);
        if (has_exit)
            PUSH(in->arena, found, *b);
    }
    return found;
}

/* Scales the odds of the exits of `blocks`; or without any, of stopping after a pass. Gives the
 * logarithm of the count over the stated one. */
static double excess_at(const Fitter *in, Ints blocks, double log_scale)
{
    const Graph *cfg = &in->fn->cfg;
    double *probability = in->branches->probability, scale = exp(log_scale);
    for (const int *b = blocks.at; b < blocks.at + blocks.count; b++) {
        FOR_OUT (e, cfg, *b)
            probability[e] = in->start[e] * (leaves(in, e) && !is_failure(in, e) ? scale : 1);
        normalize(in, *b);
    }
    FOR_IN (e, cfg, in->loop->head)
        if (!blocks.count && in->branches->fact[e] == FACT_STATED_END)
            probability[e] = in->start[e] / (1 + scale);
    return log(runs_now(in) / in->loop->runs);
}

/* The count falls as the scale rises. The root is bracketed, and then found by the Illinois
 * method. Gives what excess is left. */
static double search(const Fitter *in, Ints blocks)
{
    memcpy(in->start, in->branches->probability, in->fn->cfg.edge_count * sizeof(double));
    double a = 0, at_a = excess_at(in, blocks, a), b = a, at_b = at_a;
    double step = fmin(fabs(at_a), FIRST_LOG_STEP);
    while (fabs(at_b) > TOLERANCE && (at_a > 0) == (at_b > 0)) {
        if (fabs(b) >= MOST_LOG_SCALE)
            return at_b;
        a = b;
        at_a = at_b;
        b = fmax(fmin(b + copysign(step, at_b), MOST_LOG_SCALE), -MOST_LOG_SCALE);
        at_b = excess_at(in, blocks, b);
        step *= 2;
    }
    for (int i = 0; i < MOST_STEPS && fabs(at_b) > TOLERANCE; i++) {
        double next = isfinite(at_a - at_b) ? b - at_b * (b - a) / (at_b - at_a) : (a + b) / 2;
        double at_next = excess_at(in, blocks, next);
        bool crosses = (at_next > 0) != (at_b > 0);
        a = crosses ? b : a;
        at_a = crosses ? at_b : at_a / 2;
        b = next;
        at_b = at_next;
    }
    return at_b;
}

/* Makes a loop stop after some of its passes, where no exit will. */
static void end_at_latches(const Fitter *in)
{
    const Graph *cfg = &in->fn->cfg;
    const StatedLoop *loop = in->loop;
    FOR_IN (e, cfg, loop->head) {
        int from = cfg->edges[e].from;
        bool counts = !loop->starts_in_body && loop->inside[from];
        for (int i = 0; i < loop->body.count; i++)
            counts |= loop->body.at[i] == e;
        if (!counts)
            continue;
        in->branches->probability[e] += stated_leak(in->fn, in->branches, from);
        FOR_OUT (other, cfg, from)
            if (in->branches->fact[other] == FACT_NONE)
                in->branches->fact[other] = FACT_STATED_LOOP;
        in->branches->fact[e] = FACT_STATED_END;
    }
    search(in, (Ints){0});
}

/* Exits that are always taken are not enough, so the branches that lead to them become exits. */
static void retreat(const Fitter *in, Ints exits)
{
    for (int i = 0; i < exits.count; i++)
        in->leaving[exits.at[i]] = exits.at[i] != in->loop->head;
    for (bool grows = true; grows;) {
        grows = false;
        for (const int *b = in->blocks.at; b < in->blocks.at + in->blocks.count; b++) {
            int next = in->leaving[*b] ? -1 : block_successor(in->fn, *b);
            if (next >= 0 && in->leaving[next] && *b != in->loop->head)
                in->leaving[*b] = grows = true;
        }
    }
}

/* A statement outweighs a proof that the loop is left at once, or never by its own test. */
static void overrule(const Fitter *in, bool is_too_short)
{
    double *probability = in->branches->probability;
    for (const int *b = in->blocks.at; b < in->blocks.at + in->blocks.count; b++) {
        double staying = 0;
        FOR_OUT (e, &in->fn->cfg, *b)
            staying += leaves(in, e) ? 0 : probability[e];
        if (is_free(in, *b) && (is_too_short ? staying == 0 : *b == in->loop->test))
            reopen(in->fn, probability, *b);
    }
}

static void fit_exits(const Fitter *in)
{
    Ints exits = free_exits(in);
    if (!exits.count) {
        overrule(in, false);
        exits = free_exits(in);
    }
    for (int i = 0; exits.count && i < MOST_RETREATS; i++) {
        const double *before = COPY(in->arena, in->branches->probability, in->fn->cfg.edge_count);
        double excess = search(in, exits);
        if (excess < -TOLERANCE) {
            memcpy(in->branches->probability, before, in->fn->cfg.edge_count * sizeof(double));
            overrule(in, true);
            excess = search(in, exits);
        }
        for (int k = 0; k < exits.count; k++)
            set_fact(in->fn, in->branches, exits.at[k], FACT_STATED_LOOP);
        if (!(excess > sqrt(TOLERANCE)))
            return;
        retreat(in, exits);
        exits = free_exits(in);
    }
    if (runs_now(in) > in->loop->runs)
        end_at_latches(in);
}

/* Gives whether the count was right already. */
static bool fit_loop(const Function *fn, const StatedLoop *loop, BranchProbabilities *branches)
{
    Arena scratch = {0};
    int blocks = fn->cfg.node_count, edges = fn->cfg.edge_count;
    Fitter in = {&scratch,
                 fn,
                 loop,
                 branches,
                 .leaving = NEW(&scratch, bool, blocks),
                 .start = NEW(&scratch, double, edges),
                 .weight = NEW(&scratch, double, edges),
                 .leak = NEW(&scratch, double, blocks),
                 .source = NEW(&scratch, double, blocks)};
    for (int b = 0; b < blocks; b++) {
        in.leak[b] = in.leaving[b] = !loop->inside[b];
        if (loop->inside[b])
            PUSH(&scratch, in.blocks, b);
    }
    in.source[loop->head] = 1;
    bool was_right = fabs(runs_now(&in) / loop->runs - 1) <= 10 * TOLERANCE, has_end = false;
    FOR_IN (e, &fn->cfg, loop->head)
        has_end |= branches->fact[e] == FACT_STATED_END && loop->inside[fn->cfg.edges[e].from];
    if (!has_end)
        fit_exits(&in);
    else if (!was_right)
        end_at_latches(&in);
    arena_free(&scratch);
    return was_right;
}

void stated_fit(const FunctionAnalysis *analysis, BranchProbabilities *branches)
{
    const StatedRoutine *stated = analysis->stated;
    for (int i = 0; i < stated->branches.count; i++)
        fit_branch(analysis->fn, &stated->branches.at[i], branches);
    for (int i = 0; i < stated->loops.count; i++)
        if (stated->loops.at[i].runs == 0)
            fit_branch(analysis->fn, &(StatedBranch){stated->loops.at[i].condition, 0}, branches);
    bool is_settled = false;
    for (int round = 0; !is_settled && round < (stated->loops.count > 1 ? MOST_ROUNDS : 1);
         round++) {
        is_settled = true;
        for (int i = 0; i < stated->loops.count; i++)
            if (stated->loops.at[i].runs > 0)
                is_settled &= fit_loop(analysis->fn, &stated->loops.at[i], branches);
    }
}

void stated_check(Arena *arena, ProgramProfile *program)
{
    Map warned = {0};
    for (int r = 0; r < program->routines.count; r++) {
        const FunctionAnalysis *analysis = &program->analysis->functions[r];
        for (int i = 0; i < analysis->stated->loops.count; i++) {
            const StatedLoop *loop = &analysis->stated->loops.at[i];
            double runs = loop_body_runs(analysis->fn, loop, program->routines.at[r].profile.edge);
            if (runs == 0 || fabs(runs - loop->runs) <= NOTICED * loop->runs ||
                map_find(&warned, loop->origin, 0) >= 0)
                continue;
            *map_slot(arena, &warned, loop->origin, 0) = 1;
            PUSH(arena, program->warnings,
                 arena_printf(arena,
                              "%s: the loop runs %.4g times, not %g, since other statements decide "
                              "when it is left; remove one of them",
                              loop->origin, runs, loop->runs));
        }
    }
}
