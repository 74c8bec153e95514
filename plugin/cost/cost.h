/* What a profile's work is counted in. cost/costing.h gives a profile its costs, after which
 * cost/work.h and cost/inclusive.h answer in them. A profile without any counts IR instructions.
 *
 * Inlining gives work two homes. It is *written* in one routine, whose blocks and lines show it,
 * and *held* by the routine whose machine code does it, whose `self` it is. Either way it sums to
 * the same total. A library call is part of its caller's work. */
#pragma once

#include "cost/library_calls.h"

typedef enum {
    COST_MACHINE,      /* instructions that GCC emitted, and those of library calls */
    COST_INSTRUCTIONS, /* of the IR, before inlining; library calls are free */
    COST_CYCLES,       /* of the IR on a model processor, and those of library calls */
    COST_KINDS
} CostKind;

extern const char *const cost_names[COST_KINDS];

/* A statement of a routine. The index after its last statement stands for its entry and exit. */
typedef struct {
    int routine, statement;
} Source;

/* How many times the work that the frequencies give it a profiler saw each source do. */
struct WorkFactors {
    Map index; /* from the pair of a source */
    VECTOR(double) of;
};

/* The calls that one statement makes of one function that has no unit. */
typedef struct {
    int statement;
    const char *symbol; /* NULL if it is not known */
    double count, work;
} LibraryWork;

/* Work that a routine holds, or calls that its machine code makes. Counted like invocations. */
typedef struct {
    Source source;
    double work;
    bool is_library;
} HeldWork;

typedef struct {
    Source source;
    int arc, callee;    /* both -1 for a function that has no unit */
    const char *symbol; /* of such a function, or NULL */
    double count;
} HeldCall;

struct RoutineCost {
    /* As written, for one call: the mean over its inlined copies and clones. Library calls are
     * included. A routine that never runs has them too. */
    double *statement; /* by statement, and one more for its entry and exit */
    double *block;     /* by block, for one run of it */
    VECTOR(LibraryWork) library;

    /* As held */
    double call;      /* for one call that is not inlined; 0 if there is no code for such a call */
    double held;      /* counted like invocations, as are the rest */
    double own_calls; /* those that were not inlined */
    double elsewhere; /* the work of its inlined copies, with what was inlined into those */
    bool is_inlined;  /* it runs, but only within other routines */
    VECTOR(HeldWork) work;
    VECTOR(HeldCall) calls;
};

typedef struct {
    double count;   /* the calls that were not inlined */
    double called;  /* what the callee holds of their work */
    double inlined; /* the work that the others left in their callers */
} ArcCost;

/* The machine code of a function or a clone. */
typedef struct {
    const MachineBody *code;
    int unit, routine;
    double call, count; /* the work of one call, and the calls */
} BodyCost;

struct ProgramCost {
    VECTOR(BodyCost) bodies;
    CostKind kind;
    const ArcCost *arcs;             /* NULL unless the kind is COST_MACHINE */
    double library[LIBRARY_GROUNDS]; /* the work of all library calls, by what it rests on */
    int lacking[MACHINE_STATES]; /* if COST_MACHINE was asked for, the units that have no code */
};

static inline CostKind cost_kind(const ProgramProfile *program)
{
    return program->cost ? program->cost->kind : COST_INSTRUCTIONS;
}

/* "instructions" or "cycles". */
const char *cost_unit(const ProgramProfile *program);

/* Whether the routine runs, but only within others. */
static inline bool routine_is_inlined(const RoutineProfile *routine)
{
    return routine->cost && routine->cost->is_inlined;
}
