#include "estimate/facts.h"

#include "base/text.h"
#include "ir/values.h"

#include <math.h>

#define RARE 1e-6    /* a side that never returns */
#define COLD 1e-3    /* a call to a cold function */
#define EXPECTED 0.9 /* as GCC takes __builtin_expect and [[likely]] */

const char *const fact_descriptions[FACT_COUNT] = {
#define FACT(id, evidence, description) description,
#include "estimate/facts.def"
#undef FACT
};

BranchProbabilities probabilities_start(Arena *arena, const Function *fn)
{
    BranchProbabilities branches = {NEW(arena, double, fn->cfg.edge_count),
                                    NEW(arena, uint8_t, fn->cfg.edge_count)};
    for (int b = 0; b < fn->cfg.node_count; b++) {
        bool has_way = block_ways(fn, b) > 0, throws = block_edge(fn, b, KIND_EH) >= 0;
        bool catches = block_ending(fn, b, OP_CATCH) && block_edge(fn, b, KIND_CASE) >= 0;
        FOR_OUT (e, &fn->cfg, b) {
            bool taken = has_way ? edge_is_ordinary(fn, e) : !throws || fn->kinds[e] == KIND_EH;
            if (taken && !(catches && fn->kinds[e] == KIND_FALLTHROUGH))
                branches.probability[e] = OPEN;
            else
                branches.fact[e] = FACT_EXCEPTIONAL;
        }
    }
    return branches;
}

/* One block's edges while they are being decided. */
typedef struct {
    const FunctionAnalysis *analysis;
    BranchProbabilities *branches;
    int block;
    int open;    /* how many edges */
    double left; /* the probability that they share */
} Decision;

static bool is_open(const Decision *decision, int edge)
{
    return decision->branches->probability[edge] == OPEN;
}

/* Gives an edge a share of what is left. The last open edge is never decided. */
static void decide(Decision *decision, int edge, double share, Fact fact)
{
    if (decision->open < 2 || !is_open(decision, edge))
        return;
    decision->branches->probability[edge] = share * decision->left;
    decision->branches->fact[edge] = fact;
    decision->left *= 1 - share;
    decision->open--;
}

/* What the programmer expects of a test. */
typedef struct {
    int edge; /* -1 without a hint */
    double probability;
    bool is_explicit;
} Expectation;

static Expectation expectation_of(const Function *fn, int block)
{
    const Node *test = block_ending(fn, block, OP_IF), *expect = NULL;
    Expectation expectation = {.edge = -1, .probability = EXPECTED};
    if (test) {
        Condition condition = condition_of(fn, test);
        expect = condition.expect;
        if (expect)
            expectation.edge = block_edge(fn, block, condition.expected ? KIND_TRUE : KIND_FALSE);
    } else if ((test = block_ending(fn, block, OP_SWITCH))) {
        int64_t value;
        expect = value_expect(fn, node_operand(fn, test, 0), &value);
        if (expect)
            expectation.edge =
                switch_edge(fn, test, value_in_type(node_operand(fn, test, 0), value));
    }

    if (expect && expect->operand_count > 2) {
        const Node *given = value_origin(fn, node_operand(fn, expect, 2));
        expectation.is_explicit =
            given->op == OP_REAL && node_real(given) >= 0 && node_real(given) <= 1;
        if (expectation.is_explicit)
            expectation.probability = node_real(given);
    }
    return expectation;
}

/* How often a block runs in the counted loops that an edge leaves. Dividing a rare exit by this
 * keeps it from cutting them short. */
static double passes_left_by(const FunctionAnalysis *analysis, int edge)
{
    Edge ends = analysis->fn->cfg.edges[edge];
    double passes = 1;
    for (int loop = analysis->cfg.loops.of[ends.from];
         loop >= 0 && !loop_contains(&analysis->cfg.loops, loop, ends.to);
         loop = analysis->cfg.loops.at[loop].parent)
        passes *= fmax(analysis->verdicts.passes[loop], 1);
    return passes;
}

/* A loop ends by its own test, whatever follows it. */
static bool ends_loop(const FunctionAnalysis *analysis, int edge)
{
    return analysis->controls[analysis->fn->cfg.edges[edge].from] &&
           edge_exits_loop(&analysis->cfg, edge);
}

