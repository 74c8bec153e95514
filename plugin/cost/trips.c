#include "cost/trips.h"

#include "base/text.h"
#include "cost/cursors.h"
#include "cost/slices.h"
#include "ir/values.h"

#include <math.h>

#define MOST_EXITS 16     /* of one loop that are looked at */
#define MOST_SEARCHED 64  /* the passes of a search through a table of constant size */
#define MOST_COUNTED 1e8  /* a greater constant only guards a loop that ends otherwise */
#define USUAL_RETRIES 1.5 /* and probes of a hash table */

typedef struct {
    const Sizer *sizer;
    int loop;
    const Node
        *exits[MOST_EXITS]; /* the tests that leave it, the one that it was written with first */
    int count;
} Walk;

Location loop_location(const CfgInfo *cfg, int loop)
{
    int head = cfg->loops.at[loop].head;
    Location first = block_location(cfg->fn, head);
    return first.line ? first : branch_location(cfg->fn, head);
}

typedef struct {
    const Sizer *sizer;
    int loop;
} Start;

static bool at_start(void *context, const Atom *atom, const Expression **replacement)
{
    const Start *in = context;
    if ((atom->kind != ATOM_PHI && atom->kind != ATOM_COUNTER) || atom->number != in->loop)
        return false;
    *replacement = atom->kind == ATOM_PHI ? evolution_recurrence(in->sizer->evolution, atom)->start
                                          : expression_constant(in->sizer->arena, 0);
    return true;
}

const Expression *expression_at_start(const Sizer *sizer, const Expression *a, int loop)
{
    return expression_unwrap(
        sizer->arena, expression_substitute(sizer->arena, a, at_start, &(Start){sizer, loop}));
}

static const Expression *start_of(const Sizer *sizer, const Node *phi)
{
    return evolution_value(sizer->evolution, variable_start(sizer->cfg, phi));
}

static Visit finds_memory(void *context, const Atom *atom)
{
    (void)context;
    return atom->kind == ATOM_LOAD || atom->kind == ATOM_PHI ? VISIT_STOP : VISIT_OPERANDS;
}

static Polynomial by_iterators(const Walk *walk, const Node *test)
{
    const Sizer *sizer = walk->sizer;
    /* What a container was made from says more than its name. */
    const Expression *formula = loop_formula(&sizer->analysis->tests, walk->loop);
    if (formula && !expression_visit(formula, finds_memory, NULL))
        return (Polynomial){0};
    Slice slice = slice_of(sizer->cfg, test, walk->loop, 0);
    FOR_SLICE (call, slice) {
        if (call->op != OP_CALL || call->operand_count < 2 ||
            !loop_contains(&sizer->cfg->loops, walk->loop, call->block))
            continue;
        const StandardFunction *called = containers_find(sizer->containers, sizer->routine, call);
        const Node *first = node_operand(sizer->fn, call, 1);
        if (called->family && text_equal(called->own, "empty"))
            return polynomial_flag(
                sizer->arena, extent_of_container(sizer, first, called->family == FAMILY_STRING),
                FACTOR_SPENT);
        /* A name with constraints may not be demangled, and then has no parameters. */
        bool takes_iterators =
            strstr(called->parameters, "terator") || text_equal(called->owner, "__gnu_cxx");
        if (call->operand_count != 3 || !takes_iterators ||
            !word_is_among(called->own, "operator!= operator== operator< operator>"))
            continue;
        IteratorSource moving = iterator_source(sizer, first);

        /* The result of a search is compared with the end too, but is new on each pass. */
        const Node *own = first->op == OP_ADDRESS ? sizer->definitions[first->operands[0]] : NULL;
        if (own && own->op == OP_CALL && !moving.is_end &&
            loop_contains(&sizer->cfg->loops, walk->loop, own->block) &&
            !sizer->analysis->controls[test->block])
            continue;
        const Node *second = node_operand(sizer->fn, call, 2);
        return extent_of_range(sizer, moving.last, iterator_source(sizer, second).last);
    }
    return (Polynomial){0};
}

static Polynomial by_formula(const Walk *walk, const Node *test)
{
    const Sizer *sizer = walk->sizer;
    const Expression *formula = sizer->analysis->tests.at[test->block].counts
                                    ? loop_formula(&sizer->analysis->tests, walk->loop)
                                    : NULL;
    if (!formula || (formula->count == 0 && formula->constant > MOST_COUNTED))
        return (Polynomial){0};
    Polynomial trips = extent_of_value(sizer, formula);
    bool searches = sizer->analysis->tests.exits[walk->loop] > 1;
    return searches && polynomial_is_constant(trips) && polynomial_value(trips) > MOST_SEARCHED
               ? polynomial_constant(sizer->arena, MOST_SEARCHED)
               : trips;
}

