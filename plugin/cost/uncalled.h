/* Why a function has no calls. */
#pragma once

#include "cost/factors.h"

typedef enum {
#define CAUSE(id, name) CAUSE_##id,
#include "cost/uncalled.def"
#undef CAUSE
} Cause;

/* A call that is not made. */
typedef struct {
    int caller, call, callee;
} Link;

typedef struct {
    Cause cause;
    int routine;        /* that the cause lies in */
    VECTOR(Link) links; /* from there to the function */
    ChainFactor branch; /* for CAUSE_BRANCH: the way that is never taken */
} Uncalled;

/* Who may call each routine, whether or not they do. */
typedef struct {
    Graph graph;
    const int *call; /* by edge */
} PossibleCalls;

PossibleCalls possible_calls(Arena *arena, const ProgramProfile *program);

Uncalled uncalled_find(Arena *arena, Outlines *outlines, const PossibleCalls *calls, int routine);
