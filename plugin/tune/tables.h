/* From files, or from what is built in, to an experiment and a predictor. */
#pragma once

#include "base/error.h"
#include "tune/speedups.h"

/* Reads the tables, or the built-in one if there are none. */
bool tables_load(Arena *arena, Strings paths, Experiment *experiment, Error *error);

/* Whether there is enough to learn from, and the method's description of each program. */
bool experiment_suits(const Experiment *experiment, Method method, Error *error);

/* Learns from every program of the experiment. */
Predictor predictor_learn(Arena *arena, const Experiment *experiment, Method method,
                          Learner learner);

/* Reads a model, or if `path` is NULL learns one from the built-in table. */
bool predictor_load(Arena *arena, const char *path, Predictor *predictor, Experiment *experiment,
                    Error *error);
