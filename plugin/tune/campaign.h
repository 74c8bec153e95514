/* Builds and times every program of a suite under every sequence. */
#pragma once

#include "base/error.h"
#include "tune/perf_stat.h"

typedef struct {
    const char *work;    /* absolute; it keeps the binaries and the journals */
    const char *scratch; /* absolute; for this process alone */
    Snapshot at;
    int repeats;
    double timeout, tolerance;
    bool retry;    /* what failed before */
    Events events; /* none are counted if it is zeroed */

    /* A step `matters` if it ends a program's builds, or a round of runs. */
    void (*show_progress)(const char *doing, int done, int total, const char *name, bool matters);
    void (*show_binaries)(int builds, int distinct);
} Campaign;

/* Makes the two directories. Closing removes the scratch one. */
bool campaign_open(Arena *arena, const char *work, Campaign *campaign, Error *error);
void campaign_close(const Campaign *campaign);

/* Where a program's units are: where the suite says, or else where `gcc` has just put them. */
bool campaign_units(Arena *arena, const Campaign *campaign, const Benchmark *benchmark,
                    const char *gcc, const char *plugin, Strings *inputs, Error *error);

/* Leaves out of `sequences` those of a compiler that does not work here. Returns each such
 * compiler, with the cause. */
Strings campaign_drop_missing(Arena *arena, const Campaign *campaign, Sequences *sequences);

/* Sets the timings and the counted events of the experiment's subjects, which are the suite's
 * programs. */
bool campaign_run(Arena *arena, const Campaign *campaign, Suite suite, Experiment *experiment,
                  Error *error);