/* What a pointer to a link first points at. */
static const Expression *first_node(const Sizer *sizer, const Node *phi, const Node *slot)
{
    const Node *start = value_origin(sizer->fn, variable_start(sizer->cfg, phi));
    const Node *place = start->op == OP_ADDRESS ? node_operand(sizer->fn, start, 0) : slot;
    Atom load = {ATOM_LOAD,
                 .type = node_integer_type(slot),
                 .number = AT_ENTRY,
                 .block = -1,
                 .operands = {start_of(sizer, phi)},
                 .fn = sizer->fn,
                 .node = place,
                 .location = place_location(sizer->evolution->all->flow, sizer->routine, place)};
    return load.operands[0] ? expression_atom(sizer->arena, load, 0) : NULL;
}

static bool is_stored_through(const Function *fn, const Node *pointer)
{
    for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++)
        if (node->op == OP_STORE && node_operand(fn, node, 0)->op == OP_DEREFERENCE &&
            node_operand(fn, node_operand(fn, node, 0), 0) == pointer)
            return true;
    return false;
}

static bool is_freed(const Function *fn, const Node *pointer)
{
    for (int c = 0; c < fn->call_count; c++) {
        const Node *call = &fn->nodes[fn->calls[c]];
        const char *symbol = call_symbol(fn, call);
        if (symbol && call->operand_count > 1 &&
            (text_ends(symbol, "free") || text_starts(symbol, "_Zdl")) &&
            value_origin(fn, node_operand(fn, call, 1)) == pointer)
            return true;
    }
    return false;
}

static Polynomial by_links(const Walk *walk, const Node *test)
{
    const Sizer *sizer = walk->sizer;
    Slice slice = slice_of(sizer->cfg, test, walk->loop, THROUGH_LOADS | THROUGH_HEADS);
    FOR_SLICE (phi, slice) {
        Linking linking =
            is_loop_variable(sizer->cfg, phi, walk->loop) ? linking_of(sizer, phi) : (Linking){0};
        if (!linking.follows)
            continue;
        Extent list = {linking.chooses ? EXTENT_TREE : EXTENT_LIST,
                       .of = linking.slot && linking.field ? first_node(sizer, phi, linking.slot)
                                                           : start_of(sizer, phi)};
        if (linking.field)
            list.link = place_location(sizer->evolution->all->flow, sizer->routine, linking.field);
        if (!list.of || list.of->count == 0)
            continue;
        Polynomial nodes = polynomial_flag(sizer->arena, extent_make(sizer, list),
                                           is_freed(sizer->fn, phi) ? FACTOR_SPENT : 0);
        if (linking.slot && is_stored_through(sizer->fn, phi))
            nodes = polynomial_flag(sizer->arena, nodes, FACTOR_RELINKED);
        /* A call that gives the next node may as well be a search through a string. */
        return linking.chooses
                   ? polynomial_logarithm(sizer->arena, nodes)
                   : polynomial_flag(sizer->arena, nodes, linking.field ? 0 : FACTOR_PARTIAL);
    }
    return (Polynomial){0};
}

/* How far a test's two sides are apart on the first pass, if the loop moves one of them. */
static const Expression *first_distance(const Walk *walk, const Node *test)
{
    const Sizer *sizer = walk->sizer;
    const Function *fn = sizer->fn;
    Condition condition = condition_of(fn, test);
    Op op = fn->kinds[staying_edge(sizer->cfg, test->block)] == KIND_TRUE
                ? condition.op
                : comparison_negate(condition.op);
    const Expression *distance =
        expression_add(sizer->arena, evolution_value(sizer->evolution, condition.right), -1,
                       evolution_value(sizer->evolution, condition.left));
    if (op == OP_EQ || condition.left->bits <= 8 ||
        !evolution_varies(sizer->evolution, distance, walk->loop))
        return NULL;
    for (int i = 0; distance && i < distance->count; i++) {
        const Atom *atom = distance->terms[i].factors[0];
        /* A variable in memory that is compared for equality may be a state, and no count. */
        if (op == OP_NE && atom->kind == ATOM_PHI && atom->number == walk->loop &&
            atom->recurrence->access.address && atom->node->type != TY_POINTER &&
            !evolution_recurrence(sizer->evolution, atom)->step)
            return NULL;
        if (atom->kind == ATOM_LOAD &&
            evolution_varies(sizer->evolution, atom->operands[0], walk->loop))
            return NULL;
    }
    distance = expression_at_start(sizer, distance, walk->loop);
    distance = expression_timeless(sizer->arena, distance);
    if (evolution_varies(sizer->evolution, distance, walk->loop))
        return NULL;
    bool is_reversed = op == OP_GT || op == OP_GE ||
                       (op == OP_NE && distance->count == 0 && distance->constant < 0);
    return expression_scale(sizer->arena, distance, is_reversed ? -1 : 1);
}

