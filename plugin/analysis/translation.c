/* Puts a callee's expression in its caller's terms. */
#include "analysis/evolution.h"

#include "ir/values.h"

typedef struct {
    const Evolution *caller;
    const Node *call;
} Translation;

/* What a call passes as a parameter of the routine that it reaches, or NULL. */
static const Node *argument(const Translation *in, int position)
{
    const Evolution *caller = in->caller;
    const char *symbol = call_symbol(caller->fn, in->call);
    int operand = position + 1;
    if (symbol && evolution_routine(caller)->callees[in->call->number] < 0 &&
        program_find_resolver(caller->all->flow->program, evolution_routine(caller)->unit, symbol) <
            0)
        operand = position < MOST_PASSED
                      ? library_find(caller->all->library, symbol)->passes[position]
                      : 0;
    return operand > 0 && operand < in->call->operand_count
               ? node_operand(caller->fn, in->call, operand)
               : NULL;
}

/* The end of a range that a library stores at an address before it calls back, or NULL. */
static const Node *range_end(const Translation *in, const Access *access)
{
    const Evolution *caller = in->caller;
    const char *symbol = call_symbol(caller->fn, in->call);
    bool has_unit = evolution_routine(caller)->callees[in->call->number] >= 0;
    int range = symbol && !has_unit ? library_find(caller->all->library, symbol)->range : 0;
    const Node *data = range && range + 1 < in->call->operand_count ? argument(in, 0) : NULL;
    const Expression *offset = data ? expression_add(caller->all->arena, access->address, -1,
                                                     evolution_value(caller, data))
                                    : NULL;
    if (!expression_is_constant(offset) ||
        (offset->constant != 0 && offset->constant != access->type.bits / 8))
        return NULL;
    return node_operand(caller->fn, in->call, range + (offset->constant != 0));
}

/* An iterator takes a vector's end by reference, and only its caller knows what that is. */
static void name_vector_end(const Translation *in, const Atom *load, Access *access)
{
    const Evolution *caller = in->caller;
    const Atom *pointer = expression_base(load->operands[0]);
    const Node *passed =
        pointer && pointer->kind == ATOM_PARAMETER && load->operands[0]->constant == 0
            ? argument(in, pointer->number)
            : NULL;
    passed = passed ? value_origin(caller->fn, passed) : NULL;
    const Node *place =
        passed && passed->op == OP_ADDRESS ? node_operand(caller->fn, passed, 0) : NULL;
    if (place && is_vector_end(place))
        *access = (Access){evolution_address(caller, place),
                           place_location(caller->all->flow, caller->routine, place), access->type,
                           caller->fn, place};
}

static bool in_caller(void *context, const Atom *atom, const Expression **replacement)
{
    const Translation *in = context;
    const Evolution *caller = in->caller;
    const Node *passed;
    *replacement = NULL;
    switch (atom->kind) {
    case ATOM_PARAMETER:
        /* Without a prototype, a call may pass too few bits. Through a cast, it may be taken to
         * reach a function of another type, for which an address is no count. */
        if ((passed = argument(in, atom->number)) &&
            !(type_is_pointer(passed->type) && type_is_integer(atom->node->type)) &&
            (passed->bits >= atom->type.bits || !passed->bits))
            *replacement = passed->bits ? evolution_converted(caller, passed, atom->type)
                                        : evolution_value(caller, passed);
        return true;
    case ATOM_ADDRESS:
        if (atom->node->op == OP_LOCAL && (atom->node->flags & NODE_PARAMETER) &&
            (passed = argument(in, (int)atom->node->number)))
            *replacement = evolution_address(caller, passed);
        return atom->node->op == OP_LOCAL;
    case ATOM_LOAD:
        if (atom->number == AT_ENTRY) {
            Access access = {evolution_translate(caller, in->call, atom->operands[0]),
                             atom->location, atom->type, atom->fn, atom->node};
            name_vector_end(in, atom, &access);
            *replacement = (passed = range_end(in, &access))
                               ? evolution_value(caller, passed)
                               : memory_used(caller, &access, in->call);
        } else if (atom->operands[1]) {
            *replacement = evolution_translate(caller, in->call, atom->operands[1]);
        }
        return true;
    case ATOM_VALUE:
        return atom->number >= 0 || atom->node->op != OP_FIELD;
    default:
        return atom->kind == ATOM_PHI || atom->kind == ATOM_COUNTER;
    }
}

const Expression *evolution_translate(const Evolution *caller, const Node *call,
                                      const Expression *a)
{
    if (!evolution_enter(caller))
        return NULL;
    a = expression_substitute(caller->all->arena, a, in_caller, &(Translation){caller, call});
    evolution_leave(caller);
    return a;
}
