/* What is certain about a branch, which comes before any guess. */
#pragma once

#include "analysis/analysis.h"
#include "ir/profile.h"

#define OPEN (-1.0) /* the probability of an edge that no fact decides */

#define DOUBT 1e-7 /* the usual one */

typedef enum {
#define FACT(id, evidence, description) FACT_##id,
#include "estimate/facts.def"
#undef FACT
    FACT_COUNT
} Fact;

extern const char *const fact_descriptions[FACT_COUNT];

/* Both by edge. */
typedef struct {
    double *probability;
    uint8_t *fact;
} BranchProbabilities;

/* Which facts to take. */
typedef struct {
    bool are_used;    /* those of an assumptions file are in any case */
    bool only_proved; /* of those that follow from values */
    double doubt;     /* the probability of what is supposed not to happen */
} Facts;

/* Every edge is OPEN, but for exceptional ones. They get 0, unless there is no other way on. */
BranchProbabilities probabilities_start(Arena *arena, const Function *fn);

/* Decides those of the block's edges that it can. At least one stays open, or none does and they
 * sum to 1. */
void facts_apply(const FunctionAnalysis *analysis, int block, Facts facts,
                 BranchProbabilities *branches);

/* By edge, an Evidence. */
uint8_t *facts_evidence(Arena *arena, const Function *fn, const uint8_t *facts);

/* By block: no proof or statement keeps a call of the function from reaching it. */
bool *blocks_possible(Arena *arena, const Function *fn, const Profile *profile);
