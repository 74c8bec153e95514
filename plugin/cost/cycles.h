/* The cycles that a block or a path takes on an idle machine, with its library calls and copies,
 * but not its other callees.
 *
 * Copies of values and PHIs cost nothing. An integer multiplication or division by a power of two
 * is a shift, and a division by another constant is a multiplication. A load waits for a recent
 * store to the very same place. A path's blocks overlap, so it takes fewer cycles than their sum.
 */
#pragma once

#include "cost/cost.h"
#include "cost/processor.h"

/* `route` lists blocks, and goes as far as `call`, unless that is -1. */
double route_cycles(const Processor *machine, const ProgramProfile *program,
                    const RoutineProfile *routine, Ints route, int call);

/* By routine. Fills in the library's work in `whole`. */
RoutineCost *cycle_costs(Arena *arena, const ProgramProfile *program, const Processor *machine,
                         ProgramCost *whole);
