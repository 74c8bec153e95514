#include "tune/evaluation.h"

#include "base/heap.h"
#include "tune/advice.h"
#include "tune/random.h"

#include <math.h>

#define RESAMPLES 4000

typedef struct {
    Arena *arena;
    Evaluation *evaluation;
    Lesson lesson;
    int first, end; /* the scored programs */
    int *folds;     /* by program; -1 if it only teaches */
} Examiner;

static bool was_tried(const Examiner *examiner, int program, int sequence)
{
    return timing_was_tried(
        &examiner->evaluation->experiment->subjects.at[program].timings[sequence]);
}

/* A program that was not tried with the sequence keeps the baseline. */
static Result fixed_result(const Examiner *examiner, int program, int sequence)
{
    int pick = was_tried(examiner, program, sequence) ? sequence : BASELINE;
    double share = CELL(examiner->lesson.shares, program, pick);
    return (Result){share, share, pick, NULL, NAN};
}

static Result *score_fixed(const Examiner *examiner, int sequence)
{
    Result *results = NEW(examiner->arena, Result, examiner->end);
    for (int p = examiner->first; p < examiner->end; p++)
        results[p] = fixed_result(examiner, p, sequence);
    return results;
}

/* A value is the best drawn if it is drawn and none above it is. */
static double expected_best(Arena *arena, const double *values, int count, int draws)
{
    const int *order = rank_descending(arena, values, count);
    double expected = 0, none_above = 1;
    for (int rank = 0; rank < count; rank++) {
        double drawn = fmin(1, (double)draws / (count - rank));
        expected += none_above * drawn * values[order[rank]];
        none_above *= 1 - drawn;
    }
    return expected;
}

/* The expectation for sequences drawn at random, without replacement. */
static Result *score_random(const Examiner *examiner)
{
    Arena *arena = examiner->arena;
    Result *results = NEW(arena, Result, examiner->end);
    double *shares = NEW(arena, double, examiner->lesson.shares.columns);
    for (int p = examiner->first; p < examiner->end; p++) {
        int count = 0;
        for (int s = 0; s < examiner->lesson.shares.columns; s++)
            if (was_tried(examiner, p, s))
                shares[count++] = CELL(examiner->lesson.shares, p, s);
        results[p] = (Result){expected_best(arena, shares, count, 1),
                              expected_best(arena, shares, count, PICK_COUNT), -1, NULL, NAN};
    }
    return results;
}

/* The default is scored with the picks that `tune predict` would offer. */
static Result predict(const Examiner *examiner, Arena *scratch, const Predictor *predictor,
                      const Distances *distances, int program)
{
    const Experiment *experiment = examiner->evaluation->experiment;
    int width = experiment->sequences.count;
    bool *allowed = NEW(scratch, bool, width);
    for (int s = 0; s < width; s++)
        allowed[s] = was_tried(examiner, program, s);
    Choices choices = advice_choose(scratch, predictor, experiment, distances, program, allowed,
                                    PICK_COUNT, predictor->method == DEFAULT_METHOD);
    Ints picks = choices.picks;
    Forecast *forecasts = choices.forecasts;
    Result result = fixed_result(examiner, program, picks.at[0]);
    result.forecasts = COPY(examiner->arena, forecasts, width);
    double ranged = 0, within = 0;
    for (const int *s = picks.at; s < picks.at + picks.count; s++) {
        double speedup = subject_speedup(&experiment->subjects.at[program], *s);
        result.five = fmax(result.five, CELL(examiner->lesson.shares, program, *s));
        ranged += *s != BASELINE;
        within += *s != BASELINE && speedup >= forecasts[*s].low && speedup <= forecasts[*s].high;
    }
    result.within = ranged ? within / ranged : NAN;
    return result;
}

/* Each fold by a predictor that was trained and tuned without it. */
static Result *score_method(const Examiner *examiner, Method method)
{
    const Evaluation *evaluation = examiner->evaluation;
    Result *results = NEW(examiner->arena, Result, examiner->end);
    Arena arena = {0};
    Distances distances = program_distances(
        &arena, evaluation->experiment, examiner->first ? examiner->first : examiner->end, method);
    for (int fold = 0; fold < evaluation->folds; fold++) {
        Arena scratch = {0};
        Ints known = {0};
        for (int p = 0; p < examiner->end; p++)
            if (examiner->folds[p] != fold)
                PUSH(&scratch, known, p);
        Predictor predictor = predictor_train(&scratch, &examiner->lesson, method, &distances,
                                              evaluation->plan.learner, known);
        for (int p = examiner->first; p < examiner->end; p++)
            if (examiner->folds[p] == fold)
                results[p] = predict(examiner, &scratch, &predictor, &distances, p);
        arena_free(&scratch);
    }
    arena_free(&arena);
    return results;
}

