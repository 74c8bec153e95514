/* How often each part of a program runs. Estimated and measured profiles are the same type, so
 * every view serves both. */
#pragma once

#include "ir/program.h"

/* What a probability rests on, from the weakest. */
typedef enum {
    EVIDENCE_GUESSED,
    EVIDENCE_SUPPOSED,
    EVIDENCE_PROVED,
    EVIDENCE_STATED,
    EVIDENCE_COUNTED,
    EVIDENCE_COUNT
} Evidence;

extern const char *const evidence_names[EVIDENCE_COUNT];

/* Frequencies are per call of the function. */
typedef struct {
    double *probability; /* by edge */
    uint8_t *fact;       /* by edge: the Fact that decided an estimate; NULL if measured */
    uint8_t *evidence;   /* by edge, an Evidence; NULL if measured */
    double *edge;
    double *block;
    double *call;     /* by call */
    double *returned; /* by call: how often control goes on after it */
    double *sizes; /* by call, two each: the mean call_size that callers give it, or -1; or NULL */
    bool capped;   /* an endless loop was given a finite count */
    bool approximate; /* the solver reached its work limit */
} Profile;

static inline Evidence edge_evidence(const Profile *profile, int edge)
{
    return profile->evidence ? (Evidence)profile->evidence[edge] : EVIDENCE_COUNTED;
}

/* One in which nothing runs. */
Profile profile_make(Arena *arena, const Function *fn);

typedef struct RoutineCost RoutineCost;
typedef struct WorkFactors WorkFactors;
typedef struct ProgramCost ProgramCost;

/* Why a function that is estimated at no calls may run all the same. */
typedef enum {
    UNREACHED_FOR_GOOD, /* it cannot; or it has calls */
    UNREACHED_EXCEPTIONAL,
    UNREACHED_ESCAPED,
} Unreached;

/* What a routine's frequencies rest on, in a measured profile. From the strongest. */
typedef enum {
    BASIS_WHOLE,     /* counts alone; or the profile is an estimate */
    BASIS_PARTIAL,   /* some counts, and the estimate where they leave a choice */
    BASIS_CARRIED,   /* the counts of another version of it */
    BASIS_SAMPLED,   /* samples of its time */
    BASIS_ESTIMATED, /* the estimate, and what is known of its callers */
    BASIS_COUNT
} Basis;

/* How views mark each; NULL for BASIS_WHOLE. */
extern const char *const basis_names[BASIS_COUNT];

typedef struct {
    const Function *fn; /* these three are the routine's own */
    int unit;
    const int *callees;

    Profile profile;
    double entries;          /* how often it runs without being called, as a root does */
    double invocations;      /* in one run if estimated, in all runs if measured */
    bool damped;             /* it is recursive, and the estimate of its recursion was cut down */
    bool has_depth;          /* it is recursive, and its arguments end the recursion */
    bool stale;              /* the only counts for it are from another version */
    const RoutineCost *cost; /* NULL if work is counted in instructions of the IR */
    Unreached unreached;
    double most_gain; /* of its recursion, if that has a bound of its own; or 0 */
    double doubt;     /* of its share: 0 if no guess bears on that, and near 1 if several do */
    Basis basis;
    /* By statement: how many times their usual price its library calls cost; or NULL */
    const double *library_factors;
    const WorkFactors *work_factors; /* for the code that it holds, if a profiler saw that */
} RoutineProfile;

/* Whether a routine of a measured profile can serve as the truth, to score or to train on. */
static inline bool routine_is_counted(const RoutineProfile *routine)
{
    return !routine->stale && routine->basis == BASIS_WHOLE;
}

typedef struct ProgramAnalysis ProgramAnalysis;
typedef struct ProgramSummary ProgramSummary;
typedef struct ShareRanges ShareRanges;
typedef struct Traces Traces;
typedef struct ProgramProfile ProgramProfile;

struct ProgramProfile {
    const Program *code;
    VECTOR(RoutineProfile) routines; /* numbered as the code's */
    Arcs arcs;                       /* sorted by caller, then call; counted like invocations */
    const char *estimator;
    int runs;
    bool only_running;  /* of a routine that never runs, the frequencies and costs mean nothing */
    const char *origin; /* of other tools' counts, as in "counted by gcov"; or NULL */
    Strings warnings;
    const ProgramCost *cost; /* NULL until cost/cost.h has given it one */

    /* What it rests on, for those who ask why */
    const ProgramAnalysis *analysis;
    const ProgramSummary *summary; /* what the learned estimator knew of the whole, or NULL */
    Arcs shares;      /* of an estimate: its arcs, each with its share of its site's runs */
    double most_gain; /* of an estimate: the bound of the recursions that have none of their own */
    const ProgramProfile *uncorrected; /* the estimate before estimate/correction, or NULL */
    const ShareRanges *ranges;         /* for estimate/correction/ranges.h, or NULL */
    const Traces *traces;              /* the paths and contexts of a measured profile, or NULL */
};

/* One in which nothing is called, and whose routines have no frequencies yet. */
ProgramProfile program_profile_make(Arena *arena, const Program *code);

/* Whether it comes from counts, whole or partial. */
bool program_is_measured(const ProgramProfile *program);

/* A copy whose routines can be given other profiles. */
ProgramProfile program_profile_copy(Arena *arena, const ProgramProfile *program);

/* A path by which to open a file that the routine mentions. */
const char *routine_path(Arena *arena, const ProgramProfile *program, const RoutineProfile *routine,
                         const char *file);
