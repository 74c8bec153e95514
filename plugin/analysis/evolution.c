#include "analysis/evolution.h"

#include "base/hash.h"
#include "base/text.h"
#include "ir/values.h"

#define MOST_DEPTH 64 /* of questions within questions; a value beyond it is an atom */

/* Stands among `values` for one that is being worked out. */
static const Expression in_progress;

Evolutions *evolutions_make(Arena *arena, const ValueFlow *flow, const Library *library,
                            const Stated *stated, const CfgInfo *const *cfgs)
{
    int count = flow->program->routines.count;
    Evolutions *all = NEW(arena, Evolutions, 1);
    *all = (Evolutions){arena,
                        flow,
                        library,
                        stated,
                        writes_find(arena, flow),
                        vectors_find(arena, flow),
                        NEW(arena, Evolution, count),
                        NEW(arena, int64_t, flow->locations.count),
                        0};
    for (int r = 0; r < count; r++) {
        const Function *fn = cfgs[r]->fn;
        all->routines[r] = (Evolution){all,
                                       r,
                                       fn,
                                       cfgs[r],
                                       NEW(arena, const Expression *, fn->node_count),
                                       NEW(arena, Memo, 1)};
    }
    return all;
}

bool evolution_enter(const Evolution *evolution)
{
    return evolution->all->depth < MOST_DEPTH && ++evolution->all->depth;
}

static const Expression *opaque(const Evolution *evolution, const Node *node)
{
    Atom atom = {ATOM_VALUE,
                 .type = node_integer_type(node),
                 .number = (int)(node - evolution->fn->nodes),
                 .block = node->block,
                 .fn = evolution->fn,
                 .node = node};
    return expression_atom(evolution->all->arena, atom, 0);
}

const Expression *evolution_remembered(const Evolution *evolution, uint64_t question,
                                       const Expression *fresh)
{
    Memo *memo = evolution->memo;
    int *number = map_slot(evolution->all->arena, &memo->numbers, NULL, (int64_t)question);
    if (*number < 0) {
        *number = memo->answers.count;
        PUSH(evolution->all->arena, memo->answers, fresh);
    }
    return memo->answers.at[*number];
}

/* Static variables of one name in two blocks have one symbol, but are not the same. */
static const Expression *variable_address(const Evolution *evolution, const Node *variable)
{
    const MemoryLocation *location =
        place_location(evolution->all->flow, evolution->routine, variable);
    bool is_global = variable->op == OP_GLOBAL;
    Atom atom = {ATOM_ADDRESS,
                 .type = {MOST_BITS - 1, TYPE_IS_UNSIGNED},
                 .number = is_global ? -1 : (int)(variable - evolution->fn->nodes),
                 .block = -1,
                 .fn = evolution->fn,
                 .node = variable,
                 .location = location};
    const Expression *address = expression_atom(
        evolution->all->arena, atom, is_global ? location - evolution->all->flow->locations.at : 0);
    if (is_global &&
        expression_base(evolution_remembered(evolution, address->hash, address))->node != variable)
        return opaque(evolution, variable);
    return address;
}

/* An offset or a size that the unit does not hold is a constant all the same. */
static const Expression *unknown_constant(const Evolution *evolution, const Node *place)
{
    Atom atom = {ATOM_VALUE,          .type = signed_type(MOST_BITS / 2),
                 .number = -1,        .block = -1,
                 .fn = evolution->fn, .node = place};
    uint64_t identity = place->op == OP_FIELD && place->name
                            ? hash_string(HASH_SEED, place->name)
                            : (uint64_t)(place - evolution->fn->nodes);
    return expression_suppose(evolution->all->arena,
                              expression_atom(evolution->all->arena, atom, identity));
}

