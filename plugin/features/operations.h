/* Tells the arithmetic that a program is written for from that which only finds its way. */
#pragma once

#include "analysis/analysis.h"

/* By node: it computes an address, or decides a loop's counted test. So does a call whose result
 * is a formula in its arguments, such as that of a vector's operator[] or size(). */
const bool *overhead_find(Arena *arena, const FunctionAnalysis *analysis);

/* How many operations of arithmetic or logic a statement is. */
int operations_of(const Function *fn, const Node *node);
