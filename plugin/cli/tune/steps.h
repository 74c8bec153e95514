/* The steps of `staticprof tune`. */
#pragma once

#include "cli/command.h"
#include "tune/tables.h"

Status tune_measure(Arena *arena, const Arguments *arguments, Error *error);
Status tune_train(Arena *arena, const Arguments *arguments, Error *error);
Status tune_predict(Arena *arena, const Arguments *arguments, Error *error);
Status tune_evaluate(Arena *arena, const Arguments *arguments, Error *error);

/* Describes the functions of a build that `patterns` choose, under --counts, --root and --assume.
 */
Status graph_features_load(Arena *arena, const Arguments *arguments, Strings inputs, Snapshot at,
                           Strings patterns, GraphFeatures *features, Error *error);

/* Reads the operands' tables, under --baseline and --groups. */
bool argument_tables(Arena *arena, const Arguments *arguments, Experiment *experiment,
                     Error *error);

/* Prints them, and empties the list. */
void warnings_show(Arena *arena, Strings *warnings);
