#include "features/operations.h"

#include "features/vocabulary.h"

static bool is_opaque_call(const FunctionAnalysis *analysis, const Node *node)
{
    if (node->op != OP_CALL)
        return false;
    if (analysis->routine->callees[node->number] < 0)
        return true;
    const Expression *value = evolution_value(analysis->evolution, node);
    const Atom *atom = expression_base(value);
    return !value || (atom && atom->node == node);
}

const bool *overhead_find(Arena *arena, const FunctionAnalysis *analysis)
{
    const Function *fn = analysis->fn;
    bool *overhead = NEW(arena, bool, fn->node_count);
    Ints pending = {0};
    for (int n = 0; n < fn->node_count; n++) {
        const Node *node = &fn->nodes[n];
        if (op_is_place(node->op) || (node->op == OP_IF && analysis->tests.at[node->block].counts))
            PUSH(arena, pending, n);
    }
    while (pending.count) {
        const Node *node = &fn->nodes[pending.at[--pending.count]];
        /* After the operands comes the size of a row, if that is not constant. */
        for (int i = 0; i < node->operand_count + (node->op == OP_ELEMENT && node->extra); i++) {
            int used = i < node->operand_count ? node->operands[i] : node->extra - 1;
            if (overhead[used] || fn->nodes[used].type == TY_REAL ||
                is_opaque_call(analysis, &fn->nodes[used]))
                continue;
            overhead[used] = true;
            PUSH(arena, pending, used);
        }
    }
    return overhead;
}

int operations_of(const Function *fn, const Node *node)
{
    if (node->op == OP_OTHER)
        return statement_token(fn, node) == TOKEN_FMA ? 2 : 0;
    return op_is_binary(node->op) || op_info[node->op].kind == CLASS_EXTREME ||
           (op_info[node->op].kind == CLASS_UNARY && node->op != OP_CONVERT);
}
