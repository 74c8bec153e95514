/* Fits a routine's flow to what was seen of it. What that leaves open follows the estimate. */
#pragma once

#include "profile/circulation.h"

/* Each run on a wire adds `times` to what is seen. */
typedef struct {
    int routine, wire;
    double times;
} Summand;

typedef enum {
    SEEN_EXACTLY, /* a count, which is either right or misread */
    SEEN_ROUGHLY, /* a count that may be a little off */
    SEEN_WORK,    /* instructions, whose error grows with their root */
} Precision;

/* The sum of some terms. Where counts disagree, the greater trust wins. */
typedef struct {
    const Summand *terms;
    int count;
    double value;
    Precision precision;
    double trust; /* not of work, whose terms give its weight */
} Observation;

typedef VECTOR(Observation) Observations;

/* How a kind of observations is weighed against the estimate, in their units of trust. */
typedef struct {
    double estimate; /* how hard a branch holds on to its estimated odds */
    double returns;  /* the trust that a call returns */
    double ends;     /* the trust that no call is reached which never returns */
    double firm;     /* the trust in odds that are proved or stated */
} Weighing;

#define WEIGHING_OF_COUNTS ((Weighing){2e-4, 0.3, 0, 0.2}) /* where a count has the trust 1 */
#define WEIGHING_OF_WORK ((Weighing){0.02, 60, 0, 200})    /* in instructions */

/* All terms must be of this routine. Returns whether the counts leave no choice. */
bool circulation_fit(Circulation *circulation, Observations observations, Weighing weighing);
