/* Completes the profile of our own counters, where the code is not what was counted. */
#pragma once

#include "ir/profile.h"
#include "profile/counts.h"

/* Whether any routine is stale, or has no counts although it was called. */
bool profile_has_gaps(const ProgramProfile *measured);

/* A stale routine keeps the counts of the blocks that have not changed. One that is new, or was
 * built without counters, is estimated from its callers. */
ProgramProfile profile_carry(Arena *arena, const ProgramProfile *measured, const Counts *counts,
                             const ProgramProfile *estimate);
