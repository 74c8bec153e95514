/* The command's threads. */
#pragma once

#include "base/parallel.h"

/* A Scheduler with a thread for each core, or OMP_NUM_THREADS of them. */
void threaded_for(Arena *arena, int count, Pass *pass, void *context);