static const Expression *part_address(const Evolution *evolution, const Node *place)
{
    Arena *arena = evolution->all->arena;
    const Function *fn = evolution->fn;
    const Node *whole = node_operand(fn, place, 0);
    if (place->op == OP_DEREFERENCE)
        return expression_offset(arena, evolution_value(evolution, whole), place->number);
    const Expression *start = evolution_address(evolution, whole);
    if (place->op == OP_FIELD)
        return place->number >= 0
                   ? expression_offset(arena, start, place->number)
                   : expression_add(arena, start, 1, unknown_constant(evolution, place));

    const Expression *size =
        place->size ? expression_constant(arena, place->size) : unknown_constant(evolution, place);
    if (place->extra)
        size = expression_multiply(arena, size, evolution_value(evolution, node_extra(fn, place)));
    const Expression *offset =
        expression_multiply(arena, size, evolution_value(evolution, node_operand(fn, place, 1)));
    /* The unit does not say at which index a Fortran array starts. */
    const Program *program = evolution->all->flow->program;
    if (unit_is_fortran(&program->units.at[evolution_routine(evolution)->unit]))
        offset = expression_suppose(arena, offset);
    return expression_add(arena, start, 1, expression_wrap(arena, signed_type(MOST_BITS), offset));
}

const Expression *evolution_address(const Evolution *evolution, const Node *place)
{
    const Expression **kept = &evolution->values[place - evolution->fn->nodes];
    if (!op_is_place(place->op))
        return NULL;
    if (*kept || !evolution_enter(evolution))
        return *kept;
    *kept = place->op == OP_GLOBAL || place->op == OP_LOCAL ? variable_address(evolution, place)
                                                            : part_address(evolution, place);
    evolution_leave(evolution);
    return *kept;
}

const Expression *evolution_stated(const Evolution *evolution, StatedValue stated, StatedKind kind,
                                   IntegerType type)
{
    Arena *arena = evolution->all->arena;
    return stated.kind == kind
               ? expression_resting(arena,
                                    expression_constant(arena, integer_wrap(type, stated.value)),
                                    PREMISE_STATED)
               : NULL;
}

const Expression *evolution_parameter(const Evolution *evolution, const Node *named,
                                      IntegerType type)
{
    int position = (int)named->number;
    const Expression *stated = evolution_stated(
        evolution,
        stated_parameter(&evolution->all->stated->routines[evolution->routine], position),
        STATED_ALWAYS, type);
    if (stated)
        return stated;
    Atom atom = {ATOM_PARAMETER, .type = type,        .number = position,
                 .block = -1,    .fn = evolution->fn, .node = named};
    return expression_atom(evolution->all->arena, atom, 0);
}

const Node *evolution_return(const Evolution *evolution)
{
    const Node *found = NULL;
    const Dominators *after = &evolution->cfg->post_dominators;
    for (int b = evolution->fn->cfg.node_count - 1; b >= 0 && !found; b--)
        found = block_ending(evolution->fn, b, OP_RETURN);
    return found && dominates(after, found->block + 1, 1) ? found : NULL;
}

bool evolution_gives_chunk(const Evolution *evolution, const Node *call)
{
    const Loops *loops = &evolution->cfg->loops;
    const Function *fn = evolution->fn;
    if (library_find(evolution->all->library, call_symbol(fn, call))->range)
        return true;
    return loops->of[call->block] < 0;
}

static const Expression *library_result(const Evolution *evolution, const Node *call,
                                        const char *symbol)
{
    Arena *arena = evolution->all->arena;
    switch (library_find(evolution->all->library, symbol)->returns) {
    case RETURNS_ZERO:
        return expression_constant(arena, 0);
    case RETURNS_ONE:
        return expression_constant(arena, 1);
    case RETURNS_CHUNK:
        return expression_constant(arena, evolution_gives_chunk(evolution, call));
    case RETURNS_LENGTH:
        return call->operand_count < 2
                   ? NULL
                   : expression_length(
                         arena, evolution_value(evolution, node_operand(evolution->fn, call, 1)));
    default:
        return NULL;
    }
}

