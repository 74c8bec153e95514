/* Turns the paths on a command line into units. */
#pragma once

#include "base/file.h"
#include "ir/unit.h"

/* Each path is a unit file, a directory to search for them, or a binary built with `embed`. */
bool inputs_read_units(Arena *arena, Strings paths, Units *units, Error *error);

/* The files that inputs_read_units would read. */
bool inputs_list_units(Arena *arena, Strings paths, Strings *files, Error *error);

/* The units of one such file, each whole, to be linked alone. */
bool inputs_read_apart(Arena *arena, const char *file, Units *units, Error *error);

/* Appends a file, or those below a directory whose names end in `suffix`, in a fixed order. */
bool inputs_walk(Arena *arena, const char *path, const char *suffix, Strings *found, Error *error);

/* Replaces each directory by the files below it whose names end in `suffix`, in a fixed order.
 * A file is listed once. `remedy` is the advice for a directory that has none. */
bool inputs_expand(Arena *arena, Strings paths, const char *suffix, const char *remedy,
                   Strings *files, Error *error);
