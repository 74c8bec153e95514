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
} ValueFinder;

bool value_state(ValueFinder *finder, const Assumption *assumption, Error *error);
