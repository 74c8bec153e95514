/* The functions that the calls of a program reach. */
#pragma once

#include "base/vector.h"

#include <stdbool.h>

/* A call site, and the functions that share its calls equally. Sites that reach the same functions
 * share these lists, so that their number does not multiply the functions'. */
typedef struct {
    int caller, call;
    double times; /* calls made in all, for one run of the site */
    Ints traced;
    Ints of_type; /* where the trail was lost */
    bool is_once; /* only the site's first run makes the calls */
} Fan;

typedef struct {
    VECTOR(Fan) fans; /* sorted by caller, then call */
    double *entries;  /* by routine: the calls that a library makes of it, from no site of ours */
} CallTargets;
