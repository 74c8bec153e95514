/* The sparse solver, against Gauss-Jordan elimination with pivoting, in extended precision. */
#include "testing.h"

#include "graph/factors.h"
#include "graph/flow.h"

/* Every node without edges leaks, as do the last and a few others, so no flow is trapped. */
static FlowProblem random_problem(const Graph *graph)
{
    int n = graph->node_count;
    double *weight = NEW(&arena, double, graph->edge_count);
    double *source = NEW(&arena, double, n), *leak = NEW(&arena, double, n);
    for (int v = 0; v < n; v++) {
        bool leaks = v == n - 1 || graph_out_degree(graph, v) == 0 || random_below(20) == 0;
        double total = leak[v] = leaks ? random_share() : 0;
        FOR_OUT (e, graph, v)
            total += weight[e] = random_share();
        FOR_OUT (e, graph, v)
            weight[e] /= total;
        leak[v] /= total;
        source[v] = v == 0 || random_below(10) == 0 ? random_share() : 0;
    }
    return (FlowProblem){.weight = weight, .source = source, .leak = leak};
}

static const double *solve_dense(const Graph *graph, const FlowProblem *problem)
{
    enum {
        MOST = 200
    };
    static long double rows[MOST][MOST + 1];
    int n = graph->node_count;
    assert_true(n <= MOST);
    for (int v = 0; v < n; v++)
        for (int j = 0; j <= n; j++)
            rows[v][j] = j == n ? problem->source[v] : j == v;
    for (int e = 0; e < graph->edge_count; e++)
        rows[graph->edges[e].to][graph->edges[e].from] -= problem->weight[e];

    for (int k = 0; k < n; k++) {
        int best = k;
        for (int i = k; i < n; i++)
            best = fabsl(rows[i][k]) > fabsl(rows[best][k]) ? i : best;
        for (int j = 0; j <= n; j++) {
            long double held = rows[k][j];
            rows[k][j] = rows[best][j];
            rows[best][j] = held;
        }
        for (int i = 0; i < n; i++)
            for (int j = n; i != k && j >= k; j--)
                rows[i][j] -= rows[k][j] * rows[i][k] / rows[k][k];
    }
    double *flow = NEW(&arena, double, n);
    for (int v = 0; v < n; v++)
        flow[v] = (double)(rows[v][n] / rows[v][v]);
    return flow;
}

static void assert_solves(const Graph *graph, const FlowProblem *problem)
{
    Flow flow = flow_solve(&arena, graph, problem);
    const double *expected = solve_dense(graph, problem);
    assert_false(flow.approximate);
    for (int v = 0; v < graph->node_count; v++)
        assert_near(flow.node[v], expected[v], 1e-9);
}

/* All that the sources earn is the same, summed forwards or backwards. */
static void planned_factors_serve_changing_weights(void **state UNUSED)
{
    for (int round = 0; round < 300; round++) {
        Graph graph = random_graph(1 + random_below(40), 4);
        int n = graph.node_count;
        Components components = graph_components(&arena, &graph);
        Factors *factors = factors_plan(&arena, &graph, &components);
        for (int again = 0; again < 2; again++) {
            FlowProblem problem = random_problem(&graph);
            const double *expected = solve_dense(&graph, &problem);
            double *flow = arena_copy(&arena, problem.source, n, sizeof *flow);
            double *value = NEW(&arena, double, n), forwards = 0, backwards = 0;
            factors_update(factors, problem.weight);
            factors_forward(factors, flow);
            for (int v = 0; v < n; v++) {
                assert_near(flow[v], expected[v], 1e-6);
                value[v] = random_share();
                forwards += expected[v] * value[v];
            }
            factors_backward(factors, value);
            for (int v = 0; v < n; v++)
                backwards += problem.source[v] * value[v];
            assert_near(backwards, forwards, 1e-6);
        }
    }
    Graph tangle = random_graph(5000, 6);
    Components components = graph_components(&arena, &tangle);
    assert_null(factors_plan(&arena, &tangle, &components));
}

static void small_graphs_agree_with_a_dense_solve(void **state UNUSED)
{
    for (int round = 0; round < 1000; round++) {
        Graph graph = random_graph(1 + random_below(30), 4);
        FlowProblem problem = random_problem(&graph);
        assert_solves(&graph, &problem);
    }
}

/* These fill in until the solver turns to its own matrix. */
static void tangled_graphs_agree_with_a_dense_solve(void **state UNUSED)
{
    for (int round = 0; round < 10; round++) {
        Graph graph = random_graph(100 + random_below(100), 8 + 4 * round);
        FlowProblem problem = random_problem(&graph);
        assert_solves(&graph, &problem);
    }
}

/* Calls: weights above 1 are fine where they close no cycle. */
static void weights_need_not_be_probabilities(void **state UNUSED)
{
    for (int round = 0; round < 300; round++) {
        Graph graph = random_graph(1 + random_below(round % 30 ? 20 : 100), round % 30 ? 3 : 20);
        FlowProblem problem = random_problem(&graph);
        double *scale = NEW(&arena, double, graph.node_count);
        double *weight = NEW(&arena, double, graph.edge_count);
        for (int v = 0; v < graph.node_count; v++)
            scale[v] = random_share() + 0.1;
        for (int e = 0; e < graph.edge_count; e++)
            weight[e] = problem.weight[e] * scale[graph.edges[e].to] / scale[graph.edges[e].from];
        assert_solves(&graph, &(FlowProblem){.weight = weight, .source = problem.source});
    }
}

static void past_the_work_limit_no_flow_is_lost(void **state UNUSED)
{
    Graph graph = random_graph(200, 12);
    FlowProblem problem = random_problem(&graph);
    problem.work_limit = 10;
    Flow flow = flow_solve(&arena, &graph, &problem);
    assert_true(flow.approximate);
    const double *expected = solve_dense(&graph, &problem);
    double entering = 0, leaving = 0;
    for (int v = 0; v < graph.node_count; v++) {
        assert_near(flow.node[v], expected[v], 0.01);
        entering += problem.source[v];
        leaving += flow.node[v] * problem.leak[v];
    }
    assert_near(leaving, entering, 1e-9);
}

static Flow solve_loop(double leaving)
{
    static const Edge edges[] = {{0, 1}, {0, 2}, {1, 0}};
    Graph graph = graph_make(&arena, 3, edges, LENGTH(edges));
    FlowProblem problem = {
        .weight = (double[]){1 - leaving, leaving, 1},
        .source = (double[]){1, 0, 0},
        .leak = (double[]){0, 0, 1},
    };
    return flow_solve(&arena, &graph, &problem);
}

static void a_long_loop_loses_no_digits(void **state UNUSED)
{
    Flow flow = solve_loop(1e-18);
    assert_near(flow.node[0], 1e18, 1e-14);
    assert_near(flow.node[2], 1, 1e-14);
}

static void an_endless_loop_saturates(void **state UNUSED)
{
    Flow flow = solve_loop(0);
    assert_near(flow.node[0], FLOW_MAX, 0);
    assert_near(flow.node[2], 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(planned_factors_serve_changing_weights),
        TEST(small_graphs_agree_with_a_dense_solve),
        TEST(tangled_graphs_agree_with_a_dense_solve),
        TEST(weights_need_not_be_probabilities),
        TEST(past_the_work_limit_no_flow_is_lost),
        TEST(a_long_loop_loses_no_digits),
        TEST(an_endless_loop_saturates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
