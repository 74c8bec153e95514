/* Building and searching graphs, all in linear time and without recursion. */
#include "graph/graph.h"

#include <assert.h>

Graph graph_make(Arena *arena, int node_count, const Edge *edges, int edge_count)
{
    Graph graph = {
        .node_count = node_count,
        .edge_count = edge_count,
        .edges = edges,
        .first_out = NEW(arena, int, node_count + 1),
        .first_in = NEW(arena, int, node_count + 1),
        .in = NEW(arena, int, edge_count + 1),
    };
    for (int e = 0; e < edge_count; e++) {
        assert(e == 0 || edges[e - 1].from <= edges[e].from);
        graph.first_out[edges[e].from + 1]++;
        graph.first_in[edges[e].to]++;
    }
    for (int v = 0; v < node_count; v++) {
        graph.first_out[v + 1] += graph.first_out[v];
        graph.first_in[v + 1] += graph.first_in[v];
    }
    for (int e = edge_count - 1; e >= 0; e--)
        graph.in[--graph.first_in[edges[e].to]] = e;
    return graph;
}

Graph graph_filter(Arena *arena, const Graph *graph, const bool *keep)
{
    int count = 0;
    for (int e = 0; e < graph->edge_count; e++)
        count += keep[e];
    if (count == graph->edge_count)
        return *graph;

    Edge *edges = NEW(arena, Edge, count);
    for (int e = 0, kept = 0; e < graph->edge_count; e++)
        if (keep[e])
            edges[kept++] = graph->edges[e];
    return graph_make(arena, graph->node_count, edges, count);
}

Graph graph_reverse(Arena *arena, const Graph *graph, const bool *exits)
{
    Edge *edges = NEW(arena, Edge, graph->node_count + graph->edge_count);
    int count = 0;
    for (int v = 0; v < graph->node_count; v++)
        if (exits[v])
            edges[count++] = (Edge){0, v + 1};
    for (int v = 0; v < graph->node_count; v++)
        FOR_IN (e, graph, v)
            edges[count++] = (Edge){v + 1, graph->edges[e].from + 1};
    return graph_make(arena, graph->node_count + 1, edges, count);
}

void graph_mark_ancestors(Arena *arena, const Graph *graph, bool *marked)
{
    int *stack = NEW(arena, int, graph->node_count), depth = 0;
    for (int v = 0; v < graph->node_count; v++)
        if (marked[v])
            stack[depth++] = v;
    while (depth > 0) {
        int v = stack[--depth];
        FOR_IN (e, graph, v) {
            int u = graph->edges[e].from;
            if (!marked[u]) {
                marked[u] = true;
                stack[depth++] = u;
            }
        }
    }
}

/* Searches from each of the first `roots` nodes that no earlier search has reached. */
static Search search_from(Arena *arena, const Graph *graph, int roots)
{
    int n = graph->node_count, finished = 0;
    Search search = {
        .preorder = NEW(arena, int, n),
        .postorder = NEW(arena, int, n),
        .pre = arena_ints(arena, n, -1),
        .post = arena_ints(arena, n, -1),
        .parent = arena_ints(arena, n, -1),
    };
    int *next_edge = COPY(arena, graph->first_out, n);

    for (int root = 0; root < roots; root++) {
        for (int v = search.pre[root] < 0 ? root : -1; v >= 0;) {
            if (search.pre[v] < 0) {
                search.pre[v] = search.count;
                search.preorder[search.count++] = v;
            }
            if (next_edge[v] == graph->first_out[v + 1]) {
                search.post[v] = finished;
                search.postorder[finished++] = v;
                v = search.parent[v];
                continue;
            }
            int w = graph->edges[next_edge[v]++].to;
            if (search.pre[w] < 0) {
                search.parent[w] = v;
                v = w;
            }
        }
    }
    return search;
}

Search graph_search(Arena *arena, const Graph *graph)
{
    return search_from(arena, graph, graph->node_count > 0);
}

/* Kosaraju's algorithm: in reverse post-order, each unclaimed node claims its ancestors. */
Components graph_components(Arena *arena, const Graph *graph)
{
    int n = graph->node_count;
    Search search = search_from(arena, graph, n);
    Components components = {
        .of = arena_ints(arena, n, -1),
        .first = NEW(arena, int, n + 1),
        .nodes = NEW(arena, int, n),
    };

    int *stack = NEW(arena, int, n), claimed = 0;
    for (int i = n - 1; i >= 0; i--) {
        int head = search.postorder[i], depth = 0;
        if (components.of[head] >= 0)
            continue;
        components.of[head] = components.count;
        for (stack[depth++] = head; depth > 0; claimed++) {
            int v = stack[--depth];
            FOR_IN (e, graph, v) {
                int u = graph->edges[e].from;
                if (components.of[u] < 0) {
                    components.of[u] = components.count;
                    stack[depth++] = u;
                }
            }
        }
        components.first[components.count++] = claimed;
    }

    /* `first` holds each component's end, and moves to its start as it is filled. */
    components.first[components.count] = n;
    for (int i = 0; i < n; i++) {
        int v = search.postorder[i];
        components.nodes[--components.first[components.of[v]]] = v;
    }
    return components;
}

bool component_is_cyclic(const Graph *graph, const Components *components, int component)
{
    int head = components->nodes[components->first[component]];
    FOR_IN (e, graph, head)
        if (components->of[graph->edges[e].from] == component)
            return true;
    return false;
}
