/* Counts a block's instructions by kind. docs/features.md gives the rules. */
#pragma once

#include "ir/statements.h"

typedef enum {
#define FEATURE(id, name) FEATURE_##id,
#include "features/block_vector.def"
#undef FEATURE
    FEATURE_COUNT
} BlockColumn;

extern const char *const feature_names[FEATURE_COUNT];

typedef struct {
    int count[FEATURE_COUNT];
} BlockVector;

BlockVector block_vector(const Function *fn, int block);

typedef enum {
#define EXTRA(id, name) EXTRA_##id,
#include "features/extras.def"
#undef EXTRA
    EXTRA_COUNT
} Extra;

extern const char *const extra_names[EXTRA_COUNT];

typedef struct {
    double value[EXTRA_COUNT];
} Extras;

/* Those that the block's own statements decide. The others are 0. */
Extras block_extras(const Function *fn, int block);
