/* The loop around a branch, and the branch's part in it. */
#include "estimate/learned/context.h"

#define MOST_VARIABLES 3
#define MOST_LATCHES 16
#define HASH_DEPTH 6 /* operations between a bucket and the hash that chose it */

/* How the loop's first variables change, such as "+(phi,k)" or, along a list, "field(at)". */
static void describe_variables(Features *features, const FunctionContext *context, int loop)
{
    const Function *fn = context->fn;
    const Loops *loops = &context->analysis->cfg.loops;
    int count = 0;
    FOR_STATEMENTS (phi, fn, loops->at[loop].head) {
        if (phi->op != OP_PHI)
            break;
        for (int i = 0; count < MOST_VARIABLES && i < phi->operand_count && i < MOST_LATCHES; i++) {
            int source = phi_source(fn, phi, i);
            if (source >= 0 && loop_contains(loops, loop, source)) {
                feature_word(features, "loop_step", "",
                             value_form(features->arena, fn, node_operand(fn, phi, i), 2));
                break;
            }
        }
        count++;
    }
    feature(features, "variables", count);
}

static bool is_hashed(const Function *fn, const Node *node, int depth)
{
    if (node->op == OP_REM || node->op == OP_AND || node->op == OP_XOR ||
        (node->op == OP_CALL && type_is_integer(node->type)))
        return true;
    for (int i = 0; depth > 0 && node->op != OP_CALL && i < node->operand_count && i < 2; i++)
        if (is_hashed(fn, node_operand(fn, node, i), depth - 1))
            return true;
    return false;
}

static bool follows_from(const Function *fn, const Node *link, const Node *phi)
{
    const Node *root = place_root(fn, link);
    return (root->op == OP_DEREFERENCE && value_origin(fn, node_operand(fn, root, 0)) == phi) ||
           (link->op == OP_ELEMENT && value_origin(fn, node_operand(fn, link, 1)) == phi);
}

Chain loop_chain(const FunctionAnalysis *analysis, int loop)
{
    const Function *fn = analysis->fn;
    const Loops *loops = &analysis->cfg.loops;
    int seen = 0;
    FOR_STATEMENTS (phi, fn, loops->at[loop].head) {
        if (phi->op != OP_PHI || seen++ == MOST_LATCHES)
            break;
        Chain chain = {0};
        for (int i = 0; i < phi->operand_count && i < MOST_LATCHES; i++) {
            int source = phi_source(fn, phi, i);
            const Node *value = value_source(fn, node_operand(fn, phi, i));
            if (source < 0 || !loop_contains(loops, loop, source))
                chain.start = value;
            else if (op_is_place(value->op) && value->operand_count)
                chain.link = value;
        }
        if (chain.start && chain.link && follows_from(fn, chain.link, phi))
            return chain;
    }
    return (Chain){0};
}

/* A walk along links is short if it starts at a bucket of a hash table. */
static void describe_chain(Features *features, const FunctionContext *context, int loop)
{
    Chain chain = loop_chain(context->analysis, loop);
    if (!chain.link)
        return;
    feature(features, "walks_a_chain", 1);
    feature(features, "starts_at_a_bucket", is_hashed(context->fn, chain.start, HASH_DEPTH));
    feature_words(features, "chain_word", "", chain.link->name);
    feature_words(features, "chain_word", "start",
                  chain.start->op == OP_STRING ? NULL : chain.start->name);
}

static void describe_counter(Features *features, const FunctionContext *context, int block)
{
    Induction induction = context->summary->counters[block].induction;
    feature(features, "has_formula", context->summary->counters[block].has_formula);
    if (!induction.counter)
        return;
    feature_size(features, "step", (double)induction.step->constant);
    feature(features, "step_is_variable", induction.step->count > 0);
    feature(features, "start_is_constant", induction.first->count ? -1 : 1);
    feature_size(features, "start_offset", (double)induction.first->constant);
    feature(features, "bound_is_constant", induction.bound->count ? -1 : 1);
    feature_size(features, "bound_offset", (double)induction.bound->constant);
    const Atom *start = expression_base(induction.first);
    if (start && start->node)
        feature_word(features, "loop_start", "",
                     value_form(features->arena, start->fn, start->node, 2));
}

void describe_loop(Features *features, const FunctionContext *context, int block)
{
    const FunctionAnalysis *analysis = context->analysis;
    int loop = analysis->cfg.loops.of[block];
    if (loop < 0)
        return;
    const Loop *around = &analysis->cfg.loops.at[loop];
    const LoopContext *measured = &context->loops[loop];
    features_begin(features, "loop");
    feature(features, "depth", around->depth);
    feature_size(features, "blocks", measured->body.blocks);
    feature_size(features, "instructions", measured->body.instructions);
    feature(features, "share_of_function",
            measured->body.instructions / (1 + context->summary->size));
    feature_size(features, "calls", measured->body.calls);
    feature_size(features, "stores", measured->body.stores);
    feature_size(features, "messages", measured->body.messages);
    feature_size(features, "inner_loops", measured->body.loops - 1);
    feature(features, "nesting_below", measured->body.height - around->depth);
    feature_size(features, "callee_work", measured->body.work);
    feature_size(features, "code_owned", measured->body.owned);
    feature(features, "reads_input", measured->body.reads);
    feature_size(features, "exits", measured->exits);
    feature_size(features, "known_passes", analysis->verdicts.passes[loop]);
    feature_size(features, "array_length", (double)measured->length);
    feature(features, "test_is_first", block == around->head);
    feature(features, "test_is_its_own", analysis->controls[block]);
    const double *first = context->summary->first.block;
    feature(features, "share_of_passes",
            first[around->head] > 0 ? first[block] / first[around->head] : 0);
    if (staying_edge(&analysis->cfg, block) < 0)
        return;
    feature(features, "test_can_leave", 1);
    describe_counter(features, context, block);
    describe_variables(features, context, loop);
    describe_chain(features, context, loop);
}
