#include "ir/values.h"

#include "base/text.h"

static bool is_copy(const Node *node)
{
    return node->op == OP_COPY || node->op == OP_CONVERT;
}

const Node *value_origin(const Function *fn, const Node *node)
{
    for (int depth = 0; depth < VALUE_DEPTH && (is_copy(node) || node->op == OP_EXPECT); depth++)
        node = node_operand(fn, node, 0);
    return node;
}

const Node *place_root(const Function *fn, const Node *place)
{
    for (int depth = 0; depth < VALUE_DEPTH && (place->op == OP_FIELD || place->op == OP_ELEMENT);
         depth++)
        place = node_operand(fn, place, 0);
    return place;
}

bool value_literal(const Function *fn, const Node *node, int64_t *value)
{
    node = value_origin(fn, node);
    *value = node->op == OP_INTEGER ? node->number : 0;
    return node->op == OP_INTEGER;
}

const Node *value_base(const Function *fn, const Node *node)
{
    int64_t offset;
    node = value_origin(fn, node);
    for (int depth = 0; depth < VALUE_DEPTH && (node->op == OP_ADD || node->op == OP_SUB) &&
                        value_literal(fn, node_operand(fn, node, 1), &offset);
         depth++)
        node = value_origin(fn, node_operand(fn, node, 0));
    if (node->op == OP_ADDRESS && (node->flags & NODE_CONSTANT))
        return place_root(fn, node_operand(fn, node, 0));
    return node->op == OP_INTEGER ? NULL : node;
}

const Node *value_expect(const Function *fn, const Node *node, int64_t *expected)
{
    for (int depth = 0; depth < VALUE_DEPTH && is_copy(node); depth++)
        node = node_operand(fn, node, 0);
    return node->op == OP_EXPECT && value_literal(fn, node_operand(fn, node, 1), expected) ? node
                                                                                           : NULL;
}

Condition condition_of(const Function *fn, const Node *test)
{
    Condition condition = {
        .op = (Op)test->number,
        .left = node_operand(fn, test, 0),
        .right = node_operand(fn, test, 1),
    };
    for (int depth = 0; depth < VALUE_DEPTH && condition.right->op == OP_INTEGER; depth++) {
        int64_t right = condition.right->number, expected;
        if (!condition.expect && (condition.expect = value_expect(fn, condition.left, &expected)))
            condition.expected = comparison_holds(condition.op, expected, right);

        const Node *inner = value_origin(fn, condition.left);
        bool if_true = comparison_holds(condition.op, 1, right);
        if (if_true == comparison_holds(condition.op, 0, right))
            break;
        if (inner->op == OP_NOT && inner->type == TY_BOOL) {
            condition.op = comparison_negate(condition.op);
            condition.left = node_operand(fn, inner, 0);
        } else if (op_is_comparison(inner->op)) {
            condition.op = if_true ? inner->op : comparison_negate(inner->op);
            condition.left = node_operand(fn, inner, 0);
            condition.right = node_operand(fn, inner, 1);
        } else {
            break;
        }
    }
    return condition;
}

/* ops.def lists each comparison beside its negation. */
Op comparison_negate(Op op)
{
    return OP_EQ + ((op - OP_EQ) ^ 1);
}

Op comparison_swap(Op op)
{
    static const Op swapped[] = {OP_EQ, OP_NE, OP_GT, OP_LE, OP_LT, OP_GE};
    return swapped[op - OP_EQ];
}

bool comparison_holds(Op op, Wide left, Wide right)
{
    switch (op) {
    case OP_EQ:
        return left == right;
    case OP_NE:
        return left != right;
    case OP_LT:
        return left < right;
    case OP_GE:
        return left >= right;
    case OP_GT:
        return left > right;
    default:
        return left <= right;
    }
}

const Node *root_of(const Function *fn, const Node *node)
{
    for (int depth = 0; depth < 2 * VALUE_DEPTH; depth++) {
        bool is_within =
            node->op == OP_FIELD || node->op == OP_ELEMENT || node->op == OP_DEREFERENCE ||
            node->op == OP_ADDRESS || node->op == OP_COPY ||
            (type_is_pointer(node->type) && (node->op == OP_ADD || node->op == OP_CONVERT));
        if (!is_within)
            break;
        node = node_operand(fn, node, 0);
    }
    return node;
}

bool call_constructs(const Function *fn, const Node *call)
{
    const char *name = node_operand(fn, call, 0)->name;
    return name && call->operand_count > 1 && text_starts(name, "__ct_");
}

bool store_clears(const Function *fn, const Node *store)
{
    return node_operand(fn, store, 0)->type == TY_AGGREGATE &&
           node_operand(fn, store, 1)->op == OP_UNKNOWN;
}
