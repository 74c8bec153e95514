/* The eigenvectors of a Kronecker product are the products of its factors' eigenvectors, so the
 * matrix over all (program, sequence) pairs is never formed. Each
 * sequence also has an offset that bears no penalty, so a large penalty gives the average of the
 * known programs. Centring the targets and the programs' kernel removes it from the equations. */
#include "tune/ridge.h"

Ridge ridge_prepare(Arena *arena, Matrix program_kernel, Eigen sequence_kernel, Matrix targets)
{
    Ridge ridge = {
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

    ridge.half_rotated = matrix_product(arena, ridge.programs.vectors, TRANSPOSED,
                                        matrix_less(arena, targets, ridge.target_means), PLAIN);
    ridge_set_sequences(arena, &ridge, sequence_kernel);
    return ridge;
}

void ridge_set_sequences(Arena *arena, Ridge *ridge, Eigen sequence_kernel)
{
    ridge->sequences = sequence_kernel;
    ridge->rotated =
        matrix_product(arena, ridge->half_rotated, PLAIN, sequence_kernel.vectors, PLAIN);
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

/* Each eigenvector of the sequences is a regression of its own. There a group's residuals are its
 * errors times the identity less its block of the hat matrix. */
static void leave_out_group(const Ridge *ridge, Ints members, Matrix shares, Matrix errors)
{
    Arena arena = {0};
    Matrix rows = matrix_rows(&arena, ridge->programs.vectors, members);
    Matrix scaled = matrix_make(&arena, rows.rows, rows.columns);
    Matrix block = matrix_make(&arena, members.count, members.count);
    double *values = NEW(&arena, double, members.count);
    for (int j = 0; j < errors.columns; j++) {
        for (int m = 0; m < members.count; m++) {
            values[m] = CELL(errors, members.at[m], j);
            for (int i = 0; i < rows.columns; i++)
                CELL(scaled, m, i) = CELL(rows, m, i) * CELL(shares, i, j);
        }
        matrix_multiply(scaled, PLAIN, rows, TRANSPOSED, block);
        for (int cell = 0; cell < block.rows * block.columns; cell++)
            block.at[cell] -= 1.0 / errors.rows;
        matrix_solve(block, values);
        for (int m = 0; m < members.count; m++)
            CELL(errors, members.at[m], j) = values[m];
    }
    arena_free(&arena);
}

/* For a program by itself that block is one number, and one product gives them all. */
static Matrix lone_blocks(Arena *arena, const Ridge *ridge, Matrix shares)
{
    Matrix vectors = ridge->programs.vectors,
           squares = matrix_make(arena, shares.rows, shares.rows);
    for (int cell = 0; cell < squares.rows * squares.columns; cell++)
        squares.at[cell] = vectors.at[cell] * vectors.at[cell];
    return matrix_product(arena, squares, PLAIN, shares, PLAIN);
}

Matrix ridge_errors(Arena *arena, const Ridge *ridge, double penalty, const int *groups)
{
    Matrix errors = residuals(arena, ridge, penalty);
    Matrix shares = matrix_make(arena, errors.rows, errors.columns);
    for (int i = 0; i < errors.rows; i++)
        for (int j = 0; j < errors.columns; j++)
            CELL(shares, i, j) = unexplained(ridge, i, j, penalty);
    Matrix lone = lone_blocks(arena, ridge, shares);
    Ints members = {0};
    for (int p = 0; p < errors.rows; p++) {
        members.count = 0;
        for (int q = 0; q < errors.rows; q++)
            if (groups[q] == groups[p])
                PUSH(arena, members, q);
        for (int j = 0; members.count == 1 && j < errors.columns; j++)
            CELL(errors, p, j) /= CELL(lone, p, j) - 1.0 / errors.rows;
        if (members.count > 1 && members.at[0] == p)
            leave_out_group(ridge, members, shares, errors);
    }
    return matrix_product(arena, errors, PLAIN, ridge->sequences.vectors, TRANSPOSED);
}
