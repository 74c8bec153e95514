/* Finds the code that reads a program's options. */
#pragma once

#include "analysis/analysis.h"

/* By block: it lies in a loop over the options, or behind a test for one. `gives` is by call. */
bool *blocks_optional(Arena *arena, const FunctionAnalysis *analysis, const uint8_t *gives);
