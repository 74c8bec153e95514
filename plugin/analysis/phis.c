/* A PHI at a loop's head is an atom, so following a value never goes round a loop. Its recurrence
 * is worked out apart, once the values within the loop can be put in terms of it. Any other PHI is
 * what its ways agree on, or a choice between two. */
#include "analysis/evolution.h"

#include "base/hash.h"

#define MOST_MERGED 64 /* operands of one PHI that are compared */

const Expression *evolution_variable(const Evolution *evolution, int loop, const Node *phi,
                                     const Access *access)
{
    Arena *arena = evolution->all->arena;
    Recurrence *recurrence = NEW(arena, Recurrence, 1);
    Atom atom = {ATOM_PHI,
                 .type = phi ? node_integer_type(phi) : access->type,
                 .number = loop,
                 .block = evolution->cfg->loops.at[loop].head,
                 .fn = phi ? evolution->fn : access->fn,
                 .node = phi ? phi : access->place,
                 .recurrence = recurrence};
    uint64_t identity =
        phi ? (uint64_t)(phi - evolution->fn->nodes)
            : hash_number(access->address->hash, (uint64_t)access->address->constant);
    const Expression *variable = expression_atom(arena, atom, identity);
    if (!phi || !evolution->cfg->is_reducible)
        variable = expression_suppose(arena, variable);
    recurrence->variable = variable;
    if (phi)
        return variable;
    recurrence->access = *access;
    return evolution_remembered(evolution, variable->hash, variable);
}

/* The edge of the `if` in block `test` by which control must have come to `from`, on its way to
 * `join`; or -1. */
static int deciding_edge(const Evolution *evolution, int test, int from, int join)
{
    FOR_OUT (e, &evolution->fn->cfg, test) {
        int side = edge_target(evolution->fn, e);
        if (from == test ? side == join
                         : graph_in_degree(&evolution->fn->cfg, side) == 1 &&
                               dominates(&evolution->cfg->dominators, side, from))
            return e;
    }
    return -1;
}

static Visit finds_nothing_known(void *context, const Atom *atom)
{
    (void)context;
    return atom->kind == ATOM_VALUE ? VISIT_STOP : VISIT_OPERANDS;
}

/* What a PHI takes from the two sides of an `if`, as the operands given, is a choice by that test.
 */
static const Expression *choice(const Evolution *evolution, const Node *phi, const int operands[2])
{
    const Function *fn = evolution->fn;
    int test = evolution->cfg->dominators.parent[phi->block], edges[2];
    if (test < 0 || !block_ending(fn, test, OP_IF) || !evolution->cfg->is_reducible)
        return NULL;
    for (int i = 0; i < 2; i++)
        edges[i] = deciding_edge(evolution, test, phi_source(fn, phi, operands[i]), phi->block);
    const Expression *condition = edges[0] >= 0 && edges[1] >= 0 && edges[0] != edges[1]
                                      ? evolution_test(evolution, test)
                                      : NULL;
    /* A choice that can never be made says less than the variable's own name. */
    if (!condition || expression_visit(condition, finds_nothing_known, NULL))
        return NULL;
    int if_true = fn->kinds[edges[0]] != KIND_TRUE;
    const Expression *first = evolution_value(evolution, node_operand(fn, phi, operands[if_true]));
    return expression_select(evolution->all->arena, node_integer_type(phi), condition, first,
                             evolution_value(evolution, node_operand(fn, phi, operands[!if_true])));
}

/* What two ways agree on. */
static const Expression *agreed(Arena *arena, const Expression *a, const Expression *b)
{
    return !expressions_equal(a, b) ? NULL : expression_resting(arena, a, b->premises);
}

const Expression *evolution_merged(const Evolution *evolution, const Node *phi)
{
    const Loops *loops = &evolution->cfg->loops;
    if (loops_is_head(loops, phi->block))
        return evolution_variable(evolution, loops->of[phi->block], phi, NULL);
    if (phi->operand_count == 0 || phi->operand_count > MOST_MERGED ||
        evolution->cfg->dominators.place[phi->block] < 0)
        return NULL;
    const Expression *same = evolution_value(evolution, node_operand(evolution->fn, phi, 0));
    for (int i = 1; same && i < phi->operand_count; i++)
        same = agreed(evolution->all->arena, same,
                      evolution_value(evolution, node_operand(evolution->fn, phi, i)));
    return same || phi->operand_count != 2 ? same : choice(evolution, phi, (int[]){0, 1});
}

typedef struct {
    const Evolution *evolution;
    int loop;
    const Atom *apart; /* one that does not count, or NULL */
} InLoop;

