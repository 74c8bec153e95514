#include "fuzz.h"
#include "tune/plans.h"

static bool try_input(Arena *arena, Bytes bytes UNUSED, Error *error)
{
    return suite_read(arena, INPUT, &(Suite){0}, &(Strings){0}, error);
}