/* The guards of the Itanium ABI are read directly, or atomically through their addresses. */
static bool reads_guard(const Function *fn, const Node *node)
{
    for (int depth = 0; depth < VALUE_DEPTH && node->op != OP_GLOBAL; depth++) {
        bool is_atomic =
            node->op == OP_CALL && text_equal(call_symbol(fn, node), "__atomic_load_1");
        if (node->operand_count <= is_atomic || node->op == OP_PHI ||
            (node->op == OP_CALL && !is_atomic))
            return false;
        node = node_operand(fn, node, is_atomic);
    }
    return node->op == OP_GLOBAL && node->key &&
           (text_starts(node->key, "_ZGV") || text_equal(node->key, "__tls_guard"));
}

/* The edge that leads to the initialiser of a local static or a thread_local, or -1. The other goes
 * straight to what follows that. */
static int initializing_edge(const Function *fn, int block)
{
    const Node *test = block_ending(fn, block, OP_IF);
    if (!test || !reads_guard(fn, test))
        return -1;
    int edge = block_edge(fn, block, KIND_TRUE);
    return graph_in_degree(&fn->cfg, edge_target(fn, edge)) == 1 ? edge : other_edge(fn, edge);
}

static void decide_by_values(Decision *decision, double doubt)
{
    const FunctionAnalysis *analysis = decision->analysis;
    const Function *fn = analysis->fn;
    const Verdict *verdict = &analysis->verdicts.at[decision->block];
    Fact fact = verdict->is_stated   ? FACT_STATED_VALUE
                : verdict->is_proved ? FACT_TRIP_COUNT
                                     : FACT_SUPPOSED_TRIPS;
    if (verdict->kind == VERDICT_SHARE || verdict->kind == VERDICT_FULL)
        decide(decision, verdict->edge, verdict->value,
               verdict->kind == VERDICT_FULL ? FACT_FULL : FACT_SHARE);
    if (verdict->kind == VERDICT_TRIPS)
        decide(decision, other_edge(fn, verdict->edge),
               fmin(1 / (verdict->value + 1), verdict->is_proved ? 1 : 1 - doubt), fact);
    if (verdict->kind != VERDICT_CONSTANT)
        return;
    /* A loop whose own test seems never to fail more likely waits on what is not seen. */
    bool waits = !verdict->is_proved && analysis->controls[decision->block] &&
                 !analysis->tests.at[decision->block].counts &&
                 !edge_exits_loop(&analysis->cfg, verdict->edge);
    FOR_OUT (e, &fn->cfg, decision->block)
        if (e != verdict->edge && !waits)
            decide(decision, e, verdict->is_proved ? 0 : doubt / passes_left_by(analysis, e),
                   verdict->is_stated   ? FACT_STATED_VALUE
                   : verdict->is_proved ? FACT_CONSTANT
                                        : FACT_SUPPOSED_CONSTANT);
}

static void decide_rare(Decision *decision, Expectation expectation)
{
    const FunctionAnalysis *analysis = decision->analysis;
    const Function *fn = analysis->fn;
    Noreturn best = NORETURN_UNREACHABLE;
    FOR_OUT (e, &fn->cfg, decision->block)
        if (is_open(decision, e) && analysis->noreturn[edge_target(fn, e)] > best)
            best = analysis->noreturn[edge_target(fn, e)];

    FOR_OUT (e, &fn->cfg, decision->block) {
        Noreturn noreturn = analysis->noreturn[edge_target(fn, e)];
        if (noreturn < best && noreturn < NORETURN_WORKS && !ends_loop(analysis, e) &&
            e != expectation.edge && !expectation.is_explicit)
            decide(decision, e, RARE / passes_left_by(analysis, e), FACT_NEVER_RETURNS);
    }
}

static void decide_hotness(Decision *decision, Hotness hotness)
{
    const FunctionAnalysis *analysis = decision->analysis;
    const Function *fn = analysis->fn;
    int marked = 0;
    FOR_OUT (e, &fn->cfg, decision->block)
        marked += is_open(decision, e) && analysis->hotness[edge_target(fn, e)] == hotness;
    if (marked == 0 || marked == decision->open)
        return;

    /* The marked edges share their probability equally. */
    double each = (hotness == HOTNESS_LIKELY ? EXPECTED : 1 - EXPECTED) / marked * decision->left;
    FOR_OUT (e, &fn->cfg, decision->block) {
        if (analysis->hotness[edge_target(fn, e)] != hotness || ends_loop(analysis, e))
            continue;
        if (hotness == HOTNESS_COLD)
            decide(decision, e, COLD / passes_left_by(analysis, e), FACT_COLD);
        else if (hotness == HOTNESS_UNLIKELY)
            decide(decision, e, each / decision->left / passes_left_by(analysis, e), FACT_UNLIKELY);
        else
            decide(decision, e, each / decision->left, FACT_LIKELY);
    }
}

