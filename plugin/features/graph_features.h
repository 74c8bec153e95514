/* What the graph kernel and the speedup models see of a function or of a whole program. */
#pragma once

#include "features/block_vector.h"
#include "features/milepost.h"
#include "features/traits.h"
#include "features/work.h"

typedef enum {
    RELATION_CFG,
    RELATION_DOMINATORS,
    RELATION_DEF_USE,
    RELATION_COUNT
} Relation;

extern const char *const relation_names[RELATION_COUNT];

/* The blocks of several functions stand side by side, with no edges between them. */
typedef struct {
    int block_count;
    BlockVector *vectors;         /* by block */
    double *share;                /* by block: its part of all block executions */
    Graph graphs[RELATION_COUNT]; /* over the blocks */
    Milepost milepost;            /* summed over the functions */
    double traits[TRAIT_COUNT];
    const Work *work; /* only for the tuner, and NULL in its older tables */
} GraphFeatures;

/* If none of the routines is ever called, each counts as called once. Without a profile, all
 * blocks have equal shares. */
GraphFeatures graph_features_make(Arena *arena, const ProgramProfile *program, const int *routines,
                                  int count);
