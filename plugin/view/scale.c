#include "view/scale.h"

#include "view/terminal.h"

#include <inttypes.h>
#include <math.h>

#define ESTIMATED_RUNS 1000

Scale scale_for(const ProgramProfile *program)
{
    return (Scale){.factor = program_is_measured(program) ? 1 : ESTIMATED_RUNS};
}

int64_t scale_count(Scale *scale, double count)
{
    scale->largest = fmax(scale->largest, count);
    double scaled = round(count * scale->factor);
    if (scaled <= (double)SCALED_MAX)
        return count > 0 ? (int64_t)fmax(scaled, 1) : 0;
    scale->saturated++;
    return SCALED_MAX;
}

const char *scale_text(Arena *arena, const Scale *scale, const ProgramProfile *program)
{
    return arena_printf(arena, "%s, times %g", format_origin(arena, program), scale->factor);
}

const char *scale_warning(Arena *arena, const Scale *scale)
{
    if (!scale->saturated)
        return NULL;
    return arena_printf(arena,
                        "%d count%s saturated at %" PRId64 "; --scale %g would hold them all",
                        scale->saturated, scale->saturated == 1 ? "" : "s", SCALED_MAX,
                        pow(10, floor(log10((double)SCALED_MAX / scale->largest))));
}
