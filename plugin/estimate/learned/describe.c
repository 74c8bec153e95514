#include "estimate/learned/describe.h"

#include "base/text.h"
#include "estimate/heuristics.h"
#include "ir/demangled.h"

#include <inttypes.h>
#include <math.h>

#define MOST_PARTS 4 /* of a test that GCC has joined with & or | */

static void describe_function(Features *features, const FunctionContext *context, int block,
                              const char *relation, const char *form)
{
    const Function *fn = context->fn;
    const FunctionSummary *summary = context->summary;
    NameParts name = name_parts(features->arena, fn->name);
    features_begin(features, "function");
    feature_size(features, "instructions", summary->size);
    feature_size(features, "blocks", fn->cfg.node_count);
    feature(features, "place_in_it", (double)block / fn->cfg.node_count);
    feature(features, "first_frequency", log2(fmax(summary->first.block[block], 1e-9)));
    feature(features, "is_in_system_header", (fn->flags & FN_SYSTEM) != 0);
    feature(features, "is_inline", (fn->flags & FN_INLINE) != 0);
    feature(features, "is_static", fn->linkage == LINK_LOCAL);
    feature(features, "acts_on_an_option",
            context->whole->origins->routines[context->routine].is_optional[block]);
    feature(features, "is_fortran", unit_is_fortran(analysis_unit(context->analysis)));
    feature(features, "is_cxx", text_starts(fn->symbol, "_Z"));
    feature_words(features, "function_word", relation, name.own);
    feature_word(
        features, "function_result", relation,
        arena_printf(features->arena, "%.*s", (int)strcspn(fn->signature, "("), fn->signature));
    /* The standard library's tests are the same in every program. */
    feature_word(features, "very_test", relation,
                 text_join(features->arena, (const char *[]){name.owner, name.own, form}, 3, " "));

    features_begin(features, "callers");
    feature_size(features, "count", summary->callers);
    feature(features, "heat", summary->heat);
    feature(features, "heat_here", summary->heat + log2(fmax(summary->first.block[block], 1e-9)));
    feature(features, "nesting_above", summary->depth);
    feature(features, "nesting_below", summary->height);
    feature(features, "usual_frequency", summary->usual);
    feature_size(features, "code_owned", summary->owned);
    feature(features, "is_recursive", summary->recursive);
    feature(features, "is_called_indirectly", summary->addressed);
}

static void describe_type(Features *features, const Node *value)
{
    static const char *const types[TY_COUNT] = {
        [TY_BOOL] = "is_boolean",
        [TY_SIGNED] = "is_signed",
        [TY_UNSIGNED] = "is_unsigned",
        [TY_ENUM] = "is_enum",
        [TY_REAL] = "is_real",
        [TY_POINTER] = "is_pointer",
        [TY_CODE] = "is_function_pointer",
    };
    if (types[value->type])
        feature(features, types[value->type], 1);
    feature(features, "bits", value->bits);
}

/* How often the condition would hold if every bit of its left operand were random; or -1. */
static double random_chance(const Function *fn, const CanonicalCondition *condition)
{
    const Node *source = value_source(fn, condition->left);
    int64_t by;
    double values = source->bits > 0 && source->bits <= 16 ? exp2(source->bits) : 0;
    if ((source->op == OP_AND || source->op == OP_REM) &&
        value_literal(fn, node_operand(fn, source, 1), &by))
        values = source->op == OP_AND ? exp2(__builtin_popcountll(by)) : fabs((double)by);
    if (source->op == OP_SHR && value_literal(fn, node_operand(fn, source, 1), &by) && by >= 0 &&
        by < source->bits)
        values = exp2((double)(source->bits - by));
    if (values < 1)
        return -1;
    bool is_equality = condition->op == OP_EQ || condition->op == OP_NE;
    double chance = fmin((is_equality ? 1 : fmax((double)condition->constant, 0)) / values, 1);
    return condition->op == OP_EQ || condition->op == OP_LT ? chance : 1 - chance;
}

