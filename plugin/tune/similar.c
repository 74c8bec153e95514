#include "tune/similar.h"

#include "tune/distance.h"

#include <math.h>

/* A squared distance, in which one trait that all of the work has or lacks counts 1. */
#define FARTHEST 3

#define LEAST_NUMERICAL 0.6 /* of the least numerical program that is known */

/* An older table has only the traits of the loops' accesses. */
static double apart(const GraphFeatures *a, const GraphFeatures *b, bool by_work)
{
    double sum = 0;
    for (int i = 0; i < (by_work ? WORK_COUNT : TRAIT_COUNT); i++)
        sum += pow(by_work ? work_coordinate(a->work, i) - work_coordinate(b->work, i)
                           : a->traits[i] - b->traits[i],
                   2);
    return sum;
}

/* How much of the work is of a kind that flags for loops and arithmetic act on. */
static double numerical(const GraphFeatures *features, bool by_work)
{
    if (!by_work)
        return fmax(features->traits[TRAIT_REAL], features->traits[TRAIT_DEEP]);
    const double *share = features->work->share;
    return fmax(share[WORK_REAL], fmax(share[WORK_PARALLEL], share[WORK_NESTED]));
}

const TimedProgram *similar_subject(const Experiment *experiment, Ints known,
                                    const GraphFeatures *features)
{
    bool by_work = experiment_has_work(experiment);
    const TimedProgram *nearest = &experiment->subjects.at[known.at[0]];
    double least = 1;
    for (int p = 0; p < known.count; p++) {
        const TimedProgram *subject = &experiment->subjects.at[known.at[p]];
        least = fmin(least, numerical(&subject->features, by_work));
        if (apart(&subject->features, features, by_work) <
            apart(&nearest->features, features, by_work))
            nearest = subject;
    }
    bool is_like = !(features->work && features->work->lacks_loops) &&
                   numerical(features, by_work) >= LEAST_NUMERICAL * least &&
                   apart(&nearest->features, features, by_work) <= FARTHEST;
    return is_like ? nearest : NULL;
}
