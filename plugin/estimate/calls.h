/* From frequencies within functions to those of the whole program. */
#pragma once

#include "ir/program.h"

/* The most that one level of a recursion may call the next. */
#define RECURSION_GAIN 0.9

/* Takes the arcs of targets_find, and sets their counts and each routine's invocations. */
void calls_solve(Program *program);

/* Instructions run, counted like invocations. */
typedef struct {
    double total;
    double *self;      /* by routine */
    double *inclusive; /* by routine: its own and its callees', each counted once */
    double *arc;       /* by arc: the part of its callee's inclusive cost that it causes */
} Costs;

Costs calls_costs(Arena *arena, const Program *program);
