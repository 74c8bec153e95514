/* What the rest of the program says about each function and each tested value. It does not depend
 * on the roots, so neither do the learned probabilities. */
#pragma once

#include "estimate/learned/condition.h"
#include "estimate/learned/origins.h"
#include "ir/profile.h"

#define LIBRARY_CALLS 3

typedef struct {
    const char *symbol;
    double frequency;
} LibraryCall;

/* What a loop's test counts. */
typedef struct {
    Induction induction;
    bool has_formula;
} Counter;

/* Frequencies are those of a first, rough estimate. */
typedef struct {
    Profile first;
    /* By block, or NULL without loops. Evolutions change as they are asked, so they are asked
     * here, and threads that describe branches only read. */
    const Counter *counters;
    double size;    /* in instructions */
    double owned;   /* the size of all that is reached only through it */
    double work;    /* of one call, with its callees' */
    double returns; /* the share of its calls that return */
    int height;     /* the deepest nest of loops in it and its callees */
    int depth;      /* the deepest nest of loops around any chain of calls to it */
    double heat;    /* log2 of the calls of it along its busiest chain of callers */
    int reads;      /* NEAREST if it reads input, and one less for each call on the way */
    int callers;    /* call sites */
    double usual;   /* the mean frequency of those, each at most 1 */
    double told;    /* the share of them that pass a message */
    bool recursive, addressed;
    LibraryCall library[LIBRARY_CALLS]; /* the commonest, made by it or by its callees */
} FunctionSummary;

/* The tests, anywhere in the program, that ask one condition of one variable, field or function. */
typedef struct {
    int count, certain;      /* in all, and decided by a fact */
    double sum, certain_sum; /* of their first probabilities */
    int constants;           /* distinct conditions asked of the same value */
} Peers;

struct ProgramSummary {
    const Origins *origins;
    FunctionSummary *summaries; /* by routine */
    Map numbers;                /* from a condition's key */
    VECTOR(Peers) peers;
};

/* `arcs` are those without roots, and `first` is by routine. */
const ProgramSummary *program_summarize(Arena *arena, const Origins *origins, Arcs arcs,
                                        const Profile *first);

/* The condition's own test is left out. Probabilities are those of the condition holding. */
Peers summary_peers(const ProgramSummary *whole, const FunctionAnalysis *analysis,
                    const CanonicalCondition *condition, Peers *all);

/* The first string with a space in it that a call passes, or NULL. */
const char *call_message(const Function *fn, const Node *call);
