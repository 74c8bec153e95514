/* Counts events in a run of each program's baseline, through `perf stat`. */
#pragma once

#include "tune/trial.h"

/* Those of the processor that most machines have, then those of the kernel. */
#define USUAL_EVENTS                                                                               \
    "instructions,cycles,branches,branch-misses,cache-references,cache-misses,L1-dcache-loads,"    \
    "L1-dcache-load-misses,dTLB-load-misses,page-faults,context-switches"

typedef struct {
    const char *unit; /* the event that the others are divided by */
    Strings counted, missing;
} Events;

/* Sorts a list, as `perf stat -e` takes it, by what this machine counts. Fails if that is nothing.
 */
bool events_probe(Arena *arena, const char *list, double timeout, Events *events, Error *error);

/* By counted event: how many a million instructions see or, where those cannot be counted, a second
 * of CPU time. */
bool events_count(Arena *arena, const Events *events, const Trial *trial, double *rates,
                  Error *error);
