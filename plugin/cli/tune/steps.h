/* The steps of `staticprof tune`. */
#pragma once

#include "cli/command.h"
#include "tune/tables.h"

Status tune_measure(Arena *arena, const Arguments *arguments, Error *error);
Status tune_train(Arena *arena, const Arguments *arguments, Error *error);
Status tune_predict(Arena *arena, const Arguments *arguments, Error *error);
Status tune_evaluate(Arena *arena, const Arguments *arguments, Error *error);

/* Describes the functions of a build that `patterns` choose. */
Status graph_features_load(Arena *arena, Strings inputs, Snapshot at, Strings patterns,
                           GraphFeatures *features, Error *error);
