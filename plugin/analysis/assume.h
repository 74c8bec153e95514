/* Analyses a program under assumptions. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/assumptions.h"

/* NULL if a statement fits nothing. But where the program is one of several, give `matched`, which
 * is by statement: those that fit are then marked in it, and the others are passed over. */
const ProgramAnalysis *program_assume(Arena *arena, const Program *program, Assumptions assumptions,
                                      bool *matched, Error *error);
