/* The hottest paths and, if they were counted, the trips of loops and the pairs of paths. */
#pragma once

#include "cost/processor.h"
#include "paths/hottest.h"
#include "view/traces.h"

/* What "all" means for estimated paths, of which there may be 2^53 a function. */
#define ALL_PATHS ((PathBudget){.paths = 20000, .blocks = 1e6})

typedef struct {
    Strings functions; /* globs, or none for all */
    int top;           /* rows of each kind; 0 for all */
    int event;         /* to rank by, or -1 for runs */
    const Processor *machine;
    bool source; /* text: show each path's lines */
} PathOptions;

static inline bool program_has_paths(const ProgramProfile *program)
{
    return program->traces && program->traces->paths.count;
}

/* Those that were counted, or else those that the profile implies. `top` may be 0. */
PathCounts paths_ranked(Arena *arena, NumberingCache *numberings, const ProgramProfile *program,
                        const bool *chosen, int top, int event);

/* The result as --json gives it. `paths` gets the one behind each of its rows. */
json_t *paths_make(Arena *arena, const ProgramProfile *program, const PathOptions *options,
                   PathCounts *paths);

void paths_write(FILE *out, const ProgramProfile *program, const PathOptions *options);
