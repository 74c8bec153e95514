/* Reads other tools' files through the tools themselves. They are run without a shell. */
#pragma once

#include "profile/coverage.h"
#include "profile/recording.h"

/* `paths` are .gcda files. It runs $GCOV, or else the gcov of the program's compiler. */
bool tools_read_coverage(Arena *arena, const Program *program, Strings paths, Coverage *coverage,
                         Error *error);

/* `paths` are perf.data files. It runs $PERF, or else perf. */
bool tools_read_samples(Arena *arena, const Program *program, Strings paths, Recording *recording,
                        Error *error);
