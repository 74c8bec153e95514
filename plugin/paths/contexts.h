/* Calling context trees (Ammons, Ball and Larus 1997), estimated or measured, cut to a budget. */
#pragma once

#include "ir/profile.h"
#include "profile/traces.h"

#define OTHER (-1)

/* The calls of a function that have one chain of callers. Numbers are counted like invocations. */
typedef struct {
    int routine; /* or OTHER, for all the parent's callees that are left out */
    int parent;  /* an earlier context, or -1 */
    int depth;   /* 0 for a root */
    double count;
    double self, inclusive; /* work, or the event that was asked for */
    bool recursive;         /* `count` includes calls that are folded onto it */
    Histogram depths;       /* this and the next two only if measured */
    double deepest;
    Charges events; /* its own; for OTHER, all that are left out */
} Context;

/* Each context is followed by its callees, the costliest first and OTHER last. */
typedef VECTOR(Context) Contexts;

typedef struct {
    int budget;         /* how many contexts, not counting OTHER */
    const bool *wanted; /* by routine: the budget goes to contexts that lead to these. NULL: all. */
    int event;          /* of the program's traces, to weigh by; or -1 for work */
} ContextRequest;

/* From the program's arcs, as if what a function calls did not depend on who called it. */
Contexts contexts_estimate(Arena *arena, const ProgramProfile *program,
                           const ContextRequest *request);

/* From the program's traces. A context's work is its calls times the function's mean. */
Contexts contexts_measure(Arena *arena, const ProgramProfile *program,
                          const ContextRequest *request);

bool program_has_contexts(const ProgramProfile *program);

/* Moves the work of inlined calls to the `self` of the contexts that hold it. */
void contexts_hold_inlined(const ProgramProfile *program, Contexts *contexts);

/* Sets `inclusive` and `depth`, and puts in order contexts whose parents come before them. */
Contexts contexts_arrange(Arena *arena, Contexts contexts);

/* Arranges those that the budget allows. The first of `tree` is an OTHER without a parent. */
Contexts contexts_cut(Arena *arena, Contexts tree, const ContextRequest *request);
