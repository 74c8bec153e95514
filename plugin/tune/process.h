/* Runs another program, with a time limit. */
#pragma once

#include "base/file.h"
#include "base/vector.h"

typedef struct {
    const char *failure; /* how it ended, or NULL if it ended well */
    double seconds;      /* elapsed */
    Bytes output, errors;
} Outcome;

/* Runs `words` in `directory`, without a shell and with empty input. After `timeout` seconds it is
 * killed, with all that it started. */
Outcome process_run(Arena *arena, Strings words, const char *directory, double timeout);

/* Whether a command's first word names a program, by its path or on PATH. It runs nothing. */
bool command_exists(const char *command);
