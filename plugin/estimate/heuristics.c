/* GIMPLE tests loops at the top, leaves empty blocks and merges returns, none of which the paper's
 * machine code did. So successors are seen through empty blocks, a loop's own test takes the
 * loop-branch rule, and a jump to the merged return is a return. */
#include "estimate/heuristics.h"

#include "ir/statements.h"
#include "ir/values.h"

const HeuristicInfo heuristic_info[HEURISTIC_COUNT] = {
#define HEURISTIC(id, function, name, rate) {name, rate},
#include "estimate/heuristics.def"
#undef HEURISTIC
};

typedef struct {
    const FunctionAnalysis *analysis;
    const Function *fn;
    int block;
    Condition condition;
    int edge[2], side[2]; /* true, then false; a side is the block that its edge leads to */
} Branch;

typedef bool SideTest(const Branch *branch, int side);

/* A heuristic that fits both sides abstains. */
static Vote vote_for(bool on_true, bool on_false)
{
    return on_true == on_false ? VOTE_NONE : on_true ? VOTE_TRUE : VOTE_FALSE;
}

/* A side is free if it does not post-dominate the branch. */
static Vote vote_for_free_side(const Branch *branch, SideTest *test)
{
    bool fits[2];
    for (int i = 0; i < 2; i++)
        fits[i] = !post_dominates(&branch->analysis->cfg, branch->side[i], branch->block) &&
                  test(branch, branch->side[i]);
    return vote_for(fits[0], fits[1]);
}

static Vote vote_to_stay(const Branch *branch)
{
    int stay = staying_edge(&branch->analysis->cfg, branch->block);
    return vote_for(stay == branch->edge[0], stay == branch->edge[1]);
}

static Vote vote_loop_branch(const Branch *branch)
{
    const FunctionAnalysis *analysis = branch->analysis;
    if (analysis->controls[branch->block])
        return vote_to_stay(branch);
    return vote_for(edge_goes_back(&analysis->cfg, branch->edge[0]),
                    edge_goes_back(&analysis->cfg, branch->edge[1]));
}

static Vote vote_loop_exit(const Branch *branch)
{
    const Loops *loops = &branch->analysis->cfg.loops;
    if (loops_is_head(loops, branch->side[0]) || loops_is_head(loops, branch->side[1]))
        return VOTE_NONE;
    return vote_to_stay(branch);
}

static bool enters_loop(const Branch *branch, int side)
{
    const FunctionAnalysis *analysis = branch->analysis;
    int head = loops_is_head(&analysis->cfg.loops, side) ? side : block_successor(branch->fn, side);
    if (head < 0)
        return false;
    head = analysis->cfg.through[head];
    return loops_is_head(&analysis->cfg.loops, head) &&
           dominates(&analysis->cfg.dominators, side, head) &&
           !dominates(&analysis->cfg.dominators, head, branch->block);
}

static Vote vote_loop_header(const Branch *branch)
{
    return vote_for_free_side(branch, enters_loop);
}

static Vote vote_pointer(const Branch *branch)
{
    const Condition *test = &branch->condition;
    if (!type_is_pointer(test->left->type) && !type_is_pointer(test->right->type))
        return VOTE_NONE;
    return vote_for(test->op == OP_NE, test->op == OP_EQ);
}

static Vote vote_opcode(const Branch *branch)
{
    const Condition *test = &branch->condition;
    if (!type_is_integer(test->left->type) || test->right->op != OP_INTEGER)
        return VOTE_NONE;
    if (test->op == OP_EQ || test->op == OP_NE)
        return vote_for(test->op == OP_NE, test->op == OP_EQ);
    bool below = test->op == OP_LT || test->op == OP_LE;
    return test->right->number == 0 ? vote_for(!below, below) : VOTE_NONE;
}

/* Whether an operand is `value`, or a place that `value` helps to address. */
static bool mentions(const Function *fn, const Node *operand, const Node *value)
{
    for (int depth = 0; depth < VALUE_DEPTH && operand->block < 0 && operand->operand_count > 0;
         depth++) {
        if (operand->op == OP_ELEMENT && node_operand(fn, operand, 1) == value)
            return true;
        operand = node_operand(fn, operand, 0);
    }
    return operand == value;
}

