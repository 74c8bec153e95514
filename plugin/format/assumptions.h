/* Reads assumptions files, which docs/assumptions.md describes. */
#pragma once

#include "analysis/assumptions.h"

#define MOST_ASSUMPTIONS 10000 /* in all files together */
#define MOST_ASSUMPTIONS_MIB 4 /* of one file */

bool assumptions_read(Arena *arena, Strings paths, Assumptions *assumptions, Error *error);
