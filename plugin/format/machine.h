/* The records of machine code within a unit file. Each takes two lines: a name, and a body. */
#pragma once

#include "format/json.h"
#include "ir/machine.h"

extern const char *const machine_state_names[MACHINE_STATES];

void machine_write(FILE *out, const MachineBody *body);

/* Reads the next line into `body`, whose frames are of `functions` functions. The symbols of its
 * calls are in `scratch`. */
bool machine_read(Arena *arena, Arena *scratch, Lines *lines, int functions, MachineBody *body);
