/* The profile of real runs. */
#pragma once

#include "base/error.h"
#include "ir/counts.h"
#include "ir/program.h"

/* Sets the profiles, invocations and arcs. Counts from another version of a function are left out,
 * and named in the program's warnings. */
bool measured_apply(Arena *arena, Program *program, const Counts *counts, Error *error);
