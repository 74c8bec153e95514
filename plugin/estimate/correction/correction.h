/* The learned estimator's last stage. Errors multiply along chains of calls, so a product of good
 * guesses is a poor guess at where the work is. A network says how hot each loop and function
 * looks, and the guesses are tilted until the flow comes near that. Facts and statements stay as
 * they are, and the result is one flow, like any other estimate. */
#pragma once

#include "estimate/learned/model.h"
#include "ir/profile.h"

/* Gives the routines new frequencies and bounds on their recursions, for calls_solve. */
ProgramProfile correction_apply(Arena *arena, const ProgramProfile *solved, const Model *model);

/* A region as the network sees it, and its work in instructions of the IR. */
typedef struct {
    int routine;
    const RegionRow *row;
    double estimated, real;
    double doubt; /* its routine's */
} RegionSample;

typedef VECTOR(RegionSample) RegionSamples;

/* Those of the routines that the estimate calls, and that `real` has counted. */
RegionSamples correction_samples(Arena *arena, const ProgramProfile *estimate,
                                 const ProgramProfile *real);
