/* The range in which a function's real share of the work likely lies. */
#pragma once

#include "ir/profile.h"

#define RANGE_KNOTS 6

/* The ends of the range of four real shares in five, as log-odds, where the estimated share has the
 * log-odds of each knot. Knots ascend. */
struct ShareRanges {
    float knots[RANGE_KNOTS], low[RANGE_KNOTS], high[RANGE_KNOTS];
};

typedef struct {
    double low, high;
} ShareRange;

/* False if the profile has no ranges. The range holds `share`, and is no more than that where no
 * guess bears on it. */
bool share_range(const ProgramProfile *program, const RoutineProfile *routine, double share,
                 ShareRange *range);
