/* What one way of a branch leads to. */
#include "estimate/learned/context.h"

#include "base/text.h"
#include "ir/statements.h"

#include <math.h>

#define MOST_STATEMENTS 48 /* read along one side */
#define MOST_BLOCKS 6
#define MOST_CALLS 4

/* A walk along the blocks that must follow an edge. */
typedef struct {
    Features *features;
    const FunctionContext *context;
    const CanonicalCondition *condition; /* NULL for a switch */
    int statements, calls, constants_stored;
    bool reads_tested, indexes, complains;
    bool changes[2]; /* the left operand, and the right */
    bool keeps[2];   /* the value of each, in a variable */
    int hints[HINT_COUNT];
    const FunctionSummary *callee; /* of the first call that has one */
    const char *forms[3];          /* of the first effects */
    int form_count;
} Walk;

static void note_effect(Walk *walk, const char *form)
{
    if (walk->form_count < LENGTH(walk->forms))
        walk->forms[walk->form_count++] = form;
}

static void read_call(Walk *walk, const Node *call)
{
    const Function *fn = walk->context->fn;
    note_effect(walk, walk->context->uses[call - fn->nodes] ? "ask" : "call");
    if (walk->calls++ >= MOST_CALLS)
        return;
    const char *name = value_source(fn, node_operand(fn, call, 0))->name;
    feature_word(walk->features, "side_callee", "", name);
    feature_words(walk->features, "side_callee_word", "", name);
    for (int i = 1; i < call->operand_count; i++) {
        const Node *argument = value_source(fn, node_operand(fn, call, i));
        if (argument->op == OP_STRING)
            feature_words(walk->features, "side_message", "", argument->name);
        if (argument->op == OP_ADDRESS)
            argument = node_operand(fn, argument, 0);
        walk->complains |= argument->op == OP_GLOBAL && (text_equal(argument->name, "stderr") ||
                                                         text_equal(argument->name, "cerr"));
    }
    const FunctionSummary *summary = callee_summary(walk->context, call);
    for (int i = 0; summary && !walk->callee && i < LIBRARY_CALLS; i++)
        feature_word(walk->features, "side_library", "", summary->library[i].symbol);
    walk->callee = walk->callee ? walk->callee : summary;
}

static void note_kept(Walk *walk, const Node *value)
{
    if (walk->condition && value->op != OP_INTEGER) {
        walk->keeps[0] |= values_alike(walk->context->fn, value, walk->condition->left);
        walk->keeps[1] |= values_alike(walk->context->fn, value, walk->condition->right);
    }
}

static void read_store(Walk *walk, const Node *store)
{
    const Function *fn = walk->context->fn;
    const Node *place = node_operand(fn, store, 0),
               *value = value_origin(fn, node_operand(fn, store, 1));
    const char *form = value->op == OP_INTEGER ? (value->number ? "set" : "clear")
                                               : value_form(walk->features->arena, fn, value, 1);
    note_effect(walk, form);
    note_kept(walk, value);
    walk->constants_stored += value->op == OP_INTEGER;
    if (walk->calls < MOST_CALLS && walk->form_count < LENGTH(walk->forms))
        feature_words(walk->features, "side_store", value->op == OP_INTEGER ? form : "",
                      place->name);
    const CanonicalCondition *condition = walk->condition;
    if (condition) {
        walk->changes[0] |= values_alike(fn, place, condition->left);
        walk->changes[1] |= values_alike(fn, place, condition->right);
    }
}

static bool is_based_on(const Function *fn, const Node *node, const Node *tested)
{
    if (op_is_place(node->op))
        node = place_root(fn, node);
    return values_alike(fn, node->op == OP_DEREFERENCE ? node_operand(fn, node, 0) : node, tested);
}

static bool indexes_by(const Function *fn, const Node *statement, const Node *tested)
{
    bool adds = statement->op == OP_ADD && statement->type == TY_POINTER;
    if (!adds && statement->op != OP_LOAD && statement->op != OP_STORE)
        return false;
    const Node *node = adds ? statement : node_operand(fn, statement, 0);
    for (int depth = 0; depth < VALUE_DEPTH && node->op == OP_FIELD; depth++)
        node = node_operand(fn, node, 0);
    if (!adds && node->op != OP_ELEMENT)
        return false;
    const Node *index = value_origin(fn, node_operand(fn, node, 1));
    return values_alike(fn, index->op == OP_MUL ? node_operand(fn, index, 0) : index, tested);
}

