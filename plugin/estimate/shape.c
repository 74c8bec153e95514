#include "estimate/shape.h"

#include "estimate/fate.h"
#include "estimate/trips.h"

/* Every call has an abnormal edge to a dispatcher, and that has one back to each setjmp. */
static Graph without_false_cycles(Arena *arena, const Function *fn)
{
    bool *keep = NEW(arena, bool, fn->cfg.edge_count);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        bool has_normal_way_in = b == 0;
        FOR_IN (e, &fn->cfg, b)
            has_normal_way_in |= fn->kinds[e] != KIND_ABNORMAL;
        FOR_IN (e, &fn->cfg, b)
            keep[e] = fn->kinds[e] != KIND_ABNORMAL || !has_normal_way_in;
    }
    return graph_filter(arena, &fn->cfg, keep);
}

/* Exceptions and calls that never return are left out, or they would hide every join. */
static Dominators find_post_dominators(Arena *arena, const Function *fn)
{
    int n = fn->cfg.node_count;
    bool *exits = NEW(arena, bool, n), *keep = NEW(arena, bool, fn->cfg.edge_count);
    bool returns = false;
    for (int b = 0; b < n; b++)
        returns |= exits[b] = block_ending(fn, b, OP_RETURN);
    for (int b = 0; b < n && !returns; b++)
        exits[b] = block_ways(fn, b) == 0;
    for (int e = 0; e < fn->cfg.edge_count; e++)
        keep[e] = edge_is_ordinary(fn, e);

    Graph ordinary = graph_filter(arena, &fn->cfg, keep);
    Graph reversed = graph_reverse(arena, &ordinary, exits);
    Search search = graph_search(arena, &reversed);
    return dominators_find(arena, &reversed, &search);
}

static bool is_empty(const Function *fn, int block)
{
    FOR_STATEMENTS (node, fn, block)
        if (op_does_work(node->op))
            return false;
    return true;
}

static int *look_through_empty_blocks(Arena *arena, const Shape *shape)
{
    const Function *fn = shape->fn;
    int *through = NEW(arena, int, fn->cfg.node_count);
    for (int b = 0; b < fn->cfg.node_count; b++)
        through[b] = b;
    for (int i = 0; i < shape->search.count; i++) {
        int b = shape->search.postorder[i], next = block_successor(fn, b);
        if (next >= 0 && !loops_is_head(&shape->loops, b) && is_empty(fn, b))
            through[b] = through[next];
    }
    return through;
}

bool edge_exits_loop(const Shape *shape, int edge)
{
    Edge ends = shape->fn->cfg.edges[edge];
    int loop = shape->loops.of[ends.from];
    return loop >= 0 && !loop_contains(&shape->loops, loop, ends.to);
}

bool edge_goes_back(const Shape *shape, int edge)
{
    Edge ends = shape->fn->cfg.edges[edge];
    return dominates(&shape->dominators, shape->through[ends.to], ends.from);
}

int staying_edge(const Shape *shape, int block)
{
    if (!block_ending(shape->fn, block, OP_IF))
        return -1;
    int first = shape->fn->cfg.first_out[block];
    bool first_exits = edge_exits_loop(shape, first);
    return first_exits == edge_exits_loop(shape, first + 1) ? -1 : first + first_exits;
}

/* GCC lays out the test of a `for`, `while` or `do` below the body, so that its true edge leads up
 * the page; the test of a `break` or an assertion does not. Fortran's tests are found by their
 * counters. The earlier tests of `while (a && b)` leave for the same block as the last. */
static void find_loop_tests(Arena *arena, Shape *shape)
{
    const Function *fn = shape->fn;
    int *exit_block = arena_ints(arena, shape->loops.count, -1);
    for (int b = fn->cfg.node_count - 1; b >= 0; b--) {
        int stay = staying_edge(shape, b), loop = shape->loops.of[b];
        shape->stays[b] = -1;
        if (stay < 0)
            continue;

        Induction induction = induction_of(shape, b);
        if (induction.counter)
            shape->stays[b] = induction_stays(&induction);
        double passes = shape->stays[b] + 1;
        if (passes > 0 && (shape->passes[loop] == 0 || passes < shape->passes[loop]))
            shape->passes[loop] = passes;

        int head = shape->loops.at[loop].head;
        int leaves_to = shape->through[edge_target(fn, other_edge(fn, stay))];
        bool leads_up = fn->kinds[stay] == KIND_TRUE && edge_target(fn, stay) <= b;
        bool joins_test = fn->kinds[stay] == KIND_TRUE && leaves_to == exit_block[loop] &&
                          shape->controls[edge_target(fn, stay)];
        shape->controls[b] = leads_up || joins_test || (induction.counter && b == head);
        if (shape->controls[b])
            exit_block[loop] = leaves_to;
    }
}

Shape shape_analyze(Arena *arena, const Program *program, const Routine *routine)
{
    const Function *fn = routine->fn;
    int n = fn->cfg.node_count;
    Shape shape = {.program = program, .routine = routine, .fn = fn};
    shape.graph = without_false_cycles(arena, fn);
    shape.search = graph_search(arena, &shape.graph);
    shape.dominators = dominators_find(arena, &shape.graph, &shape.search);
    shape.post_dominators = find_post_dominators(arena, fn);
    shape.loops = loops_find(arena, &shape.graph, &shape.search, &shape.dominators);
    shape.through = look_through_empty_blocks(arena, &shape);

    shape.controls = NEW(arena, bool, n);
    shape.stays = NEW(arena, double, n);
    shape.passes = NEW(arena, double, shape.loops.count);
    find_loop_tests(arena, &shape);

    shape.fate = block_fates(arena, &shape);
    shape.warmth = block_warmth(arena, &shape);
    return shape;
}
