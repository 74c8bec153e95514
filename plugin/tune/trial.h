/* Builds one program of a suite under a sequence, and runs what was built. */
#pragma once

#include "tune/experiment.h"
#include "tune/process.h"

typedef struct {
    const Benchmark *benchmark;
    const char *directory; /* absolute; it keeps each binary under its hash */
    const char *scratch;   /* absolute; for this process alone */
    double timeout;        /* in seconds, for one build or one run */
    double tolerance;      /* for the numbers in its output */
    Strings support;       /* the objects that every binary links */
    Bytes expected;        /* the baseline's output */
    uint64_t baseline;     /* the hash of the baseline's binary */
} Trial;

/* Builds and runs the baseline, which must work. */
bool trial_begin(Arena *arena, Trial *trial, const Sequence *baseline, Error *error);

/* These two return why they failed, or NULL. */
const char *trial_build(Arena *arena, const Trial *trial, const Sequence *sequence,
                        uint64_t *binary);
const char *trial_run(Arena *arena, const Trial *trial, uint64_t binary, double *seconds);

const char *trial_binary_path(Arena *arena, const Trial *trial, uint64_t binary);
Strings trial_command(Arena *arena, const Trial *trial, uint64_t binary);

/* Compiles each of `sources` to a new object in `directory`, and appends those to `objects`. */
bool benchmark_compile(Arena *arena, const Benchmark *benchmark, const char *sources,
                       const Sequence *sequence, const char *directory, double timeout,
                       Strings *objects, Error *error);

/* What `COMPILER --version` prints. */
const char *compiler_version(Arena *arena, const char *compiler);

/* Why a compiler cannot build an empty program with these flags, or NULL. */
const char *sequence_probe(Arena *arena, const Sequence *sequence, const char *scratch,
                           double timeout);

/* Whether two outputs are the same, but for numbers with a decimal point, which may differ
 * by `tolerance` times the greater of their size and 1. */
bool outputs_agree(Bytes expected, Bytes actual, double tolerance);
