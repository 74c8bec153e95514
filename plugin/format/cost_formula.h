/* Reads the formula of a `cost` statement: a sum of numbers and of multiples of argN, argN*argM,
 * strlen(argN), log(argN) and argN*log(argN). */
#pragma once

#include "analysis/library.h"

/* Gives NULL, or what is wrong with it. */
const char *cost_formula_read(Arena *arena, const char *text, LibraryCost *cost);