static bool reads_operand(const Branch *branch, int side)
{
    const Function *fn = branch->fn;
    const Node *left = branch->condition.left, *right = branch->condition.right;
    const Node *values[] = {left, right, value_origin(fn, left), value_origin(fn, right)};
    for (int v = 0; v < LENGTH(values); v++) {
        if (values[v]->block < 0 && values[v]->op != OP_PARAMETER)
            continue;
        FOR_STATEMENTS (node, fn, side)
            for (int i = 0; op_does_work(node->op) && i < node->operand_count; i++)
                if (mentions(fn, node_operand(fn, node, i), values[v]))
                    return true;
    }
    return false;
}

static Vote vote_guard(const Branch *branch)
{
    return vote_for_free_side(branch, reads_operand);
}

static bool holds_call(const Branch *branch, int side)
{
    FOR_STATEMENTS (node, branch->fn, side)
        if (node->op == OP_CALL)
            return true;
    return false;
}

static Vote vote_call(const Branch *branch)
{
    return -vote_for_free_side(branch, holds_call);
}

static bool holds_store(const Branch *branch, int side)
{
    FOR_STATEMENTS (node, branch->fn, side)
        if (statement_stores(node))
            return true;
    return false;
}

static Vote vote_store(const Branch *branch)
{
    return -vote_for_free_side(branch, holds_store);
}

static bool returns(const Branch *branch, int side)
{
    const Function *fn = branch->fn;
    if (block_ending(fn, side, OP_RETURN))
        return true;
    int next = block_successor(fn, side);
    if (next < 0)
        return false;
    FOR_STATEMENTS (node, fn, branch->analysis->cfg.through[next])
        if (op_does_work(node->op))
            return node->op == OP_RETURN;
    return false;
}

static Vote vote_returns(const Branch *branch)
{
    return -vote_for(returns(branch, branch->side[0]), returns(branch, branch->side[1]));
}

Votes heuristics_vote(const FunctionAnalysis *analysis, int block)
{
    static Vote (*const voters[HEURISTIC_COUNT])(const Branch *) = {
#define HEURISTIC(id, function, name, rate) vote_##function,
#include "estimate/heuristics.def"
#undef HEURISTIC
    };

    const Function *fn = analysis->fn;
    Branch branch = {
        .analysis = analysis,
        .fn = fn,
        .block = block,
        .condition = condition_of(fn, block_ending(fn, block, OP_IF)),
        .edge = {block_edge(fn, block, KIND_TRUE), block_edge(fn, block, KIND_FALSE)},
    };
    for (int i = 0; i < 2; i++)
        branch.side[i] = analysis->cfg.through[edge_target(fn, branch.edge[i])];

    Votes votes = {0};
    for (int h = 0; h < HEURISTIC_COUNT && !votes.of[HEURISTIC_LOOP_BRANCH]; h++)
        votes.of[h] = voters[h](&branch);
    return votes;
}

double combine_beliefs(double p, double q)
{
    return p * q / (p * q + (1 - p) * (1 - q));
}

double heuristic_fold(double probability, Heuristic heuristic, Vote vote)
{
    double rate = heuristic_info[heuristic].rate;
    return vote ? combine_beliefs(probability, vote == VOTE_TRUE ? rate : 1 - rate) : probability;
}

static void weigh_multiway(const FunctionAnalysis *analysis, int block, double *weight)
{
    const Function *fn = analysis->fn;
    int ways = block_ways(fn, block), back = 0;
    FOR_OUT (e, &fn->cfg, block)
        back += edge_is_ordinary(fn, e) && edge_goes_back(&analysis->cfg, e);

    double rate = heuristic_info[HEURISTIC_LOOP_BRANCH].rate;
    FOR_OUT (e, &fn->cfg, block) {
        if (back == 0 || back == ways)
            weight[e] = 1;
        else
            weight[e] =
                edge_goes_back(&analysis->cfg, e) ? rate / back : (1 - rate) / (ways - back);
    }
}

void heuristics_weigh(const FunctionAnalysis *analysis, int block, double *weight)
{
    const Function *fn = analysis->fn;
    if (!block_ending(fn, block, OP_IF)) {
        weigh_multiway(analysis, block, weight);
        return;
    }
    Votes votes = heuristics_vote(analysis, block);
    double probability = 0.5;
    for (int h = 0; h < HEURISTIC_COUNT; h++)
        probability = heuristic_fold(probability, h, votes.of[h]);
    weight[block_edge(fn, block, KIND_TRUE)] = probability;
    weight[block_edge(fn, block, KIND_FALSE)] = 1 - probability;
}
