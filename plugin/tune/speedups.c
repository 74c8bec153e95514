/* The kernel over (program, sequence) pairs is a product: a sum would rank the sequences alike for
 * every program. The target is the share of the best speedup, which is what a pick is judged by; a
 * speedup itself would let the few programs that gain most decide the fit. */
#include "tune/speedups.h"

#include "tune/fallback.h"
#include "tune/svr.h"

#include <math.h>

const char *const learner_names[LEARNER_COUNT] = {"ridge", "svr"};

static const double program_sharpness[] = {0.5, 2};
static const double sequence_sharpness[SEQUENCE_KERNELS] = {0.5, 2};
static const double penalties[] = {0.3, 1, 3, 10, 30, 100};

/* In place of each NAN. */
static void fill_in(Arena *arena, Matrix shares)
{
    double *means = NEW(arena, double, shares.rows);
    for (int p = 0; p < shares.rows; p++) {
        int count = 0;
        for (int s = 0; s < shares.columns; s++) {
            count += !isnan(CELL(shares, p, s));
            means[p] += fmax(0, CELL(shares, p, s));
        }
        means[p] /= count;
    }
    for (int s = 0; s < shares.columns; s++) {
        double sum = 0, count = 0;
        for (int p = 0; p < shares.rows; p++) {
            count += !isnan(CELL(shares, p, s));
            sum += isnan(CELL(shares, p, s)) ? 0 : CELL(shares, p, s) - means[p];
        }
        for (int p = 0; p < shares.rows; p++)
            if (isnan(CELL(shares, p, s)))
                CELL(shares, p, s) = count ? fmax(0, fmin(1, means[p] + sum / count)) : 0;
    }
}

Matrix experiment_shares(Arena *arena, const Experiment *experiment)
{
    Matrix shares = matrix_make(arena, experiment->subjects.count, experiment->sequences.count);
    for (int p = 0; p < shares.rows; p++) {
        const TimedProgram *subject = &experiment->subjects.at[p];
        double best = subject_best(subject, shares.columns);
        for (int s = 0; s < shares.columns; s++)
            CELL(shares, p, s) = timing_was_tried(&subject->timings[s])
                                     ? fmax(0, subject_speedup(subject, s) / best)
                                     : NAN;
    }
    fill_in(arena, shares);
    return shares;
}

Lesson lesson_make(Arena *arena, const Experiment *experiment)
{
    Lesson lesson = {experiment_shares(arena, experiment),
                     .groups = experiment_groups(arena, experiment)};
    Matrix apart = sequence_distances(arena, experiment->sequences);
    for (int k = 0; k < SEQUENCE_KERNELS; k++) {
        lesson.sequence_kernels[k] = matrix_decay(arena, apart, sequence_sharpness[k]);
        lesson.sequence_bases[k] = matrix_eigen(arena, lesson.sequence_kernels[k]);
    }
    return lesson;
}

/* An error that all of a program's sequences share changes no ranking, and does not count. */
static double ranking_loss(Matrix errors)
{
    double loss = 0;
    for (int p = 0; p < errors.rows; p++) {
        double sum = 0;
        for (int s = 0; s < errors.columns; s++) {
            sum += CELL(errors, p, s);
            loss += CELL(errors, p, s) * CELL(errors, p, s);
        }
        loss -= sum * sum / errors.columns;
    }
    return loss;
}

typedef struct {
    int setting, sequence_kernel;
    double sharpness, penalty, loss;
} Choice;

static Matrix program_kernel(Arena *arena, const Distances *distances, Choice choice, Ints programs)
{
    Matrix known = matrix_square(arena, distances->at[choice.setting], programs);
    return matrix_decay(arena, known, choice.sharpness);
}

/* Tries every choice of the two kernels and the penalty, leaving out each known group in turn. */
static Choice choose(const Lesson *lesson, const Distances *distances, const Predictor *predictor,
                     const int *groups)
{
    Choice best = {.loss = INFINITY};
    for (int i = 0; i < distances->count * LENGTH(program_sharpness); i++) {
        Arena arena = {0};
        Choice choice = {.setting = i % distances->count,
                         .sharpness = program_sharpness[i / distances->count]};
        Ridge ridge =
            ridge_prepare(&arena, program_kernel(&arena, distances, choice, predictor->programs),
                          lesson->sequence_bases[0], predictor->known);
        for (; choice.sequence_kernel < SEQUENCE_KERNELS; choice.sequence_kernel++) {
            ridge_set_sequences(&arena, &ridge, lesson->sequence_bases[choice.sequence_kernel]);
            for (int l = 0; l < LENGTH(penalties); l++) {
                choice.penalty = penalties[l];
                choice.loss = ranking_loss(ridge_errors(&arena, &ridge, choice.penalty, groups));
                best = choice.loss < best.loss ? choice : best;
            }
        }
        arena_free(&arena);
    }
    return best;
}

