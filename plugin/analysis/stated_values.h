/* Finds the variable, field or parameter that a `value` statement names. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/assumptions.h"
#include "analysis/names.h"

/* Set the first three, and zero the rest. */
typedef struct {
    Arena *arena;
    ProgramAnalysis *whole; /* between its two halves */
    const Names *names;
    References places;  /* a node of each variable and field */
    bool *is_recursive; /* by routine */
    int function;       /* of the statement in hand, as a StatedValue has it */
} ValueFinder;

/* `function` is the routine that the statement gives a pointer, or -1. */
bool value_state(ValueFinder *finder, const Assumption *assumption, int function, Error *error);

/* Gives stated targets to the calls through such pointers that have none yet. */
void values_aim_calls(ValueFinder *finder);
