/* C++ initialises a local static or a thread_local on the first pass alone. What share of the
 * passes that is follows only from the calls. */
#pragma once

#include "ir/profile.h"

/* Makes each edge with FACT_RUNS_ONCE run once. Returns whether there are any, and then the calls
 * must be solved again. */
bool once_apply(Arena *arena, ProgramProfile *program);
