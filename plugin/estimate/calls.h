/* From frequencies within functions to those of the whole program. */
#pragma once

#include "ir/program.h"

/* The most that one level of a recursion may call the next, where no model says. */
#define RECURSION_GAIN 0.6

/* Sets each routine's invocations and each arc's count. `shares` are the same arcs as targets_find
 * gave them. */
void calls_solve(Program *program, Arcs shares, double most_gain);

/* The routines, callers before callees but for the calls that close a cycle. */
int *calls_order(Arena *arena, const Program *program);

/* Instructions run, counted like invocations. */
typedef struct {
    double total;
    double *self;      /* by routine */
    double *inclusive; /* by routine: its own and its callees', each counted once */
    double *arc;       /* by arc: the part of its callee's inclusive cost that it causes */
    double *system;    /* by arc: the part of that in system headers, short of calls back out */
} Costs;

Costs calls_costs(Arena *arena, const Program *program);
