/* What targets.c and callbacks.c share while they find the targets of calls. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/fans.h"
#include "analysis/receivers.h"

typedef struct {
    Arena *arena;
    const ProgramAnalysis *analysis;
    const Program *program;
    const ValueFlow *flow;
    const uint8_t *reachability;
    PointerTracer tracer;
    ClassTables classes;
    Map typed; /* from a signature and a list of routines to one of `lists` */
    VECTOR(Ints) lists;
    CallTargets found;
    Ints lost;   /* the fans whose trails are lost */
    Ints handed; /* those of the functions in a structure that a library is given */
    Ints resumers,
        destroyers; /* the two parts that GCC makes of each coroutine, for its handle to call */
    Map own_tables; /* the virtual tables through which the user's code calls */
} Finder;

static inline Fan *add_fan(Finder *finder, int r, const Node *call, double times, Ints routines)
{
    PUSH(finder->arena, finder->found.fans,
         (Fan){.caller = r, .call = (int)call->number, .times = times, .traced = routines});
    return &finder->found.fans.at[finder->found.fans.count - 1];
}

/* A slot is its table's symbol, a # and a number. */
static inline const char *table_of(Arena *arena, const char *slot)
{
    return arena_printf(arena, "%.*s", (int)strcspn(slot, "#"), slot);
}

/* For a call of a function that has no unit. `stores` are those of the routine that store a
 * function's address. */
void add_callbacks(Finder *finder, int r, const Node *call, References stores);

/* For a call by name, in case its routine is std::call_once. */
void add_once_call(Finder *finder, int r, const Node *call, int helper);

/* The calls that libraries make from no site of ours. `reached` is by routine: whether a pointer is
 * seen to lead to it. */
void add_library_entries(Finder *finder, bool *reached);
