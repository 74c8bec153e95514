/* What defines an operand of a test, and what it is called. */
#include "estimate/learned/scene.h"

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

/* Looks through arithmetic, pointers and subscripts for something with a name. */
static const Node *named_source(const Function *fn, const Node *node)
{
    node = value_source(fn, node);
    for (int depth = 0; depth < VALUE_DEPTH && op_info[node->op].operands > 0 &&
                        node->op != OP_CALL && !(node->op == OP_FIELD && node->name);
         depth++)
        node = value_source(fn, node_operand(fn, node, 0));
    return node;
}

/* Whether a value can change within a loop, supposing that memory does not. */
// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
static bool depends_on_loop(const Scene *scene, const Node *node, int loop, int depth)
{
    if (node->block >= 0 && !loop_contains(&scene->shape->loops, loop, node->block))
        return false;
    if (node->op == OP_PHI || node->op == OP_CALL || depth == 0)
        return true;
    for (int i = 0; i < node->operand_count && i < 2; i++)
        if (depends_on_loop(scene, node_operand(scene->fn, node, i), loop, depth - 1))
            return true;
    return false;
}

static void describe_call(Clues *clues, const Scene *scene, const Node *call, const char *relation)
{
    const Function *fn = scene->fn;
    const Node *callee = named_source(fn, node_operand(fn, call, 0));
    clue_word(clues, "callee", relation, callee->name);
    clue_words(clues, "callee_word", relation, callee->name);
    clue(clues, "arguments", call->operand_count - 1);
    clue(clues, "is_pure", (call->flags & NODE_PURE) != 0);
    clue(clues, "is_library", (call->flags & NODE_SYSTEM) != 0);
    for (int i = 1; i < call->operand_count; i++) {
        const Node *argument = value_origin(fn, node_operand(fn, call, i));
        if (argument->op == OP_STRING && argument->name) {
            clue(clues, "takes_string", 1 + (argument->name[0] == '-'));
            break;
        }
    }
    const Summary *summary = callee_summary(scene, call);
    if (!summary)
        return;
    clue_size(clues, "callee_size", summary->size);
    clue_size(clues, "callee_work", summary->work);
    clue_size(clues, "callee_callers", summary->callers);
    for (int i = 0; i < LIBRARY_CALLS; i++)
        clue_word(clues, "callee_library", relation, summary->library[i].symbol);
}

static void describe_cell(Clues *clues, const Scene *scene, const Node *place)
{
    const Supply *supply = &scene->survey->supply;
    const Cell *cell = place_cell(supply, scene->routine, place);
    if (!cell)
        return;
    clue_size(clues, "stores", 1 + cell->stores.count);
    clue_size(clues, "loads", cell->loads);
    clue_size(clues, "addresses", cell->addresses);
    clue(clues, "loads_per_store", log2((1.0 + cell->loads) / (1.0 + cell->stores.count)));

    int sampled = cell->stores.count < 32 ? cell->stores.count : 32, depth = 0;
    double here = 0, steps = 0;
    for (int i = 0; i < sampled; i++) {
        Reference store = cell->stores.at[(int64_t)i * cell->stores.count / sampled];
        const Function *fn = reference_function(supply, store);
        const Node *value = value_origin(fn, node_operand(fn, store.node, 1));
        here += store.routine == scene->routine;
        steps += (value->op == OP_ADD || value->op == OP_SUB) &&
                 values_alike(fn, node_operand(fn, value, 0), node_operand(fn, store.node, 0));
        if (scene->survey->summaries[store.routine].depth > depth)
            depth = scene->survey->summaries[store.routine].depth;
    }
    clue(clues, "stored_here", here / fmax(sampled, 1));
    clue(clues, "stepped", steps / fmax(sampled, 1));
    clue(clues, "store_nesting", depth);
}

