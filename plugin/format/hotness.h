/* The hotness file, which carries cost/hotness.h's verdicts to a second build.
 *
 * It has at most 256 MiB. A line of JSON has "estimator" and the number of "functions". Each
 * function is then a line of words, the hottest first: hot, warm or cold; its checksum and its
 * hash, in 16 hexadecimal digits; its symbol; and, if it is static, the last step of its unit's
 * source path. The last two are percent-encoded, spaces too. */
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
