/* The tests of one condition leave for two places alone, the first by true edges and the second by
 * false ones. So do those of `if (a) if (b)`, which only the source's brackets tell apart. */
#include "analysis/branch_sites.h"

#include "base/text.h"
#include "ir/values.h"

#include <stdlib.h>

#define MOST_BLOCKS 96 /* of one condition */

typedef struct {
    Arena *arena;
    SourceText *text;
    const FunctionAnalysis *analysis;
    const Function *fn;
    const CfgInfo *cfg;
} Finder;

static bool has(Ints list, int item)
{
    for (int i = 0; i < list.count; i++)
        if (list.at[i] == item)
            return true;
    return false;
}

static const char *text_at(const Finder *in, const Node *node)
{
    return source_from(in->text, analysis_unit(in->analysis), node_location(in->fn, node),
                       node->column);
}

static int by_flow(const void *a, const void *b, void *search)
{
    const int *post = ((const Search *)search)->post;
    return post[*(const int *)b] - post[*(const int *)a];
}

/* The blocks on the ways from `first` to `last`; none if they are too many, or hold a cycle. */
static Ints blocks_between(const Finder *in, int first, int last)
{
    Ints blocks = {0};
    PUSH(in->arena, blocks, last);
    for (int i = 0; i < blocks.count; i++) {
        if (blocks.at[i] == first)
            continue;
        FOR_IN (e, &in->fn->cfg, blocks.at[i]) {
            int from = in->fn->cfg.edges[e].from;
            if (blocks.count == MOST_BLOCKS ||
                in->cfg->search.post[from] <= in->cfg->search.post[blocks.at[i]])
                return (Ints){0};
            if (!has(blocks, from))
                PUSH(in->arena, blocks, from);
        }
    }
    qsort_r(blocks.at, blocks.count, sizeof(int), by_flow, (void *)&in->cfg->search);
    return blocks;
}

/* The tests from `first` to `last` as one condition; without blocks if they are none. */
static Fork fork_between(const Finder *in, int first, int last)
{
    const Function *fn = in->fn;
    Fork fork = {.blocks = blocks_between(in, first, last)};
    for (int i = 0; i < fork.blocks.count; i++) {
        FOR_OUT (e, &fn->cfg, fork.blocks.at[i]) {
            int to = edge_target(fn, e), kind = fn->kinds[e];
            if (!edge_is_ordinary(fn, e) || (to != first && has(fork.blocks, to)))
                continue;
            if (kind > KIND_FALSE ||
                in->cfg->through[to] !=
                    in->cfg->through[edge_target(fn, block_edge(fn, last, kind))])
                return (Fork){0};
            Ints *side = kind == KIND_TRUE ? &fork.holding : &fork.failing;
            PUSH(in->arena, *side, e);
        }
    }
    return fork;
}

static bool does_only_tests(const Function *fn, Ints blocks)
{
    for (int i = 1; i < blocks.count; i++)
        FOR_STATEMENTS (node, fn, blocks.at[i])
            if (node->op == OP_CALL && node->type == TY_VOID && !node->extra)
                return false;
    return true;
}

static int last_line_of(const Function *fn, const Node *test, int least)
{
    FOR_STATEMENTS (node, fn, test->block)
        least = node->file == test->file && node->line > least ? node->line : least;
    return least;
}

/* The longest condition that starts with a block's test. Without the source, it takes tests on the
 * lines that it has reached so far. A macro's are all at one place, whichever `if` they are of. */
static Fork condition_from(const Finder *in, int first)
{
    const Function *fn = in->fn;
    const Node *start = block_ending(fn, first, OP_IF);
    Fork best = fork_between(in, first, first);
    Position end = source_condition_end(in->text, analysis_unit(in->analysis),
                                        node_location(fn, start), start->column);
    int reach = last_line_of(fn, start, 0), seen[MOST_BLOCKS] = {first}, count = 1;
    for (int i = 0; i < count; i++) {
        const Node *test = i ? block_ending(fn, seen[i], OP_IF) : NULL;
        if (test && (test->file != start->file || test->line > (end.line ? end.line : reach) ||
                     (test->line == end.line && test->column > end.column)))
            continue;
        Fork longer = test ? fork_between(in, first, seen[i]) : (Fork){0};
        /* If every way leads to this test, it starts a condition of its own. */
        if (longer.holding.count + longer.failing.count == 2 ||
            ((!end.line || start->key) && !does_only_tests(fn, longer.blocks)))
            continue;
        best = longer.blocks.count > best.blocks.count ? longer : best;
        reach = test ? last_line_of(fn, test, reach) : reach;
        FOR_OUT (e, &fn->cfg, seen[i]) {
            int to = edge_target(fn, e);
            if (count < MOST_BLOCKS && edge_is_ordinary(fn, e) &&
                !has((Ints){seen, count, 0}, to) && dominates(&in->cfg->dominators, first, to) &&
                !loops_is_head(&in->cfg->loops, to))
                seen[count++] = to;
        }
    }
    return best;
}

