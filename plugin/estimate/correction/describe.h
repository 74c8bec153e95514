/* What the network is told of each region, for training and for scoring. */
#pragma once

#include "estimate/correction/network.h"
#include "estimate/correction/regions.h"

/* By region, for flows with no tilts. The program must have a summary. */
RegionRow *regions_describe(Arena *arena, const Flows *flows, const Regions *regions);
