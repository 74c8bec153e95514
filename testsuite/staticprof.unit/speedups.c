#include "testing.h"

#include "base/words.h"
#include "tune/evaluation.h"
#include "tune/fallback.h"
#include "tune/tables.h"
#include "tune/trial.h"

static Matrix random_matrix(int rows, int columns)
{
    Matrix matrix = matrix_make(&arena, rows, columns);
    for (int cell = 0; cell < rows * columns; cell++)
        matrix.at[cell] = random_share();
    return matrix;
}

static Matrix random_kernel(int size)
{
    return matrix_decay(&arena, row_distances(&arena, random_matrix(size, 3)), 2);
}

static double predicted(Fit fit, const double *kernel, int sequence)
{
    double value = fit.offset[sequence];
    for (int p = 0; p < fit.weights.rows; p++)
        value += kernel[p] * CELL(fit.weights, p, sequence);
    return value;
}

/* At the optimum the residuals of each sequence sum to 0, and the weights are the residuals times
 * the sequences' kernel over the penalty. Only one fit meets both conditions. */
static void ridge_meets_its_normal_equations(void **state UNUSED)
{
    for (int trial = 0; trial < 20; trial++) {
        int n = 2 + random_below(7), m = 2 + random_below(7);
        Matrix programs = random_kernel(n), sequences = random_kernel(m), y = random_matrix(n, m);
        double penalty = 3 * random_share();
        Ridge ridge = ridge_prepare(&arena, programs, matrix_eigen(&arena, sequences), y);
        Fit fit = ridge_fit(&arena, &ridge, penalty);
        for (int s = 0; s < m; s++) {
            double total = 0;
            for (int p = 0; p < n; p++) {
                double weight = 0;
                for (int t = 0; t < m; t++)
                    weight += (CELL(y, p, t) - predicted(fit, matrix_row(programs, p), t)) *
                              CELL(sequences, t, s) / penalty;
                assert_near(1 + CELL(fit.weights, p, s), 1 + weight, 1e-8);
                total += predicted(fit, matrix_row(programs, p), s) - CELL(y, p, s);
            }
            assert_near(1 + total, 1, 1e-10);
        }
    }
}

static void ridge_errors_equal_refitting_without_each_group(void **state UNUSED)
{
    const int groups[] = {0, 1, 0, 2, 3, 1, 0};
    Matrix programs = random_kernel(7), y = random_matrix(7, 5);
    Eigen sequences = matrix_eigen(&arena, random_kernel(5));
    Ridge whole = ridge_prepare(&arena, programs, sequences, y);
    Matrix errors = ridge_errors(&arena, &whole, 0.3, groups);
    for (int p = 0; p < y.rows; p++) {
        Ints others = {0};
        double kernel[LENGTH(groups)] = {0};
        for (int q = 0; q < y.rows; q++) {
            kernel[others.count] = CELL(programs, p, q);
            if (groups[q] != groups[p])
                PUSH(&arena, others, q);
        }
        Ridge rest = ridge_prepare(&arena, matrix_square(&arena, programs, others), sequences,
                                   matrix_rows(&arena, y, others));
        Fit fit = ridge_fit(&arena, &rest, 0.3);
        for (int s = 0; s < y.columns; s++)
            assert_near(CELL(errors, p, s) + predicted(fit, kernel, s), CELL(y, p, s), 1e-9);
    }
}

static void draw_times(TimedProgram *subject, int count)
{
    subject->timings = NEW(&arena, Timing, count);
    for (int s = 0; s < count; s++)
        timing_add(&subject->timings[s], 1 + random_share());
}

/* The times have nothing to do with the descriptions. */
static Experiment random_experiment(int programs, int sequences)
{
    Experiment experiment = {0};
    for (int s = 0; s < sequences; s++)
        PUSH(&arena, experiment.sequences, (Sequence){"gcc", arena_printf(&arena, "-f%d", s)});
    for (int p = 0; p < programs; p++) {
        Work *work = NEW(&arena, Work, 1);
        for (int kind = 0; kind < 3; kind++)
            work->share[kind] = random_share();
        TimedProgram subject = {arena_printf(&arena, "p%d", p), .features.work = work};
        draw_times(&subject, sequences);
        PUSH(&arena, experiment.subjects, subject);
    }
    return experiment;
}

static const Result *results_of(const Experiment *experiment, Method method, Learner learner)
{
    Examination plan = {.learner = learner, .rival = -1};
    plan.methods[method] = true;
    Evaluation evaluation = evaluate(&arena, experiment, plan);
    return evaluation.scores.at[evaluation.scores.count - 1].results;
}

