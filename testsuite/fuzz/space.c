#include "fuzz.h"
#include "tune/plans.h"

static bool try_input(Arena *arena, Bytes bytes UNUSED, Error *error)
{
    return space_read(arena, INPUT, 2, &(Sequences){0}, &(Strings){0}, error);
}
