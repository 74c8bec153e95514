/* Predicts how each sequence will serve a program, from how it served programs that are like it. */
#pragma once

#include "tune/distance.h"
#include "tune/ridge.h"

typedef enum {
    LEARNER_RIDGE,
    LEARNER_SVR,
    LEARNER_COUNT
} Learner;

extern const char *const learner_names[LEARNER_COUNT];

/* Leaving one out to test and one more to tune still leaves one to learn from. */
#define LEAST_GROUPS 3
#define SEQUENCE_KERNELS 2

/* By program and sequence: its speedup over the program's best, or 0 if it failed. One that was
 * never tried is taken to depart from the program's mean as it does for the other programs. */
Matrix experiment_shares(Arena *arena, const Experiment *experiment);

/* An experiment as the learners see it, whatever the method. */
typedef struct {
    Matrix shares;
    const int *groups; /* by program */
    Matrix sequence_kernels[SEQUENCE_KERNELS];
    Eigen sequence_bases[SEQUENCE_KERNELS];
} Lesson;

Lesson lesson_make(Arena *arena, const Experiment *experiment);

typedef struct {
    Method method;
    Learner learner;
    int setting;      /* of the method */
    double sharpness; /* the kernel over programs is exp(-sharpness * distance) */
    double margin;    /* see fallback.h; 0 but for the default method */
    Ints programs;    /* that it learnt from */
    Fit fit;          /* of the shares */
    Matrix known;     /* their shares */
    Matrix errors;    /* in those, when each group in turn is left out */
} Predictor;

/* Learns from some of the programs, and tunes itself on those alone. */
Predictor predictor_train(Arena *arena, const Lesson *lesson, Method method,
                          const Distances *distances, Learner learner, Ints programs);

/* The same programs, but only their average. */
Predictor predictor_averaged(Arena *arena, Predictor predictor);

/* By sequence, for a program of `distances` that the predictor has not learnt from. */
double *predictor_shares(Arena *arena, const Predictor *predictor, const Distances *distances,
                         int program);

/* Up to `count` of the `allowed` sequences (NULL allows all), to be tried in order. The first has
 * the best predicted share, if it leads the best average sequence by the margin. Each of the others
 * adds most to the best so far, on average over the ways in which the prediction may be wrong, so
 * they are not five spellings of one idea. */
Ints predictor_picks(Arena *arena, const Predictor *predictor, const double *shares,
                     const bool *allowed, int count);
