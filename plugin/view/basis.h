/* Marks the routines of a measured profile that were not counted in full, in views that have no
 * rows for routine_marks. */
#pragma once

#include "ir/profile.h"

#include <stdio.h>

/* " [sampled]" and the like, or "". */
const char *basis_mark(Arena *arena, const RoutineProfile *routine);

/* A line for each such routine that runs, after `prefix`. `routines` is NULL for all. */
void basis_write_notes(FILE *out, const ProgramProfile *program, const Ints *routines,
                       const char *prefix);
