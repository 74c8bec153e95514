/* Reads Callgrind's output: https://valgrind.org/docs/manual/cl-format.html */
#pragma once

#include "base/file.h"
#include "profile/recording.h"

/* Whether a file that starts so is in that format. `start` ends in a NUL. */
bool callgrind_is_start(const char *start);

/* Adds a file's instructions and calls. `processes` holds those that earlier files were of. */
bool callgrind_read(Arena *arena, const char *path, Bytes bytes, Map *processes,
                    Recording *recording, Error *error);
