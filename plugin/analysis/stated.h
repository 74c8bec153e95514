/* What an assumptions file says, in terms of one program. analysis/assume.h finds it. */
#pragma once

#include "base/vector.h"
#include "ir/integer.h"

/* Blocks without a cycle that are entered at one place, and left by one of two sets of edges. */
typedef struct {
    Ints blocks; /* in reverse post-order */
    Ints holding, failing;
} Fork;

typedef struct {
    Fork fork;
    double probability; /* of its holding edges together */
} StatedBranch;

/* For one entry, `runs` is the flow along the `body` edges, and 1 more if `starts_in_body`. */
typedef struct {
    int head;
    const bool *inside; /* by block */
    Ints body;
    bool starts_in_body;
    bool is_within; /* it shares its head with a loop around it */
    int test;       /* the block of the last test that it was written with, or -1 */
    Fork condition; /* if it is tested at its top */
    double runs;
    const char *origin; /* the statement's FILE:LINE */
} StatedLoop;

typedef struct {
    int call, routine;
    double weight; /* among the call's stated targets */
} StatedTarget;

typedef enum {
    STATED_NOTHING,
    STATED_ALWAYS,
    STATED_POINTEE,  /* of what a parameter refers to */
    STATED_AT_ENTRY, /* of a parameter, when a recursion is entered */
} StatedKind;

typedef struct {
    StatedKind kind;
    Wide value;
    int function; /* one more than the routine that a pointer leads to, or 0 */
} StatedValue;

/* Of one routine. It is all zero where nothing is stated. */
typedef struct {
    double entries; /* by a `root` line */
    bool is_root, never_runs;
    VECTOR(StatedValue) parameters; /* by position; all of them, or none */
    bool *avoided;                  /* by block, or NULL: it leads to a function that never runs */
    VECTOR(StatedBranch) branches;
    VECTOR(StatedLoop) loops;
    VECTOR(StatedTarget) targets;
} StatedRoutine;

typedef struct {
    StatedRoutine *routines;
    StatedValue *locations; /* by MemoryLocation, or NULL */
    bool has_roots, has_never;
} Stated;

static inline StatedValue stated_parameter(const StatedRoutine *routine, int position)
{
    return position >= 0 && position < routine->parameters.count
               ? routine->parameters.at[position]
               : (StatedValue){STATED_NOTHING, 0, 0};
}
