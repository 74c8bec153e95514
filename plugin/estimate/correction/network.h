/* A network with one hidden layer, which says from a region's description how hot it really is. */
#pragma once

#include "base/arena.h"

typedef enum {
#define COLUMN(name) COLUMN_##name,
#define TRAIT(name) COLUMN_##name, COLUMN_##name##_above,
#define FADING(name, words) TRAIT(name)
#include "estimate/correction/columns.def"
#undef COLUMN
#undef TRAIT
#undef FADING
    REGION_COLUMNS
} RegionColumn;

extern const char *const region_column_names[REGION_COLUMNS];

typedef struct {
    float at[REGION_COLUMNS];
} RegionRow;

/* An input is less its mean, over its deviation, and within NETWORK_CLIP of 0. */
#define NETWORK_CLIP 4

/* The weights lie in the model file. A model without a network has no inputs. */
typedef struct {
    int input_count, hidden_count;
    int *columns;        /* by input: a RegionColumn, or -1 */
    float share_weight;  /* of the column `share` as it is, unclipped */
    const float *inputs; /* for each: mean, deviation, weight in the sum, and in each hidden unit */
    const float *hidden; /* the bias of each, then the weight of each in the sum */
} Network;

#define INPUT_HEADER 3
#define MOST_HIDDEN 256

/* The logarithm of the region's work, but for a term that a program's regions share. */
double network_score(const Network *network, const RegionRow *row);
