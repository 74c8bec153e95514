#include "tune/distance.h"

#include "base/heap.h"
#include "base/words.h"
#include "tune/collection.h"
#include "tune/kernel.h"

#include <math.h>

#define REACTION_COUNT 5
#define LEAST_REACTION 0.5 /* how much slower than this a sequence is tells nothing more */

const char *const method_names[METHOD_COUNT] = {
#define METHOD(id, name, description) name,
#include "tune/methods.def"
#undef METHOD
};

const char *const method_descriptions[METHOD_COUNT] = {
#define METHOD(id, name, description) description,
#include "tune/methods.def"
#undef METHOD
};

static const double gammas[MOST_SETTINGS] = {0.03, 0.3};

/* A table that does not describe the work leaves the default the mean of three other distances. */
static Method distance_method(const Experiment *experiment, Method method)
{
    return method == METHOD_COMBINED && experiment_has_work(experiment) ? METHOD_WORK : method;
}

int method_settings(const Experiment *experiment, Method method)
{
    method = distance_method(experiment, method);
    bool by_graph =
        (method >= METHOD_GRAPH && method <= METHOD_WEIGHTED) || method == METHOD_COMBINED;
    return by_graph ? LENGTH(gammas) : 1;
}

static Distances graph_distances(Arena *arena, const Experiment *experiment, Relation relation,
                                 bool weighted)
{
    int count = experiment->subjects.count;
    LabelledGraph *graphs = NEW(arena, LabelledGraph, count);
    for (int p = 0; p < count; p++)
        graphs[p] =
            labelled_blocks(arena, &experiment->subjects.at[p].features, relation, weighted);
    Distances distances = {.count = LENGTH(gammas)};
    for (int i = 0; i < distances.count; i++) {
        Arena scratch = {0};
        Matrix matrix = distances.at[i] = matrix_make(arena, count, count);
        Kernel kernel = kernel_prepare(&scratch, graphs, count,
                                       (KernelSettings){DEFAULT_C, gammas[i], .normalize = true});
        kernel_block(&kernel, (Range){0, count}, (Range){0, count}, matrix.at);
        for (int cell = 0; cell < count * count; cell++)
            matrix.at[cell] = fmax(0, 2 - 2 * matrix.at[cell]);
        arena_free(&scratch);
    }
    return distances;
}

/* Counts span orders of magnitude, so each column becomes logarithms with a variance of 1. */
static void standardize(Arena *arena, Matrix points, int known)
{
    for (int cell = 0; cell < points.rows * points.columns; cell++)
        points.at[cell] = asinh(points.at[cell]);
    const double *means = column_means(arena, (Matrix){known, points.columns, points.at});
    for (int j = 0; j < points.columns; j++) {
        double variance = 0;
        for (int p = 0; p < known; p++)
            variance += pow(CELL(points, p, j) - means[j], 2) / known;
        for (int p = 0; p < points.rows; p++)
            CELL(points, p, j) = variance > 1e-18 ? CELL(points, p, j) / sqrt(variance) : 0;
    }
}

/* The sequences are chosen without a look at any time: each is the farthest from the baseline and
 * those chosen before it. */
static Matrix reactions(Arena *arena, const Experiment *experiment)
{
    Matrix apart = sequence_distances(arena, experiment->sequences);
    Matrix points = matrix_make(arena, experiment->subjects.count, REACTION_COUNT);
    double *nearest = COPY(arena, matrix_row(apart, BASELINE), apart.columns);
    for (int r = 0; r < REACTION_COUNT; r++) {
        int chosen = rank_descending(arena, nearest, apart.columns)[0];
        for (int s = 0; s < apart.columns; s++)
            nearest[s] = fmin(nearest[s], CELL(apart, chosen, s));
        for (int p = 0; p < points.rows; p++)
            CELL(points, p, r) =
                log(fmax(LEAST_REACTION, subject_speedup(&experiment->subjects.at[p], chosen)));
    }
    return points;
}

