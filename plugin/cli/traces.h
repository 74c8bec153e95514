/* Joins measured paths and contexts to a program. */
#pragma once

#include "base/error.h"
#include "ir/counts.h"
#include "ir/program.h"

/* Sets the program's traces. A function that counted only its paths gets edge counts from them,
 * which are added to `counts`. */
bool traces_load(Arena *arena, Program *program, Counts *counts, Error *error);
