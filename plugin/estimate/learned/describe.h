/* The one feature extractor, for training and for scoring. */
#pragma once

#include "estimate/learned/context.h"

/* Describes the `if` that ends a block. "this" is the side where its condition holds. */
Features describe_branch(Arena *arena, const FunctionContext *context, int block);

/* Describes one way of a block that is not an `if`. */
Features describe_way(Arena *arena, const FunctionContext *context, int edge);

/* Whether the block ends in a switch or a computed goto. */
static inline bool block_is_multiway(const Function *fn, int block)
{
    return block_ending(fn, block, OP_SWITCH) || block_ending(fn, block, OP_GOTO);
}

/* The condition whose operands describe_branch calls left and right. */
CanonicalCondition described_condition(Arena *arena, const FunctionContext *context, int block);
