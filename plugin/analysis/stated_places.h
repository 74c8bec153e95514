/* Finds the loops, conditions and calls that statements name by FILE:LINE. One in a header or a
 * template is found in every function that was made from it. */
#pragma once

#include "analysis/assumptions.h"
#include "analysis/loop_sites.h"

typedef struct PlaceFinder PlaceFinder;

/* It is asked only once the analysis is finished. */
PlaceFinder *place_finder_make(Arena *arena, ProgramAnalysis *whole);

/* `targets` are the routines that a `target` statement names. */
bool place_state(PlaceFinder *finder, const Assumption *assumption, Ints targets, Error *error);