static Matrix features(Arena *arena, const Experiment *experiment, int known, Method method)
{
    int width = method == METHOD_MILEPOST   ? MILEPOST_COUNT
                : method == METHOD_COUNTERS ? experiment->counter_names.count
                : method == METHOD_WORK     ? WORK_COUNT
                                            : TRAIT_COUNT;
    Matrix points = matrix_make(arena, experiment->subjects.count, width);
    for (int p = 0; p < points.rows; p++) {
        const TimedProgram *subject = &experiment->subjects.at[p];
        const double *values = method == METHOD_MILEPOST   ? subject->features.milepost.value
                               : method == METHOD_COUNTERS ? subject->counters
                                                           : subject->features.traits;
        for (int f = 0; f < width; f++)
            CELL(points, p, f) =
                method == METHOD_WORK ? work_coordinate(subject->features.work, f) : values[f];
    }
    if (method == METHOD_MILEPOST || method == METHOD_COUNTERS)
        standardize(arena, points, known);
    return points;
}

/* Divides by the mean distance between the known programs. */
static void rescale(Matrix distances, int known)
{
    double sum = 0;
    for (int p = 0; p < known; p++)
        for (int q = 0; q < known; q++)
            sum += CELL(distances, p, q);
    for (int cell = 0; sum > 1e-12 && cell < distances.rows * distances.columns; cell++)
        distances.at[cell] *= known * known / sum;
}

static Distances measure_apart(Arena *arena, const Experiment *experiment, int known, Method method)
{
    switch (method) {
    case METHOD_AVERAGE:
        return (Distances){0};
    case METHOD_GRAPH:
    case METHOD_WEIGHTED:
    case METHOD_COMBINED:
        return graph_distances(arena, experiment, RELATION_CFG, method != METHOD_GRAPH);
    case METHOD_DOMINATORS:
        return graph_distances(arena, experiment, RELATION_DOMINATORS, false);
    case METHOD_DEF_USE:
        return graph_distances(arena, experiment, RELATION_DEF_USE, false);
    case METHOD_REACTIONS:
        return (Distances){1, {row_distances(arena, reactions(arena, experiment))}};
    default:
        return (Distances){1, {row_distances(arena, features(arena, experiment, known, method))}};
    }
}

Distances program_distances(Arena *arena, const Experiment *experiment, int known, Method method)
{
    method = distance_method(experiment, method);
    Distances distances = measure_apart(arena, experiment, known, method);
    for (int i = 0; i < distances.count; i++)
        rescale(distances.at[i], known);
    if (method != METHOD_COMBINED)
        return distances;
    Matrix loops = program_distances(arena, experiment, known, METHOD_LOOPS).at[0];
    Matrix milepost = program_distances(arena, experiment, known, METHOD_MILEPOST).at[0];
    for (int i = 0; i < distances.count; i++) {
        double *cells = distances.at[i].at;
        for (int c = 0; c < loops.rows * loops.columns; c++)
            cells[c] = (cells[c] + loops.at[c] + milepost.at[c]) / 3;
    }
    return distances;
}

/* By word, and then by sequence: whether the sequence has it. */
typedef VECTOR(bool *) Uses;

static Uses find_uses(Arena *arena, Sequences sequences)
{
    Map places = {0};
    Uses uses = {0};
    for (int s = 0; s < sequences.count; s++) {
        Strings words = {0};
        PUSH(arena, words, sequences.at[s].compiler);
        words_split(arena, sequences.at[s].flags, &words);
        for (int i = 0; i < words.count; i++) {
            int *place = map_slot(arena, &places, words.at[i], 0);
            if (*place < 0) {
                *place = uses.count;
                PUSH(arena, uses, NEW(arena, bool, sequences.count));
            }
            uses.at[*place][s] = true;
        }
    }
    return uses;
}

Matrix sequence_distances(Arena *arena, Sequences sequences)
{
    Uses uses = find_uses(arena, sequences);
    Matrix points = matrix_make(arena, sequences.count, uses.count);
    for (int w = 0; w < uses.count; w++) {
        int twin = 0;
        while (memcmp(uses.at[twin], uses.at[w], sequences.count) != 0)
            twin++;
        for (int s = 0; s < sequences.count; s++)
            CELL(points, s, twin) = uses.at[w][s];
    }
    Matrix distances = row_distances(arena, points);
    rescale(distances, sequences.count);
    return distances;
}