static const Expression *result(const Evolution *evolution, const Node *call)
{
    int callee = evolution_routine(evolution)->callees[call->number];
    const char *symbol = call_symbol(evolution->fn, call);
    if (callee < 0)
        return symbol ? library_result(evolution, call, symbol) : NULL;
    const Evolution *inner = &evolution->all->routines[callee];
    const Node *end =
        inner->cfg->loops.count || inner->fn->linkage == LINK_WEAK ? NULL : evolution_return(inner);
    if (!end || !end->operand_count || node_operand(inner->fn, end, 0)->bits != call->bits)
        return NULL;
    return evolution_translate(evolution, call,
                               evolution_value(inner, node_operand(inner->fn, end, 0)));
}

static const Expression *supposed_unless_stated(Arena *arena, const Expression *a)
{
    return expression_is_constant(a) && a->premises == PREMISE_STATED
               ? a
               : expression_suppose(arena, a);
}

/* std::min and std::max give the address of one argument or the other. */
static const Expression *read_either(const Evolution *evolution, const Node *load, Access access)
{
    const Atom *either = expression_base(access.address);
    const Expression *values[2];
    for (int i = 0; i < 2; i++) {
        access.address = expression_unwrap(evolution->all->arena, either->operands[i + 1]);
        values[i] =
            memory_read(evolution, &access, load->block, (int)(load - evolution->fn->nodes));
    }
    return expression_select(evolution->all->arena, access.type, either->operands[0], values[0],
                             values[1]);
}

static const Expression *loaded(const Evolution *evolution, const Node *load)
{
    const Node *place = node_operand(evolution->fn, load, 0);
    if (place->bits != load->bits || !node_is_discrete(place))
        return NULL;
    Access access = {evolution_address(evolution, place),
                     place_location(evolution->all->flow, evolution->routine, place),
                     node_integer_type(load), evolution->fn, place};
    const Atom *base = expression_base(access.address);
    if (base && base->kind == ATOM_SELECT && access.address->constant == 0 &&
        !(place->flags & NODE_VOLATILE))
        return read_either(evolution, load, access);
    return place->flags & NODE_VOLATILE ? memory_stated(evolution, &access)
                                        : memory_used(evolution, &access, load);
}

const Expression *evolution_converted(const Evolution *evolution, const Node *from, IntegerType to)
{
    const Expression *value = evolution_value(evolution, from);
    IntegerType own = node_integer_type(from);
    bool is_same = own.bits == to.bits && own.behaviour == to.behaviour;
    bool is_wider = !(to.behaviour & TYPE_SIGN_UNKNOWN) && type_least(to) <= type_least(own) &&
                    type_most(to) >= type_most(own);
    return is_same || is_wider ? value : expression_wrap(evolution->all->arena, to, value);
}

static const Expression *compared(const Evolution *evolution, Op op, const Node *node)
{
    const Expression *left = evolution_value(evolution, node_operand(evolution->fn, node, 0));
    const Expression *right =
        left ? evolution_value(evolution, node_operand(evolution->fn, node, 1)) : NULL;
    return expression_compare(evolution->all->arena, op,
                              expression_add(evolution->all->arena, left, -1, right));
}

