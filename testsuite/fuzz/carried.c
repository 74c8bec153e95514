#include "format/counts.h"
#include "fuzz.h"
#include "profile/carry.h"
#include "profile/measured.h"
#include "recorded.h"

static bool try_input(Arena *arena, Bytes bytes UNUSED, Error *error)
{
    Counts counts;
    ProgramProfile estimate = sample_estimate(), measured;
    if (!counts_read(arena, one_path(arena, INPUT), &counts, error) ||
        !measured_profile(arena, estimate.code, &counts, &measured, error))
        return false;
    ProgramProfile carried = profile_carry(arena, &measured, &counts, &estimate);
    show_views(&carried);
    return true;
}
