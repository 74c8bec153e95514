/* Sums the measured profiles that different tools gave of one program. */
#pragma once

#include "ir/profile.h"

/* Each routine is the sum of the profiles that cover it. One that none covers is estimated again,
 * from its callers in the sum. */
ProgramProfile profiles_merge(Arena *arena, const ProgramProfile *profiles, int count,
                              const ProgramProfile *estimate);
