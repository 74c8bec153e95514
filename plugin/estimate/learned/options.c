#include "estimate/learned/options.h"

#include "ir/values.h"

#include <ctype.h>

/* "-v" or "--verbose", but no format or message. */
static bool spells_option(const Node *node)
{
    return node->op == OP_STRING && node->name && node->name[0] == '-' &&
           isalpha((unsigned char)node->name[1 + (node->name[1] == '-')]) &&
           !strpbrk(node->name, " %\n");
}

static bool asks_for_option(const Function *fn, const Node *call, const uint8_t *gives)
{
    for (int i = 1; i < call->operand_count; i++)
        if (spells_option(value_origin(fn, node_operand(fn, call, i))))
            return true;
    return gives[call->number] == GIVES_OPTION ||
           strstr(node_operand(fn, call, 0)->name ?: "", "getopt");
}

static bool tests_for_dash(const Function *fn, int block)
{
    const Node *test = block_ending(fn, block, OP_IF);
    int64_t value;
    return test && value_literal(fn, node_operand(fn, test, 1), &value) && value == '-' &&
           strstr(fn->signature, "char**");
}

/* The side of a block's test on which an option was given, or -1. */
static int given_side(const Function *fn, int block, const uint8_t *gives)
{
    const Node *test = block_ending(fn, block, OP_IF);
    Condition condition = test ? condition_of(fn, test) : (Condition){0};
    const Node *call = test ? value_origin(fn, condition.left) : NULL;
    if (!call || call->op != OP_CALL || !asks_for_option(fn, call, gives))
        return -1;
    /* strcmp gives 0 for a match, where a search gives a pointer or true. */
    bool if_zero = call->type == TY_SIGNED;
    return edge_target(
        fn, block_edge(fn, block, (condition.op == OP_EQ) == if_zero ? KIND_TRUE : KIND_FALSE));
}

bool *blocks_optional(Arena *arena, const FunctionAnalysis *analysis, const uint8_t *gives)
{
    const Function *fn = analysis->fn;
    const CfgInfo *cfg = &analysis->cfg;
    bool *optional = NEW(arena, bool, fn->cfg.node_count),
         *parses = NEW(arena, bool, cfg->loops.count);
    for (int c = 0; c < fn->call_count; c++) {
        const Node *call = &fn->nodes[fn->calls[c]];
        if (cfg->loops.of[call->block] >= 0 && call->type != TY_POINTER &&
            asks_for_option(fn, call, gives))
            parses[cfg->loops.of[call->block]] = true;
    }
    for (int b = 0; b < fn->cfg.node_count; b++) {
        int side = given_side(fn, b, gives);
        if (side >= 0 && graph_in_degree(&fn->cfg, side) == 1)
            optional[side] = true;
        if (cfg->loops.of[b] >= 0 && tests_for_dash(fn, b))
            parses[cfg->loops.of[b]] = true;
    }
    for (int l = cfg->loops.count - 1; l >= 0; l--)
        parses[l] |= cfg->loops.at[l].parent >= 0 && parses[cfg->loops.at[l].parent];
    for (int i = cfg->search.count - 1; i >= 0; i--) {
        int b = cfg->search.postorder[i], above = cfg->dominators.parent[b];
        /* What follows a loop over the options is no part of it. */
        if (cfg->loops.of[b] >= 0 && parses[cfg->loops.of[b]])
            optional[b] = true;
        else if (above >= 0 && !(cfg->loops.of[above] >= 0 && parses[cfg->loops.of[above]]))
            optional[b] |= optional[above];
    }
    return optional;
}
