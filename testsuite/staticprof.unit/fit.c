/* The fitter of partial counts, against random walks through random graphs. */
#include "profile/fit.h"

#include "testing.h"

#define ROUNDS 150

/* Every block leads to the next, and only the last returns. */
static FunctionAnalysis random_function(void)
{
    int blocks = 2 + random_below(15);
    VECTOR(Edge) edges = {0};
    Function *fn = NEW(&arena, Function, 1);
    for (int b = 0; b + 1 < blocks; b++) {
        PUSH(&arena, edges, (Edge){b, b + 1});
        if (random_below(3))
            PUSH(&arena, edges, (Edge){b, random_below(blocks)});
    }
    fn->cfg = graph_make(&arena, blocks, edges.at, edges.count);
    fn->kinds = memset(NEW(&arena, uint8_t, edges.count), KIND_CASE, edges.count);
    fn->first_statement = NEW(&arena, int, blocks + 1);
    FunctionAnalysis analysis = {.fn = fn};
    analysis.cfg.loops.of = arena_ints(&arena, blocks, -1);
    return analysis;
}

static Circulation random_estimate(const FunctionAnalysis *analysis)
{
    Profile estimate = {.probability = NEW(&arena, double, analysis->fn->cfg.edge_count)};
    for (int e = 0; e < analysis->fn->cfg.edge_count; e++)
        estimate.probability[e] = random_share();
    return circulation_make(&arena, analysis, &estimate);
}

/* By wire. */
static double *walk(const Circulation *circulation, int calls)
{
    const Graph *cfg = &circulation->fn->cfg;
    double *counts = NEW(&arena, double, circulation->wiring.wires.count);
    counts[ENTRY_WIRE] = counts[circulation->wiring.wires.count - 1] = calls;
    for (int call = 0; call < calls; call++) {
        for (int b = 0; counts[circulation->of_block[b]]++, graph_out_degree(cfg, b);) {
            int e = cfg->first_out[b] + (graph_out_degree(cfg, b) > 1 && random_below(3) == 0);
            counts[circulation->of_edge[e]]++;
            b = cfg->edges[e].to;
        }
    }
    return counts;
}

static void observe(Observations *list, int wire, double count, double trust)
{
    Summand *term = NEW(&arena, Summand, 1);
    *term = (Summand){0, wire, 1};
    PUSH(&arena, *list, (Observation){term, 1, count, SEEN_EXACTLY, trust});
}

static void assert_conserved(const Circulation *circulation)
{
    double *excess = NEW(&arena, double, circulation->wiring.node_count), most = 1;
    for (int w = 0; w < circulation->wiring.wires.count; w++) {
        assert_true(circulation->flow[w] >= 0);
        excess[circulation->wiring.wires.at[w].from] -= circulation->flow[w];
        excess[circulation->wiring.wires.at[w].to] += circulation->flow[w];
        most = fmax(most, circulation->flow[w]);
    }
    for (int v = 0; v < circulation->wiring.node_count; v++)
        assert_true(fabs(excess[v]) < 1e-9 * most);
}

static void what_was_seen_is_kept_and_the_rest_is_conserved(void **state UNUSED)
{
    for (int round = 0; round < ROUNDS; round++) {
        FunctionAnalysis analysis = random_function();
        Circulation circulation = random_estimate(&analysis);
        const double *counts = walk(&circulation, 1 + random_below(300));
        Observations seen = {0};
        for (int w = 0; w < circulation.wiring.wires.count; w++)
            if (w == ENTRY_WIRE || random_below(3) == 0)
                observe(&seen, w, counts[w], 1);
        circulation_fit(&circulation, seen, WEIGHING_OF_COUNTS);
        for (int w = 0; w < circulation.wiring.wires.count; w++)
            if (circulation.is_known[w])
                assert_true(fabs(circulation.flow[w] - counts[w]) < 1e-6);
        circulation_tidy(&circulation, (Negligible){.flow = 1e-6});
        assert_conserved(&circulation);
        for (int i = 0; i < seen.count; i++)
            assert_true(fabs(circulation.flow[seen.at[i].terms->wire] - seen.at[i].value) <
                        0.01 + 1e-4 * seen.at[i].value);
    }
}

static void right_counts_overrule_a_wrong_one(void **state UNUSED)
{
    for (int round = 0; round < ROUNDS; round++) {
        FunctionAnalysis analysis = random_function();
        Circulation circulation = random_estimate(&analysis);
        const double *counts = walk(&circulation, 100);
        int wrong = circulation.of_block[random_below(analysis.fn->cfg.node_count)];
        Observations seen = {0};
        for (int w = 0; w < circulation.wiring.wires.count; w++)
            observe(&seen, w, w == wrong ? 2 * counts[w] + 7 : counts[w], w == wrong ? 0.5 : 1);
        assert_true(circulation_fit(&circulation, seen, WEIGHING_OF_COUNTS));
        for (int w = 0; w < circulation.wiring.wires.count; w++)
            assert_true(fabs(circulation.flow[w] - counts[w]) < 1e-6);
    }
}

static void calls_alone_leave_the_estimate_as_it_is(void **state UNUSED)
{
    for (int round = 0; round < ROUNDS; round++) {
        FunctionAnalysis analysis = random_function();
        Circulation circulation = random_estimate(&analysis);
        Observations seen = {0};
        observe(&seen, ENTRY_WIRE, 5000, 1);
        circulation_scale(&circulation, 5000);
        circulation_fit(&circulation, seen, WEIGHING_OF_COUNTS);
        for (int w = 0; w < circulation.wiring.wires.count; w++)
            if (circulation.expected[w] > 1e-5)
                assert_near(circulation.flow[w], 5000 * circulation.expected[w], 1e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(what_was_seen_is_kept_and_the_rest_is_conserved),
        TEST(right_counts_overrule_a_wrong_one),
        TEST(calls_alone_leave_the_estimate_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
