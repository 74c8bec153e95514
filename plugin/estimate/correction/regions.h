/* A region is a loop without its inner loops, or what a function has outside all loops. */
#pragma once

#include "analysis/analysis.h"
#include "estimate/correction/flows.h"

typedef struct {
    int count;
    int *first;   /* by routine; loop l is region first + l + 1. One that never runs has none */
    int *routine; /* by region */
    double *work; /* by region, in a run */
    double total;
} Regions;

Regions regions_make(Arena *arena, const Flows *flows);

/* Takes their work from the flows as last solved. */
void regions_weigh(Regions *regions, const Flows *flows);

static inline int region_of(const Regions *regions, const Flows *flows, int routine, int block)
{
    return regions->first[routine] +
           flows->program->analysis->functions[routine].cfg.loops.of[block] + 1;
}

/* Room for a number by routine and block, for those that run. */
double **blocks_room(Arena *arena, const Flows *flows);

/* Sets what a run of each block is worth, if an instruction of each region is worth `each`. */
void regions_price(const Regions *regions, const Flows *flows, const double *each, double **worth);