void describe_operand(Clues *clues, const Scene *scene, const Node *operand, int block,
                      const char *relation, bool is_left)
{
    const Function *fn = scene->fn;
    const Loops *loops = &scene->shape->loops;
    const Node *origin = value_origin(fn, operand), *source = value_source(fn, operand);
    const Node *named = named_source(fn, operand);
    clues_begin(clues, is_left ? "left" : "right");
    if (kinds[source->op])
        clue(clues, kinds[source->op], 1);
    clue(clues, "source_bits", named->bits);
    clue_size(clues, "uses", scene->uses[origin - fn->nodes]);
    clue(clues, "is_fresh", origin->block == block);
    if (loops->of[block] >= 0)
        clue(clues, "varies",
             origin->block >= 0 && loop_contains(loops, loops->of[block], origin->block) ? 1 : -1);
    if (loops->of[block] >= 0)
        clue(clues, "follows_the_loop",
             depends_on_loop(scene, origin, loops->of[block], 8) ? 1 : -1);
    if (named->op == OP_PHI) {
        clue(clues, "merges", named->operand_count);
        clue(clues, "goes_round",
             loops_is_head(loops, named->block) +
                 (loops->of[named->block] == loops->of[block]) * 0.5);
    }
    if (named->op == OP_PARAMETER)
        clue(clues, "position", (double)named->number + 1);
    if (source->op == OP_ELEMENT)
        clue_size(clues, "array_length", (double)source->number);

    int64_t constant;
    if (source->op >= OP_ADD && source->op <= OP_SHR &&
        value_constant(fn, node_operand(fn, source, 1), &constant)) {
        clue_size(clues, "by_constant", (double)constant);
        clue(clues, "constant_bits", __builtin_popcountll(constant));
    }
    if (named->op == OP_CALL)
        describe_call(clues, scene, named, relation);
    else if (op_is_place(named->op))
        describe_cell(clues, scene, named);

    const char *names[] = {variable_name(fn, operand), named->op == OP_STRING ? NULL : named->name};
    for (int i = names[0] == names[1]; i < LENGTH(names); i++) {
        clue_word(clues, is_left ? "left_name" : "right_name", relation, names[i]);
        clue_words(clues, is_left ? "left_word" : "right_word", relation, names[i]);
    }
    if (named->op == OP_FIELD && is_left)
        clue_words(clues, "structure_word", relation, named->key);
}

/* The value that a function with one `return` gives, or NULL. */
static Reference only_result(const Scene *scene, Reference call)
{
    Suppliers returns = suppliers_of(&scene->survey->supply, call);
    return returns.count == 1 ? supplied_value(&scene->survey->supply, &returns, 0)
                              : (Reference){0};
}

static void add_name(Clues *clues, const Function *fn, const Node *value, const char *bag, Op op,
                     bool is_zero)
{
    const Node *named = named_source(fn, value);
    if (named->op == OP_CALL)
        named = named_source(fn, node_operand(fn, named, 0));
    bool negated = op == OP_NE || op == OP_GE || op == OP_LE;
    clues->sign = negated ? -1 : 1;
    op = negated ? comparison_negate(op) : op;
    if (named->op != OP_STRING)
        clue_words(clues, bag, op == OP_EQ && is_zero ? "!" : op_info[op].spelling, named->name);
    clues->sign = 1;
}

/* Words are pooled here over types, over both operands and over a question and its opposite, so
 * that rare ones are met often enough. A getter or a predicate is seen through. */
void describe_names(Clues *clues, const Scene *scene, const Question *question)
{
    const Function *fn = scene->fn;
    bool is_zero = question->is_constant && question->constant == 0;
    add_name(clues, fn, question->left, "any_word", question->op, is_zero);
    if (!question->is_constant) {
        add_name(clues, fn, question->right, "any_word", comparison_swap(question->op), false);
        const char *pair[] = {named_source(fn, question->left)->name,
                              named_source(fn, question->right)->name};
        if (pair[0] && pair[1])
            clue_word(clues, "name_pair", op_info[question->op].spelling,
                      text_join(clues->arena, pair, 2, " "));
    }

    Reference value = {scene->routine, value_origin(fn, question->left)};
    int calls = 0;
    for (; calls < 3 && value.node->op == OP_CALL && only_result(scene, value).node; calls++) {
        value = only_result(scene, value);
        fn = reference_function(&scene->survey->supply, value);
        value.node = value_origin(fn, value.node);
    }
    Question inner = *question;
    inner.left = value.node;
    if (calls && op_is_comparison(value.node->op) && question->is_constant)
        inner = question_from(fn, value.node->op, node_operand(fn, value.node, 0),
                              node_operand(fn, value.node, 1), question_holds(question, 1));
    if (calls) {
        add_name(clues, fn, inner.left, "result_word", inner.op,
                 inner.is_constant && inner.constant == 0);
        clue_word(clues, "result_form", question_relation(clues->arena, &inner),
                  value_form(clues->arena, fn, inner.left, 2));
    }
}
