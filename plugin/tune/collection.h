/* The graphs that a kernel compares, with their names. */
#pragma once

#include "base/file.h"
#include "features/graph_features.h"
#include "features/scope.h"
#include "tune/path_histogram.h"

typedef struct {
    Arena *arena;
    Relation relation; /* these two say what is taken of a scope */
    bool weighted;

    VECTOR(LabelledGraph) graphs;
    Strings names;
    Strings longer_names[SCOPE_SPELLINGS - 1];
} Collection;

void collection_add(Collection *collection, const Scope *scope);

/* Spells out the names that collide among the graphs from `first` on. */
void collection_distinguish(Collection *collection, int first);

#define MOST_LABEL_COLUMNS 1024
#define MOST_LABEL_SIZE 1e150 /* so that a square is finite */

/* Adds the graphs of a file, whose nodes may have any columns. docs/formats.md describes it. */
bool collection_read(Collection *collection, const char *path, Error *error);

/* The blocks, labelled by their ten counts. */
LabelledGraph labelled_blocks(Arena *arena, const GraphFeatures *features, Relation relation,
                              bool weighted);
