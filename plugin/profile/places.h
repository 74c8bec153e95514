/* Finds the program's source files by the paths that another tool gives them. The tool may have
 * seen a build in another directory, so paths are compared from their ends. */
#pragma once

#include "ir/program.h"

typedef struct {
    Arena *arena;
    Strings paths; /* absolute; a file is known by its index here */
    int **of;      /* by routine, then as its function's `files` */
    Map known;     /* from a path, ours or another's, to a file or -2 */
    Map by_base;   /* from a base name to the last file that has it */
    Ints earlier;  /* by file: another with its base name, or -1 */
} Places;

Places places_make(Arena *arena, const Program *program);

/* The file, or -1. `path` may be NULL, and must outlive `places`. */
int places_find(Places *places, const char *path);
