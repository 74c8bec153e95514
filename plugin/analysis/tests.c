#include "analysis/tests.h"

#include "ir/values.h"

#define MOST_LATCHES 64

bool runs_on_every_pass(const CfgInfo *cfg, int block, int loop)
{
    const Loops *loops = &cfg->loops;
    for (int inner = loops->of[block]; inner != loop; inner = loops->at[inner].parent)
        block = loops->at[inner].head;
    int head = loops->at[loop].head;
    if (block != head && graph_in_degree(&cfg->fn->cfg, head) > MOST_LATCHES)
        return false;
    if (block == head)
        return true;
    FOR_IN (e, &cfg->fn->cfg, head) {
        int from = cfg->fn->cfg.edges[e].from;
        if (loop_contains(loops, loop, from) && !dominates(&cfg->dominators, block, from))
            return false;
    }
    return true;
}

typedef struct {
    const Evolution *evolution;
    int loop;
    const Atom *found;
} LoopScope;

static bool is_variable_of(const Atom *atom, int loop)
{
    return atom->kind == ATOM_PHI && atom->number == loop;
}

/* Passes over addresses: what a load gives does not follow from where it lies. */
static Visit finds_variable(void *context, const Atom *atom)
{
    LoopScope *search = context;
    if (!is_variable_of(atom, search->loop))
        return atom->kind == ATOM_LOAD || atom->kind == ATOM_LENGTH ? VISIT_NEXT : VISIT_OPERANDS;
    const Recurrence *recurrence = evolution_recurrence(search->evolution, atom);
    search->found = atom;
    return recurrence->step || recurrence->is_autonomous ? VISIT_STOP : VISIT_NEXT;
}

/* A variable of the loop that the value depends on and whose course is known, or NULL. */
static const Atom *variable_in(const Evolution *evolution, const Expression *value, int loop)
{
    LoopScope search = {evolution, loop, NULL};
    return expression_visit(value, finds_variable, &search) ? search.found : NULL;
}

static void count_exits(Tests *tests, int block)
{
    const CfgInfo *cfg = tests->evolution->cfg;
    FOR_OUT (e, &cfg->fn->cfg, block) {
        int to = edge_target(cfg->fn, e);
        if (!edge_is_ordinary(cfg->fn, e) ||
            (block_ways(cfg->fn, to) == 0 && !block_ending(cfg->fn, to, OP_RETURN) &&
             !tests->at[block].counts))
            continue;
        for (int loop = cfg->loops.of[block]; loop >= 0 && !loop_contains(&cfg->loops, loop, to);
             loop = cfg->loops.at[loop].parent)
            tests->exits[loop]++;
    }
}

Tests tests_find(Arena *arena, const Evolution *evolution)
{
    const CfgInfo *cfg = evolution->cfg;
    Tests tests = {evolution, NEW(arena, Test, cfg->graph.node_count),
                   arena_ints(arena, cfg->loops.count, -1), NEW(arena, int, cfg->loops.count)};
    for (int i = cfg->search.count - 1; i >= 0; i--) {
        int b = cfg->search.postorder[i], loop = cfg->loops.of[b];
        const Expression *plain = evolution_test(evolution, b);
        Test *test = &tests.at[b];
        test->exact = evolution_expand(evolution, plain);
        test->unwrapped = expression_unwrap(arena, test->exact);
        test->unwrapped = test->unwrapped == test->exact ? NULL : test->unwrapped;
        test->counts = staying_edge(cfg, b) >= 0 && variable_in(evolution, plain, loop) &&
                       runs_on_every_pass(cfg, b, loop);
        test->bytes = vector_bytes_tested(evolution, b);
        count_exits(&tests, b);
    }
    for (int i = 0; i < cfg->search.count; i++) {
        int b = cfg->search.postorder[i];
        if (tests.at[b].counts) {
            tests.at[b].next_exit = tests.first_exit[cfg->loops.of[b]];
            tests.first_exit[cfg->loops.of[b]] = b;
        }
    }
    return tests;
}

static bool at_first_pass(void *context, const Atom *atom, const Expression **replacement)
{
    const LoopScope *in = context;
    if (!is_variable_of(atom, in->loop))
        return false;
    *replacement = evolution_recurrence(in->evolution, atom)->start;
    return true;
}

static bool at_next_pass(void *context, const Atom *atom, const Expression **replacement)
{
    const LoopScope *in = context;
    if (!is_variable_of(atom, in->loop))
        return false;
    const Recurrence *recurrence = evolution_recurrence(in->evolution, atom);
    *replacement =
        expression_add(in->evolution->all->arena, recurrence->variable, 1, recurrence->step);
    return true;
}

