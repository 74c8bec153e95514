/* Which functions become graphs, and which of them make one graph together. */
#pragma once

#include "features/machine_labels.h"

typedef enum {
    PER_FUNCTION,
    PER_INPUT,
    PER_UNIT,
    PER_COUNT
} Per;

extern const char *const per_names[PER_COUNT];

/* What one graph covers. */
typedef struct {
    Per per;
    const ProgramProfile *program;
    const ProgramProfile *measured;                 /* the same code with counts, or NULL */
    const MachineLabel *machine, *measured_machine; /* by routine; either may be NULL */
    int runs;                                       /* that were measured, or 1 */
    Ints routines;                                  /* in rising order */
    const char *input; /* the file or the operand that a unit or an input came from */
} Scope;

/* The routines that `patterns` choose, less those that GCC reads at only some -O
 * levels: bodies that headers offer for inlining alone, and what only those bodies use. */
Ints routines_choose(Arena *arena, const Program *program, Strings patterns);

#define SCOPE_SPELLINGS 3

/* Its name, from the shortest way to write it, 0, to the one least likely to fit another. */
const char *scope_name(Arena *arena, const Scope *scope, int spelling);

static inline const RoutineProfile *scope_routine(const Scope *scope, int index)
{
    return &scope->program->routines.at[scope->routines.at[index]];
}

/* The index of a routine in `routines`, or -1. */
int scope_find(const Scope *scope, int routine);

/* Where one call leads: `callee` is -1 if that is not in the program. */
typedef struct {
    int callee;
    double share; /* of the call's runs */
} CallTarget;

typedef VECTOR(CallTarget) CallTargets;

/* The function that a call names; then those that it reaches through a pointer or a library. */
CallTargets call_targets(Arena *arena, const ProgramProfile *program, int routine, int call);
