/* Finds the source line of an instruction in an executable or a library, with libdw. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct DebugLines DebugLines;

/* NULL if it cannot be read, or has another build id than the one given, which may be NULL. */
DebugLines *debug_lines_open(Arena *arena, const char *path, const char *build_id);
void debug_lines_close(DebugLines *lines);

typedef struct {
    const char *file; /* NULL if unknown; it lasts until the object is closed */
    int line;
} DebugLine;

typedef struct {
    const char *symbol;
    int64_t offset;
    uint64_t address; /* where it was loaded: its place in the page tells namesakes apart */
} CodeAddress;

/* That of the innermost code, if it was inlined. `*start` is where the symbol's function is
 * defined. */
DebugLine debug_lines_find(DebugLines *lines, CodeAddress code, DebugLine *start);
