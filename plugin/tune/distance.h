/* How far apart programs are, and sequences. All distances are squared Euclidean ones in some
 * space, so that exp(-distance) is a kernel, and are scaled to a mean of 1. */
#pragma once

#include "tune/experiment.h"
#include "tune/matrix.h"

typedef enum {
#define METHOD(id, name, description) METHOD_##id,
#include "tune/methods.def"
#undef METHOD
    METHOD_COUNT
} Method;

#define STATIC_METHODS METHOD_REACTIONS
#define DEFAULT_METHOD METHOD_COMBINED

extern const char *const method_names[METHOD_COUNT];
extern const char *const method_descriptions[METHOD_COUNT];

#define MOST_SETTINGS 2

int method_settings(const Experiment *experiment, Method method);

/* A matrix for each setting of a method, among which a learner chooses. */
typedef struct {
    int count;
    Matrix at[MOST_SETTINGS];
} Distances;

/* A program's place along one kind of work. A whole program gains far less than a kernel that looks
 * like its hot loops, so the two lie far apart. Which loops are hot in it is only an estimate, so
 * whole programs lie close together. */
static inline double work_coordinate(const Work *work, WorkKind kind)
{
    return work->share[kind] * (kind == WORK_LARGE ? 3 : 1 - 0.7 * work->share[WORK_LARGE]);
}

/* Between the experiment's programs. The first `known` of them set the scales. */
Distances program_distances(Arena *arena, const Experiment *experiment, int known, Method method);

/* By the flags that one has and the other lacks. Flags that always go together count once. */
Matrix sequence_distances(Arena *arena, Sequences sequences);