static void read_block(Walk *walk, int block)
{
    const Function *fn = walk->context->fn;
    FOR_STATEMENTS (node, fn, block) {
        if (walk->statements++ >= MOST_STATEMENTS)
            return;
        if (node->op == OP_CALL)
            read_call(walk, node);
        else if (node->op == OP_STORE)
            read_store(walk, node);
        else if (node->op == OP_HINT)
            walk->hints[node->number]++;
        else if (node->op == OP_LABEL)
            feature_words(walk->features, "side_label", "", node->name);
        walk->indexes |= walk->condition && indexes_by(fn, node, walk->condition->left);
        for (int i = 0;
             walk->condition && op_does_work(node->op) && i < node->operand_count && i < 4; i++)
            walk->reads_tested |= is_based_on(fn, node_operand(fn, node, i), walk->condition->left);
    }
}

/* What a PHI takes from an edge. */
static const Node *phi_operand(const Function *fn, const Node *phi, int edge)
{
    int low = fn->cfg.first_in[phi->block], first = low, end = fn->cfg.first_in[phi->block + 1];
    while (low < end) {
        int middle = low + (end - low) / 2;
        if (fn->cfg.in[middle] < edge)
            low = middle + 1;
        else
            end = middle;
    }
    return node_operand(fn, phi, low - first + (phi->block == 0));
}

static const char *result_form(Arena *arena, const Function *fn, const Node *value)
{
    value = value_origin(fn, value);
    if (value->op != OP_INTEGER)
        return value_form(arena, fn, value, 1);
    if (value->number == 0 || value->number == 1)
        return value->number ? "one" : type_is_pointer(value->type) ? "null" : "zero";
    return value->number < 0 ? "negative" : "positive";
}

/* Follows the one way on from an edge to a return, and tells what is returned. */
static void describe_ending(Features *features, const FunctionContext *context, int edge)
{
    const Function *fn = context->fn;
    int path[MOST_BLOCKS], length = 0, distance = 1;
    const Node *end = NULL;
    while (!end && edge >= 0 && length < MOST_BLOCKS) {
        int block = edge_target(fn, path[length++] = edge);
        distance += fn->first_statement[block + 1] - fn->first_statement[block];
        end = block_ending(fn, block, OP_RETURN);
        edge = block_ways(fn, block) == 1 ? block_edge(fn, block, KIND_FALLTHROUGH) : -1;
    }
    if (!end)
        return;
    feature_size(features, "returns_within", distance);
    const Node *value = end->operand_count ? value_origin(fn, node_operand(fn, end, 0)) : NULL;
    while (value && length-- > 0)
        if (value->op == OP_PHI && value->block == edge_target(fn, path[length]))
            value = value_origin(fn, phi_operand(fn, value, path[length]));
    const char *form = value ? result_form(features->arena, fn, value) : "nothing";
    feature(features, "returns_constant",
            value && value->op == OP_INTEGER ? 2 + (value->number > 0) - (value->number < 0) : 0);
    feature_word(features, "side_result", "", form);
    feature_words(features, "side_result_of", form,
                  fn->name + (text_starts(fn->symbol, "_Z") ? strlen(fn->name) : 0));
}

/* What the variables that merge after a side get from it. */
static void read_merges(Walk *walk, int edge)
{
    const Function *fn = walk->context->fn;
    int seen = 0;
    FOR_STATEMENTS (phi, fn, edge_target(fn, edge)) {
        if (phi->op != OP_PHI || seen++ >= 8)
            break;
        const Node *value = value_origin(fn, phi_operand(fn, phi, edge));
        note_kept(walk, value);
        bool is_new = value->op == OP_INTEGER ||
                      phi_operand(fn, phi, edge)->block == fn->cfg.edges[edge].from;
        if (!is_new)
            continue;
        const char *form = result_form(walk->features->arena, fn, value);
        note_effect(walk, form);
        walk->constants_stored += value->op == OP_INTEGER;
        feature_words(walk->features, "side_assigns", form, phi->name);
        if (walk->condition) {
            walk->changes[0] |= text_equal(phi->name, walk->condition->left->name);
            walk->changes[1] |= text_equal(phi->name, walk->condition->right->name);
        }
    }
}

/* A running least or greatest seldom changes. Gives 1 if this side replaces one by the other
 * operand, and -1 if it keeps it. */
static int record_set(const Walk *walk)
{
    const Node *operands[] = {walk->condition->left, walk->condition->right};
    int verdict = 0;
    for (int i = 0; i < 2; i++) {
        const Node *source = value_source(walk->context->fn, operands[i]);
        bool is_carried = source->op == OP_PHI &&
                          loops_is_head(&walk->context->analysis->cfg.loops, source->block);
        if (walk->keeps[!i] && (walk->changes[i] || (is_carried && !walk->keeps[i])))
            return 1;
        verdict -= is_carried && walk->keeps[i] && !walk->keeps[!i];
    }
    return verdict;
}