static const Expression *substituted(const Evolution *evolution, const Expression *a, int loop,
                                     Replacer *replace)
{
    Arena *arena = evolution->all->arena;
    return expression_unwrap(
        arena, expression_substitute(arena, a, replace, &(LoopScope){evolution, loop, NULL}));
}

/* The loop goes on while `moving op bound`, where only `moving` holds the loop's variables. */
typedef struct {
    const Atom *variable; /* NULL if there is no such comparison */
    const Expression *moving, *bound;
    Op op;
} StayingTest;

/* One of the comparisons that must all give `*outcome` for a test to give it. Above -O0, GCC joins
 * `a < b && c < d` into one test. */
static const Atom *conjunct(const Expression *test, int part, bool *outcome)
{
    const Atom *compare = expression_base(test);
    const Atom *joined = compare && (compare->op == OP_EQ || compare->op == OP_NE) &&
                                 compare->operands[0]->constant == 0
                             ? expression_base(compare->operands[0])
                             : NULL;
    if (!joined || joined->type.bits != 1 || joined->kind != ATOM_OPERATION)
        return part == 0 ? compare : NULL;
    *outcome = *outcome == (compare->op == OP_NE);
    return joined->op == (*outcome ? OP_AND : OP_OR) && joined->operands[part]->constant == 0
               ? expression_base(joined->operands[part])
               : NULL;
}

static StayingTest staying_comparison(const Tests *tests, int block, int part)
{
    const Evolution *evolution = tests->evolution;
    Arena *arena = evolution->all->arena;
    const CfgInfo *cfg = evolution->cfg;
    int loop = cfg->loops.of[block];
    const Expression *test =
        tests->at[block].counts ? expression_unwrap(arena, evolution_test(evolution, block)) : NULL;
    bool outcome = cfg->fn->kinds[staying_edge(cfg, block)] == KIND_TRUE;
    const Atom *compare = conjunct(test, part, &outcome);
    if (!compare || !op_is_comparison(compare->op))
        return (StayingTest){0};

    Op op = outcome ? compare->op : comparison_negate(compare->op);
    const Expression *difference = compare->operands[0], *moving = expression_constant(arena, 0);
    for (int i = 0; i < difference->count; i++) {
        Expression term = {.terms = &difference->terms[i], .count = 1};
        if (evolution_varies(evolution, &term, loop))
            moving = expression_add(arena, moving, 1, &term);
    }
    const Expression *bound = expression_add(arena, moving, -1, difference);
    if (moving && moving->count == 1 && moving->terms->coefficient < 0)
        return (StayingTest){variable_in(evolution, moving, loop),
                             expression_scale(arena, moving, -1),
                             expression_scale(arena, bound, -1), comparison_swap(op)};
    return (StayingTest){variable_in(evolution, moving, loop), moving, bound, op};
}

static Induction as_induction(const Evolution *evolution, StayingTest test)
{
    if (!test.variable)
        return (Induction){0};
    int loop = test.variable->number;
    const Expression *step =
        expression_add(evolution->all->arena,
                       substituted(evolution, test.moving, loop, at_next_pass), -1, test.moving);
    const Expression *first = substituted(evolution, test.moving, loop, at_first_pass);
    if (!first || !test.bound || evolution_varies(evolution, step, loop) ||
        (step->count == 0 && step->constant == 0))
        return (Induction){0};
    return (Induction){test.variable, first, step, test.bound, test.op};
}

Induction induction_of(const Tests *tests, int block)
{
    Induction first = as_induction(tests->evolution, staying_comparison(tests, block, 0));
    return first.counter ? first
                         : as_induction(tests->evolution, staying_comparison(tests, block, 1));
}

static const Expression *quotient(Arena *arena, const Expression *a, const Expression *b)
{
    return expression_operate(arena, OP_DIV, signed_type(MOST_BITS), a, b);
}

static const Expression *counted_formula(Arena *arena, Induction induction)
{
    Op op = induction.op;
    bool is_constant = induction.step->count == 0;
    bool rises = is_constant ? induction.step->constant > 0 : op != OP_GT && op != OP_GE;
    if (op == OP_EQ || (op != OP_NE && rises != (op == OP_LT || op == OP_LE)))
        return NULL;
    const Expression *step = expression_scale(arena, induction.step, rises ? 1 : -1);
    const Expression *distance = expression_scale(
        arena, expression_add(arena, induction.bound, -1, induction.first), rises ? 1 : -1);
    /* A counter that starts beyond its bound reaches it only by wrapping. */
    if (op == OP_NE && expression_is_constant(distance) && distance->constant < 0)
        return NULL;
    if (op == OP_NE)
        return quotient(arena, distance, step);
    if (op == OP_LE || op == OP_GE)
        return quotient(arena, expression_add(arena, distance, 1, step), step);
    const Expression *whole = is_constant ? quotient(arena, distance, step) : NULL;
    bool divides = whole && whole->size <= distance->size && !expression_is_constant(whole);
    return divides
               ? whole
               : quotient(arena,
                          expression_offset(arena, expression_add(arena, distance, 1, step), -1),
                          step);
}

