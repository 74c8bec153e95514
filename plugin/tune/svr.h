/* libsvm's support vector regression on the product of two kernels. */
#pragma once

#include "tune/ridge.h"

/* libsvm keeps a square matrix of (program, sequence) pairs. Beyond this many, it gets a sample. */
#define SVR_MOST_PAIRS 2500

/* Chooses the cost by cross-validation over the groups, of which there are at least two. */
Fit svr_fit(Arena *arena, Matrix program_kernel, Matrix sequence_kernel, Matrix targets,
            const int *groups);