Predictor predictor_averaged(Arena *arena, Predictor predictor)
{
    Matrix shares = predictor.known;
    predictor.fit =
        (Fit){column_means(arena, shares), matrix_make(arena, shares.rows, shares.columns)};
    predictor.errors = matrix_less(arena, shares, predictor.fit.offset);
    return predictor;
}

Predictor predictor_train(Arena *arena, const Lesson *lesson, Method method,
                          const Distances *distances, Learner learner, Ints programs)
{
    Matrix shares = matrix_rows(arena, lesson->shares, programs);
    Predictor predictor = {
        .method = method, .learner = learner, .programs = programs, .known = shares};
    if (method == METHOD_AVERAGE)
        return predictor_averaged(arena, predictor);
    int *groups = NEW(arena, int, programs.count), count = 0;
    int *numbers = arena_ints(arena, lesson->shares.rows, -1);
    for (int p = 0; p < programs.count; p++) {
        int *number = &numbers[lesson->groups[programs.at[p]]];
        groups[p] = *number = *number < 0 ? count++ : *number;
    }
    /* The SVR takes the kernels that suit the ridge regression, which tries them far faster. */
    Choice choice = choose(lesson, distances, &predictor, groups);
    Matrix kernel = program_kernel(arena, distances, choice, programs);
    Ridge ridge =
        ridge_prepare(arena, kernel, lesson->sequence_bases[choice.sequence_kernel], shares);
    predictor.setting = choice.setting;
    predictor.sharpness = choice.sharpness;
    predictor.errors = ridge_errors(arena, &ridge, choice.penalty, groups);
    if (method == DEFAULT_METHOD)
        predictor.margin = fallback_margin(shares, predictor.errors, groups);
    if (predictor.margin == MARGIN_NEVER)
        return predictor_averaged(arena, predictor);
    predictor.fit = learner == LEARNER_RIDGE
                        ? ridge_fit(arena, &ridge, choice.penalty)
                        : svr_fit(arena, kernel, lesson->sequence_kernels[choice.sequence_kernel],
                                  shares, groups);
    return predictor;
}

double *predictor_shares(Arena *arena, const Predictor *predictor, const Distances *distances,
                         int program)
{
    Matrix weights = predictor->fit.weights;
    double *shares = COPY(arena, predictor->fit.offset, weights.columns);
    for (int p = 0; distances->count && p < weights.rows; p++) {
        double distance =
            CELL(distances->at[predictor->setting], program, predictor->programs.at[p]);
        double similarity = exp(-predictor->sharpness * distance);
        for (int s = 0; s < weights.columns; s++)
            shares[s] += similarity * CELL(weights, p, s);
    }
    return shares;
}

/* -1 if none is allowed. */
static int best_allowed(const double *values, const bool *allowed, int count)
{
    int best = -1;
    for (int s = 0; s < count; s++)
        best = (!allowed || allowed[s]) && (best < 0 || values[s] > values[best]) ? s : best;
    return best;
}

static int first_pick(Arena *arena, const Predictor *predictor, const double *shares,
                      const bool *allowed)
{
    int count = predictor->known.columns, best = best_allowed(shares, allowed, count);
    int usual = best_allowed(column_means(arena, predictor->known), allowed, count);
    return best >= 0 && shares[best] - shares[usual] < predictor->margin ? usual : best;
}

/* What the true shares might be: the predicted ones with any known program's errors, or, should
 * the prediction be worthless, any known program's own. */
static Matrix possible_truths(Arena *arena, const Predictor *predictor, const double *shares)
{
    int count = predictor->known.rows;
    Matrix truths = matrix_make(arena, 2 * count, predictor->known.columns);
    for (int p = 0; p < count; p++) {
        for (int s = 0; s < truths.columns; s++) {
            CELL(truths, p, s) = shares[s] + CELL(predictor->errors, p, s);
            CELL(truths, count + p, s) = CELL(predictor->known, p, s);
        }
    }
    return truths;
}

Ints predictor_picks(Arena *arena, const Predictor *predictor, const double *shares,
                     const bool *allowed, int count)
{
    Matrix truths = possible_truths(arena, predictor, shares);
    bool *taken = NEW(arena, bool, truths.columns);
    double *reached = NEW(arena, double, truths.rows); /* by truth: the best share so far */
    Ints picks = {0};
    while (picks.count < count) {
        int best = picks.count ? -1 : first_pick(arena, predictor, shares, allowed);
        double most = -INFINITY;
        for (int s = 0; picks.count && s < truths.columns; s++) {
            double gain = 0;
            for (int t = 0; t < truths.rows; t++)
                gain += fmax(0, CELL(truths, t, s) - reached[t]);
            bool better = best < 0 || gain > most || (gain == most && shares[s] > shares[best]);
            if (better && !taken[s] && (!allowed || allowed[s])) {
                best = s;
                most = gain;
            }
        }
        if (best < 0)
            break;
        for (int t = 0; t < truths.rows; t++)
            reached[t] = fmax(reached[t], CELL(truths, t, best));
        taken[best] = true;
        PUSH(arena, picks, best);
    }
    return picks;
}
