/* The arcs of the call graph, before they are solved. */
#pragma once

#include "analysis/targets.h"
#include "ir/profile.h"

typedef struct {
    Arcs arcs;        /* each count is how many calls of its callee one run of its site makes */
    bool follow_runs; /* some sites were given a sample of their targets, or call only once */
} Shares;

/* Such sites depend on how often they run, which `solved` says unless it is NULL. */
Shares shares_find(Arena *arena, const CallTargets *targets, const ProgramProfile *solved);
