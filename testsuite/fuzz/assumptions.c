#include "format/assumptions.h"
#include "analysis/assume.h"
#include "fuzz.h"

static bool try_input(Arena *arena, Bytes bytes UNUSED, Error *error)
{
    Assumptions assumptions;
    if (!assumptions_read(arena, one_path(arena, INPUT), &assumptions, error))
        return false;
    const ProgramAnalysis *analysis =
        program_assume(arena, sample_program(arena)->program, assumptions, NULL, error);
    if (analysis)
        estimate_and_show(arena, analysis, &(Estimator){.kind = ESTIMATOR_HEURISTIC});
    return analysis;
}
