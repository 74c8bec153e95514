#include "estimate/correction/ranges.h"

#include "estimate/learned/predict.h"

#include <math.h>

#define NEARLY_ALL 0.999
#define FEW_GUESSES 6   /* a share that hangs on one or two may well be e^1.5 times too small */
#define AS_NOTHING 1e-3 /* of the estimate: a range that starts lower starts at 0 */

/* How far a percentile lies from the estimate. Beyond the knots, as far as at the last. */
static double offset_at(const ShareRanges *ranges, const float *percentiles, double log_odds)
{
    int k = 0;
    while (k + 2 < RANGE_KNOTS && log_odds > ranges->knots[k + 1])
        k++;
    double within = (log_odds - ranges->knots[k]) / (ranges->knots[k + 1] - ranges->knots[k]);
    within = fmin(fmax(within, 0), 1);
    return (1 - within) * (percentiles[k] - ranges->knots[k]) +
           within * (percentiles[k + 1] - ranges->knots[k + 1]);
}

bool share_range(const ProgramProfile *program, const RoutineProfile *routine, double share,
                 ShareRange *range)
{
    /* A profile from partial counts starts as a copy of an estimate. */
    const ShareRanges *ranges = program_is_measured(program) ? NULL : program->ranges;
    *range = (ShareRange){share, share};
    if (!ranges || share <= 0 || routine->doubt == 0)
        return ranges;
    double log_odds = log(share / (1 - fmin(share, NEARLY_ALL)));
    /* The knots are for real programs, whose shares hang on many guesses. */
    double few = FEW_GUESSES * routine->doubt * (1 - routine->doubt);
    double low = logistic(log_odds + routine->doubt * offset_at(ranges, ranges->low, log_odds));
    double high =
        logistic(log_odds + routine->doubt * offset_at(ranges, ranges->high, log_odds) + few);
    *range = (ShareRange){low < AS_NOTHING * share ? 0 : fmin(low, share), fmax(high, share)};
    return true;
}
