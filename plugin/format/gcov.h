/* What `gcov --json-format --branch-probabilities --stdout` prints of one .gcda file. */
#pragma once

#include "profile/coverage.h"

#include <stdio.h>

/* `path` names the .gcda file. */
bool gcov_read(Arena *arena, FILE *stream, const char *path, CoveredUnit *unit, Error *error);