typedef enum {
    PACE_STEADY,
    PACE_GEOMETRIC, /* binary search, a heap, digits, Euclid's algorithm */
    PACE_PROBING,   /* an index that wraps round a hash table */
} Pace;

static Pace pace_of(const Walk *walk, const Node *phi)
{
    const Function *fn = walk->sizer->fn;
    Slice next = slice_of_next(walk->sizer->cfg, phi, THROUGH_HEADS);
    FOR_SLICE (node, next) {
        bool is_modular = node->op == OP_REM || node->op == OP_AND;
        if ((!is_modular && scaling_of(fn, node) == 0) ||
            !loop_contains(&walk->sizer->cfg->loops, walk->loop, node->block))
            continue;
        Slice from = slice_of(walk->sizer->cfg, node, walk->loop, 0);
        if (!slice_has(&from, phi))
            continue;
        const Node *second = value_origin(fn, node_operand(fn, node, 1));
        bool is_fixed =
            second->block < 0 || second->op == OP_LOAD ||
            !evolution_varies(walk->sizer->evolution,
                              evolution_value(walk->sizer->evolution, second), walk->loop);
        return is_modular && is_fixed ? PACE_PROBING : PACE_GEOMETRIC;
    }
    return PACE_STEADY;
}

static Polynomial by_distance(const Walk *walk, const Node *test)
{
    const Sizer *sizer = walk->sizer;
    const Expression *distance = first_distance(walk, test);
    Slice slice = slice_of(sizer->cfg, test, walk->loop, 0);
    FOR_SLICE (phi, slice) {
        if (!is_loop_variable(sizer->cfg, phi, walk->loop) || phi->bits <= 8)
            continue;
        if (pace_of(walk, phi) == PACE_GEOMETRIC) {
            Polynomial span = extent_of_value(sizer, distance ? distance : start_of(sizer, phi));
            Condition condition = condition_of(sizer->fn, test);
            if (!distance && polynomial_is_constant(span))
                span = extent_of_value(sizer, evolution_value(sizer->evolution, condition.right));
            return polynomial_logarithm(sizer->arena, span);
        }
        Slice next = slice_of_next(sizer->cfg, phi, 0);
        if (!slice_has(&next, phi))
            return (Polynomial){0};
    }
    /* A variable that starts at its bound may move away from it, as a stack's top does. */
    if (!distance ||
        (distance->count == 0 && (distance->constant <= 1 || distance->constant > MOST_COUNTED)))
        return (Polynomial){0};
    return extent_of_value(sizer, distance);
}

static bool tests_for_zero(const Function *fn, const Node *test)
{
    Condition condition = condition_of(fn, test);
    int64_t value;
    return (condition.op == OP_EQ || condition.op == OP_NE) && condition.left->op != OP_AND &&
           value_literal(fn, condition.right, &value) && value == 0;
}

/* The test reads what a cursor points at. Unless it looks for 0, it ends at some other mark. */
static Polynomial by_mark(const Walk *walk, const Node *test)
{
    const Sizer *sizer = walk->sizer;
    Slice slice =
        slice_of(sizer->cfg, test, walk->loop, THROUGH_LOADS | THROUGH_CALLS | THROUGH_HEADS);
    bool is_direct = tests_for_zero(sizer->fn, test);
    FOR_SLICE (load, slice) {
        is_direct &= load->op != OP_CALL && load->op != OP_AND;
        if (load->op != OP_LOAD || !loop_contains(&sizer->cfg->loops, walk->loop, load->block))
            continue;
        const Expression *address = expression_unwrap(
            sizer->arena, evolution_address(sizer->evolution, node_operand(sizer->fn, load, 0)));
        const Atom *cursor = NULL;
        for (int i = 0; address && i < address->count; i++) {
            const Atom *atom = address->terms[i].factors[0];
            if (atom->kind == ATOM_PHI && atom->number == walk->loop && atom->type.bits > 8)
                cursor = atom;
        }
        if (cursor && cursor->node->op == OP_PHI && pace_of(walk, cursor->node) == PACE_PROBING)
            return polynomial_constant(sizer->arena, USUAL_RETRIES);
        const Expression *start =
            cursor
                ? expression_timeless(sizer->arena, expression_at_start(sizer, address, walk->loop))
                : NULL;
        if (evolution_varies(sizer->evolution, start, walk->loop))
            continue;
        Polynomial length = extent_make(
            sizer, (Extent){EXTENT_STRING, .of = expression_at_start(sizer, address, walk->loop)});
        return polynomial_flag(sizer->arena, length, is_direct ? 0 : FACTOR_SPENT);
    }
    return (Polynomial){0};
}

