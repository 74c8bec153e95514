/* Chooses the functions at which a run starts. */
#pragma once

#include "analysis/analysis.h"
#include "base/error.h"

/* By routine, how often it runs without being called; NULL on failure. Each of `names` is
 * [UNIT:]FUNCTION. Without any, and without stated ones, the root is main, or if there is none
 * every exported function. */
const double *roots_choose(Arena *arena, const ProgramAnalysis *analysis, Strings names,
                           Error *error);

/* Whether the loader calls the functions that a section lists. It may be NULL. */
bool section_is_loaded(const char *section);

/* A line for each routine, which names it alone after `prefix`. */
const char *roots_list(Arena *arena, const Program *program, Ints candidates, const char *prefix);
