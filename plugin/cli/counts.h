/* The measured profile of --counts, whichever tools made them. */
#pragma once

#include "cli/command.h"
#include "ir/profile.h"

/* Makes the estimate that fills in what the counts do not show. Few counts of our own need it. */
typedef struct Filler {
    Arena *arena;
    const Arguments *arguments;
    const ProgramAnalysis *analysis;
    Status (*estimate)(struct Filler filler, ProgramProfile *estimate, Error *error);
} Filler;

Status counts_profile(Filler filler, ProgramProfile *program, Error *error);