static void describe_start(Features *features, const FunctionContext *context, int edge,
                           const CanonicalCondition *condition)
{
    const Function *fn = context->fn;
    Walk walk = {.features = features, .context = context, .condition = condition};
    int block = -1;
    for (int count = 0; edge >= 0 && count < MOST_BLOCKS && edge_owns_target(context, edge);
         count++) {
        read_block(&walk, block = edge_target(fn, edge));
        edge = block_ways(fn, block) == 1 ? block_edge(fn, block, KIND_FALLTHROUGH) : -1;
    }
    if (edge >= 0) {
        read_merges(&walk, edge);
        const Node *first = &fn->nodes[fn->first_statement[edge_target(fn, edge)]];
        const Node *end = &fn->nodes[fn->first_statement[edge_target(fn, edge) + 1]];
        for (const Node *node = first; node < end && node < first + 16; node++)
            if (node->op == OP_LABEL)
                feature_words(features, "side_label", "", node->name);
        feature_size(features, "joins_others", graph_in_degree(&fn->cfg, edge_target(fn, edge)));
    } else if (block_ending(fn, block, OP_IF)) {
        CanonicalCondition next = canonical_of(context->analysis, block);
        feature(features, "tests_next",
                1 + (condition && values_alike(fn, next.left, condition->left)));
        note_effect(&walk, canonical_relation(features->arena, &next));
    }
    feature_size(features, "first_statements", walk.statements);
    feature(features, "first_calls", walk.calls);
    feature(features, "sets_constants", walk.constants_stored);
    feature(features, "reads_tested_value", walk.reads_tested);
    feature(features, "indexes_by_tested_value", walk.indexes);
    feature(features, "changes_left_operand", walk.changes[0]);
    feature(features, "changes_right_operand", walk.changes[1]);
    feature(features, "keeps_left_value", walk.keeps[0]);
    feature(features, "keeps_right_value", walk.keeps[1]);
    if (condition)
        feature(features, "sets_a_record", record_set(&walk));
    feature(features, "writes_to_stderr", walk.complains);
    feature(features, "has_goto", walk.hints[HINT_GOTO]);
    feature(features, "has_continue", walk.hints[HINT_CONTINUE]);
    feature(features, "returns_early", walk.hints[HINT_EARLY_RETURN]);
    feature_word(features, "side_effects", "",
                 text_join(features->arena, walk.forms, walk.form_count, " "));
    if (walk.callee) {
        feature_size(features, "callee_callers", walk.callee->callers);
        feature_size(features, "callee_size", walk.callee->size);
        feature(features, "callee_usual_frequency", walk.callee->usual);
        feature(features, "callee_takes_messages", walk.callee->told);
        feature(features, "callee_may_die", 1 - fmin(walk.callee->returns, 1));
        feature(features, "callee_recurses",
                walk.callee->recursive + (walk.callee == context->summary));
    }
}

static void describe_region(Features *features, const FunctionContext *context,
                            const Region *region, int depth)
{
    feature_size(features, "blocks", region->blocks);
    feature_size(features, "instructions", region->instructions);
    feature(features, "share_of_function", region->instructions / (1 + context->summary->size));
    feature_size(features, "calls", region->calls);
    feature_size(features, "stores", region->stores);
    feature_size(features, "loops", region->loops);
    feature_size(features, "returns", region->returns);
    feature(features, "share_of_messages", region->messages / (1.0 + region->calls));
    feature(features, "nesting_below", region->height - depth);
    feature(features, "reads_input", region->reads);
    feature_size(features, "code_owned", region->owned);
    feature_size(features, "callee_work", region->work);
}

void describe_side(Features *features, const FunctionContext *context, int edge,
                   const CanonicalCondition *condition)
{
    const Function *fn = context->fn;
    const FunctionAnalysis *analysis = context->analysis;
    int block = fn->cfg.edges[edge].from, to = edge_target(fn, edge),
        side = analysis->cfg.through[to];
    feature(features, "is_the_join", post_dominates(&analysis->cfg, side, block));
    feature(features, "goes_back", edge_goes_back(&analysis->cfg, edge));
    feature(features, "loops_left",
            loops_depth(&analysis->cfg.loops, block) - loops_depth(&analysis->cfg.loops, side));
    feature(features, "never_returns", MAY_RETURN - analysis->noreturn[to]);
    feature_size(features, "ways_in", graph_in_degree(&fn->cfg, side) - 1);
    if (edge_owns_target(context, edge))
        describe_region(features, context, &context->dominated[to],
                        loops_depth(&analysis->cfg.loops, block));
    else
        feature_size(features, "shared_instructions", context->dominated[side].instructions);
    describe_start(features, context, edge, condition);
    describe_ending(features, context, edge);
}
