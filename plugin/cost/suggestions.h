/* The line of an assumptions file by which a user can put a guess right. */
#pragma once

#include "cost/factors.h"

typedef struct {
    Arena *arena;
    Outlines *outlines;
    Map numbers; /* from a file's base name to its `paths` */
    VECTOR(Strings) paths;
    Map starts; /* the base names and lines at which lambdas start */
    Map names;  /* from a function's name: how many others have it */
} Suggester;

Suggester suggester_make(Arena *arena, Outlines *outlines);

/* For a loop or a branch it states the present figure. NULL if no statement fits, or
 * if the figure was fitted to a measurement. */
const char *factor_assumption(const Suggester *suggester, const ChainFactor *factor);
