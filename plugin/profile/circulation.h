/* A routine's counts as a flow on its wires (profile/counters.h), and the way from a Profile to
 * that and back. */
#pragma once

#include "analysis/analysis.h"
#include "profile/counters.h"

typedef struct {
    const Function *fn;
    Wiring wiring;     /* with more for endless loops, and for calls that return twice */
    int *of_statement; /* the wire that leads to it; the entry's for the index after the last */
    int *of_block;
    int *of_edge;     /* -1 if it is abnormal */
    bool *in_cycle;   /* by wire: it is within a loop whose passes are open */
    int *feeds;       /* by wire: that of the head of a loop which it alone enters, or -1 */
    bool *is_firm;    /* by wire: the less likely way of a branch whose odds are proved or stated */
    double *prior;    /* by wire: its expected share of what leaves its node; 0 if impossible */
    double *expected; /* by wire: the flow that those give to one call */
    double *flow;     /* by wire, counted like invocations; conserved at every node */
    bool *is_known;   /* by wire: the counts leave no choice */
    bool is_tangled;  /* it could not be fitted */
} Circulation;

#define ENTRY_WIRE 0

/* That of one call, with an estimate's probabilities. No way is left wholly impossible. */
Circulation circulation_make(Arena *arena, const FunctionAnalysis *analysis,
                             const Profile *estimate);

/* Scales the whole flow, so that it has these entries. One that was fitted to far fewer says
 * nothing of them, and gives way to the expected one. */
void circulation_scale(Circulation *circulation, double entries);

/* Whether a wire is the way of an exception or a longjmp, or that of a call which does not return.
 */
bool wire_is_exceptional(const Circulation *circulation, int wire);

#define UNEXPECTED 1e-3 /* a prior below this, on such a wire */

typedef struct {
    double flow, unexpected; /* less is none: on any wire, and on an unexpected one */
    double fraction;         /* a flow so near to a whole number is that number */
} Negligible;

/* Drops what is negligible, and then conserves the flow exactly. */
void circulation_tidy(Circulation *circulation, Negligible negligible);

/* Sets the routine's invocations and profile from a flow by wire, or NULL if it never ran. */
void routine_set_flow(Arena *arena, RoutineProfile *routine, const Wiring *wiring,
                      const double *flow);
