/* The guesses on which most of a program's work hangs. */
#pragma once

#include "cost/factors.h"
#include "cost/inclusive.h"

typedef struct {
    ChainFactor guess; /* a loop, a branch, a call or a recursion, whose arc is its heaviest */
    double share;      /* of all work, at stake */
} Stake;

typedef VECTOR(Stake) Stakes;

/* Each has more than half of the work at stake. The one that multiplies it the most is first. */
Stakes stakes_find(Arena *arena, Outlines *outlines, const Costs *costs);