/* The PHI of one of GCC's own variables that a block tests, or NULL. */
static const Node *tested_temporary(const Finder *in, int block)
{
    const Node *value = condition_of(in->fn, block_ending(in->fn, block, OP_IF)).left;
    for (int depth = 0; depth < VALUE_DEPTH && !value->name &&
                        (value->op == OP_COPY || value->op == OP_CONVERT || value->op == OP_EXPECT);
         depth++)
        value = node_operand(in->fn, value, 0);
    return value->op == OP_PHI && !value->name && value->block > 0 &&
                   !loops_is_head(&in->cfg->loops, value->block)
               ? value
               : NULL;
}

/* The tests that choose among the literals of such a PHI. */
static Fork operands_of(const Finder *in, int block, const Node *phi)
{
    const Function *fn = in->fn;
    Condition condition = condition_of(fn, block_ending(fn, block, OP_IF));
    Fork fork = {.blocks = blocks_between(in, in->cfg->dominators.parent[phi->block], phi->block)};
    int64_t left, right;
    int operand = 0;
    if (!fork.blocks.count-- || !value_literal(fn, condition.right, &right))
        return (Fork){0};
    FOR_IN (e, &fn->cfg, phi->block) {
        if (!value_literal(fn, node_operand(fn, phi, operand++), &left))
            return (Fork){0};
        Ints *side = comparison_holds(condition.op, left, right) ? &fork.holding : &fork.failing;
        PUSH(in->arena, *side, e);
    }
    return fork.holding.count && fork.failing.count ? fork : (Fork){0};
}

/* 2 if a side of a ?: is a constant, 1 if it is a variable, and otherwise 0. GCC 16 gives it
 * straight to the variable that takes it, so only the source tells it from an `if`. */
static int plainness(const Finder *in, const Node *test, EdgeKind side)
{
    const Function *fn = in->fn;
    int block = edge_target(fn, block_edge(fn, test->block, side));
    const Node *only = &fn->nodes[fn->first_statement[block]];
    if (fn->first_statement[block + 1] != fn->first_statement[block] + 1 ||
        (only->op != OP_COPY && only->op != OP_LOAD) || only->line != test->line ||
        (!only->name && only->column != test->column))
        return 0;
    const char *at = only->name ? text_at(in, test) : "?";
    if (!at || (*at != '?' && *at != ':'))
        return 0;
    int op = node_operand(fn, only, 0)->op;
    if (op == OP_INTEGER || op == OP_REAL || op == OP_STRING || op == OP_ADDRESS ||
        op == OP_FUNCTION)
        return 2;
    return only->op == OP_COPY || op == OP_GLOBAL || op == OP_LOCAL;
}

/* GCC makes `c ? 0 : f()` into `!c ? f() : 0`, so the true side is then written after the colon.
 * Gives 1 if it has done so, 0 if not, and -1 if that cannot be told. */
static int is_swapped(const Finder *in, const Node *test)
{
    const Function *fn = in->fn;
    const char *at =
        plainness(in, test, KIND_FALSE) > plainness(in, test, KIND_TRUE) ? text_at(in, test) : NULL;
    if (!at)
        return 0;
    FOR_STATEMENTS (node, fn, edge_target(fn, block_edge(fn, test->block, KIND_TRUE))) {
        if (node->line != test->line || node->column == test->column || !*at || !strchr("?:", *at))
            continue;
        for (int i = 0; at[i] && i < node->column - test->column; i++)
            if (at[i] == ':' && at[++i] != ':')
                return 1;
        return 0;
    }
    return -1;
}

/* Fortran's `do while (c)` is `if (!c) exit`. */
static bool is_negated_loop_test(const Finder *in, const BranchSite *site)
{
    const Unit *unit = analysis_unit(in->analysis);
    int stay = staying_edge(in->cfg, site->last);
    return unit_is_fortran(unit) && stay >= 0 && stay != site->holds &&
           (source_opens_loop(in->text, unit, site->place) ||
            (!*source_line(in->text, unit, site->place) && in->analysis->controls[site->last]));
}

