/* Whether a table knows any program like a new one. */
#pragma once

#include "tune/experiment.h"

/* The nearest to `features` of the `known` programs, or NULL if even that is unlike it. */
const TimedProgram *similar_subject(const Experiment *experiment, Ints known,
                                    const GraphFeatures *features);
