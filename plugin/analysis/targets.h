/* Finds the functions that each call can reach. */
#pragma once

#include "analysis/analysis.h"

/* A call site, and the functions that share its calls equally. Sites that reach the same functions
 * share these lists, so that their number does not multiply the functions'. */
typedef struct {
    int caller, call;
    double times; /* calls made in all, for one run of the site */
    Ints traced;
    Ints of_type; /* where the trail was lost */
    bool is_once; /* only the site's first run makes the calls */
} Fan;

/* Whether an assumptions file says where a call goes, so that its arcs' shares are no guesses. */
bool call_is_stated(const FunctionAnalysis *analysis, int call);

typedef struct {
    VECTOR(Fan) fans; /* sorted by caller, then call */
    double *entries;  /* by routine: the calls that a library makes of it, from no site of ours */
} CallTargets;

/* Direct calls, and those whose targets are stated. */
CallTargets targets_direct(Arena *arena, const ProgramAnalysis *analysis);

/* The same, with indirect and virtual calls, and the calls that libraries make back. `entries` is
 * by routine, or NULL for no roots. */
CallTargets targets_find(Arena *arena, const ProgramAnalysis *analysis, const double *entries);
