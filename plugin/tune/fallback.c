#include "tune/fallback.h"

#include <math.h>

#define STANDARD_ERRORS 1.5 /* by which a gain must lie above 0 */

/* The wariest comes first, and wins a tie. */
static const double margins[] = {0.1, 0.05, 0.02, 0};

typedef struct {
    int size;
    double gains[LENGTH(margins)]; /* summed over its programs */
} Group;

/* The best on average over the other groups. */
static int best_without(Arena *arena, Matrix shares, const double *means, const int *groups,
                        int group)
{
    double *sums = NEW(arena, double, shares.columns);
    for (int p = 0; p < shares.rows; p++)
        for (int s = 0; groups[p] == group && s < shares.columns; s++)
            sums[s] += CELL(shares, p, s) / shares.rows;
    int best = 0;
    for (int s = 0; s < shares.columns; s++)
        best = means[s] - sums[s] > means[best] - sums[best] ? s : best;
    return best;
}

static void add_program(Group *group, const double *shares, const double *errors, int count,
                        int usual)
{
    int pick = 0;
    for (int s = 0; s < count; s++)
        pick = shares[s] - errors[s] > shares[pick] - errors[pick] ? s : pick;
    double lead = (shares[pick] - errors[pick]) - (shares[usual] - errors[usual]);
    for (int m = 0; m < LENGTH(margins); m++)
        group->gains[m] += lead > margins[m] ? shares[pick] - shares[usual] : 0;
    group->size++;
}

/* The mean over the groups, less its allowance for chance. */
static double sure_gain(const Group *groups, int limit, int margin)
{
    double count = 0, sum = 0, squares = 0;
    for (const Group *group = groups; group < groups + limit; group++) {
        double gain = group->size ? group->gains[margin] / group->size : 0;
        count += group->size > 0;
        sum += gain;
        squares += gain * gain;
    }
    double variance = fmax(0, squares - sum * sum / count) / (count - 1);
    return sum / count - STANDARD_ERRORS * sqrt(variance / count);
}

double fallback_margin(Matrix shares, Matrix errors, const int *groups)
{
    Arena arena = {0};
    int limit = 0;
    for (int p = 0; p < shares.rows; p++)
        limit = groups[p] < limit ? limit : groups[p] + 1;
    Group *tallies = NEW(&arena, Group, limit);
    const double *means = column_means(&arena, shares);
    for (int p = 0; p < shares.rows; p++)
        add_program(&tallies[groups[p]], matrix_row(shares, p), matrix_row(errors, p),
                    shares.columns, best_without(&arena, shares, means, groups, groups[p]));
    double margin = MARGIN_NEVER, most = 0;
    for (int m = 0; m < LENGTH(margins); m++) {
        double gain = sure_gain(tallies, limit, m);
        margin = gain > most ? margins[m] : margin;
        most = fmax(most, gain);
    }
    arena_free(&arena);
    return margin;
}
