/* The eigenvectors of a Kronecker product are the products of its factors' eigenvectors, so the
 * matrix over all (program, sequence) pairs is never formed. Each
 * sequence also has an offset that bears no penalty, so a large penalty gives the average of the
 * known programs. Centring the targets and the programs' kernel removes it from the equations. */
#include "tune/ridge.h"

Ridge ridge_prepare(Arena *arena, Matrix program_kernel, Eigen sequence_kernel, Matrix targets)
{
    Ridge ridge = {
        .sequences = sequence_kernel,
        .kernel_means = column_means(arena, program_kernel),
        .target_means = column_means(arena, targets),
    };
    Matrix centred = matrix_less(arena, program_kernel, ridge.kernel_means);
    double mean = 0;
    for (int p = 0; p < centred.rows; p++)
        mean += ridge.kernel_means[p] / centred.rows;
    for (int p = 0; p < centred.rows; p++)
        for (int q = 0; q < centred.rows; q++)
            CELL(centred, p, q) += mean - ridge.kernel_means[p];
    ridge.programs = matrix_eigen(arena, centred);

    Matrix half = matrix_product(arena, ridge.programs.vectors, TRANSPOSED,
                                 matrix_less(arena, targets, ridge.target_means), PLAIN);
    ridge.rotated = matrix_product(arena, half, PLAIN, sequence_kernel.vectors, PLAIN);
    return ridge;
}

/* The share of a component of the targets that the fit leaves unexplained. */
static double unexplained(const Ridge *ridge, int i, int j, double penalty)
{
    return penalty / (ridge->programs.values[i] * ridge->sequences.values[j] + penalty);
}

/* By program, and by eigenvector of the sequences. */
static Matrix residuals(Arena *arena, const Ridge *ridge, double penalty)
{
    Matrix left = matrix_make(arena, ridge->rotated.rows, ridge->rotated.columns);
    for (int i = 0; i < left.rows; i++)
        for (int j = 0; j < left.columns; j++)
            CELL(left, i, j) = CELL(ridge->rotated, i, j) * unexplained(ridge, i, j, penalty);
    return matrix_product(arena, ridge->programs.vectors, PLAIN, left, PLAIN);
}

Fit ridge_fit(Arena *arena, const Ridge *ridge, double penalty)
{
    Matrix dual = residuals(arena, ridge, penalty);
    for (int p = 0; p < dual.rows; p++)
        for (int j = 0; j < dual.columns; j++)
            CELL(dual, p, j) *= ridge->sequences.values[j] / penalty;
    Fit fit = {NEW(arena, double, dual.columns),
               matrix_product(arena, dual, PLAIN, ridge->sequences.vectors, TRANSPOSED)};
    for (int s = 0; s < dual.columns; s++) {
        fit.offset[s] = ridge->target_means[s];
        for (int p = 0; p < dual.rows; p++)
            fit.offset[s] -= ridge->kernel_means[p] * CELL(fit.weights, p, s);
    }
    return fit;
}

/* Each eigenvector of the sequences is a regression of its own, in which leaving a program out
 * divides its residual by one less its leverage. */
Matrix ridge_errors(Arena *arena, const Ridge *ridge, double penalty)
{
    Matrix errors = residuals(arena, ridge, penalty);
    int count = errors.rows;
    Matrix squares = matrix_make(arena, count, count);
    Matrix shares = matrix_make(arena, count, errors.columns);
    for (int i = 0; i < count; i++) {
        for (int p = 0; p < count; p++)
            CELL(squares, p, i) =
                CELL(ridge->programs.vectors, p, i) * CELL(ridge->programs.vectors, p, i);
        for (int j = 0; j < errors.columns; j++)
            CELL(shares, i, j) = unexplained(ridge, i, j, penalty);
    }
    Matrix freedom = matrix_product(arena, squares, PLAIN, shares, PLAIN);
    for (int cell = 0; cell < count * errors.columns; cell++)
        errors.at[cell] /= freedom.at[cell] - 1.0 / count;
    return matrix_product(arena, errors, PLAIN, ridge->sequences.vectors, TRANSPOSED);
}
