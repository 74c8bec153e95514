/* What gcov counted, and the profile that it gives. */
#pragma once

#include "base/error.h"
#include "ir/profile.h"

typedef struct {
    const char *symbol;
    int first_line, last_line;
    double calls;
} CoveredFunction;

typedef struct {
    int line;
    const char *symbol; /* of the function that gcov lists it under, or NULL */
    double count;
    double *ways; /* the counts of its branches, without those of calls that may throw */
    int way_count;
} CoveredLine;

typedef struct {
    const char *path; /* absolute */
    VECTOR(CoveredFunction) functions;
    VECTOR(CoveredLine) lines;
} CoveredFile;

/* One .gcda file. */
typedef struct {
    const char *path;
    VECTOR(CoveredFile) files;
} CoveredUnit;

typedef VECTOR(CoveredUnit) Coverage;

/* Fails if the counts are of another program. */
bool coverage_profile(Arena *arena, const ProgramProfile *estimate, Coverage coverage,
                      ProgramProfile *program, Error *error);
