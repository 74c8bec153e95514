/* Why an `if` has the probability that an estimator gave it. */
#pragma once

#include "estimate/estimate.h"
#include "estimate/heuristics.h"
#include "estimate/learned/condition.h"
#include "estimate/learned/features.h"

typedef enum {
    REASON_HEURISTIC,
    REASON_FEATURE,
    REASON_OTHER_FEATURES,
    REASON_TRIP_COUNT, /* a learned one */
    REASON_ARGUMENTS,
    REASON_HOTTER, /* these two are the correction's */
    REASON_LONGER,
} ReasonKind;

typedef struct {
    ReasonKind kind;
    bool favours_true;
    double probability; /* of the true side, once this reason and those before it are counted */
    Heuristic heuristic;
    Feature feature;
    double number; /* a trip count; or the correction's change to the true side, or to staying */
} Reason;

/* The parts of the code that the reasons of an `if` speak of. */
typedef struct {
    CanonicalCondition condition; /* its edge is the side that features call "this" */
    const Node *sources[2];       /* the variable, field or function behind each operand */
    int callees[2];               /* the first routine that this side calls, and the other; or -1 */
    int guard;                    /* the nearest edge of an `if` that is the only way here, or -1 */
} ReasonSubject;

typedef struct {
    VECTOR(Reason) list; /* empty if a fact or a count decides */
    ReasonSubject subject;
} BranchReasons;

/* By block. `estimator` made the profile. */
const BranchReasons *reasons_find(Arena *arena, const ProgramProfile *program,
                                  const RoutineProfile *routine, const Estimator *estimator);
