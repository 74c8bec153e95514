/* The profile of real runs. */
#pragma once

#include "base/error.h"
#include "ir/profile.h"
#include "profile/counts.h"

/* By identity, the routine that it names in this very version, or -1. */
int *measured_find(Arena *arena, const Program *program, const Identity *identities, int count);

/* By function of the counts, the routine of that name in any version, or -1. */
int *measured_name(Arena *arena, const Program *program, const Counts *counts);

/* Sorts arcs by their sites, and sums those that are alike. */
void arcs_merge(Arcs *arcs);

/* A routine that only has counts from another version is stale, and has no calls until
 * profile/carry.h gives it some. The profile's warnings name such routines. */
bool measured_profile(Arena *arena, const Program *code, const Counts *counts,
                      ProgramProfile *program, Error *error);
