/* Gathers what the code, its shape and its profile say about each function. */
#pragma once

#include "features/description.h"

/* It must have a profile. */
Description describe_routine(Arena *arena, const ProgramProfile *program,
                             const RoutineProfile *routine);

/* Those that routines_choose gives. */
Descriptions describe_routines(Arena *arena, const ProgramProfile *program, Strings patterns);