static void describe_question(Features *features, const FunctionContext *context,
                              const CanonicalCondition *condition, const char *relation)
{
    static const char *const operators[] = {"is_eq", "is_ne", "is_lt", "is_ge", "is_gt", "is_le"};
    const Function *fn = context->fn;
    Arena *arena = features->arena;
    feature(features, operators[condition->op - OP_EQ], 1);
    describe_type(features, condition->left);
    if (condition->is_constant) {
        feature(features, "has_constant", 1);
        feature(features, "random_chance", 1 + random_chance(fn, condition));
        feature_size(features, "constant", (double)condition->constant);
        feature(features, "constant_bits", __builtin_popcountll(condition->constant));
        const Node *source = value_source(fn, condition->left);
        int64_t by = 0;
        if (op_is_binary(source->op) && !value_literal(fn, node_operand(fn, source, 1), &by))
            by = 0;
        feature_word(features, "constant", op_info[condition->op].spelling,
                     arena_printf(arena, "%" PRId64 " of %d bits, by %" PRId64, condition->constant,
                                  source->bits, by));
    } else if (condition->right->op == OP_REAL) {
        feature(features, "real_constant",
                log2(1e-30 + fmin(fabs(node_real(condition->right)), 1e30)) + 0.5);
    }
    static const char *const bags[] = {"form", "form_2", "form_3"};
    for (int depth = 1; depth <= LENGTH(bags); depth++) {
        const char *forms[] = {value_form(arena, fn, condition->left, depth),
                               value_form(arena, fn, condition->right, depth)};
        feature_word(features, bags[depth - 1], relation, text_join(arena, forms, 2, " "));
    }
}

/* Above -O0, GCC joins simple tests: `a < b && c` is `(a < b) & (c != 0)`. Describes the parts as
 * they stand on this side, and gives the first, which is then described in full. */
static CanonicalCondition describe_parts(Features *features, const FunctionContext *context,
                                         const CanonicalCondition *whole)
{
    const Function *fn = context->fn;
    const Node *joined = value_origin(fn, whole->left);
    if (joined->type != TY_BOOL || (joined->op != OP_AND && joined->op != OP_OR) ||
        !whole->is_constant)
        return *whole;
    bool outcome = canonical_holds(whole, 1);
    const Node *waiting[2 * MOST_PARTS] = {joined};
    CanonicalCondition first = *whole;
    int count = 1, parts = 0;
    while (count > 0 && parts < MOST_PARTS) {
        const Node *node = value_origin(fn, waiting[--count]);
        if (node->op == joined->op && count + 2 <= LENGTH(waiting) && node->type == TY_BOOL) {
            waiting[count++] = node_operand(fn, node, 1);
            waiting[count++] = node_operand(fn, node, 0);
            continue;
        }
        if (!op_is_comparison(node->op)) {
            parts++;
            continue;
        }
        CanonicalCondition part = canonical_from(fn, node->op, node_operand(fn, node, 0),
                                                 node_operand(fn, node, 1), outcome);
        const char *relation = canonical_relation(features->arena, &part);
        feature_word(features, "part", relation, value_form(features->arena, fn, part.left, 2));
        feature_words(features, "part_word", relation, value_source(fn, part.left)->name);
        part.edge = whole->edge;
        first = first.left == whole->left ? part : first;
        parts++;
    }
    feature(features, outcome == (joined->op == OP_AND) ? "all_of_parts" : "any_of_parts", parts);
    return first;
}

CanonicalCondition described_condition(Arena *arena, const FunctionContext *context, int block)
{
    CanonicalCondition whole = canonical_of(context->analysis, block);
    return describe_parts(&(Features){.arena = arena}, context, &whole);
}

static void describe_votes(Features *features, const FunctionContext *context, int block, int edge)
{
    Votes votes = heuristics_vote(context->analysis, block);
    features_begin(features, "votes");
    for (int h = 0; h < HEURISTIC_COUNT; h++)
        feature(features, heuristic_info[h].name,
                context->fn->kinds[edge] == KIND_TRUE ? votes.of[h] : -votes.of[h]);
}

static double region_size(const FunctionContext *context, int edge)
{
    return edge_owns_target(context, edge)
               ? context->dominated[edge_target(context->fn, edge)].instructions
               : 0;
}

