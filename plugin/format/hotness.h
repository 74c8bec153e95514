/* The hotness file, which carries cost/hotness.h's verdicts to a second build. */
#pragma once

#include "base/file.h"
#include "cost/hotness.h"

typedef struct {
    RatedFunctions functions;
    const char *digest; /* changes with anything that a compiler takes from the file */
} HotnessFile;

void hotness_write(FILE *out, RatedFunctions functions, const char *estimator);

/* `path` is for messages. */
bool hotness_parse(Arena *arena, const char *path, Bytes bytes, HotnessFile *file, Error *error);
bool hotness_read(Arena *arena, const char *path, HotnessFile *file, Error *error);
