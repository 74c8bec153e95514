/* What a look at the file system sees now, as a number. */
#pragma once

#include "base/looks.h"

#include <stdbool.h>
#include <stdint.h>

/* False if the look cannot be taken twice, as at a pipe. */
bool look_fingerprint(Look look, uint64_t *fingerprint);

/* Changes whenever the file is written or replaced, and is cheap. */
uint64_t file_stamp(const char *path);