static const Expression *computed(const Evolution *evolution, const Node *node)
{
    Arena *arena = evolution->all->arena;
    IntegerType type = node_integer_type(node);
    const Expression *a = evolution_value(evolution, node_operand(evolution->fn, node, 0)),
                     *b = NULL, *exact;
    if (a && op_info[node->op].operands > 1)
        b = evolution_value(evolution, node_operand(evolution->fn, node, 1));
    /* Fortran's MODULO rounds down, which is as C does for what is not negative. */
    if (node->key && text_starts(node->key, "floor_"))
        a = expression_suppose(arena, a);
    else if (node->key)
        return NULL;

    switch (node->op) {
    case OP_ADD:
        /* A pointer's offset has an unsigned type, but may be negative. */
        exact = expression_add(
            arena, a, 1,
            type_is_pointer(node->type) ? expression_wrap(arena, signed_type(type.bits), b) : b);
        break;
    case OP_SUB:
        exact = expression_add(arena, a, -1, b);
        break;
    case OP_MUL:
        exact = expression_multiply(arena, a, b);
        break;
    case OP_NEGATE:
        exact = expression_scale(arena, a, -1);
        break;
    case OP_NOT:
        return expression_offset(arena, expression_scale(arena, a, -1),
                                 type_least(type) + type_most(type));
    case OP_ABS:
        exact = expression_operate(arena, OP_MAX, signed_type(MOST_BITS), a,
                                   expression_scale(arena, a, -1));
        break;
    default:
        return expression_operate(arena, node->op, type, a, b);
    }
    return type.behaviour & TYPE_WRAPS ? expression_wrap(arena, type, exact) : exact;
}

static const Expression *work_out(const Evolution *evolution, const Node *node)
{
    Arena *arena = evolution->all->arena;
    switch (node->op) {
    case OP_INTEGER:
        return expression_constant(arena, value_in_type(node, node->number));
    case OP_PARAMETER:
        return evolution_parameter(evolution, node, node_integer_type(node));
    case OP_ADDRESS:
        return evolution_address(evolution, node_operand(evolution->fn, node, 0));
    case OP_PHI:
        return evolution_merged(evolution, node);
    case OP_COPY:
    case OP_CONVERT:
    case OP_EXPECT:
        return evolution_converted(evolution, node_operand(evolution->fn, node, 0),
                                   node_integer_type(node));
    case OP_LOAD:
        return loaded(evolution, node);
    case OP_CALL:
        return supposed_unless_stated(arena, result(evolution, node));
    default:
        if (op_is_comparison(node->op))
            return node->behaviour & TYPE_IS_UNSIGNED || node->bits > 1
                       ? compared(evolution, node->op, node)
                       : NULL;
        bool computes = op_is_binary(node->op) || op_info[node->op].kind == CLASS_UNARY ||
                        op_info[node->op].kind == CLASS_EXTREME;
        return computes && !(node->behaviour & TYPE_SIGN_UNKNOWN) ? computed(evolution, node)
                                                                  : NULL;
    }
}

const Expression *evolution_value(const Evolution *evolution, const Node *node)
{
    bool is_address = node->op == OP_ADDRESS || node->op == OP_STRING || node->op == OP_FUNCTION;
    if (!is_address && (!node_is_discrete(node) || op_is_place(node->op)))
        return NULL;
    const Expression **kept = &evolution->values[node - evolution->fn->nodes];
    if (!*kept && evolution_enter(evolution)) {
        *kept = &in_progress;
        const Expression *value = work_out(evolution, node);
        evolution_leave(evolution);
        /* If working it out asked for it again, it has been called an atom, and must stay one. */
        if (*kept == &in_progress)
            *kept = value;
    }
    if (!*kept || *kept == &in_progress)
        *kept = opaque(evolution, node);
    return *kept;
}

const Expression *evolution_test(const Evolution *evolution, int block)
{
    const Node *test = block_ending(evolution->fn, block, OP_SWITCH);
    if (test)
        return evolution_value(evolution, node_operand(evolution->fn, test, 0));
    if (!(test = block_ending(evolution->fn, block, OP_IF)))
        return NULL;
    const Expression **kept = &evolution->values[test - evolution->fn->nodes];
    if (!*kept)
        *kept = compared(evolution, (Op)test->number, test);
    return *kept;
}

bool evolution_constant(const Evolution *evolution, const Node *node, int64_t *value)
{
    const Expression *known = evolution_value(evolution, node);
    *value = known ? (int64_t)known->constant : 0;
    return expression_is_constant(known);
}
