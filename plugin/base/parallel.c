#include "base/parallel.h"

static Scheduler *chosen = serial_for;

void serial_for(Arena *arena, int count, Pass *pass, void *context)
{
    for (int i = 0; i < count; i++)
        pass(arena, context, i);
}

void parallel_for(Arena *arena, int count, Pass *pass, void *context)
{
    chosen(arena, count, pass, context);
}

void parallel_use(Scheduler *scheduler)
{
    chosen = scheduler;
}
