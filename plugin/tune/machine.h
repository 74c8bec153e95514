/* The machine on which programs are timed. */
#pragma once

#include "tune/experiment.h"

/* Those that this process may use. */
int machine_cores(void);

/* Whether a name from machine_name is of this processor, with as many cores. */
bool machine_is_this(const char *name);

/* Its processor, its cores and the version of each compiler. */
const char *machine_name(Arena *arena, Sequences sequences);
