/* Natural loops. A back edge leads to a node that dominates its source; that node is the head of
 * one loop, whatever the number of its back edges. Irreducible cycles are not loops. */
#pragma once

#include "graph/dominators.h"

typedef struct {
    int head;
    int parent; /* the enclosing loop, which has a higher index, or -1 */
    int depth;  /* 1 for an outermost loop */
    int size;   /* in nodes, those of inner loops included */
} Loop;

typedef struct {
    int count;
    Loop *at;
    int *of; /* by node: its innermost loop, or -1 */
} Loops;

Loops loops_find(Arena *arena, const Graph *graph, const Search *search, const Dominators *tree);

static inline bool loop_contains(const Loops *loops, int loop, int node)
{
    int inner = loops->of[node];
    while (inner >= 0 && inner < loop)
        inner = loops->at[inner].parent;
    return inner == loop;
}

static inline bool loops_is_head(const Loops *loops, int node)
{
    return loops->of[node] >= 0 && loops->at[loops->of[node]].head == node;
}

static inline int loops_depth(const Loops *loops, int node)
{
    return loops->of[node] < 0 ? 0 : loops->at[loops->of[node]].depth;
}
