/* Components, dominators and loops, against their definitions. */
#include "testing.h"

#include "graph/loops.h"

#define ROUNDS 600
#define MOST_NODES 24

typedef uint32_t Set;

static bool has(Set set, int node)
{
    return set >> node & 1;
}

/* The nodes on paths from `start` that avoid a node. */
static Set reached(const Graph *graph, int start, int avoided)
{
    Set set = start == avoided ? 0 : 1U << start;
    for (Set before = 0; set != before;) {
        before = set;
        for (int e = 0; e < graph->edge_count; e++)
            if (has(set, graph->edges[e].from) && graph->edges[e].to != avoided)
                set |= 1U << graph->edges[e].to;
    }
    return set;
}

static Set dominated(const Graph *graph, int node)
{
    return reached(graph, 0, -1) & ~reached(graph, 0, node);
}

static Graph small_graph(void)
{
    return random_graph(1 + random_below(MOST_NODES), 2 + random_below(3));
}

static void components_are_the_nodes_that_reach_each_other(void **state UNUSED)
{
    for (int round = 0; round < ROUNDS; round++) {
        Graph graph = small_graph();
        Components components = graph_components(&arena, &graph);
        for (int i = 0; i < graph.node_count; i++) {
            int v = components.nodes[i], c = components.of[v];
            assert_in_range(i, components.first[c], components.first[c + 1] - 1);
            for (int w = 0; w < graph.node_count; w++)
                assert_int_equal(components.of[w] == c,
                                 has(reached(&graph, v, -1), w) && has(reached(&graph, w, -1), v));
            bool cyclic = false;
            FOR_OUT (e, &graph, v) {
                assert_true(components.of[graph.edges[e].to] >= c);
                cyclic |= has(reached(&graph, graph.edges[e].to, -1), v);
            }
            assert_int_equal(component_is_cyclic(&graph, &components, c), cyclic);
        }
    }
}

static void a_dominator_is_on_every_path(void **state UNUSED)
{
    for (int round = 0; round < ROUNDS; round++) {
        Graph graph = small_graph();
        Search search = graph_search(&arena, &graph);
        Dominators tree = dominators_find(&arena, &graph, &search);
        for (int a = 0; a < graph.node_count; a++) {
            Set below = dominated(&graph, a);
            for (int b = 0; b < graph.node_count; b++)
                assert_int_equal(dominates(&tree, a, b), has(below, b));
        }
    }
}

static void a_post_dominator_is_on_every_path_to_the_exit(void **state UNUSED)
{
    for (int round = 0; round < ROUNDS; round++) {
        Graph graph = small_graph();
        int n = graph.node_count;
        bool *exits = NEW(&arena, bool, n);
        exits[n - 1] = true;
        Graph reverse = graph_reverse(&arena, &graph, exits);
        Search search = graph_search(&arena, &reverse);
        Dominators tree = dominators_find(&arena, &reverse, &search);
        graph_mark_ancestors(&arena, &graph, exits);
        for (int b = 0; b < n; b++) {
            assert_int_equal(exits[b], has(reached(&graph, b, -1), n - 1));
            for (int a = 0; a < n; a++)
                assert_int_equal(dominates(&tree, a + 1, b + 1),
                                 exits[b] && !has(reached(&graph, b, a), n - 1));
        }
    }
}

/* The head, and what reaches a back edge without passing it; empty if there is no back edge. */
static Set natural_loop(const Graph *graph, int head)
{
    Set below = dominated(graph, head), latches = 0, body = 0;
    FOR_IN (e, graph, head)
        latches |= below & 1U << graph->edges[e].from;
    for (int v = 0; v < graph->node_count; v++)
        if (has(below, v) && (reached(graph, v, head) & latches))
            body |= 1U << v;
    return latches ? body | 1U << head : 0;
}

static void loops_are_the_natural_ones(void **state UNUSED)
{
    int nested = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Graph graph = small_graph();
        Search search = graph_search(&arena, &graph);
        Dominators tree = dominators_find(&arena, &graph, &search);
        Loops loops = loops_find(&arena, &graph, &search, &tree);
        int depth[MOST_NODES] = {0};
        for (int head = 0; head < graph.node_count; head++) {
            Set body = natural_loop(&graph, head);
            assert_int_equal(loops_is_head(&loops, head), body != 0);
            for (int v = 0; body && v < graph.node_count; v++) {
                assert_int_equal(loop_contains(&loops, loops.of[head], v), has(body, v));
                depth[v] += has(body, v);
            }
            if (body)
                assert_int_equal(loops.at[loops.of[head]].size, __builtin_popcount(body));
        }
        for (int v = 0; v < graph.node_count; v++) {
            assert_int_equal(loops_depth(&loops, v), depth[v]);
            nested += depth[v] > 2;
        }
    }
    assert_true(nested > 0);
}

/* Every node of a chain goes back to the one before, so the loops nest all the way down. */
static void a_deep_graph_needs_no_deep_stack(void **state UNUSED)
{
    const int n = 300000;
    VECTOR(Edge) edges = {0};
    for (int v = 0; v < n; v++) {
        PUSH(&arena, edges, (Edge){v, v + 1 < n ? v + 1 : v});
        PUSH(&arena, edges, (Edge){v, v > 0 ? v - 1 : v});
    }
    Graph graph = graph_make(&arena, n, edges.at, edges.count);
    Search search = graph_search(&arena, &graph);
    Dominators tree = dominators_find(&arena, &graph, &search);
    Loops loops = loops_find(&arena, &graph, &search, &tree);
    assert_int_equal(graph_components(&arena, &graph).count, 1);
    assert_int_equal(tree.parent[n - 1], n - 2);
    assert_int_equal(loops_depth(&loops, n - 1), n);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(components_are_the_nodes_that_reach_each_other),
        TEST(a_dominator_is_on_every_path),
        TEST(a_post_dominator_is_on_every_path_to_the_exit),
        TEST(loops_are_the_natural_ones),
        TEST(a_deep_graph_needs_no_deep_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