/* By how much a variable is multiplied on each pass, or less that by which it is divided; or 0. */
static Wide ratio_of(Arena *arena, const Recurrence *recurrence)
{
    const Expression *next = expression_unwrap(arena, recurrence->next);
    if (!next || next->count != 1 || next->terms->degree != 1)
        return 0;
    const Atom *atom = next->terms->factors[0];
    if (atom == expression_base(recurrence->variable))
        return next->terms->coefficient > 1 ? next->terms->coefficient : 0;
    if (atom->kind != ATOM_OPERATION || next->terms->coefficient != 1 ||
        !expressions_alike(atom->operands[0], recurrence->variable) ||
        !expression_is_constant(atom->operands[1]))
        return 0;
    Wide by = atom->operands[1]->constant;
    return atom->op == OP_DIV && by > 1                     ? -by
           : atom->op == OP_SHR && by > 0 && by < MOST_BITS ? -((Wide)1 << by)
                                                            : 0;
}

/* The least k for which `base` to the k reaches a / b. */
static const Expression *logarithm(Arena *arena, Wide base, const Expression *a,
                                   const Expression *b)
{
    const Expression *ratio =
        quotient(arena, expression_offset(arena, expression_add(arena, a, 1, b), -1), b);
    if (!ratio || base > INT32_MAX)
        return NULL;
    int k = 0;
    for (Wide power = 1; ratio->count == 0 && power < ratio->constant; power *= base)
        k++;
    Atom atom = {ATOM_LOGARITHM, .type = signed_type(8), .number = (int)base, .block = -1,
                 .operands = {ratio}};
    return ratio->count ? expression_atom(arena, atom, 0) : expression_constant(arena, k);
}

static const Expression *geometric_formula(const Evolution *evolution, StayingTest test)
{
    Arena *arena = evolution->all->arena;
    const Recurrence *recurrence = evolution_recurrence(evolution, test.variable);
    Wide ratio = ratio_of(arena, recurrence);
    const Expression *start = expression_unwrap(arena, recurrence->start);
    /* The test may be of the variable as the pass leaves it, as at the bottom of a loop. */
    bool is_late = expressions_alike(test.moving, expression_unwrap(arena, recurrence->next));
    if (!ratio || !(is_late || expressions_alike(test.moving, recurrence->variable)))
        return NULL;
    const Expression *count = NULL;
    if (ratio > 0 && (test.op == OP_LT || test.op == OP_LE || test.op == OP_NE))
        count =
            logarithm(arena, ratio, expression_offset(arena, test.bound, test.op == OP_LE), start);
    if (ratio < 0 && (test.op == OP_GT || test.op == OP_GE || test.op == OP_NE))
        count = logarithm(arena, -ratio, expression_offset(arena, start, 1),
                          expression_offset(arena, test.bound, test.op != OP_GE));
    return expression_offset(arena, count, -is_late);
}

/* Either may be NULL, which sets no limit. */
static const Expression *lesser(Arena *arena, const Expression *a, const Expression *b)
{
    return a && b ? expression_operate(arena, OP_MIN, signed_type(MOST_BITS), a, b) : a ? a : b;
}

const Expression *test_formula(const Tests *tests, int block)
{
    Arena *arena = tests->evolution->all->arena;
    const Expression *formula = NULL;
    for (int part = 0; part < 2; part++) {
        StayingTest test = staying_comparison(tests, block, part);
        Induction induction = as_induction(tests->evolution, test);
        if (test.variable)
            formula = lesser(arena, formula,
                             induction.counter ? counted_formula(arena, induction)
                                               : geometric_formula(tests->evolution, test));
    }
    return formula;
}

const Expression *loop_formula(const Tests *tests, int loop)
{
    Arena *arena = tests->evolution->all->arena;
    const Expression *formula = NULL;
    for (int b = tests->first_exit[loop]; b >= 0; b = tests->at[b].next_exit)
        formula = lesser(arena, formula,
                         expression_offset(arena, test_formula(tests, b),
                                           passes_beyond_stays(tests->evolution->cfg, b)));
    return formula;
}
