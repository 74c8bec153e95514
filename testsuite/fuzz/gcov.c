#include "format/gcov.h"
#include "fuzz.h"
#include "recorded.h"

static bool try_input(Arena *arena, Bytes bytes UNUSED, Error *error)
{
    CoveredUnit unit;
    ProgramProfile estimate = sample_estimate(), program;
    FILE *stream = fopen(INPUT, "r");
    bool sound = gcov_read(arena, stream, INPUT ".gcda", &unit, error) &&
                 coverage_profile(arena, &estimate, (Coverage){&unit, 1, 1}, &program, error);
    fclose(stream);
    if (sound)
        show_views(&program);
    return sound;
}
