/* Hands probabilities to GCC's optimisers. */
#pragma once

#include "gcc/import.h"

/* A real profile must not be overridden, and the build that gathers one must inline as the build
 * that uses it will. */
bool deals_in_real_profiles();

/* `program` is the one unit, estimated. */
void apply_probabilities(const ProgramProfile *program, const Origin *origins);