/* A test for the terminator says more than one for another mark, whichever comes first. */
static Polynomial by_terminator(const Walk *walk, const Node *test)
{
    Polynomial length =
        tests_for_zero(walk->sizer->fn, test) ? by_mark(walk, test) : (Polynomial){0};
    return polynomial_extent(length) && !(length.terms->factors[0].flags & FACTOR_SPENT)
               ? length
               : (Polynomial){0};
}

/* As the loop that asks OpenMP for more work does, when one thread has taken it all. */
static Polynomial by_leaving_at_once(const Walk *walk, const Node *test)
{
    const Sizer *sizer = walk->sizer;
    const Expression *outcome = sizer->analysis->tests.at[test->block].exact;
    bool stays_if = sizer->fn->kinds[staying_edge(sizer->cfg, test->block)] == KIND_TRUE;
    return expression_is_constant(outcome) && (outcome->constant != 0) != stays_if
               ? polynomial_constant(sizer->arena, 1)
               : (Polynomial){0};
}

static Polynomial by_retrying(const Walk *walk, const Node *test)
{
    Slice slice = slice_of(walk->sizer->cfg, test, -1, THROUGH_LOADS);
    FOR_SLICE (node, slice) {
        const char *name = node->op == OP_CALL ? call_symbol(walk->sizer->fn, node) : node->key;
        if (name && (strstr(name, "errno_location") || strcasestr(name, "compare_exchange") ||
                     strstr(name, "compare_and_swap")))
            return polynomial_constant(walk->sizer->arena, USUAL_RETRIES);
    }
    return (Polynomial){0};
}

/* It may stop early, or it counts its way along a list. */
static bool is_search(const Walk *walk)
{
    const Sizer *sizer = walk->sizer;
    FOR_STATEMENTS (node, sizer->fn, sizer->cfg->loops.at[walk->loop].head)
        if (node->op == OP_PHI && linking_of(sizer, node).field)
            return true;
    return sizer->analysis->tests.exits[walk->loop] > 1;
}

static Polynomial walk_trips(const Walk *walk)
{
    static Polynomial (*const ways[])(const Walk *, const Node *) = {
        by_leaving_at_once, by_iterators, by_formula,    by_retrying,
        by_links,           by_distance,  by_terminator, by_mark};
    const Sizer *sizer = walk->sizer;
    for (int way = 0; way < LENGTH(ways); way++) {
        for (int i = 0; i < walk->count; i++) {
            const Node *test = walk->exits[i];
            Polynomial trips = ways[way](walk, test);
            if (trips.count)
                return polynomial_flag(
                    sizer->arena, trips,
                    (is_search(walk) ? FACTOR_PARTIAL : 0) |
                        (shares_cursor(sizer, walk->loop, test) ? FACTOR_SPENT : 0));
        }
    }
    return polynomial_flag(sizer->arena,
                           extent_make(sizer, (Extent){EXTENT_PASSES, .loop = walk->loop}),
                           FACTOR_SPENT);
}

Polynomial *trips_find(const Sizer *sizer)
{
    const CfgInfo *cfg = sizer->cfg;
    Arena scratch = {0};
    Walk *walks = NEW(&scratch, Walk, cfg->loops.count);
    for (int controls = 1; controls >= 0 && cfg->loops.count; controls--) {
        for (int i = cfg->search.count - 1; i >= 0; i--) {
            int b = cfg->search.postorder[i];
            Walk *walk = staying_edge(cfg, b) >= 0 ? &walks[cfg->loops.of[b]] : NULL;
            if (walk && walk->count < MOST_EXITS && sizer->analysis->controls[b] == controls &&
                (controls || runs_on_every_pass(cfg, b, cfg->loops.of[b])))
                walk->exits[walk->count++] = block_ending(sizer->fn, b, OP_IF);
        }
    }
    Polynomial *trips = NEW(sizer->arena, Polynomial, cfg->loops.count);
    for (int l = 0; l < cfg->loops.count; l++) {
        walks[l].sizer = sizer;
        walks[l].loop = l;
        const StatedLoop *stated = stated_loop(sizer->analysis, l);
        trips[l] = stated ? polynomial_constant(sizer->arena, stated->runs) : walk_trips(&walks[l]);
    }
    arena_free(&scratch);
    return trips;
}
