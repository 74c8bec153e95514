#include "estimate/learned/question.h"

#include "base/text.h"

#define ALIKE_DEPTH 5

Question question_from(const Function *fn, Op op, const Node *left, const Node *right, bool outcome)
{
    Question question = {.op = outcome ? op : comparison_negate(op), .left = left, .right = right};
    question.is_constant = value_constant(fn, right, &question.constant);
    if (question.is_constant && (question.op == OP_LE || question.op == OP_GT) &&
        question.constant < INT64_MAX) {
        question.op = question.op == OP_LE ? OP_LT : OP_GE;
        question.constant++;
    }
    return question;
}

Question question_along(const Function *fn, int edge)
{
    Condition test = condition_of(fn, block_ending(fn, fn->cfg.edges[edge].from, OP_IF));
    Question question =
        question_from(fn, test.op, test.left, test.right, fn->kinds[edge] == KIND_TRUE);
    question.edge = edge;
    return question;
}

Question question_of(const Shape *shape, int block)
{
    const Function *fn = shape->fn;
    int stay = staying_edge(shape, block);
    Question question = question_along(fn, stay >= 0 ? stay : fn->cfg.first_out[block]);
    bool is_plain = question.op == OP_EQ || question.op == OP_LT || question.op == OP_GT;
    return stay >= 0 || is_plain ? question : question_along(fn, other_edge(fn, question.edge));
}

bool question_holds(const Question *question, int64_t value)
{
    return comparison_holds(question->op, value_in_type(question->left, value),
                            value_in_type(question->right, question->constant));
}

static const char *constant_class(int64_t value)
{
    static const char *const exact[] = {"-1", "0", "1", "2"};
    if (value >= -1 && value <= 2)
        return exact[value + 1];
    return value < 0 ? "negative" : value < 16 ? "small" : value <= 256 ? "byte" : "large";
}

const char *question_relation(Arena *arena, const Question *question)
{
    const char *right = "variable";
    if (question->is_constant)
        right = type_is_pointer(question->left->type) ? "null" : constant_class(question->constant);
    else if (question->right->op == OP_REAL)
        right = node_real(question->right) == 0 ? "0.0" : "real";
    return text_join(arena, (const char *[]){op_info[question->op].spelling, right}, 2, "");
}

const Node *value_source(const Function *fn, const Node *node)
{
    node = value_origin(fn, node);
    return node->op == OP_LOAD ? node_operand(fn, node, 0) : node;
}

// NOLINTBEGIN(misc-no-recursion): `depth` bounds it

const char *value_form(Arena *arena, const Function *fn, const Node *node, int depth)
{
    static const char *const leaves[OP_COUNT] = {
        [OP_INTEGER] = "k",           [OP_REAL] = "real",         [OP_STRING] = "string",
        [OP_PARAMETER] = "parameter", [OP_FUNCTION] = "function", [OP_GLOBAL] = "global",
        [OP_LOCAL] = "local",         [OP_PHI] = "phi",           [OP_CALL] = "call",
        [OP_DEREFERENCE] = "at",      [OP_FIELD] = "field",       [OP_ADDRESS] = "address",
    };
    node = value_source(fn, node);
    const char *name = leaves[node->op] ? leaves[node->op] : op_info[node->op].spelling;
    int operands = node->op == OP_CALL ? 0 : op_info[node->op].operands;
    if (depth <= 1 || operands == 0)
        return name;
    const char *parts[] = {
        name,
        "(",
        value_form(arena, fn, node_operand(fn, node, 0), depth - 1),
        operands > 1 ? "," : "",
        operands > 1 ? value_form(arena, fn, node_operand(fn, node, 1), depth - 1) : "",
        ")"};
    return text_join(arena, parts, LENGTH(parts), "");
}

static bool alike(const Function *fn, const Node *a, const Node *b, int depth)
{
    a = value_source(fn, a);
    b = value_source(fn, b);
    if (a == b)
        return true;
    if (a->op != b->op || a->operand_count != b->operand_count || a->op == OP_PHI || depth == 0)
        return false;
    if (!a->operand_count)
        return a->op == OP_INTEGER && a->number == b->number;
    if (a->op == OP_FIELD ? !text_equal(a->name, b->name)
                          : a->op == OP_DEREFERENCE && a->number != b->number)
        return false;
    for (int i = 0; i < a->operand_count && i < 3; i++)
        if (!alike(fn, node_operand(fn, a, i), node_operand(fn, b, i), depth - 1))
            return false;
    return true;
}

// NOLINTEND(misc-no-recursion)

bool values_alike(const Function *fn, const Node *a, const Node *b)
{
    return alike(fn, a, b, ALIKE_DEPTH);
}
