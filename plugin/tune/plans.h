/* The CSV files that users give to `staticprof tune`. docs/tuning.md describes them. */
#pragma once

#include "base/error.h"
#include "tune/experiment.h"

/* The learners keep a square matrix of this side. */
#define MOST_SEQUENCES 4096

bool suite_read(Arena *arena, const char *path, Suite *suite, Strings *warnings, Error *error);

/* Lists the baseline, then each compiler's combinations. `{cores}` in flags becomes `cores`. */
bool space_read(Arena *arena, const char *path, int cores, Sequences *sequences, Strings *warnings,
                Error *error);

/* Gives an experiment that has only its programs their sequences and timings. If `baseline` is
 * NULL, it is the first row's sequence. */
bool timings_import(Arena *arena, const char *path, const char *baseline, Experiment *experiment,
                    Strings *warnings, Error *error);

/* Puts programs of the experiment in groups. */
bool groups_import(Arena *arena, const char *path, Experiment *experiment, Strings *warnings,
                   Error *error);

/* Gives each program of the experiment its counters. Rows for other programs are ignored. */
bool counters_import(Arena *arena, const char *path, Experiment *experiment, Error *error);
