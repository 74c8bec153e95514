/* The flow through a whole program as a function of its guesses, and the derivatives of its work.
 *
 * Each routine is the Markov chain that gives its estimated frequencies. A guessed edge has a tilt,
 * which is added to the logarithm of its weight; a recursion's tilt is added to the log-odds of the
 * bound on its gain. */
#pragma once

#include "base/vector.h"
#include "estimate/recursion_gain.h"
#include "graph/factors.h"

typedef struct {
    const RoutineProfile *routine;
    Factors *factors; /* NULL if none of its guesses can change */
    int first_tilt;
    Ints guessed;        /* the edges that have tilts, in order */
    double *untilted;    /* by edge: the probability */
    double *probability; /* the same, tilted */
    double *kept;        /* by edge: what an endless loop's cap leaves of its flow */
    double *block;       /* for one call; NULL if it is never called */
    int *instructions;   /* by block */
} RoutineFlow;

typedef struct {
    int component;
    int tilt;
    double gain, bound;
} Recursion;

typedef struct {
    const ProgramProfile *program;
    RoutineFlow *routines;
    CallGraph calls; /* whose weights are damped */
    int *site;       /* by edge of the calls: its block, or -1 */
    Factors *factors;
    GainSearch search;
    VECTOR(Recursion) recursions;
    int tilt_count;
    double *invocations; /* by node of the calls */
    double *weight;      /* room for any routine's edges, */
    double *value;       /* and for its blocks */
} Flows;

/* Solved with no tilts. What an assumption makes long is cut to a usual length, and each root runs
 * at most once, so that no guess is tilted to make up for what the user states. */
Flows flows_make(Arena *arena, const ProgramProfile *program);

void flows_solve(Flows *flows, const double *tilts);

/* `worth` is by routine and block: what one run of it earns. Sets what one call earns with its
 * callees, by node of the calls; and, unless `slopes` is NULL, the derivative of all earnings by
 * each tilt. That takes each recursion's damping as fixed. */
void flows_differentiate(const Flows *flows, double *const *worth, double *inclusive,
                         double *slopes);

/* The profile of a routine, as estimated but for its tilts. */
Profile flows_profile(Arena *arena, const Flows *flows, int routine, const double *tilts);
