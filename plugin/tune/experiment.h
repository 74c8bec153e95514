/* Programs, optimisation sequences, and the time of each program under each sequence. */
#pragma once

#include "base/error.h"
#include "features/graph_features.h"
#include "ir/snapshot.h"

/* How to build and run a program. Each text is a list of words, with quotes as in a shell. */
typedef struct {
    const char *name;
    const char *group;     /* as a TimedProgram's */
    const char *directory; /* where it is built and run */
    const char *sources;   /* compiled under each sequence */
    const char *support;   /* compiled once, like the baseline */
    const char *flags, *arguments;
    const char *function; /* a glob for the functions that describe it, or NULL for all */
    const char *units;    /* a finished build that describes it instead of `sources`, or "" */
} Benchmark;

typedef VECTOR(Benchmark) Suite;

typedef struct {
    const char *compiler, *flags;
} Sequence;

/* The first is the baseline. */
typedef VECTOR(Sequence) Sequences;

#define BASELINE 0

const char *sequence_command(Arena *arena, const Sequence *sequence);

#define WRONG_OUTPUT "run: wrong output"

/* Runs are dealt alternately to two halves, whose difference shows the noise. */
typedef struct {
    int runs;
    double least[2];     /* in seconds */
    const char *failure; /* or NULL */
} Timing;

void timing_add(Timing *timing, double seconds);

static inline bool timing_was_tried(const Timing *timing)
{
    return timing->runs || timing->failure;
}

/* The least of all runs, or NAN if it failed or never ran. */
double timing_seconds(const Timing *timing);

typedef struct {
    const char *name;
    const char *group; /* shared by variants of one program; NULL or "" if it has none */
    GraphFeatures features;
    Timing *timings;  /* by sequence */
    double *counters; /* by counter */
} TimedProgram;

static inline const char *subject_group(const TimedProgram *subject)
{
    return subject->group && *subject->group ? subject->group : subject->name;
}

typedef struct {
    const char *machine;
    Snapshot at; /* of the code that describes the programs */
    Sequences sequences;
    Strings counter_names;
    VECTOR(TimedProgram) subjects;
} Experiment;

/* The baseline's time over the sequence's, or NAN. */
double subject_speedup(const TimedProgram *subject, int sequence);

/* The greatest speedup, which is at least the baseline's 1. */
double subject_best(const TimedProgram *subject, int sequence_count);

/* How far apart the two halves of a binary's runs are, as a share of the lesser. */
typedef struct {
    int count;           /* of binaries that ran twice or more */
    double median, high; /* `high` is the 95th percentile */
} Noise;

Noise experiment_noise(const Experiment *experiment);

/* The program of that name in any letter case, or -1. */
int experiment_find(const Experiment *experiment, const char *name);

/* The sequence that a command line names, with or without its compiler; or -1 and an error. */
int experiment_find_sequence(const Experiment *experiment, const char *command, Error *error);

/* Makes that sequence the baseline, unless `command` is NULL. Every program needs a time for it. */
bool experiment_set_baseline(Arena *arena, Experiment *experiment, const char *command,
                             Error *error);

/* Whether every program has a description of its work. */
bool experiment_has_work(const Experiment *experiment);

Ints experiment_programs(Arena *arena, const Experiment *experiment);

/* By program, the number of its group. They count from 0 in order of appearance. */
int *experiment_groups(Arena *arena, const Experiment *experiment);
int experiment_group_count(const Experiment *experiment);

/* Adds the programs of `other`, whose sequences may be fewer and in any order. */
bool experiment_append(Arena *arena, Experiment *experiment, const Experiment *other, Error *error);
