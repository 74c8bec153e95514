/* From branch probabilities to block, edge and call frequencies, per call of a function. */
#pragma once

#include "estimate/facts.h"
#include "ir/profile.h"

/* How often the head of an endless loop runs for one entry. */
#define ENDLESS_PASSES 4096

Profile frequencies_solve(Arena *arena, const Function *fn, const BranchProbabilities *branches);

/* Gives a profile that has its probabilities the frequencies that follow from those of its blocks.
 */
void frequencies_spread(Arena *arena, const Function *fn, const double *blocks, Profile *profile);
