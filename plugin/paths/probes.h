/* Where an instrumented function must do something to count its paths and its loops' trips. */
#pragma once

#include "graph/loops.h"
#include "ir/program.h"
#include "paths/numbering.h"

/* A register follows the path. Within block b, the number of the path so far is the register plus
 * offset[b], modulo 2^64. */
typedef struct {
    Numbering numbering;
    uint64_t *offset;
} PathPlan;

/* Chooses offsets that leave nothing to add on the edges of a spanning tree, which takes the edges
 * that the routine's profile expects to be busy. */
PathPlan probes_plan(Arena *arena, const Routine *routine);

/* What an edge that is not cut adds to the register. */
uint64_t probes_increment(const PathPlan *plan, int edge);

/* The register at the start of a path that begins at `block`, but not at the entry. */
uint64_t probes_restart(const PathPlan *plan, int block);

/* The counts format numbers loops in the order of their heads. */
typedef struct {
    Loops loops;
    int *number; /* by loop */
    int *head;   /* by number */
} NumberedLoops;

NumberedLoops probes_loops(Arena *arena, const Program *program, const Routine *routine);
