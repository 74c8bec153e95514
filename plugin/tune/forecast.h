/* What a sequence will do for a program, read off the known programs that are most like it. */
#pragma once

#include "tune/speedups.h"

/* Speedups over the baseline. All are NAN if no known program has a time for the sequence. */
typedef struct {
    double speedup, low, high;
} Forecast;

/* By sequence, for a program of `distances` that the predictor has not learnt from. */
Forecast *forecast_all(Arena *arena, const Experiment *experiment, const Predictor *predictor,
                       const Distances *distances, int program);

/* Speedups are shown to two decimals, and 1.00 is no loss. */
static inline bool forecast_loses(Forecast forecast)
{
    return !(forecast.speedup >= 0.995);
}
