/* The nine heuristics of Wu and Larus (1994), and the combination of their votes. */
#pragma once

#include "analysis/analysis.h"

typedef enum {
#define HEURISTIC(id, function, name, rate) HEURISTIC_##id,
#include "estimate/heuristics.def"
#undef HEURISTIC
    HEURISTIC_COUNT
} Heuristic;

typedef struct {
    const char *name;
    double rate;
} HeuristicInfo;

extern const HeuristicInfo heuristic_info[HEURISTIC_COUNT];

typedef enum {
    VOTE_FALSE = -1,
    VOTE_NONE,
    VOTE_TRUE,
} Vote;

typedef struct {
    Vote of[HEURISTIC_COUNT];
} Votes;

/* `block` must end in an `if`. When loop-branch votes, the others are not asked. */
Votes heuristics_vote(const FunctionAnalysis *analysis, int block);

/* Folds one vote into the probability of the true edge. */
double heuristic_fold(double probability, Heuristic heuristic, Vote vote);

/* Dempster-Shafer: the belief in an outcome, given two independent beliefs in it. */
double combine_beliefs(double p, double q);

/* Sets `weight` for each edge of a block, in proportion to its probability. */
void heuristics_weigh(const FunctionAnalysis *analysis, int block, double *weight);
