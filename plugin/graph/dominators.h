/* Node a dominates b when every path from the root to b passes through a. */
#pragma once

#include "graph/graph.h"

/* All by node. A node that the root does not reach has no dominator and dominates nothing. */
typedef struct {
    int *parent; /* the immediate dominator, or -1 */
    int *place;  /* in a pre-order of the tree, or -1 */
    int *size;   /* how many nodes it dominates, itself included */
} Dominators;

Dominators dominators_find(Arena *arena, const Graph *graph, const Search *search);

static inline bool dominates(const Dominators *tree, int a, int b)
{
    return tree->place[a] <= tree->place[b] && tree->place[b] < tree->place[a] + tree->size[a];
}
