/* The speedup is a weighted geometric mean of real ones, and the range lies between two quantiles.
 * So nothing is promised that no similar program gave. A regression would tend to the mean of all
 * the programs wherever it knows little. */
#include "tune/forecast.h"

#include "base/heap.h"

#include <math.h>

#define TAIL 0.05         /* of the weight, on each side of the range */
#define LEAST_WIDTH 0.05  /* of a neighbourhood, where the mean distance is 1 */
#define NOISE_MARGIN 1.02 /* by which a range is widened, since no two runs agree */

/* By known program. The square root of the number of groups are near: the last of them weighs 1/e
 * of the first. The variants in a group share one vote. */
static double *weigh(Arena *arena, const Predictor *predictor, const int *groups, int group_limit,
                     const Distances *distances, int program)
{
    Ints known = predictor->programs;
    double *apart = NEW(arena, double, known.count), *weights = NEW(arena, double, known.count);
    for (int p = 0; distances->count && p < known.count; p++)
        apart[p] = CELL(distances->at[predictor->setting], program, known.at[p]);
    const int *farthest = rank_descending(arena, apart, known.count);
    int *sizes = NEW(arena, int, group_limit);
    VECTOR(double) reaches = {0}; /* the distance to each group, from the nearest */
    for (int rank = known.count - 1; rank >= 0; rank--)
        if (!sizes[groups[known.at[farthest[rank]]]]++)
            PUSH(arena, reaches, apart[farthest[rank]]);
    double width =
        fmax(LEAST_WIDTH, reaches.at[(int)ceil(sqrt(reaches.count)) - 1] - reaches.at[0]);
    double *totals = NEW(arena, double, group_limit), *most = NEW(arena, double, group_limit);
    for (int p = 0; p < known.count; p++) {
        int group = groups[known.at[p]];
        weights[p] = exp(-fmin(50, pow((apart[p] - reaches.at[0]) / width, 2)));
        totals[group] += weights[p];
        most[group] = fmax(most[group], weights[p]);
    }
    for (int p = 0; p < known.count; p++)
        weights[p] *= most[groups[known.at[p]]] / totals[groups[known.at[p]]];
    return weights;
}

/* `order` is of descending values. */
static double quantile(const double *values, const double *weights, const int *order, int count,
                       double weight_below)
{
    int rank = count - 1;
    while (rank > 0 && (weight_below -= weights[order[rank]]) > 0)
        rank--;
    return values[order[rank]];
}

static Forecast forecast(const Experiment *experiment, Ints known, const double *weights,
                         int sequence)
{
    Arena arena = {0};
    double *speedups = NEW(&arena, double, known.count), *kept = NEW(&arena, double, known.count);
    double total = 0, logarithms = 0;
    int count = 0;
    for (int p = 0; p < known.count; p++) {
        speedups[count] = subject_speedup(&experiment->subjects.at[known.at[p]], sequence);
        if (isnan(speedups[count]))
            continue;
        logarithms += weights[p] * log(speedups[count]);
        total += kept[count++] = weights[p];
    }
    Forecast result = {NAN, NAN, NAN};
    const int *order = rank_descending(&arena, speedups, count);
    double margin = sequence == BASELINE ? 1 : NOISE_MARGIN;
    if (count)
        result = (Forecast){exp(logarithms / total),
                            quantile(speedups, kept, order, count, total * TAIL) / margin,
                            quantile(speedups, kept, order, count, total * (1 - TAIL)) * margin};
    result.low = fmin(result.low, result.speedup);
    result.high = fmax(result.high, result.speedup);
    arena_free(&arena);
    return result;
}

Forecast *forecast_all(Arena *arena, const Experiment *experiment, const Predictor *predictor,
                       const Distances *distances, int program)
{
    const double *weights = weigh(arena, predictor, experiment_groups(arena, experiment),
                                  experiment->subjects.count, distances, program);
    Forecast *forecasts = NEW(arena, Forecast, experiment->sequences.count);
    for (int s = 0; s < experiment->sequences.count; s++)
        forecasts[s] = forecast(experiment, predictor->programs, weights, s);
    return forecasts;
}
