/* What defines an operand of a test, and what it is called. */
#include "estimate/learned/context.h"

#include "base/text.h"

#include <math.h>

static const char *const kinds[OP_COUNT] = {
    [OP_PARAMETER] = "is_parameter", [OP_GLOBAL] = "is_global", [OP_LOCAL] = "is_in_memory",
    [OP_DEREFERENCE] = "is_pointee", [OP_FIELD] = "is_field",   [OP_ELEMENT] = "is_element",
    [OP_PHI] = "is_merged",          [OP_ADD] = "is_sum",       [OP_SUB] = "is_difference",
    [OP_AND] = "is_masked",          [OP_REM] = "is_remainder", [OP_CALL] = "is_call",
    [OP_ADDRESS] = "is_address",     [OP_MUL] = "is_product",   [OP_SHR] = "is_shifted",
};

/* The user's name for a value, on the way to its source. */
static const char *variable_name(const Function *fn, const Node *node)
{
    for (int depth = 0;
         depth < VALUE_DEPTH && !node->name && (node->op == OP_COPY || node->op == OP_CONVERT);
         depth++)
        node = node_operand(fn, node, 0);
    return node->op == OP_STRING ? NULL : node->name;
}

const Node *named_source(const Function *fn, const Node *node)
{
    node = value_source(fn, node);
    for (int depth = 0; depth < VALUE_DEPTH && op_info[node->op].operands > 0 &&
                        node->op != OP_CALL && !(node->op == OP_FIELD && node->name);
         depth++)
        node = value_source(fn, node_operand(fn, node, 0));
    return node;
}

/* Whether a value can change within a loop, supposing that memory does not. */
static bool depends_on_loop(const FunctionContext *context, const Node *node, int loop, int depth)
{
    if (node->block >= 0 && !loop_contains(&context->analysis->cfg.loops, loop, node->block))
        return false;
    if (node->op == OP_PHI || node->op == OP_CALL || depth == 0)
        return true;
    for (int i = 0; i < node->operand_count && i < 2; i++)
        if (depends_on_loop(context, node_operand(context->fn, node, i), loop, depth - 1))
            return true;
    return false;
}

static void describe_call(Features *features, const FunctionContext *context, const Node *call,
                          const char *relation)
{
    const Function *fn = context->fn;
    const Node *callee = named_source(fn, node_operand(fn, call, 0));
    feature_word(features, "callee", relation, callee->name);
    feature_words(features, "callee_word", relation, callee->name);
    feature(features, "arguments", call->operand_count - 1);
    feature(features, "is_pure", (call->flags & NODE_PURE) != 0);
    feature(features, "is_library", (call->flags & NODE_SYSTEM) != 0);
    for (int i = 1; i < call->operand_count; i++) {
        const Node *argument = value_origin(fn, node_operand(fn, call, i));
        if (argument->op == OP_STRING && argument->name) {
            feature(features, "takes_string", 1 + (argument->name[0] == '-'));
            break;
        }
    }
    const FunctionSummary *summary = callee_summary(context, call);
    if (!summary)
        return;
    feature_size(features, "callee_size", summary->size);
    feature_size(features, "callee_work", summary->work);
    feature_size(features, "callee_callers", summary->callers);
    for (int i = 0; i < LIBRARY_CALLS; i++)
        feature_word(features, "callee_library", relation, summary->library[i].symbol);
}

static void describe_location(Features *features, const FunctionContext *context, const Node *place)
{
    const ValueFlow *flow = context->flow;
    const MemoryLocation *location = place_location(flow, context->routine, place);
    if (!location)
        return;
    feature_size(features, "stores", 1 + location->stores.count);
    feature_size(features, "loads", location->loads);
    feature_size(features, "addresses", location->addresses);
    feature(features, "loads_per_store",
            log2((1.0 + location->loads) / (1.0 + location->stores.count)));

    int sampled = location->stores.count < 32 ? location->stores.count : 32, depth = 0;
    double here = 0, steps = 0;
    for (int i = 0; i < sampled; i++) {
        Reference store = location->stores.at[(int64_t)i * location->stores.count / sampled];
        const Function *fn = reference_function(flow, store);
        const Node *value = value_origin(fn, node_operand(fn, store.node, 1));
        here += store.routine == context->routine;
        steps += (value->op == OP_ADD || value->op == OP_SUB) &&
                 values_alike(fn, node_operand(fn, value, 0), node_operand(fn, store.node, 0));
        if (context->whole->summaries[store.routine].depth > depth)
            depth = context->whole->summaries[store.routine].depth;
    }
    feature(features, "stored_here", here / fmax(sampled, 1));
    feature(features, "stepped", steps / fmax(sampled, 1));
    feature(features, "store_nesting", depth);
}

void describe_origins(Features *features, OriginSet set)
{
    static const char *const names[ORIGIN_COUNT] = {"from_input", "from_number", "from_length",
                                                    "from_tally", "from_option"};
    for (int origin = 0; origin < ORIGIN_COUNT; origin++)
        feature(features, names[origin], origin_nearness(set, origin));
}