static void swap_sides(Fork *fork)
{
    *fork = (Fork){fork->blocks, fork->failing, fork->holding};
}

static void take_lines(const Function *fn, const Node *start, Ints blocks, BranchSite *site)
{
    for (int i = 0; i < blocks.count; i++) {
        const Node *test = block_ending(fn, blocks.at[i], OP_IF);
        if (!test || test->file != start->file || !test->line)
            continue;
        site->place.line = test->line < site->place.line ? test->line : site->place.line;
        site->last_line = last_line_of(fn, test, site->last_line);
    }
}

static BranchSite site_from(const Finder *in, int first)
{
    const Function *fn = in->fn;
    const Node *start = block_ending(fn, first, OP_IF);
    BranchSite site = {node_location(fn, start), start->column, .tests = condition_from(in, first)};
    site.last = site.tests.blocks.at[site.tests.blocks.count - 1];
    site.holds = block_edge(fn, site.last, KIND_TRUE);
    const Node *phi = first == site.last ? tested_temporary(in, first) : NULL;
    if (phi)
        site.operands = operands_of(in, first, phi);
    take_lines(fn, start, site.tests.blocks, &site);
    take_lines(fn, start, site.operands.blocks, &site);
    int swapped = is_swapped(in, block_ending(fn, site.last, OP_IF));
    site.is_unclear = swapped < 0;
    if (swapped > 0 || is_negated_loop_test(in, &site)) {
        swap_sides(&site.tests);
        swap_sides(&site.operands);
        site.holds = other_edge(fn, site.holds);
    }
    return site;
}

BranchSites branch_sites_find(Arena *arena, SourceText *text, const FunctionAnalysis *analysis)
{
    const Function *fn = analysis->fn;
    const Search *search = &analysis->cfg.search;
    Finder in = {arena, text, analysis, fn, &analysis->cfg};
    BranchSites sites = {.of = arena_ints(arena, fn->cfg.node_count, -1)};
    int *user = arena_ints(arena, fn->cfg.node_count, -1); /* the test that a block works for */
    for (const int *b = search->postorder; b < search->postorder + search->count; b++) {
        const Node *phi =
            user[*b] < 0 && block_ending(fn, *b, OP_IF) ? tested_temporary(&in, *b) : NULL;
        Ints before =
            phi ? blocks_between(&in, in.cfg->dominators.parent[phi->block], *b) : (Ints){0};
        for (int i = 0; i < before.count - 1; i++)
            user[before.at[i]] = *b;
    }
    for (int i = search->count - 1; i >= 0; i--) {
        int b = search->postorder[i];
        const Node *test = block_ending(fn, b, OP_IF);
        if (!test || !test->line || sites.of[b] >= 0 || user[b] >= 0)
            continue;
        BranchSite site = site_from(&in, b);
        for (int k = 0; k < site.tests.blocks.count; k++)
            sites.of[site.tests.blocks.at[k]] = sites.all.count;
        PUSH(arena, sites.all, site);
    }
    for (int b = 0; b < fn->cfg.node_count; b++)
        sites.of[b] = user[b] >= 0 ? sites.of[user[b]] : sites.of[b];
    return sites;
}

bool branch_site_is_loop(const FunctionAnalysis *analysis, const BranchSite *site)
{
    return analysis->controls[site->last] &&
           staying_edge(&analysis->cfg, site->last) == site->holds;
}

const BranchSite *branch_site_at(const FunctionAnalysis *analysis, const BranchSites *sites,
                                 Location place, int column)
{
    const BranchSite *best = NULL;
    int least = 0;
    for (const BranchSite *site = sites->all.at; site < sites->all.at + sites->all.count; site++) {
        if (place.line < site->place.line || place.line > site->last_line ||
            !text_equal(site->place.file, place.file))
            continue;
        bool is_loop = branch_site_is_loop(analysis, site);
        int rank = (site->place.line != place.line) << 10 | (is_loop && !column) << 9 |
                   abs(site->column - (column < UINT8_MAX ? column : UINT8_MAX));
        if (!best || rank < least) {
            best = site;
            least = rank;
        }
    }
    return best;
}

double branch_site_probability(const BranchSite *site, const double *edge_frequency)
{
    double held = 0, failed = 0;
    for (int i = 0; i < site->tests.holding.count; i++)
        held += edge_frequency[site->tests.holding.at[i]];
    for (int i = 0; i < site->tests.failing.count; i++)
        failed += edge_frequency[site->tests.failing.at[i]];
    return held > 0 ? held / (held + failed) : 0;
}