Features describe_branch(Arena *arena, const FunctionContext *context, int block)
{
    const Function *fn = context->fn;
    const Node *test = block_ending(fn, block, OP_IF);
    Features features = {.arena = arena};
    CanonicalCondition whole = canonical_of(context->analysis, block);
    int edge = whole.edge, other = other_edge(fn, edge);
    bool as_written = fn->kinds[edge] == KIND_TRUE;

    features_begin(&features, "test");
    CanonicalCondition condition = describe_parts(&features, context, &whole);
    const char *relation = canonical_relation(arena, &condition);
    if (staying_edge(&context->analysis->cfg, block) >= 0)
        relation = text_join(arena, (const char *[]){"while", relation}, 2, " ");
    describe_question(&features, context, &condition, relation);
    feature(&features, "this_is_true", as_written);
    feature(&features, "this_comes_first", edge_target(fn, edge) < edge_target(fn, other));
    feature(&features, "is_from_macro",
            (test->key != NULL) + ((test->flags & NODE_SYSTEM) != 0) * 2);
    feature(&features, "size_ratio",
            log2((1 + region_size(context, edge)) / (1 + region_size(context, other))));
    feature_word(&features, "macro", relation, test->key);
    feature_words(&features, "macro_word", as_written ? "true" : "false", test->key);

    describe_operand(&features, context, condition.left, block, relation, true);
    if (!condition.is_constant)
        describe_operand(&features, context, condition.right, block, relation, false);
    describe_names(&features, context, &condition);
    describe_values(&features, context, &condition, relation);
    describe_flag(&features, context, &condition);
    features_begin(&features, "this");
    describe_side(&features, context, edge, &condition);
    features_begin(&features, "other");
    features.sign = -1;
    describe_side(&features, context, other, &condition);
    describe_loop(&features, context, block);
    describe_history(&features, context, block, &condition, relation);
    describe_votes(&features, context, block, edge);
    describe_function(&features, context, block, relation,
                      value_form(arena, fn, condition.left, 2));
    return features;
}

static void describe_cases(Features *features, const FunctionContext *context, const Node *test,
                           int edge)
{
    const Function *fn = context->fn;
    const Node *index = node_operand(fn, test, 0);
    CaseList cases = edge_cases(fn, edge);
    describe_type(features, value_source(fn, index));
    feature(features, "is_default", test->number == edge);
    feature_size(features, "labels", cases.count);
    double values = 0;
    for (int i = 0; i < cases.count; i++) {
        values += (double)cases.at[i].high - (double)cases.at[i].low + 1;
        if (i < MOST_PARTS)
            feature_word(features, "case", "",
                         arena_printf(features->arena, "%" PRId64, cases.at[i].low));
    }
    feature_size(features, "values", values);
    const char *setting = test->number == edge ? "default" : "case";
    feature_word(features, "form", setting, value_form(features->arena, fn, index, 2));

    CanonicalCondition condition = {
        .edge = edge, .op = OP_EQ, .left = index, .right = index, .is_constant = true};
    condition.constant = cases.count ? cases.at[0].low : INT32_MIN;
    feature_size(features, "first_value", cases.count ? (double)cases.at[0].low : 0);
    describe_operand(features, context, index, test->block, setting, true);
    describe_values(features, context, &condition, setting);

    Peers all, peers = summary_peers(context->whole, context->analysis, &condition, &all);
    features_begin(features, "peers");
    feature_size(features, "same_tests", peers.count);
    feature(features, "share_of_tests", peers.count / (all.count + 1.0));
}

Features describe_way(Arena *arena, const FunctionContext *context, int edge)
{
    const Function *fn = context->fn;
    int block = fn->cfg.edges[edge].from, ways = graph_out_degree(&fn->cfg, block);
    const Node *test = block_ending(fn, block, OP_SWITCH);
    Features features = {.arena = arena};
    features_begin(&features, "test");
    feature_size(&features, "ways", ways);
    feature(&features, "place_among_ways", (double)(edge - fn->cfg.first_out[block]) / ways);
    feature_size(&features, "number_of_way", edge - fn->cfg.first_out[block]);
    feature(&features, "is_computed", !test);
    feature(&features, "size_ratio",
            log2((1 + region_size(context, edge)) * ways /
                 (1 + context->dominated[block].instructions)));
    if (test)
        describe_cases(&features, context, test, edge);
    features_begin(&features, "this");
    describe_side(&features, context, edge, NULL);
    describe_loop(&features, context, block);
    describe_function(&features, context, block, test && test->number == edge ? "default" : "case",
                      "");
    return features;
}
