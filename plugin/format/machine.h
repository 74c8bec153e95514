/* The machine file: a line for the whole processor, then one for each kind of unit. */
#pragma once

#include "base/file.h"
#include "paths/machine.h"

/* What the file leaves out keeps its default. A NULL path gives the default machine. */
bool machine_read(const char *path, Machine *machine, Error *error);
void machine_write(FILE *out, const Machine *machine);