void describe_operand(Features *features, const FunctionContext *context, const Node *operand,
                      int block, const char *relation, bool is_left)
{
    const Function *fn = context->fn;
    const Loops *loops = &context->analysis->cfg.loops;
    const Node *origin = value_origin(fn, operand), *source = value_source(fn, operand);
    const Node *named = named_source(fn, operand);
    features_begin(features, is_left ? "left" : "right");
    if (kinds[source->op])
        feature(features, kinds[source->op], 1);
    feature(features, "source_bits", named->bits);
    feature_size(features, "uses", context->uses[origin - fn->nodes]);
    feature(features, "is_fresh", origin->block == block);
    if (loops->of[block] >= 0)
        feature(features, "varies",
                origin->block >= 0 && loop_contains(loops, loops->of[block], origin->block) ? 1
                                                                                            : -1);
    if (loops->of[block] >= 0)
        feature(features, "follows_the_loop",
                depends_on_loop(context, origin, loops->of[block], 8) ? 1 : -1);
    if (named->op == OP_PHI) {
        feature(features, "merges", named->operand_count);
        feature(features, "goes_round",
                loops_is_head(loops, named->block) +
                    (loops->of[named->block] == loops->of[block]) * 0.5);
    }
    if (named->op == OP_PARAMETER)
        feature(features, "position", (double)named->number + 1);
    if (source->op == OP_ELEMENT)
        feature_size(features, "array_length", (double)source->number);

    describe_origins(features, origins_of(context->whole->origins, context->routine, operand));

    int64_t constant;
    if (op_is_binary(source->op) && value_literal(fn, node_operand(fn, source, 1), &constant)) {
        feature_size(features, "by_constant", (double)constant);
        feature(features, "constant_bits", __builtin_popcountll(constant));
    }
    if (named->op == OP_CALL)
        describe_call(features, context, named, relation);
    else if (op_is_place(named->op))
        describe_location(features, context, named);

    const char *names[] = {variable_name(fn, operand), named->op == OP_STRING ? NULL : named->name};
    for (int i = names[0] == names[1]; i < LENGTH(names); i++) {
        feature_word(features, is_left ? "left_name" : "right_name", relation, names[i]);
        feature_words(features, is_left ? "left_word" : "right_word", relation, names[i]);
    }
    if (named->op == OP_FIELD && is_left)
        feature_words(features, "structure_word", relation, named->key);
}

/* The value that a function with one `return` gives, or NULL. */
static Reference only_result(const FunctionContext *context, Reference call)
{
    ValueSources returns = sources_of(context->flow, call);
    return returns.count == 1 ? source_value(context->flow, &returns, 0) : (Reference){0};
}

static void add_name(Features *features, const Function *fn, const Node *value, const char *bag,
                     Op op, bool is_zero)
{
    const Node *named = named_source(fn, value);
    if (named->op == OP_CALL)
        named = named_source(fn, node_operand(fn, named, 0));
    bool negated = op == OP_NE || op == OP_GE || op == OP_LE;
    features->sign = negated ? -1 : 1;
    op = negated ? comparison_negate(op) : op;
    if (named->op != OP_STRING)
        feature_words(features, bag, op == OP_EQ && is_zero ? "!" : op_info[op].spelling,
                      named->name);
    features->sign = 1;
}

/* Words are pooled here over types, over both operands and over a condition and its opposite, so
 * that rare ones are met often enough. A getter or a predicate is seen through. */
void describe_names(Features *features, const FunctionContext *context,
                    const CanonicalCondition *condition)
{
    const Function *fn = context->fn;
    bool is_zero = condition->is_constant && condition->constant == 0;
    add_name(features, fn, condition->left, "any_word", condition->op, is_zero);
    if (!condition->is_constant) {
        add_name(features, fn, condition->right, "any_word", comparison_swap(condition->op), false);
        const char *pair[] = {named_source(fn, condition->left)->name,
                              named_source(fn, condition->right)->name};
        if (pair[0] && pair[1])
            feature_word(features, "name_pair", op_info[condition->op].spelling,
                         text_join(features->arena, pair, 2, " "));
    }

    Reference value = {context->routine, value_origin(fn, condition->left)};
    int calls = 0;
    for (; calls < 3 && value.node->op == OP_CALL && only_result(context, value).node; calls++) {
        value = only_result(context, value);
        fn = reference_function(context->flow, value);
        value.node = value_origin(fn, value.node);
    }
    CanonicalCondition inner = *condition;
    inner.left = value.node;
    if (calls && op_is_comparison(value.node->op) && condition->is_constant)
        inner = canonical_from(fn, value.node->op, node_operand(fn, value.node, 0),
                               node_operand(fn, value.node, 1), canonical_holds(condition, 1));
    if (calls) {
        add_name(features, fn, inner.left, "result_word", inner.op,
                 inner.is_constant && inner.constant == 0);
        feature_word(features, "result_form", canonical_relation(features->arena, &inner),
                     value_form(features->arena, fn, inner.left, 2));
    }
}
