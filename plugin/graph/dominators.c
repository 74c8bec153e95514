/* Lengauer and Tarjan (1979), the simple version: O(E log V). The iterative algorithm is shorter,
 * but quadratic on a long chain of early returns. Nodes are known here by pre-order number. */
#include "graph/dominators.h"

typedef struct {
    int *semi;     /* the semi-dominator */
    int *ancestor; /* in the forest of nodes already processed, or -1 */
    int *best;     /* the node of least `semi` on the path that `ancestor` skips */
    int *path;     /* scratch */
} Forest;

static int least_semi_above(Forest *forest, int v)
{
    int depth = 0;
    for (int u = v; forest->ancestor[u] >= 0 && forest->ancestor[forest->ancestor[u]] >= 0;
         u = forest->ancestor[u])
        forest->path[depth++] = u;
    while (depth > 0) {
        int u = forest->path[--depth], above = forest->ancestor[u];
        if (forest->semi[forest->best[above]] < forest->semi[forest->best[u]])
            forest->best[u] = forest->best[above];
        forest->ancestor[u] = forest->ancestor[above];
    }
    return forest->best[v];
}

static int *immediate_dominators(Arena *arena, const Graph *graph, const Search *search)
{
    int n = search->count;
    Forest forest = {NEW(arena, int, n), arena_ints(arena, n, -1), NEW(arena, int, n),
                     NEW(arena, int, n)};
    int *idom = NEW(arena, int, n), *bucket = arena_ints(arena, n, -1), *next = NEW(arena, int, n);
    for (int v = 0; v < n; v++)
        forest.semi[v] = forest.best[v] = v;

    for (int w = n - 1; w > 0; w--) {
        int node = search->preorder[w], parent = search->pre[search->parent[node]];
        FOR_IN (e, graph, node) {
            int v = search->pre[graph->edges[e].from];
            int semi = v < 0 ? w : forest.semi[least_semi_above(&forest, v)];
            if (semi < forest.semi[w])
                forest.semi[w] = semi;
        }
        next[w] = bucket[forest.semi[w]];
        bucket[forest.semi[w]] = w;
        forest.ancestor[w] = parent;

        for (int v = bucket[parent]; v >= 0; v = next[v]) {
            int u = least_semi_above(&forest, v);
            idom[v] = forest.semi[u] < forest.semi[v] ? u : parent;
        }
        bucket[parent] = -1;
    }
    for (int w = 1; w < n; w++)
        if (idom[w] != forest.semi[w])
            idom[w] = idom[idom[w]];
    return idom;
}

Dominators dominators_find(Arena *arena, const Graph *graph, const Search *search)
{
    int n = graph->node_count;
    const int *idom = immediate_dominators(arena, graph, search);
    Dominators tree = {arena_ints(arena, n, -1), arena_ints(arena, n, -1), NEW(arena, int, n)};

    for (int w = search->count - 1; w >= 0; w--) {
        int v = search->preorder[w];
        tree.size[v]++;
        if (w > 0) {
            tree.parent[v] = search->preorder[idom[w]];
            tree.size[tree.parent[v]] += tree.size[v];
        }
    }

    int *next_place = NEW(arena, int, n);
    for (int w = 0; w < search->count; w++) {
        int v = search->preorder[w];
        tree.place[v] = w > 0 ? next_place[tree.parent[v]] : 0;
        if (w > 0)
            next_place[tree.parent[v]] += tree.size[v];
        next_place[v] = tree.place[v] + 1;
    }
    return tree;
}
