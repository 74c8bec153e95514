/* The statements of assumptions files, as they were written. format/assumptions.h reads them. */
#pragma once

#include "analysis/library.h"
#include "base/error.h"
#include "ir/integer.h"

typedef enum {
    ASSUME_ROOT,
    ASSUME_LOOP,
    ASSUME_BRANCH,
    ASSUME_VALUE,
    ASSUME_NEVER,
    ASSUME_TARGET,
    ASSUME_COST,
    ASSUME_KINDS
} AssumptionKind;

typedef struct {
    AssumptionKind kind;
    const char *origin; /* its own FILE:LINE */
    const char *name;   /* of a function or a variable */
    Location place;     /* of a loop, a branch or a call */
    int column;         /* 0 if none was given */
    double figure;      /* calls, runs, a probability or a target's weight */
    Wide value;
    const char *function; /* the value of a pointer to one, or NULL */
    LibraryCost cost;
} Assumption;

/* Where two say the same thing, the later one counts. */
typedef VECTOR(Assumption) Assumptions;

/* Sets a message that starts with the statement's file and line, and is false. */
#define REFUSE(error, assumption, format, ...)                                                     \
    FAIL(error, "%s: " format, (assumption)->origin, __VA_ARGS__)