void facts_apply(const FunctionAnalysis *analysis, int block, Facts facts,
                 BranchProbabilities *branches)
{
    const Function *fn = analysis->fn;
    Decision decision = {analysis, branches, block, 0, 1};
    FOR_OUT (e, &fn->cfg, block)
        decision.open += is_open(&decision, e);
    if (decision.open < 2)
        return;

    const bool *avoided = analysis->stated->avoided;
    FOR_OUT (e, &fn->cfg, block)
        if (avoided && avoided[edge_target(fn, e)] && !avoided[block] && !analysis->controls[block])
            decide(&decision, e, 0, FACT_STATED_NEVER);
    if (!facts.are_used) {
        if (analysis->verdicts.at[block].is_stated)
            decide_by_values(&decision, facts.doubt);
        return;
    }

    if (analysis->noreturn[block] != NORETURN_UNREACHABLE)
        FOR_OUT (e, &fn->cfg, block)
            if (analysis->noreturn[edge_target(fn, e)] == NORETURN_UNREACHABLE)
                decide(&decision, e, 0, FACT_UNREACHABLE);
    if (!facts.only_proved || analysis->verdicts.at[block].is_proved)
        decide_by_values(&decision, facts.doubt);

    int initializing = initializing_edge(fn, block);
    if (initializing >= 0)
        decide(&decision, initializing, COLD, FACT_RUNS_ONCE);
    Expectation expectation = expectation_of(fn, block);
    decide_rare(&decision, expectation);
    if (expectation.edge >= 0) {
        int other = block_ending(fn, block, OP_IF) ? other_edge(fn, expectation.edge) : -1;
        if (other >= 0 && !expectation.is_explicit)
            decide(&decision, other, (1 - EXPECTED) / passes_left_by(analysis, other), FACT_EXPECT);
        else
            decide(&decision, expectation.edge, expectation.probability, FACT_EXPECT);
    }
    decide_hotness(&decision, HOTNESS_COLD);
    decide_hotness(&decision, HOTNESS_LIKELY);
    decide_hotness(&decision, HOTNESS_UNLIKELY);
}

/* The one edge that facts leave open rests on the weakest of them. */
uint8_t *facts_evidence(Arena *arena, const Function *fn, const uint8_t *facts)
{
    static const uint8_t of_fact[FACT_COUNT] = {
#define FACT(id, evidence, description) EVIDENCE_##evidence,
#include "estimate/facts.def"
#undef FACT
    };
    uint8_t *evidence = NEW(arena, uint8_t, fn->cfg.edge_count);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        int open = 0,
            weakest = graph_out_degree(&fn->cfg, b) == 1 ? EVIDENCE_PROVED : EVIDENCE_STATED;
        FOR_OUT (e, &fn->cfg, b) {
            open += facts[e] == FACT_NONE;
            weakest =
                facts[e] != FACT_NONE && of_fact[facts[e]] < weakest ? of_fact[facts[e]] : weakest;
        }
        FOR_OUT (e, &fn->cfg, b)
            evidence[e] = facts[e] == FACT_NONE && open == 1 ? weakest : of_fact[facts[e]];
    }
    return evidence;
}

bool *blocks_possible(Arena *arena, const Function *fn, const Profile *profile)
{
    bool *possible = NEW(arena, bool, fn->cfg.node_count);
    int *stack = NEW(arena, int, fn->cfg.node_count), depth = 1;
    possible[0] = true;
    while (depth > 0) {
        int from = stack[--depth];
        FOR_OUT (e, &fn->cfg, from) {
            int to = edge_target(fn, e);
            if (!possible[to] &&
                (profile->probability[e] > 0 || edge_evidence(profile, e) < EVIDENCE_PROVED)) {
                possible[to] = true;
                stack[depth++] = to;
            }
        }
    }
    return possible;
}
