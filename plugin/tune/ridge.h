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
    Matrix rotated; /* the centred targets, in the two bases of eigenvectors */
} Ridge;

/* `targets` is by program, then by sequence. There are at least two programs. */
Ridge ridge_prepare(Arena *arena, Matrix program_kernel, Eigen sequence_kernel, Matrix targets);

Fit ridge_fit(Arena *arena, const Ridge *ridge, double penalty);

/* Each program's targets, less what a fit without that program would predict. */
Matrix ridge_errors(Arena *arena, const Ridge *ridge, double penalty);
