/* Finds the functions that each call can reach. */
#pragma once

#include "ir/program.h"

/* Each arc's count is how many calls of its callee one run of its call site makes. Without
 * `indirect`, only calls that name their callee have arcs. */
Arcs targets_find(Arena *arena, const Program *program, bool indirect);
