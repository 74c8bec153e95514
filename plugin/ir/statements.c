#include "ir/statements.h"

/* A test is a comparison and a branch. */
int statement_instructions(const Node *node)
{
    return node->op == OP_IF || node->op == OP_SWITCH ? 2 : op_does_work(node->op);
}

bool statement_loads(const Function *fn, const Node *node)
{
    for (int i = node->op == OP_STORE; i < node->operand_count; i++)
        if (op_is_place(node_operand(fn, node, i)->op))
            return true;
    return false;
}

bool statement_stores(const Node *node)
{
    return node->op == OP_STORE || (node->flags & NODE_WRITES);
}

bool block_jumps(const Function *fn, int block)
{
    return block_successor(fn, block) >= 0 && !block_ending(fn, block, OP_GOTO) &&
           !block_ending(fn, block, OP_SWITCH);
}

int block_instructions(const Function *fn, int block)
{
    int count = block_jumps(fn, block);
    FOR_STATEMENTS (node, fn, block)
        count += statement_instructions(node);
    return count;
}

bool gcov_cuts_after(const Node *call)
{
    const int harmless = NODE_BUILTIN | NODE_NOTHROW;
    return !(call->flags & NODE_PURE) && (call->flags & harmless) != harmless;
}
