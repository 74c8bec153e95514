/* The chain of calls and loops that gives a function its calls and its work. */
#pragma once

#include "estimate/grounds.h"
#include "view/table.h"

typedef struct {
    const char *pattern;
    int top;               /* of the functions that match, the costliest; 0 for all */
    const Evidence *roots; /* from roots_evidence */
} WhyOptions;

/* `program` has its costs. */
json_t *why_make(const ProgramProfile *program, const WhyOptions *options);
void why_write(FILE *out, const ProgramProfile *program, const WhyOptions *options);

/* For each routine, the "lines" of its table, each with the "row" that it came from, and its
 * greatest "guess"; or else why it is "uncalled". */
json_t *why_chains(const ProgramProfile *program, const Evidence *roots, Ints routines);
