/* A recording holds no checksums. But that of another version shows itself: it has functions that a
 * file no longer defines, or calls and definitions on lines that have none. */
#pragma once

#include "cost/recorded_calls.h"

typedef struct {
    bool *of;            /* by file */
    const char *warning; /* NULL if none has changed */
} ChangedFiles;

ChangedFiles changed_files_find(Arena *arena, Matched *matched, const Program *program);
