#include "testing.h"

#include "profile/scores.h"

#include <math.h>

#define ITEMS 5

static void check_overlap(Overlap actual, Overlap expected)
{
    assert_true(fabs(actual.unweighted - expected.unweighted) < 1e-12);
    assert_true(fabs(actual.weighted - expected.weighted) < 1e-12);
    assert_true(fabs(actual.strict - expected.strict) < 1e-12);
}

/* At 40%, A is items 0 and 1, and E items 0 and 2. */
static void scores_are_those_worked_by_hand(void **state)
{
    (void)state;
    Overlap cuts[CUT_COUNT];
    assert_true(wall_scores((double[]){50, 30, 10, 6, 4}, (double[]){9, 1, 8, 2, 3}, ITEMS, cuts));
    check_overlap(cuts[1], (Overlap){1, 1, 1});
    check_overlap(cuts[3], (Overlap){0.5, 60.0 / 80, 50.0 / 80});
    assert_false(wall_scores((double[ITEMS]){0}, (double[]){9, 1, 8, 2, 3}, ITEMS, cuts));
}

/* Breaks the ties of `values` by the order numbered `code`, one of 120. */
static void break_ties(const double *values, int code, double *broken)
{
    int rank[ITEMS] = {0, 1, 2, 3, 4};
    for (int i = 0; i < ITEMS; code /= ITEMS - i, i++) {
        int chosen = i + code % (ITEMS - i);
        broken[i] = values[i] + 1 + rank[chosen] / 10.0;
        rank[chosen] = rank[i];
    }
}

static void ties_score_their_mean_over_all_orders(void **state)
{
    (void)state;
    const double real[ITEMS] = {50, 30, 10, 6, 4};
    for (int pattern = 0; pattern < 243; pattern++) {
        double estimated[ITEMS], broken[ITEMS];
        for (int i = 0, rest = pattern; i < ITEMS; i++, rest /= 3)
            estimated[i] = rest % 3;
        Overlap cuts[CUT_COUNT], mean = {0};
        for (int code = 0; code < 120; code++) {
            break_ties(estimated, code, broken);
            wall_scores(real, broken, ITEMS, cuts);
            mean.unweighted += cuts[3].unweighted / 120;
            mean.weighted += cuts[3].weighted / 120;
            mean.strict += cuts[3].strict / 120;
        }
        wall_scores(real, estimated, ITEMS, cuts);
        check_overlap(cuts[3], mean);
    }
}

static void hot_spots_are_those_worked_by_hand(void **state)
{
    (void)state;
    /* The hottest is ranked eleventh, and one that never ran is first. */
    const double real[] = {40, 20, 10, 5, 5, 5, 5, 4, 3, 2, 1, 0};
    const double estimated[] = {1, 10, 10, 10, 10, 10, 10, 5, 2, 2, 0, 30};
    HotSpotScores scores = hot_spot_scores(real, estimated, 12);
    assert_float_equal(scores.top_ten, 59 / 99.0, 1e-6);
    assert_float_equal(scores.overlap, 0.01 + 0.1 + 0.1 + 4 * 0.05 + 0.04 + 0.02 + 0.02, 1e-6);
    assert_true(scores.hottest == 0 && scores.hottest_first == 0);

    scores = hot_spot_scores(real, real, 12);
    assert_float_equal(scores.top_ten + scores.overlap, 2, 1e-6);
    assert_true(scores.hottest == 1 && scores.hottest_first == 1);

    const double equal[12] = {0};
    scores = hot_spot_scores(real, equal, 12);
    assert_float_equal(scores.top_ten, 100 / 99.0 * 10 / 12, 1e-6);
    assert_float_equal(scores.hottest, 10 / 12.0, 1e-6);
    assert_float_equal(scores.hottest_first, 1 / 12.0, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_are_those_worked_by_hand),
        cmocka_unit_test(hot_spots_are_those_worked_by_hand),
        cmocka_unit_test(ties_score_their_mean_over_all_orders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