static void a_held_out_group_has_no_say(void **state UNUSED)
{
    Experiment experiment = random_experiment(8, 6);
    experiment.subjects.at[5].group = "p3";
    for (Learner learner = 0; learner < LEARNER_COUNT; learner++) {
        const Result *before = results_of(&experiment, METHOD_WORK, learner);
        draw_times(&experiment.subjects.at[3], 6);
        draw_times(&experiment.subjects.at[5], 6);
        const Result *after = results_of(&experiment, METHOD_WORK, learner);
        assert_int_equal(before[3].pick, after[3].pick);
        assert_memory_equal(before[3].forecasts, after[3].forecasts, 6 * sizeof(Forecast));
        assert_memory_not_equal(before[0].forecasts, after[0].forecasts, 6 * sizeof(Forecast));
    }
}

static void the_default_seldom_trusts_a_model_of_noise(void **state UNUSED)
{
    int trusted = 0;
    for (int trial = 0; trial < 40; trial++) {
        Experiment experiment = random_experiment(20, 6);
        trusted += predictor_learn(&arena, &experiment, DEFAULT_METHOD, LEARNER_RIDGE).margin !=
                   MARGIN_NEVER;
    }
    assert_true(trusted <= 8);
}

/* Sequence 0 is the best on average, and sequence 1 is predicted to beat it by 0.04. */
static void the_first_pick_must_lead_by_the_margin(void **state UNUSED)
{
    Predictor predictor = {.errors = {1, 2, (double[]){0, 0}}, .known = {1, 2, (double[]){1, 0.5}}};
    const double shares[] = {0.8, 0.84};
    predictor.margin = 0.02;
    assert_int_equal(predictor_picks(&arena, &predictor, shares, NULL, 1).at[0], 1);
    predictor.margin = 0.05;
    assert_int_equal(predictor_picks(&arena, &predictor, shares, NULL, 1).at[0], 0);
}

/* Sequence 1 is second best, but errs just as sequence 0 does. Sequence 2 wins when they lose. */
static void later_picks_cover_the_errors_of_the_first(void **state UNUSED)
{
    Predictor predictor = {.errors = {2, 3, (double[]){0.2, 0.2, -0.2, -0.2, -0.2, 0.2}},
                           .known = {2, 3, (double[]){1, 0.99, 0.5, 0.6, 0.59, 0.9}}};
    Ints picks = predictor_picks(&arena, &predictor, (double[]){0.8, 0.79, 0.7}, NULL, 5);
    assert_int_equal(picks.count, 3);
    assert_memory_equal(picks.at, ((int[]){0, 2, 1}), 3 * sizeof(int));
}

/* The mean of 400 tosses of a coin has a standard error of 0.025. */
static void intervals_are_two_standard_errors_wide(void **state UNUSED)
{
    double tosses[400];
    for (int i = 0; i < LENGTH(tosses); i++)
        tosses[i] = i % 2;
    Interval interval = interval_of(tosses, LENGTH(tosses));
    assert_near(interval.low, 0.5 - 1.96 * 0.025, 0.01);
    assert_near(interval.high, 0.5 + 1.96 * 0.025, 0.01);
}

static bool agree(const char *expected, const char *actual)
{
    return outputs_agree((Bytes){expected, strlen(expected)}, (Bytes){actual, strlen(actual)},
                         1e-6);
}

static void only_real_numbers_may_differ_in_an_output(void **state UNUSED)
{
    assert_true(agree("sum=1.0000000e+09, 7\n", "sum=1.0000002e+09, 7\n"));
    assert_true(agree("0.000000 nan", "-0.000000 nan"));
    assert_false(agree("sum=1.00000e+09", "sum=1.00001e+09"));
    assert_false(agree("1000000000", "1000000001"));
    assert_false(agree("0x7fffffff00", "0x7fffffff01"));
    assert_false(agree("digest 12e45a", "digest 120e44a"));
    assert_false(agree("digest 3e999", "digest 4e999"));
    assert_false(agree("1.5", "nan"));
    assert_false(agree("1.5\n", "1.5\nmore"));
}

static void any_words_survive_quoting(void **state UNUSED)
{
    const char letters[] = "a-'\"\\ $\n#";
    for (int trial = 0; trial < 500; trial++) {
        Strings words = {0}, again = {0};
        for (int left = random_below(4); left > 0; left--) {
            char *word = NEW(&arena, char, 6);
            for (int i = random_below(6) - 1; i >= 0; i--)
                word[i] = letters[random_below(sizeof letters - 1)];
            PUSH(&arena, words, word);
        }
        assert_true(words_split(&arena, words_join(&arena, words), &again));
        assert_int_equal(again.count, words.count);
        for (int i = 0; i < words.count && i < again.count; i++)
            assert_string_equal(again.at[i], words.at[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(ridge_meets_its_normal_equations),
        TEST(ridge_errors_equal_refitting_without_each_group),
        TEST(a_held_out_group_has_no_say),
        TEST(the_default_seldom_trusts_a_model_of_noise),
        TEST(the_first_pick_must_lead_by_the_margin),
        TEST(later_picks_cover_the_errors_of_the_first),
        TEST(intervals_are_two_standard_errors_wide),
        TEST(only_real_numbers_may_differ_in_an_output),
        TEST(any_words_survive_quoting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
