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

/* In a distance. A whole program gains far less than a kernel that looks like its hot loops. */
static inline double work_weight(WorkKind kind)
{
    return kind == WORK_LARGE ? 3 : 1;
}

/* Between the experiment's programs. The first `known` of them set the scales. */
Distances program_distances(Arena *arena, const Experiment *experiment, int known, Method method);

/* By the flags that one has and the other lacks. Flags that always go together count once. */
Matrix sequence_distances(Arena *arena, Sequences sequences);
