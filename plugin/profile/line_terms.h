/* The wires whose counts make up gcov's count of each line of a function. */
#pragma once

#include "analysis/cfg_info.h"
#include "profile/fit.h"

typedef struct {
    int file, line; /* the file is an index into the function's own */
    Ints wires;     /* none if the line's count is no sum of wires */
    Ints ways;      /* the wires out of its branches, in gcov's order */
} LineTerms;

typedef VECTOR(LineTerms) AllLineTerms;

AllLineTerms line_terms(Arena *arena, const Circulation *circulation, const Loops *loops);
