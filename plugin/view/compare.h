/* Estimates beside real runs. */
#pragma once

#include "ir/program.h"

#include <jansson.h>

/* Profiles of one program. */
typedef struct {
    const Program *real;
    const Program *estimates;
    int estimate_count;
    int studied;          /* the estimate whose costliest errors are listed */
    const char *function; /* a glob, or NULL */
    int top;              /* how many errors; 0 for all */
} Comparison;

/* The scores as --json gives them. */
json_t *compare_make(const Comparison *comparison);

/* Writes what compare_make made. */
void compare_write(FILE *out, const json_t *result);
