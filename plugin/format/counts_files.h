/* Tells apart the files that --counts names. */
#pragma once

#include "base/error.h"
#include "base/vector.h"

typedef struct {
    Strings own, gcda, callgrind, perf;
    Strings warnings;
} CountsFiles;

/* Each path is a file of any kind, or a directory to search for them. A directory that has counts
 * of our own gives only those, since one run may have written both kinds. */
bool counts_files_find(Arena *arena, Strings paths, CountsFiles *files, Error *error);
