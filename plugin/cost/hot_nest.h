/* Where in itself a function does its work. */
#pragma once

#include "cost/chains.h"

/* The routine's self cost; or if it is always inlined, the work of its copies. */
double own_work(const Chains *chains, int routine);

/* Adds the factors that lead from its invocations, through its hottest nest of loops, to that. */
void nest_factors(Arena *arena, Chains *chains, int routine, ChainFactors *factors);
