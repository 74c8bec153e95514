/* The functions that have code on one line: the instances of a template, or a lambda and the
 * function around it. A report sums them, and must say so. */
#pragma once

#include "ir/profile.h"

#include <jansson.h>

typedef struct {
    int routine;
    double count, work; /* counted like invocations */
} Sharer;

typedef VECTOR(Sharer) Sharers;

/* Routines must come in order. One that adds nothing is left out. */
void sharers_add(Arena *arena, Sharers *sharers, int routine, double count, double work);

/* The routine with most work, or `otherwise` if there is none. */
int sharers_chief(Sharers sharers, int otherwise);

/* If there are several, names the row as their sum and lists them under "functions", the costliest
 * first. `total` is the program's work. */
void sharers_describe(json_t *row, const ProgramProfile *program, Sharers sharers, double total);
