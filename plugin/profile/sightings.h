/* What a source of partial evidence tells profile/partial.h. */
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
