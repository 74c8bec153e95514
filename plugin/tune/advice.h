/* The sequences to try on a new program. */
#pragma once

#include "base/error.h"
#include "tune/forecast.h"

typedef struct {
    const Sequence *sequence;
    Forecast forecast; /* with no similar program, a speedup of 1 and NAN for its range */
    int miscompiled;   /* how many of the known programs printed something else under it */
} Suggestion;

typedef struct {
    const Experiment *experiment;
    Method method;
    bool by_average;             /* the model did no better in cross-validation, and is not used */
    const TimedProgram *similar; /* the nearest known program; NULL if none is like this one */
    bool withholds_threads;      /* their sequences were timed on another machine */
    const OverlapSite *overlap;  /* NULL unless much of the work would gain from `restrict` */
    VECTOR(Suggestion) picks;    /* to be tried in order */
} Advice;

typedef struct {
    const TimedProgram *similar;
    Forecast *forecasts; /* by sequence */
    Ints picks;
} Choices;

/* Up to `count` of the `allowed` sequences, for a program of the experiment that the predictor has
 * not learnt from. If it is to be `wary`, none is expected to lose, and a program that is unlike
 * the known ones gets the best average ones. */
Choices advice_choose(Arena *arena, const Predictor *predictor, const Experiment *experiment,
                      const Distances *distances, int program, const bool *allowed, int count,
                      bool wary);

/* Up to `top` sequences, or all if it is 0, of `compiler`, or if that is NULL of any that is
 * installed. None is expected to lose. */
bool advice_make(Arena *arena, const Predictor *predictor, const Experiment *experiment,
                 const GraphFeatures *features, const char *compiler, int top, Advice *advice,
                 Error *error);
