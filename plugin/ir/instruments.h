/* What an instrumented program can count. */
#pragma once

#include "base/error.h"

enum {
    INSTRUMENT_EDGES = 1 << 0,
};

#define INSTRUMENT_LIST "edges"

/* Adds those of a list with commas to `instruments`. */
bool instruments_parse(const char *list, unsigned *instruments, Error *error);
