/* Scores ways to pick sequences, by the share of each program's best speedup that they reach. */
#pragma once

#include "tune/forecast.h"

#define PICK_COUNT 5

/* Leaving out each group of a larger table would take too long, so it is dealt into folds. */
#define MOST_LEFT_OUT_SINGLY 100
#define FOLD_COUNT 10

/* For one program. */
typedef struct {
    double first, five;  /* the share that the first pick reaches, and the best of PICK_COUNT */
    int pick;            /* the first, or -1 for one at random */
    Forecast *forecasts; /* by sequence; NULL for what predicts none */
    double within;       /* the part of the picks whose real speedup lies in its range, or NAN */
} Result;

typedef struct {
    double mean, low, high;
} Interval;

/* The mean, with a 95% interval from resampling the values. */
Interval interval_of(const double *values, int count);

/* Each group counts once. */
typedef struct {
    const char *name;
    Interval first, five;
    Interval gain; /* of the first picks over hindsight's, group by group */
    double within;
    Result *results; /* by program, from `first_scored` on */
} MethodScore;

typedef struct {
    bool methods[METHOD_COUNT];
    Learner learner;
    int rival;        /* a sequence to be scored too, or -1 */
    int first_scored; /* the programs before it only teach; if it is 0, all are left out in turn */
} Examination;

typedef struct {
    const Experiment *experiment;
    Examination plan;
    int groups, folds;   /* of the scored programs */
    double best_speedup; /* the geometric mean over those */
    Noise noise;
    int hindsight; /* the best sequence on average over them */
    VECTOR(MethodScore) scores;
} Evaluation;

/* Scores the rivals that learn nothing, and then the chosen methods. */
Evaluation evaluate(Arena *arena, const Experiment *experiment, Examination plan);

/* By sequence, what a chosen method predicted for a scored program. */
double *evaluation_speedups(Arena *arena, const Evaluation *evaluation, Method method, int program);
