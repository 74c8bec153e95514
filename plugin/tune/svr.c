/* It learns how each program departs from the average, as the ridge regression does. */
#include "tune/svr.h"

#include "tune/random.h"

#include <libsvm/svm.h>
#include <math.h>

#define FOLDS 3
#define EPSILON 0.03 /* errors that cost nothing, in the units of the targets */
#define CACHE_MEGABYTES 64

static const double costs[] = {0.01, 0.05, 0.25};

typedef struct {
    int program, sequence;
    struct svm_node *kernel; /* its serial number, then its kernel with every pair */
} Pair;

typedef struct {
    Matrix program_kernel, sequence_kernel, departures;
    const int *groups;
    Pair *pairs;
    int count;
} Sample;

static void draw_pairs(Arena *arena, Sample *sample)
{
    int width = sample->departures.columns, total = sample->departures.rows * width;
    const int *order = random_order(arena, 0, total);
    sample->count = total < SVR_MOST_PAIRS ? total : SVR_MOST_PAIRS;
    Pair *pairs = sample->pairs = NEW(arena, Pair, sample->count);
    for (int i = 0; i < sample->count; i++)
        pairs[i] = (Pair){order[i] / width, order[i] % width,
                          NEW(arena, struct svm_node, sample->count + 2)};
    for (int i = 0; i < sample->count; i++) {
        const double *programs = matrix_row(sample->program_kernel, pairs[i].program);
        const double *sequences = matrix_row(sample->sequence_kernel, pairs[i].sequence);
        pairs[i].kernel[0].value = i + 1;
        for (int j = 0; j < sample->count; j++)
            pairs[i].kernel[j + 1] =
                (struct svm_node){j + 1, programs[pairs[j].program] * sequences[pairs[j].sequence]};
        pairs[i].kernel[sample->count + 1].index = -1;
    }
}

static void keep_quiet(const char *text)
{
    (void)text;
}

/* Fits the departures of the programs outside a fold, which may be -1. */
static Fit solve(Arena *arena, const Sample *sample, double cost, int fold)
{
    struct svm_problem problem = {0, NEW(arena, double, sample->count),
                                  NEW(arena, struct svm_node *, sample->count)};
    for (const Pair *pair = sample->pairs; pair < sample->pairs + sample->count; pair++) {
        if (sample->groups[pair->program] % FOLDS == fold)
            continue;
        problem.y[problem.l] = CELL(sample->departures, pair->program, pair->sequence);
        problem.x[problem.l++] = pair->kernel;
    }
    struct svm_parameter parameters = {
        .svm_type = EPSILON_SVR,
        .kernel_type = PRECOMPUTED,
        .cache_size = CACHE_MEGABYTES,
        .eps = EPSILON / 3,
        .C = cost,
        .p = EPSILON,
    };
    svm_set_print_string_function(keep_quiet);
    struct svm_model *model = svm_train(&problem, &parameters);

    Matrix dual = matrix_make(arena, sample->departures.rows, sample->departures.columns);
    for (int v = 0; v < model->l; v++) {
        const Pair *pair = &sample->pairs[(int)model->SV[v][0].value - 1];
        CELL(dual, pair->program, pair->sequence) = model->sv_coef[0][v];
    }
    Fit fit = {NEW(arena, double, dual.columns),
               matrix_product(arena, dual, PLAIN, sample->sequence_kernel, PLAIN)};
    for (int s = 0; s < dual.columns; s++)
        fit.offset[s] = -model->rho[0];
    svm_free_and_destroy_model(&model);
    return fit;
}

static double validate(Arena *arena, const Sample *sample, double cost)
{
    double loss = 0;
    for (int fold = 0; fold < FOLDS; fold++) {
        Fit fit = solve(arena, sample, cost, fold);
        Matrix guess = matrix_product(arena, sample->program_kernel, PLAIN, fit.weights, PLAIN);
        for (int p = 0; p < guess.rows; p++)
            for (int s = 0; sample->groups[p] % FOLDS == fold && s < guess.columns; s++)
                loss += pow(fit.offset[s] + CELL(guess, p, s) - CELL(sample->departures, p, s), 2);
    }
    return loss;
}

Fit svr_fit(Arena *arena, Matrix program_kernel, Matrix sequence_kernel, Matrix targets,
            const int *groups)
{
    Arena scratch = {0};
    const double *means = column_means(&scratch, targets);
    Sample sample = {program_kernel, sequence_kernel,
                     .departures = matrix_less(&scratch, targets, means), groups};
    draw_pairs(&scratch, &sample);
    double best = costs[0], least = INFINITY;
    for (int c = 0; c < LENGTH(costs); c++) {
        double loss = validate(&scratch, &sample, costs[c]);
        best = loss < least ? costs[c] : best;
        least = fmin(least, loss);
    }
    Fit fit = solve(arena, &sample, best, -1);
    for (int s = 0; s < targets.columns; s++)
        fit.offset[s] += means[s];
    arena_free(&scratch);
    return fit;
}
