/* Interrupt handlers, which the processor calls through a vector table. */
#pragma once

#include "analysis/value_flow.h"

/* By routine. The table is a variable that is kept or given a section, and that no code reads.
 * Where it is in assembly, handlers have no callers and are named as CMSIS names them. */
bool *handlers_find(Arena *arena, const ValueFlow *flow);
