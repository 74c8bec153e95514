/* Changes a function's probabilities as little as will make its `branch` and `loop` statements come
 * out exactly.
 *
 * The edges that this sets have EVIDENCE_STATED. A loop's count also hangs on guessed branches
 * that lead to its exits, so a stage that changes guesses calls stated_fit again before it solves.
 * That changes nothing if all is exact already. For stated targets, see call_is_stated. */
#pragma once

#include "estimate/facts.h"

/* No edge may be OPEN. */
void stated_fit(const FunctionAnalysis *analysis, BranchProbabilities *branches);

/* Adds a warning for each stated loop that other statements keep from its count. */
void stated_check(Arena *arena, ProgramProfile *program);

/* The share of a block's runs that take no edge. A stated loop with no way out ends so, as if a
 * call had not returned: its edges with FACT_STATED_END fall short by that much. */
double stated_leak(const Function *fn, const BranchProbabilities *branches, int block);
