/* Each test of a function as an expression, and the trip counts of loops as formulas. */
#pragma once

#include "analysis/evolution.h"

typedef struct {
    /* As evolution_test gives it, in terms of loop counters; and the same supposing that nothing
     * wraps, or NULL if that changes nothing. */
    const Expression *exact, *unwrapped;
    const Expression *bytes; /* of a vector, if it tests whether that is full; or NULL */
    bool counts; /* it can leave its loop, every pass runs it, and the loop's variables decide it */
    int next_exit; /* the block of the loop's next such test, or -1 */
} Test;

typedef struct {
    const Evolution *evolution;
    Test *at;        /* by block */
    int *first_exit; /* by loop: the block of its first test that counts, or -1 */
    int *exits;      /* by loop: its ways out, but for those that end at once in a call */
} Tests;

Tests tests_find(Arena *arena, const Evolution *evolution);

/* Whether every pass of a loop runs the block, or the head of the inner loop that holds it. */
bool runs_on_every_pass(const CfgInfo *cfg, int block, int loop);

/* The loop goes on while `first + k * step  op  bound`, for k = 0, 1, 2 and so on, supposing that
 * nothing wraps. */
typedef struct {
    const Atom *counter; /* NULL if the test is not of this form */
    const Expression *first, *step, *bound;
    Op op;
} Induction;

Induction induction_of(const Tests *tests, int block);

/* How many times a test that counts stays in its loop, in terms of what does not change in that
 * loop; or NULL. It supposes that nothing wraps and that the loop runs at all. */
const Expression *test_formula(const Tests *tests, int block);

/* How many times the body of a loop runs for one entry: the least that its tests allow. */
const Expression *loop_formula(const Tests *tests, int loop);

/* A test at the bottom of its loop holds once less often than the body runs. */
static inline int passes_beyond_stays(const CfgInfo *cfg, int block)
{
    return edge_goes_back(cfg, staying_edge(cfg, block));
}
