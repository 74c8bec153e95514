/* What a statement or a block does. docs/features.md gives the rules. */
#pragma once

#include "ir/function.h"

int statement_instructions(const Node *node);
bool statement_loads(const Function *fn, const Node *node);
bool statement_stores(const Node *node);

/* Whether the block ends in a jump, for which GIMPLE has no statement. */
bool block_jumps(const Function *fn, int block);

int block_instructions(const Function *fn, int block);

/* gcov does not cut a block after a call that surely returns. */
bool gcov_cuts_after(const Node *call);
