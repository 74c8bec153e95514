/* Directed graphs whose nodes and edges are indices. Node 0 is the root. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
    int from, to;
} Edge;

typedef struct {
    int node_count, edge_count;
    const Edge *edges; /* sorted by source */
    int *first_out;    /* node v's edges are first_out[v] up to first_out[v + 1] */
    int *first_in;     /* the same, as positions in `in` */
    int *in;           /* edges sorted by target, then by index; a spare entry follows */
} Graph;

#define FOR_OUT(e, graph, node)                                                                    \
    for (int e = (graph)->first_out[node], e##_end = (graph)->first_out[(node) + 1]; e < e##_end;  \
         e++)

#define FOR_IN(e, graph, node)                                                                     \
    for (int e##_at = (graph)->first_in[node], e##_end = (graph)->first_in[(node) + 1],            \
             e = (graph)->in [e##_at];                                                             \
         e##_at < e##_end; e = (graph)->in[++e##_at])

static inline int graph_out_degree(const Graph *graph, int node)
{
    return graph->first_out[node + 1] - graph->first_out[node];
}

static inline int graph_in_degree(const Graph *graph, int node)
{
    return graph->first_in[node + 1] - graph->first_in[node];
}

/* `edges` must be sorted by source, and are kept, not copied. */
Graph graph_make(Arena *arena, int node_count, const Edge *edges, int edge_count);

/* The same nodes, with only the edges that `keep` marks, numbered anew. */
Graph graph_filter(Arena *arena, const Graph *graph, const bool *keep);

/* Reverses every edge and renumbers node v as v + 1, under a new root that leads to `exits`. */
Graph graph_reverse(Arena *arena, const Graph *graph, const bool *exits);

/* Extends `marked` to every node from which a marked node can be reached. */
void graph_mark_ancestors(Arena *arena, const Graph *graph, bool *marked);

/* A depth-first search from the root. Nodes that it misses have the numbers -1. */
typedef struct {
    int count;      /* of nodes reached */
    int *preorder;  /* nodes, as first met */
    int *postorder; /* nodes, as finished */
    int *pre;       /* by node: its place in `preorder` */
    int *post;      /* by node: its place in `postorder` */
    int *parent;    /* by node */
} Search;

Search graph_search(Arena *arena, const Graph *graph);

/* Strongly connected components, numbered so that edges never lead to a lower one. */
typedef struct {
    int count;
    int *of;    /* by node */
    int *first; /* component c is nodes[first[c]] up to nodes[first[c + 1]] */
    int *nodes; /* each component in reverse post-order, so its head comes first */
} Components;

Components graph_components(Arena *arena, const Graph *graph);

/* Whether a path leads from the component's nodes back to them. */
bool component_is_cyclic(const Graph *graph, const Components *components, int component);
