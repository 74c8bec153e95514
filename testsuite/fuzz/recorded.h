/* What the fuzzers of partial counts share. Their seeds are of the program in samples/version-2. */
#pragma once

#include "cost/recorded.h"
#include "fuzz.h"

static inline ProgramProfile sample_estimate(void)
{
    static Arena lasting;
    static ProgramProfile estimate;
    Units units;
    if (estimate.code)
        return estimate;
    if (!inputs_read_units(&lasting, one_path(&lasting, "samples/version-2/sample.sprof"), &units,
                           &(Error){0}))
        abort();
    const ProgramAnalysis *analysis = link_and_analyze(&lasting, units);
    const double *entries = roots_choose(&lasting, analysis, (Strings){0}, &(Error){0});
    return estimate = estimate_program(&lasting, analysis, entries,
                                       &(Estimator){.kind = ESTIMATOR_HEURISTIC});
}

static inline bool show_recording(Arena *arena, const Recording *recording, Error *error)
{
    ProgramProfile estimate = sample_estimate();
    RecordedProfile fitted;
    if (!recorded_profile(arena, &estimate, recording, NULL, NULL, &fitted, error))
        return false;
    ProgramProfile costed = program_costed(arena, &fitted.profile, COST_MACHINE, NULL);
    show_views(&costed);
    return true;
}
