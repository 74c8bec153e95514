/* The profile whose machine code does the work that Callgrind or perf recorded. */
#pragma once

#include "base/error.h"
#include "ir/profile.h"
#include "profile/recording.h"

typedef struct {
    ProgramProfile profile;
    double ours; /* the share of the recorded work that it accounts for */
} RecordedProfile;

/* The routines that `is_settled` marks keep what `counted` says of them; both may be NULL. Fails if
 * the recording is of another program. */
bool recorded_profile(Arena *arena, const ProgramProfile *estimate, const Recording *recording,
                      const ProgramProfile *counted, const bool *is_settled,
                      RecordedProfile *result, Error *error);
