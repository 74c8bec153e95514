/* An assumptions file names the lines of a new build. This finds them in an old one. */
#pragma once

#include "analysis/assumptions.h"
#include "ir/program.h"

/* Statements about code that `before` does not have are left out. */
Assumptions assumptions_move(Arena *arena, Assumptions assumptions, const Program *after,
                             const Program *before);
