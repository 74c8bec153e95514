/* Finds the functions that each call can reach. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/fans.h"

/* Whether an assumptions file says where a call goes, so that its arcs' shares are no guesses. */
bool call_is_stated(const FunctionAnalysis *analysis, int call);

/* Direct calls, and those whose targets are stated. */
CallTargets targets_direct(Arena *arena, const ProgramAnalysis *analysis);

/* The same, with indirect and virtual calls, and the calls that libraries make back. `entries` is
 * by routine, or NULL for no roots. */
CallTargets targets_find(Arena *arena, const ProgramAnalysis *analysis, const double *entries);
