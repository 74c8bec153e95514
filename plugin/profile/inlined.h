/* A library's header may supply a body only for inlining. The calls that were not inlined run the
 * library's own copy, and so are no part of that body's counts. */
#pragma once

#include "ir/program.h"

/* The routine that a frame of one of a unit's bodies is a copy of, or -1. */
int frame_routine_in(const Program *program, int unit, const MachineBody *body, int frame);

/* By arc, whether its calls run the callee's body as the program has it. */
bool *arcs_reach_bodies(Arena *arena, const Program *program, Arcs arcs);
