/* Ridge regression on the product of a kernel over programs and one over sequences. */
#pragma once

#include "tune/matrix.h"

/* A new program's value for sequence s is offset[s] + the sum over the known programs p of
 * kernel(new, p) * weights[p][s]. */
typedef struct {
    double *offset;
    Matrix weights;
} Fit;

/* What all penalties share. */
typedef struct {
    Eigen programs, sequences;
    const double *kernel_means, *target_means;
    Matrix half_rotated,
        rotated; /* the centred targets, in the programs' eigenvectors and in both */
} Ridge;

/* `targets` is by program, then by sequence. There are at least two programs. */
Ridge ridge_prepare(Arena *arena, Matrix program_kernel, Eigen sequence_kernel, Matrix targets);

void ridge_set_sequences(Arena *arena, Ridge *ridge, Eigen sequence_kernel);

Fit ridge_fit(Arena *arena, const Ridge *ridge, double penalty);

/* Each program's targets, less what a fit without its group would predict. `groups` is by
 * program, and there are at least two. */
Matrix ridge_errors(Arena *arena, const Ridge *ridge, double penalty, const int *groups);
