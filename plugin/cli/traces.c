#include "cli/traces.h"

bool traces_load(Arena *arena, Program *program, Counts *counts, Error *error)
{
    (void)arena, (void)program, (void)counts, (void)error;
    return true;
}
