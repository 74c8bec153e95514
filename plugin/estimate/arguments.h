/* Lets constant arguments decide their callees' branches and bound their loops. */
#pragma once

#include "ir/program.h"

/* Refines the profiles of a solved program, whose calls must then be solved again. `shares` are
 * its arcs as targets_find gave them. */
void arguments_bind(Arena *arena, Program *program, Arcs shares);
