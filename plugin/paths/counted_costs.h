/* Inclusive costs, where a run has counted who was called beneath whom. */
#pragma once

#include "cost/inclusive.h"

/* As calls_costs, but a routine whose contexts were counted has their inclusive work. */
Costs counted_costs(Arena *arena, const ProgramProfile *program);
