/* Which routines' guesses can bear on a run. */
#pragma once

#include "analysis/targets.h"

/* By routine: whether calls lead to it from `entries`, however unlikely they are, or GCC inlined it
 * anywhere, which it may have done for a call that is not known. */
bool *routines_wanted(Arena *arena, const Program *program, const CallTargets *targets,
                      const double *entries);
