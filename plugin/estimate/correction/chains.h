/* Describes each region's loop, and the loops, branches and calls that lead to it from a root. */
#pragma once

#include "estimate/correction/network.h"
#include "estimate/correction/regions.h"

#include <math.h>

/* Fills the columns that columns.def lists as TRAIT and FADING, and those of recursions. Those of
 * switches must be filled before. */
void describe_chains(const Flows *flows, const Regions *regions, RegionRow *rows);

static inline float logarithm(double value)
{
    return (float)log(fmax(value, 1e-20));
}
