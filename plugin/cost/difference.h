/* Compares two builds function by function, and traces each change of cost to its cause. */
#pragma once

#include "cost/ledger.h"

/* A cost that changes by no more instructions than this has not changed. */
#define COST_FLOOR 30

typedef enum {
    CAUSE_LOOP, /* these five are there on one side only */
    CAUSE_CALL,
    CAUSE_ALLOCATION,
    CAUSE_COPY,
    CAUSE_RECURSION,
    CAUSE_MOVED,  /* a call or a copy is within more loops */
    CAUSE_PASSES, /* a loop makes more of them */
    CAUSE_SIZE,   /* a call is passed more, or is made more often */
    CAUSE_WORK,   /* other statements */
    CAUSE_COUNT
} Cause;

/* What a size is taken to be if only the new version of a function depends on it. */
#define NEW_SIZE 1024

/* The sizes at which two costs are compared. */
typedef enum {
    AT_NOMINAL,
    AT_SMALL,
    AT_NEW_SIZE, /* nominal, but for the work that a new size brings */
} Premise;

/* One function in the two builds, and its costs. A rise is taken where it is the greatest. */
typedef struct {
    const Account *before, *after;
    Premise premise;
    double old_cost, new_cost;
} Pair;

typedef struct {
    Pair pair;
    bool is_slower, fails;
    Cause cause;
    const Entry *entry;   /* on the costlier side; NULL if there is none */
    Location place;       /* in the new build */
    VECTOR(Pair) callers; /* those that change by enough because of it, the most changed first */

    /* Only after differences_weigh */
    bool is_weighed;
    double calls, share; /* the function's in the profile, the latter with its callees */
} Difference;

typedef VECTOR(Difference) Differences;

/* Shares of the lesser cost, as 0.5 for 50%. */
typedef struct {
    double shown;
    double failing; /* negative if nothing fails */
} Thresholds;

/* The slower come first, and of those the ones whose order rises. `matches` is from accounts_match.
 */
Differences differences_find(Arena *arena, const Ledger *before, const Ledger *after,
                             const int *matches, Thresholds thresholds);

/* 1 if the order rises, -1 if it falls, and 0 if it stays or one side is not known well enough. */
int pair_order_change(Pair pair);
