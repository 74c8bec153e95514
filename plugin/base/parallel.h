/* Loops whose passes are independent. They run in one thread unless the program lends more, which
 * the command does and the plugin does not. */
#pragma once

#include "base/arena.h"

/* One pass. What it takes from `arena` lasts as long as the caller's arena, but it must not keep
 * the pointer. */
typedef void Pass(Arena *arena, void *context, int index);

typedef void Scheduler(Arena *arena, int count, Pass *pass, void *context);

/* Runs each pass from 0 to `count` - 1 once, in any order. */
void parallel_for(Arena *arena, int count, Pass *pass, void *context);

void parallel_use(Scheduler *scheduler);
void serial_for(Arena *arena, int count, Pass *pass, void *context);
