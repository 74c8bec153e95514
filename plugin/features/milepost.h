/* Describes a whole function by one row of numbers. milepost.def gives the rules. */
#pragma once

#include "ir/function.h"

typedef enum {
#define MILEPOST(id, name) MILEPOST_##id,
#include "features/milepost.def"
#undef MILEPOST
    MILEPOST_COUNT
} MilepostFeature;

extern const char *const milepost_names[MILEPOST_COUNT];

/* Counts, but for the three means. */
typedef struct {
    double value[MILEPOST_COUNT];
} Milepost;

Milepost milepost_features(const Function *fn);

/* Those of two functions side by side. */
Milepost milepost_join(Milepost a, Milepost b);