static Visit finds_change(void *context, const Atom *atom)
{
    const InLoop *in = context;
    bool changes =
        atom->block >= 0 && loop_contains(&in->evolution->cfg->loops, in->loop, atom->block);
    return changes && !(in->apart && atom->hash == in->apart->hash) ? VISIT_STOP : VISIT_OPERANDS;
}

bool evolution_varies(const Evolution *evolution, const Expression *a, int loop)
{
    return !a || expression_visit(a, finds_change, &(InLoop){evolution, loop, NULL});
}

/* What a loop's variable is given along the edges from within the loop, or along the others. */
static const Expression *incoming(const Evolution *evolution, const Atom *phi, bool from_within)
{
    const Function *fn = evolution->fn;
    const Access *access = &phi->recurrence->access;
    const Expression *same = NULL;
    int count = graph_in_degree(&fn->cfg, phi->block) + (phi->block == 0), taken = 0, operands[2];
    for (int i = 0; i < count && count <= MOST_MERGED; i++) {
        int from = phi_source(fn, &(Node){.block = phi->block}, i);
        if (from_within != (from >= 0 && loop_contains(&evolution->cfg->loops, phi->number, from)))
            continue;
        const Expression *value =
            !access->address ? evolution_value(evolution, node_operand(fn, phi->node, i))
            : from < 0       ? NULL
                             : memory_read(evolution, access, from, fn->first_statement[from + 1]);
        same = taken ? agreed(evolution->all->arena, same, value) : value;
        operands[taken++ % 2] = i;
    }
    return same || from_within || access->address || taken != 2
               ? same
               : choice(evolution, phi->node, operands);
}

const Recurrence *evolution_recurrence(const Evolution *evolution, const Atom *phi)
{
    Arena *arena = evolution->all->arena;
    Recurrence *it = phi->recurrence;
    if (it->is_known || !evolution_enter(evolution))
        return it;
    it->is_known = true;
    it->start = incoming(evolution, phi, false);
    it->next = incoming(evolution, phi, true);
    it->is_autonomous = it->next && !expression_visit(it->next, finds_change,
                                                      &(InLoop){evolution, phi->number, phi});

    const Expression *step = expression_add(arena, it->next, -1, it->variable);
    bool wraps = evolution_varies(evolution, step, phi->number);
    if (wraps)
        step = expression_modulo(arena, step, phi->type.bits);
    if (!evolution_varies(evolution, step, phi->number)) {
        Atom counter = {ATOM_COUNTER, .type = {MOST_BITS, TYPE_IS_UNSIGNED}, .number = phi->number,
                        .block = phi->block};
        const Expression *moved = expression_multiply(arena, evolution_expand(evolution, step),
                                                      expression_atom(arena, counter, 0));
        const Expression *closed =
            expression_add(arena, evolution_expand(evolution, it->start), 1, moved);
        it->step = step;
        it->closed = wraps ? expression_wrap(arena, phi->type, closed) : closed;
    }
    evolution_leave(evolution);
    return it;
}

static bool closed_form(void *evolution, const Atom *atom, const Expression **replacement)
{
    /* An address stays as it is, so that a load is still known for the same one. */
    if (atom->kind == ATOM_LOAD || atom->kind == ATOM_LENGTH)
        return false;
    return atom->kind == ATOM_PHI && (*replacement = evolution_recurrence(evolution, atom)->closed);
}

const Expression *evolution_expand(const Evolution *evolution, const Expression *a)
{
    return expression_substitute(evolution->all->arena, a, closed_form, (void *)evolution);
}

static bool next_pass(void *context, const Atom *atom, const Expression **replacement)
{
    const InLoop *in = context;
    Arena *arena = in->evolution->all->arena;
    if (atom->kind == ATOM_COUNTER && atom->number == in->loop)
        *replacement = expression_offset(arena, expression_of(arena, atom), 1);
    else if (atom->kind != ATOM_COUNTER && finds_change(context, atom) == VISIT_STOP)
        *replacement = NULL;
    else
        return false;
    return true;
}

static Visit finds_counter(void *loop, const Atom *atom)
{
    return atom->kind == ATOM_COUNTER && atom->number == *(const int *)loop ? VISIT_STOP
                                                                            : VISIT_OPERANDS;
}

const Expression *evolution_stride(const Evolution *evolution, const Expression *a, int loop)
{
    Arena *arena = evolution->all->arena;
    a = expression_unwrap(arena, evolution_expand(evolution, a));
    const Expression *stride = expression_add(
        arena, expression_substitute(arena, a, next_pass, &(InLoop){evolution, loop, NULL}), -1, a);
    return expression_visit(stride, finds_counter, &loop) ? NULL : stride;
}
