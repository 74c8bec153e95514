/* What calls do to the two ends of a std::vector. Its size is supposed to change only in a call
 * that is given the vector, or that names it. */
#include "analysis/effects.h"

Access vector_start_access(const Evolutions *all, const Access *finish)
{
    Reference named = all->vectors.start;
    return (Access){expression_offset(all->arena, finish->address, -finish->type.bits / 8),
                    place_location(all->flow, named.routine, named.node), finish->type,
                    reference_function(all->flow, named), named.node};
}

static int word_of(const Read *read)
{
    return read->access.type.bits / 8;
}

static const Expression *read_near(const Read *read, const Expression *address, Wide offset,
                                   const Node *call, int after)
{
    Access access = read->access;
    access.address = expression_offset(read->evolution->all->arena, address, offset);
    return read_at(read->evolution, &access, call->block,
                   (int)(call - read->evolution->fn->nodes) + after, read->fuel, read->call_depth);
}

/* The same read, of the vector's other end. */
static Read of_start(const Read *read)
{
    Read start = *read;
    start.access = vector_start_access(read->evolution->all, &read->access);
    return start;
}

const Expression *vector_finish_after(const Read *read, const Node *call, const Expression *bytes)
{
    if (!bytes)
        return NULL;
    Read start = of_start(read);
    return expression_add(read->evolution->all->arena,
                          read_near(&start, start.access.address, 0, call, 1), 1, bytes);
}

static const Expression *bytes_of_other(const Read *read, const Node *call, const Node *other)
{
    const Expression *address = evolution_value(read->evolution, other);
    Read start = of_start(read);
    return expression_add(read->evolution->all->arena,
                          read_near(read, address, word_of(read), call, 0), -1,
                          read_near(&start, address, 0, call, 0));
}

static const Expression *length_of_list(const Read *read, const Node *call, const Node *list)
{
    Read length = *read;
    length.access.place = list;
    length.access.location = NULL;
    return read_near(&length, evolution_address(read->evolution, list), word_of(read), call, 0);
}

static const Expression *finish_after(const Read *read, const Node *call, VectorMember member)
{
    const Evolution *evolution = read->evolution;
    Arena *arena = evolution->all->arena;
    if (member.change == VECTOR_PUSHES || member.change == VECTOR_POPS)
        return expression_offset(arena, read_near(read, read->access.address, 0, call, 0),
                                 member.change == VECTOR_PUSHES ? member.element : -member.element);
    if (member.change == VECTOR_EMPTY)
        return vector_finish_after(read, call, expression_constant(arena, 0));
    if (member.change == VECTOR_CHANGES || call->operand_count < 3)
        return NULL;
    const Node *given = node_operand(evolution->fn, call, 2);
    if (member.change == VECTOR_COPIED)
        return vector_finish_after(read, call, bytes_of_other(read, call, given));
    const Expression *count = member.change == VECTOR_LISTED
                                  ? length_of_list(read, call, given)
                                  : expression_unwrap(arena, evolution_value(evolution, given));
    /* As after `clear` */
    if (expression_is_constant(count) && count->constant == 0)
        return NULL;
    return vector_finish_after(read, call, expression_scale(arena, count, member.element));
}

typedef enum {
    OTHER_VECTOR,
    SAME_VECTOR,
    MAYBE_SAME,
} Likeness;

/* Whether an argument points at the vector that is read. Distinct variables, parameters and
 * vectors' elements are supposed to be distinct objects. */
static Likeness likeness(const Read *read, const Node *call, int operand)
{
    const Node *pointer = node_operand(read->evolution->fn, call, operand);
    const Node *root = root_of(read->evolution->fn, pointer);
    if ((op_is_place(root->op) || root->op == OP_PARAMETER) && !shares_root(read, pointer))
        return OTHER_VECTOR;
    Arena *arena = read->evolution->all->arena;
    const Expression *object =
        is_settled(read, pointer, VALUE_DEPTH) || root->op == OP_CALL
            ? expression_unwrap(arena, evolution_value(read->evolution, pointer))
            : NULL;
    if (expressions_alike(object, read->access.address))
        return read->access.address->constant - object->constant ==
                       (is_vector_finish(read->access.place) ? word_of(read) : 0)
                   ? SAME_VECTOR
                   : OTHER_VECTOR;
    const Term *base = object ? address_base(object) : NULL;
    const Atom *own = read->base, *other = base ? base->factors[0] : NULL;
    bool is_plain = own && (is_variable(own) || own->kind == ATOM_PARAMETER);
    return is_plain && other && other->hash != own->hash &&
                   (is_variable(other) || other->kind == ATOM_PARAMETER ||
                    (other->kind == ATOM_LOAD && is_vector_start(other->node)))
               ? OTHER_VECTOR
               : MAYBE_SAME;
}

Effect vector_member_effect(const Read *read, const Node *call, VectorMember member,
                            bool wants_value)
{
    bool is_finish = is_vector_finish(read->access.place);
    if (!is_finish && !member.starts_anew)
        return (Effect){EFFECT_NONE, NULL};
    Likeness object = likeness(read, call, 1);
    if (object == SAME_VECTOR && is_finish && wants_value)
        return (Effect){EFFECT_WRITES, finish_after(read, call, member)};
    bool writes = object != OTHER_VECTOR;
    for (int i = 2; member.takes_others && i < call->operand_count; i++)
        writes |= is_data_pointer(node_operand(read->evolution->fn, call, i)) &&
                  likeness(read, call, i) != OTHER_VECTOR;
    return (Effect){writes ? EFFECT_WRITES : EFFECT_NONE, NULL};
}

bool keeps_vector(const Read *read, const Node *statement)
{
    for (int i = statement->op == OP_STORE; i < statement->operand_count; i++) {
        const Node *value = node_operand(read->evolution->fn, statement, i);
        if (leads_to_place(read, value))
            return true;
    }
    return false;
}

const Expression *unless_empty(const Evolution *evolution, const Access *access,
                               const Expression *value)
{
    const Atom *start = is_vector_finish(access->place) ? expression_base(value) : NULL;
    if (!start || value->constant || start->kind != ATOM_LOAD || !is_vector_start(start->node))
        return value;
    if (start->number == AT_ENTRY)
        return NULL;
    Arena *arena = evolution->all->arena;
    Atom finish = *start;
    finish.operands[0] = expression_unwrap(arena, access->address);
    finish.fn = access->fn;
    finish.node = access->place;
    finish.location = access->location;
    return finish.operands[0] ? expression_suppose(arena, expression_atom(arena, finish, 0)) : NULL;
}

const Expression *vector_bytes_tested(const Evolution *evolution, int block)
{
    if (!evolution->all->vectors.members[evolution->routine].change ||
        vector_full_edge(evolution->fn, block) < 0)
        return NULL;
    const Node *load = condition_of(evolution->fn, block_ending(evolution->fn, block, OP_IF)).left;
    Access finish = {.address = evolution_address(evolution, node_operand(evolution->fn, load, 0)),
                     .type = node_integer_type(load)};
    Access start = vector_start_access(evolution->all, &finish);
    return expression_add(
        evolution->all->arena, evolution_value(evolution, load), -1,
        memory_read(evolution, &start, load->block, (int)(load - evolution->fn->nodes)));
}
