/* Finds loops from the inside out, walking back from each back edge to the head and stepping over
 * the loops already found (Tarjan 1974). Each edge is followed once. */
#include "graph/loops.h"

#include "base/vector.h"

/* The head of the outermost loop found so far around `node`, or the node itself. */
static int representative(int *merged_into, int node)
{
    while (merged_into[node] >= 0) {
        int above = merged_into[node];
        if (merged_into[above] >= 0)
            merged_into[node] = merged_into[above];
        node = above;
    }
    return node;
}

Loops loops_find(Arena *arena, const Graph *graph, const Search *search, const Dominators *tree)
{
    int *of = arena_ints(arena, graph->node_count, -1);
    int *merged_into = arena_ints(arena, graph->node_count, -1);
    VECTOR(Loop) loops = {0};
    Ints pending = {0};

    for (int i = 0; i < search->count; i++) {
        int head = search->postorder[i], loop = loops.count;
        FOR_IN (e, graph, head)
            if (dominates(tree, head, graph->edges[e].from))
                PUSH(arena, pending, graph->edges[e].from);
        if (!pending.count)
            continue;

        PUSH(arena, loops, (Loop){.head = head, .parent = -1, .size = 1});
        of[head] = loop;
        while (pending.count) {
            int v = representative(merged_into, pending.at[--pending.count]);
            if (v == head || search->pre[v] < 0)
                continue;
            merged_into[v] = head;
            if (of[v] < 0) {
                of[v] = loop;
                loops.at[loop].size++;
            } else {
                loops.at[of[v]].parent = loop;
                loops.at[loop].size += loops.at[of[v]].size;
            }
            FOR_IN (e, graph, v)
                PUSH(arena, pending, graph->edges[e].from);
        }
    }

    for (int loop = loops.count - 1; loop >= 0; loop--) {
        int parent = loops.at[loop].parent;
        loops.at[loop].depth = parent < 0 ? 1 : loops.at[parent].depth + 1;
    }
    return (Loops){loops.count, loops.at, of};
}
