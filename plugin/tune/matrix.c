#include "tune/matrix.h"

#include <assert.h>
#include <cblas.h>
#include <lapacke.h>
#include <math.h>

Matrix matrix_rows(Arena *arena, Matrix matrix, Ints rows)
{
    Matrix part = matrix_make(arena, rows.count, matrix.columns);
    for (int i = 0; i < rows.count; i++)
        memcpy(matrix_row(part, i), matrix_row(matrix, rows.at[i]),
               matrix.columns * sizeof(double));
    return part;
}

Matrix matrix_square(Arena *arena, Matrix matrix, Ints rows)
{
    Matrix part = matrix_make(arena, rows.count, rows.count);
    for (int i = 0; i < rows.count; i++)
        for (int j = 0; j < rows.count; j++)
            CELL(part, i, j) = CELL(matrix, rows.at[i], rows.at[j]);
    return part;
}

void matrix_solve(Matrix matrix, double *values)
{
    LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', matrix.rows, 1, matrix.at, matrix.rows, values,
                       matrix.rows);
}

double *column_means(Arena *arena, Matrix matrix)
{
    double *means = NEW(arena, double, matrix.columns);
    for (int i = 0; i < matrix.rows; i++)
        for (int j = 0; j < matrix.columns; j++)
            means[j] += CELL(matrix, i, j) / matrix.rows;
    return means;
}

Matrix matrix_less(Arena *arena, Matrix matrix, const double *values)
{
    Matrix result = matrix_make(arena, matrix.rows, matrix.columns);
    for (int i = 0; i < matrix.rows; i++)
        for (int j = 0; j < matrix.columns; j++)
            CELL(result, i, j) = CELL(matrix, i, j) - values[j];
    return result;
}

Matrix matrix_decay(Arena *arena, Matrix matrix, double sharpness)
{
    Matrix result = matrix_make(arena, matrix.rows, matrix.columns);
    for (int i = 0; i < matrix.rows * matrix.columns; i++)
        result.at[i] = exp(-sharpness * matrix.at[i]);
    return result;
}

Matrix row_distances(Arena *arena, Matrix points)
{
    Matrix distances = matrix_make(arena, points.rows, points.rows);
    for (int i = 0; i < points.rows; i++) {
        for (int j = 0; j < i; j++) {
            double sum = 0;
            for (int k = 0; k < points.columns; k++)
                sum += pow(CELL(points, i, k) - CELL(points, j, k), 2);
            CELL(distances, i, j) = CELL(distances, j, i) = sum;
        }
    }
    return distances;
}

/* The matrices are small, and one thread gives the same sums on any number of cores. */
__attribute__((constructor)) static void use_one_thread(void)
{
    openblas_set_num_threads(1);
}

void matrix_multiply(Matrix a, Form a_form, Matrix b, Form b_form, Matrix product)
{
    int inner = a_form == PLAIN ? a.columns : a.rows;
    assert(inner == (b_form == PLAIN ? b.rows : b.columns));
    cblas_dgemm(CblasRowMajor, a_form == PLAIN ? CblasNoTrans : CblasTrans,
                b_form == PLAIN ? CblasNoTrans : CblasTrans, product.rows, product.columns, inner,
                1, a.at, a.columns, b.at, b.columns, 0, product.at, product.columns);
}

Matrix matrix_product(Arena *arena, Matrix a, Form a_form, Matrix b, Form b_form)
{
    Matrix product = matrix_make(arena, a_form == PLAIN ? a.rows : a.columns,
                                 b_form == PLAIN ? b.columns : b.rows);
    matrix_multiply(a, a_form, b, b_form, product);
    return product;
}

Eigen matrix_eigen(Arena *arena, Matrix matrix)
{
    Eigen eigen = {
        {matrix.rows, matrix.columns, COPY(arena, matrix.at, matrix.rows * matrix.columns)},
        NEW(arena, double, matrix.rows)};
    int status = LAPACKE_dsyevd(LAPACK_ROW_MAJOR, 'V', 'U', matrix.rows, eigen.vectors.at,
                                matrix.rows, eigen.values);
    if (status == LAPACK_WORK_MEMORY_ERROR || status == LAPACK_TRANSPOSE_MEMORY_ERROR)
        out_of_memory();
    assert(status == 0);
    for (int i = 0; i < matrix.rows; i++)
        eigen.values[i] = fmax(0, eigen.values[i]);
    return eigen;
}
