/* Makes a whole profile of partial evidence. What was seen is fixed, the rest is filled in from the
 * estimate, and the flow is repaired, within routines and between them. Each source of evidence
 * only turns what it saw into observations. */
#pragma once

#include "profile/sightings.h"

/* Starts from the estimate's probabilities, arcs and roots, for so many runs. The routines that
 * `is_settled` marks keep what `counted` says of them; both may be NULL. */
ProgramProfile partial_profile(Arena *arena, const ProgramProfile *estimate, int runs,
                               const ProgramProfile *counted, const bool *is_settled,
                               const Observer *observer);

/* For observers. */

/* Gives a routine a flow of its own, if it has none yet. `probability` is by edge, or NULL for the
 * estimate's. Returns NULL if the routine is settled. */
const Circulation *partial_circulation(Partial *partial, int routine, double *probability);

/* The profile so far. Its arcs are those that sightings are numbered by. */
ProgramProfile partial_so_far(Arena *arena, const Partial *partial);

/* Makes sure that a routine runs in the profile so far. */
void partial_wake(Partial *partial, int routine);
