/* Whether a table knows any program like a new one. */
#pragma once

#include "tune/experiment.h"

/* The nearest to `features` of the experiment's programs, or NULL if even that is unlike it. */
const TimedProgram *similar_subject(const Experiment *experiment, const GraphFeatures *features);
