/* A calling context tree of the user's own code. */
#pragma once

#include "paths/contexts.h"

/* Charges each function of a system header to the nearest caller that is not, and hangs what it
 * calls back beneath that caller. The result is for contexts_cut. */
Contexts contexts_fold_system(Arena *arena, const ProgramProfile *program, Contexts contexts);
