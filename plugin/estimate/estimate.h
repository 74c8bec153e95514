/* The estimators, and the steps from a linked program to its profile. */
#pragma once

#include "base/error.h"
#include "estimate/facts.h"
#include "estimate/learned/model.h"
#include "ir/profile.h"

typedef enum {
#define ESTIMATOR(id, name, description) ESTIMATOR_##id,
#include "estimate/estimators.def"
#undef ESTIMATOR
    ESTIMATOR_COUNT
} EstimatorKind;

/* Those before this need nothing but the facts, so the plugin can compute them. */
#define STATIC_ESTIMATORS ESTIMATOR_GCC

extern const char *const estimator_names[ESTIMATOR_COUNT];
extern const char *const estimator_descriptions[ESTIMATOR_COUNT];

typedef struct {
    EstimatorKind kind;
    const Model *model; /* for `learned` */
    bool has_roots;     /* the user named them, so they stand for a run as main does */
    bool only_proved;   /* it leaves out what is supposed of values */
    bool only_running;  /* nobody will look inside a routine that never runs */
} Estimator;

/* Finds `name` among the first `count` estimators. */
bool estimator_find(const char *name, int count, EstimatorKind *kind, Error *error);

/* The probability of every edge of one function, and the fact behind it if there is one. Only
 * `learned` needs a summary, which estimate_routines makes. */
BranchProbabilities estimate_branches(Arena *arena, const FunctionAnalysis *analysis,
                                      const Estimator *estimator, const ProgramSummary *summary);

/* The frequencies within each routine, and no calls. */
ProgramProfile estimate_routines(Arena *arena, const ProgramAnalysis *analysis,
                                 const Estimator *estimator);

/* Those, the arcs and the invocations. `entries` is from roots_choose. */
ProgramProfile estimate_program(Arena *arena, const ProgramAnalysis *analysis,
                                const double *entries, const Estimator *estimator);
