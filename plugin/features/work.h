/* Describes what code does, from its loop table, weighted by where the work is. The description
 * does not depend on how arrays are declared or indexed, nor on the sizes of large ones. */
#pragma once

#include "analysis/analysis.h"
#include "ir/profile.h"

typedef enum {
#define WORK(id, name) WORK_##id,
#include "features/work.def"
#undef WORK
    WORK_COUNT
} WorkKind;

extern const char *const work_names[WORK_COUNT];

/* The busiest loop in which arrays may overlap. */
typedef struct {
    const char *function; /* NULL if there is none */
    Location place;
    Strings arrays;
} OverlapSite;

typedef struct {
    double share[WORK_COUNT];      /* in whole hundredths */
    bool lacks_loops, has_fortran; /* tables keep neither these nor the next */
    OverlapSite overlap;
} Work;

/* If none of the routines is ever called, each counts as called once. */
Work work_describe(Arena *arena, const ProgramProfile *program, const int *routines, int count);
