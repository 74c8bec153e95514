/* Makes a whole profile of partial evidence. What was seen is fixed, the rest is filled in from the
 * estimate, and the flow is repaired, within routines and between them. Each source of evidence
 * only turns what it saw into observations. */
#pragma once

#include "profile/fit.h"

typedef enum {
    CALLS_UNKNOWN,
    CALLS_AT_LEAST,
    CALLS_EXACT,
    CALLS_THEN, /* those that its observations go with; they are scaled to the calls it gets now */
} CallsSeen;

typedef struct {
    Basis basis; /* BASIS_ESTIMATED unless the evidence covers it; BASIS_PARTIAL may prove whole */
    bool is_stale;
    CallsSeen calls_are;
    double calls;
    double outside;  /* calls that were seen to come from no routine */
    bool holds_work; /* its own code was seen to run, whatever its callers say */
} RoutineSeen;

/* The calls along one arc. Nothing is known of them if `trust` is 0. */
typedef struct {
    double count, trust;
    Precision precision;
    double bias; /* without trust: if not 0, a factor on its share of its callee's calls */
} ArcSeen;

/* One look at the evidence. It starts blank. */
typedef struct {
    Arena *arena;
    Observations observations;
    RoutineSeen *routines;
    ArcSeen *arcs;
} Sightings;

typedef struct Partial Partial;

typedef struct {
    /* Called before each round, since work can only be laid on a profile by way of its costs. */
    void (*observe)(void *evidence, Partial *partial, Sightings *sightings);
    void *evidence;
    int rounds;
    Weighing weighing;
    bool is_work;  /* rather than counts of runs */
    double sample; /* the instructions that one stands for; 0 if the evidence is exact */
} Observer;

/* Starts from the estimate's probabilities, arcs and roots, for so many runs. The routines that
 * `is_settled` marks keep what `counted` says of them; both may be NULL. */
ProgramProfile partial_profile(Arena *arena, const ProgramProfile *estimate, int runs,
                               const ProgramProfile *counted, const bool *is_settled,
                               const Observer *observer);

/* For observers. */

/* Gives a routine a flow of its own, if it has none yet. `probability` is by edge, or NULL for the
 * estimate's. Returns NULL if the routine is settled. */
const Circulation *partial_circulation(Partial *partial, int routine, double *probability);

/* The profile so far. Its arcs are those that sightings are numbered by. */
ProgramProfile partial_so_far(Arena *arena, const Partial *partial);

/* Makes sure that a routine runs in the profile so far. */
void partial_wake(Partial *partial, int routine);
