/* What the cmocka programs share: an arena, and seeded random numbers and graphs. */
#pragma once

#include "base/vector.h"
#include "graph/graph.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static Arena arena;
static uint64_t random_state = 1;

/* Each test starts from the same seed, with an empty arena. */
static inline int start_afresh(void **state)
{
    (void)state;
    arena_free(&arena);
    random_state = 1;
    return 0;
}

#define TEST(function) cmocka_unit_test_teardown(function, start_afresh)
#define UNUSED __attribute__((unused))

static inline int random_below(int bound)
{
    random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((random_state >> 33) % (uint64_t)bound);
}

/* In (0, 1]. */
static inline double random_share(void)
{
    return (random_below(1000) + 1) / 1000.0;
}

/* Edges go anywhere, so there are self loops, parallel edges, irreducible cycles and nodes that
 * the root does not reach. */
static inline Graph random_graph(int nodes, int most_degree)
{
    VECTOR(Edge) edges = {0};
    for (int v = 0; v < nodes; v++)
        for (int left = random_below(most_degree + 1); left > 0; left--)
            PUSH(&arena, edges,
                 (Edge){v, left == 1 && v + 1 < nodes ? v + 1 : random_below(nodes)});
    return graph_make(&arena, nodes, edges.at, edges.count);
}

#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double got = (actual), wanted = (expected);                                                \
        if (!(fabs(got - wanted) <= (tolerance)*fabs(wanted) + 1e-14))                             \
            fail_msg("expected %.17g, got %.17g", wanted, got);                                    \
    } while (0)