Interval interval_of(const double *values, int count)
{
    Arena arena = {0};
    double *means = NEW(&arena, double, RESAMPLES), mean = 0;
    uint64_t state = 0;
    for (int i = 0; i < count; i++) {
        mean += values[i] / count;
        for (int r = 0; r < RESAMPLES; r++)
            means[r] += values[random_draw(&state, count)] / count;
    }
    const int *order = rank_descending(&arena, means, RESAMPLES);
    Interval interval = {mean, means[order[RESAMPLES - 1 - RESAMPLES / 40]],
                         means[order[RESAMPLES / 40]]};
    arena_free(&arena);
    return interval;
}

typedef VECTOR(double) Values;

/* The mean of each group that has one. `values` is by program, and may hold NAN. */
static Values by_group(const Examiner *examiner, Arena *arena, const double *values)
{
    double *sums = NEW(arena, double, examiner->end);
    int *sizes = NEW(arena, int, examiner->end);
    for (int p = examiner->first; p < examiner->end; p++) {
        sums[examiner->lesson.groups[p]] += isnan(values[p]) ? 0 : values[p];
        sizes[examiner->lesson.groups[p]] += !isnan(values[p]);
    }
    Values means = {0};
    for (int group = 0; group < examiner->end; group++)
        if (sizes[group])
            PUSH(arena, means, sums[group] / sizes[group]);
    return means;
}

static double group_mean(const Examiner *examiner, const double *values)
{
    Arena arena = {0};
    Values means = by_group(examiner, &arena, values);
    double mean = means.count ? 0 : NAN;
    for (int group = 0; group < means.count; group++)
        mean += means.at[group] / means.count;
    arena_free(&arena);
    return mean;
}

static Interval group_interval(const Examiner *examiner, const double *values)
{
    Values means = by_group(examiner, examiner->arena, values);
    return interval_of(means.at, means.count);
}

static void add_score(const Examiner *examiner, const char *name, Result *results)
{
    Arena *arena = examiner->arena;
    Matrix values = matrix_make(arena, 4, examiner->end);
    double *first = matrix_row(values, 0), *five = matrix_row(values, 1);
    double *gain = matrix_row(values, 2), *within = matrix_row(values, 3);
    for (int p = examiner->first; p < examiner->end; p++) {
        first[p] = results[p].first;
        five[p] = results[p].five;
        gain[p] = first[p] - fixed_result(examiner, p, examiner->evaluation->hindsight).first;
        within[p] = results[p].within;
    }
    PUSH(arena, examiner->evaluation->scores,
         (MethodScore){name, group_interval(examiner, first), group_interval(examiner, five),
                       group_interval(examiner, gain), group_mean(examiner, within), results});
}

static int find_hindsight(const Examiner *examiner)
{
    int width = examiner->lesson.shares.columns;
    double *means = NEW(examiner->arena, double, width);
    double *shares = NEW(examiner->arena, double, examiner->end);
    for (int s = 0; s < width; s++) {
        for (int p = examiner->first; p < examiner->end; p++)
            shares[p] = fixed_result(examiner, p, s).first;
        means[s] = group_mean(examiner, shares);
    }
    return rank_descending(examiner->arena, means, width)[0];
}

Evaluation evaluate(Arena *arena, const Experiment *experiment, Examination plan)
{
    int count = experiment->subjects.count;
    Experiment scored = *experiment;
    scored.subjects.at += plan.first_scored;
    scored.subjects.count -= plan.first_scored;
    Evaluation result = {experiment, plan, .noise = experiment_noise(&scored),
                         .groups = experiment_group_count(&scored)};
    result.folds = plan.first_scored                                            ? 1
                   : count > MOST_LEFT_OUT_SINGLY && result.groups > FOLD_COUNT ? FOLD_COUNT
                                                                                : result.groups;
    Examiner examiner = {arena,
                         &result,
                         lesson_make(arena, experiment),
                         plan.first_scored,
                         count,
                         arena_ints(arena, count, -1)};
    double *logarithms = NEW(arena, double, count);
    for (int p = plan.first_scored; p < count; p++) {
        examiner.folds[p] = examiner.lesson.groups[p] % result.folds;
        logarithms[p] = log(subject_best(&experiment->subjects.at[p], experiment->sequences.count));
    }
    result.best_speedup = exp(group_mean(&examiner, logarithms));
    result.hindsight = find_hindsight(&examiner);

    add_score(&examiner, "nothing", score_fixed(&examiner, BASELINE));
    add_score(&examiner, "random", score_random(&examiner));
    add_score(&examiner, "hindsight", score_fixed(&examiner, result.hindsight));
    if (plan.rival >= 0)
        add_score(&examiner, "rival", score_fixed(&examiner, plan.rival));
    for (Method method = 0; method < METHOD_COUNT; method++)
        if (plan.methods[method])
            add_score(&examiner, method_names[method], score_method(&examiner, method));
    return result;
}

double *evaluation_speedups(Arena *arena, const Evaluation *evaluation, Method method, int program)
{
    const MethodScore *score = evaluation->scores.at;
    while (score->name != method_names[method])
        score++;
    double *speedups = NEW(arena, double, evaluation->experiment->sequences.count);
    for (int s = 0; s < evaluation->experiment->sequences.count; s++)
        speedups[s] = fmax(0, score->results[program].forecasts[s].speedup);
    return speedups;
}
