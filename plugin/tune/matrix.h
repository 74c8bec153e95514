/* Dense matrices. OpenBLAS and LAPACKE give the products and eigenvectors. */
#pragma once

#include "base/vector.h"

#include <stdbool.h>

typedef struct {
    int rows, columns;
    double *at; /* by row, then by column */
} Matrix;

static inline Matrix matrix_make(Arena *arena, int rows, int columns)
{
    return (Matrix){rows, columns, arena_alloc(arena, rows, columns * sizeof(double))};
}

static inline double *matrix_row(Matrix matrix, int row)
{
    return matrix.at + (size_t)row * matrix.columns;
}

#define CELL(matrix, row, column) (matrix_row(matrix, row)[column])

/* A copy of some rows, or of those and the same columns. */
Matrix matrix_rows(Arena *arena, Matrix matrix, Ints rows);
Matrix matrix_square(Arena *arena, Matrix matrix, Ints rows);

/* Replaces `values` by x, where `matrix` x = `values`. The matrix is positive definite, and is
 * lost. */
void matrix_solve(Matrix matrix, double *values);

double *column_means(Arena *arena, Matrix matrix);

/* A copy with `values` taken from each row. */
Matrix matrix_less(Arena *arena, Matrix matrix, const double *values);

/* exp(-sharpness * x) of each cell. */
Matrix matrix_decay(Arena *arena, Matrix matrix, double sharpness);

/* The squared distance between every two rows. */
Matrix row_distances(Arena *arena, Matrix points);

typedef enum {
    PLAIN,
    TRANSPOSED,
} Form;

void matrix_multiply(Matrix a, Form a_form, Matrix b, Form b_form, Matrix product);
Matrix matrix_product(Arena *arena, Matrix a, Form a_form, Matrix b, Form b_form);

typedef struct {
    Matrix vectors; /* as columns */
    double *values;
} Eigen;

/* Of a positive semi-definite matrix. */
Eigen matrix_eigen(Arena *arena, Matrix matrix);
