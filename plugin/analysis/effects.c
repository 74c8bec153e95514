/* This supposes that a place is written only through its own variable or field, or through a
 * pointer that plainly leads to it. A call is followed into its callee. */
#include "analysis/effects.h"

#define MOST_CALL_DEPTH 4
#define MOST_LOOKING 16 /* statements */

static const Effect no_effect = {EFFECT_NONE, NULL}, unknown_effect = {EFFECT_WRITES, NULL};

bool is_settled(const Read *read, const Node *node, int depth)
{
    const Evolution *evolution = read->evolution;
    if (node->block >= 0 &&
        (node->block == read->block
             ? node - evolution->fn->nodes < read->statement
             : dominates(&evolution->cfg->dominators, node->block, read->block)))
        return true;
    if (node->op == OP_LOAD || node->op == OP_CALL || node->op == OP_PHI || node->op == OP_OTHER ||
        depth == 0)
        return false;
    return (node->operand_count < 1 ||
            is_settled(read, node_operand(evolution->fn, node, 0), depth - 1)) &&
           (node->operand_count < 2 ||
            is_settled(read, node_operand(evolution->fn, node, 1), depth / 4));
}

/* The address of a variable, or the value of a pointer if it could be the one that is read. */
static const Expression *root_expression(const Read *read, const Node *root)
{
    if (op_is_place(root->op))
        return evolution_address(read->evolution, root);
    bool is_given =
        read->base && (read->base->kind == ATOM_PARAMETER || read->base->kind == ATOM_ADDRESS);
    return !(is_given && root->op == OP_LOAD) && is_settled(read, root, 1)
               ? evolution_value(read->evolution, root)
               : NULL;
}

static Visit finds_atom(void *wanted, const Atom *atom)
{
    return atom->hash == ((const Atom *)wanted)->hash ? VISIT_STOP : VISIT_NEXT;
}

bool shares_root(const Read *read, const Node *node)
{
    const Atom *root = expression_base(root_expression(read, root_of(read->evolution->fn, node)));
    return root && expression_visit(read->access.address, finds_atom, (void *)root);
}

bool leads_to_place(const Read *read, const Node *node)
{
    if (!is_data_pointer(node))
        return false;
    const Function *fn = read->evolution->fn;
    const Node *root = root_of(fn, node);
    bool is_from_getter = root->op == OP_CALL && root->operand_count > 1 && reads_vector_end(read);
    for (int depth = 0; is_from_getter && root->op == OP_CALL && root->operand_count > 1 &&
                        depth < MOST_CALL_DEPTH;
         depth++)
        root = root_of(fn, node_operand(fn, root, 1));
    return shares_root(read, node) || (is_from_getter && shares_root(read, root));
}

static bool may_be_pointed_at(const MemoryLocation *location)
{
    return location && (location->escapes || location->is_shared);
}

static bool is_returned(const Atom *atom)
{
    return atom && atom->kind == ATOM_VALUE && atom->node->op == OP_CALL;
}

/* The place lies in a variable that no pointer of unknown origin can lead to, or in an iterator. */
static bool is_out_of_reach(const Read *read)
{
    return is_variable(read->base) && (!may_be_pointed_at(read->base->location) ||
                                       (first_step(read) >= 0 && read->base->node->op == OP_LOCAL));
}

/* How far the place that is read lies into another; false if that is unknown. */
static bool offset_within(const Read *read, const Expression *address, Wide *offset)
{
    *offset = address ? read->access.address->constant - address->constant : 0;
    return expressions_alike(address, read->access.address);
}

static bool lies_outside(const Read *read, Wide offset, const Node *place)
{
    return offset * 8 + read->access.type.bits <= 0 || (place->size && offset >= place->size);
}

static Access moved(const Read *read, const Expression *address, Wide offset)
{
    Access access = read->access;
    access.address = expression_offset(read->evolution->all->arena, address, offset);
    return access;
}

static Effect store_effect(const Read *read, const Node *store, bool wants_value)
{
    const Evolution *evolution = read->evolution;
    const Function *fn = evolution->fn;
    const Node *place = node_operand(fn, store, 0), *value = node_operand(fn, store, 1);
    const MemoryLocation *own = read->access.location,
                         *other = place_location(evolution->all->flow, evolution->routine, place);
    bool is_kin = own && own == other;
    if (!shares_root(read, place)) {
        const Node *root = root_of(fn, place);
        bool is_object =
            op_is_place(root->op) || (root->op == OP_CALL && (root->flags & NODE_MALLOC));
        bool is_apart = is_out_of_reach(read) ||
                        (is_object && (is_variable(read->base) || is_returned(read->base)));
        bool is_through_pointer = place->op == OP_DEREFERENCE &&
                                  place->bits == read->access.type.bits && !reads_vector_end(read);
        return !is_apart && (is_kin || (is_through_pointer && may_be_pointed_at(own)))
                   ? unknown_effect
                   : no_effect;
    }
    if (own && other && !is_kin && place->type != TY_AGGREGATE && place->op == OP_FIELD &&
        read->access.place->op == OP_FIELD && place->number != read->access.place->number)
        return no_effect;

    Wide offset;
    if (!is_settled(read, place, VALUE_DEPTH) ||
        !offset_within(read, evolution_address(evolution, place), &offset))
        return is_kin || !own || place->op == OP_DEREFERENCE ? unknown_effect : no_effect;
    if (lies_outside(read, offset, place))
        return no_effect;
    /* GCC turns the default constructor into a store of zeroes. */
    if (wants_value && reads_vector_finish(read) && store_clears(fn, store))
        return (Effect){
            EFFECT_WRITES,
            vector_finish_after(read, store, expression_constant(evolution->all->arena, 0))};
    if (wants_value && op_is_place(value->op)) {
        Access source = moved(read, evolution_address(evolution, value), offset);
        return (Effect){EFFECT_WRITES,
                        read_at(evolution, &source, store->block, (int)(store - fn->nodes),
                                read->fuel, read->call_depth + 1)};
    }
    bool fits = wants_value && offset == 0 && place->bits == read->access.type.bits &&
                (value->bits == place->bits || !value->bits);
    const Expression *stored = fits ? evolution_value(evolution, value) : NULL;
    bool is_same_type = !((place->behaviour ^ read->access.type.behaviour) & TYPE_IS_UNSIGNED);
    return (Effect){
        EFFECT_WRITES,
        is_same_type ? stored : expression_wrap(evolution->all->arena, read->access.type, stored)};
}

/* What a call leaves at an address of its callee's, which it holds at the end of `block`. */
static Effect callee_effect(const Read *read, const Node *call, const Evolution *callee,
                            Access access, int block, bool wants_value)
{
    if (!access.address || read->call_depth >= MOST_CALL_DEPTH)
        return unknown_effect;
    const Expression *left = read_at(callee, &access, block, callee->fn->first_statement[block + 1],
                                     read->fuel, read->call_depth + 1);
    const Atom *atom = left && left->constant == 0 ? expression_base(left) : NULL;
    EffectKind kind = EFFECT_NONE;
    for (; atom && atom->kind == ATOM_LOAD && atom->operands[1] && atom->operands[1]->constant == 0;
         kind = EFFECT_DOUBTFUL)
        atom = expression_base(atom->operands[1]);
    if (atom && atom->kind == ATOM_LOAD && atom->number == AT_ENTRY &&
        expressions_equal(atom->operands[0], access.address))
        return (Effect){kind, NULL};
    if (!wants_value)
        return unknown_effect;
    if (!reads_vector_finish(read))
        return (Effect){EFFECT_WRITES, evolution_translate(read->evolution, call, left)};
    /* Where the callee put the elements means nothing to its caller, but their size does. */
    Access start = vector_start_access(callee->all, &access);
    const Expression *bytes =
        expression_add(callee->all->arena, evolution_expand(callee, left), -1,
                       read_at(callee, &start, block, callee->fn->first_statement[block + 1],
                               read->fuel, read->call_depth + 1));
    return (Effect){
        EFFECT_WRITES,
        vector_finish_after(read, call, evolution_translate(read->evolution, call, bytes))};
}

/* The place lies in what the call returns, or in what that points at. A constructor's ways of
 * returning a null pointer are passed over. */
static Effect result_effect(const Read *read, const Node *call, const Evolution *callee,
                            Wide offset)
{
    const Function *fn = callee->fn;
    const Node *end = evolution_return(callee);
    if (!end || !end->operand_count)
        return unknown_effect;
    const Node *result = value_origin(fn, node_operand(fn, end, 0)), *phi = result;
    int block = end->block, ways = 0;
    for (int i = 0; phi->op == OP_PHI && phi->block > 0 && i < phi->operand_count && ways < 2;
         i++) {
        if (value_origin(fn, node_operand(fn, phi, i))->op != OP_INTEGER) {
            result = node_operand(fn, phi, i);
            block = phi_source(fn, phi, i);
            ways++;
        }
    }
    const Expression *address = op_is_place(result->op) ? evolution_address(callee, result)
                                                        : evolution_value(callee, result);
    Effect effect =
        ways < 2 ? callee_effect(read, call, callee, moved(read, address, offset), block, true)
                 : unknown_effect;
    return (Effect){EFFECT_WRITES, effect.value};
}

/* The first argument after `last`, counted from 1, that leads to the place; or 0. */
static int passing_operand_after(const Read *read, const Node *call, int last)
{
    for (int i = last + 1; i < call->operand_count; i++) {
        const Node *argument = node_operand(read->evolution->fn, call, i);
        if (leads_to_place(read, argument))
            return i;
    }
    return 0;
}

static int passing_operand(const Read *read, const Node *call)
{
    return passing_operand_after(read, call, 0);
}

static Effect chunk_effect(const Read *read, const Node *call, const LibraryFunction *known,
                           int operand)
{
    const Evolution *evolution = read->evolution;
    int end = operand - (call->operand_count - 2);
    if (!evolution_gives_chunk(evolution, call))
        return no_effect;
    if (end < 0 || known->range + end >= call->operand_count)
        return unknown_effect;
    if (known->range)
        return (Effect){
            EFFECT_WRITES,
            evolution_value(evolution, node_operand(evolution->fn, call, known->range + end))};
    Atom passed = {ATOM_PARAMETER, .type = read->access.type, .number = 1 + end,
                   .block = -1,    .fn = evolution->fn,       .node = read->access.place};
    return (Effect){EFFECT_WRITES, expression_atom(evolution->all->arena, passed, 0)};
}

static Effect library_effect(const Read *read, const Node *call, const char *symbol)
{
    int operand = passing_operand(read, call);
    if (!operand)
        return may_be_pointed_at(read->access.location) && !(call->flags & NODE_BUILTIN)
                   ? unknown_effect
                   : no_effect;
    const LibraryFunction *known = library_find(read->evolution->all->library, symbol);
    if (known->returns == RETURNS_CHUNK)
        return chunk_effect(read, call, known, operand);
    /* A loop's own counter is not for others to change, though Fortran passes its address. */
    const Loops *loops = &read->evolution->cfg->loops;
    bool is_counter = read->loop >= 0 && read->access.place->op == OP_LOCAL &&
                      loop_contains(loops, read->loop, call->block);
    if (known->only_reads || (is_counter && !(call->flags & NODE_SYSTEM)))
        return no_effect;
    return (Effect){loops->of[call->block] >= 0 && !(call->flags & NODE_SYSTEM) ? EFFECT_DOUBTFUL
                                                                                : EFFECT_WRITES,
                    NULL};
}

/* Whether a routine is short and changes nothing, as one that compares two iterators. */
static bool only_looks(const Evolutions *all, int r, int depth)
{
    const Routine *routine = &all->flow->program->routines.at[r];
    const Function *fn = routine->fn;
    if (all->vectors.members[r].change || statement_count(fn) > MOST_LOOKING ||
        depth == MOST_CALL_DEPTH)
        return all->vectors.members[r].change == VECTOR_KEEPS;
    for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++) {
        int callee = node->op == OP_CALL ? routine->callees[node->number] : -1;
        bool acts = node->op == OP_STORE || node->op == OP_OTHER || node->op == OP_CALL;
        if (acts &&
            (callee < 0 || (node->flags & NODE_WRITES) || !only_looks(all, callee, depth + 1)))
            return false;
    }
    return true;
}

/* A callee that hands a pointer around may write through it in ways that are not followed. */
static Effect unseen_effect(const Evolution *callee, int operand)
{
    bool is_plain = callee->all->flow->dereferenced[callee->routine] >> (operand - 1) % 64 & 1;
    return (Effect){is_plain ? EFFECT_NONE : EFFECT_DOUBTFUL, NULL};
}

static bool may_resize(const Read *read, const Node *call, int callee)
{
    for (int i = 1; i < call->operand_count; i++)
        if (read->evolution->all->vectors.resized[callee] >> (i - 1) % 64 & 1 &&
            leads_to_place(read, node_operand(read->evolution->fn, call, i)))
            return true;
    return false;
}

/* What a callee that returns does through the argument that leads to the place. */
static Effect passed_effect(const Read *read, const Node *call, const Evolution *callee,
                            int operand, bool wants_value)
{
    const Node *passed = node_operand(read->evolution->fn, call, operand);
    const Expression *pointer =
        is_settled(read, passed, VALUE_DEPTH) ? evolution_value(read->evolution, passed) : NULL;
    Wide offset;
    if (!offset_within(
            read, reads_vector_end(read) ? expression_unwrap(callee->all->arena, pointer) : pointer,
            &offset))
        return unknown_effect;
    bool is_field = read->access.location && read->access.place->op == OP_FIELD;
    for (const Node *node = callee->fn->nodes + statement_count(callee->fn);
         node < callee->fn->nodes + callee->fn->node_count && --*read->fuel > 0; node++) {
        if (node->op == OP_PARAMETER && node->number == operand - 1) {
            Access inner = moved(read, evolution_value(callee, node), offset);
            inner.location = is_field ? read->access.location : NULL;
            Effect effect = callee_effect(read, call, callee, inner,
                                          evolution_return(callee)->block, wants_value);
            return effect.kind == EFFECT_NONE && !is_field ? unseen_effect(callee, operand)
                                                           : effect;
        }
    }
    return *read->fuel > 0 ? unseen_effect(callee, operand) : unknown_effect;
}

/* Of a call that is not given the place, and does not name it. A constructor is supposed to write
 * only to its own object. */
static Effect distant_effect(const Read *read, const Node *call, bool is_stored)
{
    if (read->base && (reads_vector_end(read) || call_constructs(read->evolution->fn, call)))
        return no_effect;
    if (is_out_of_reach(read) || !(is_stored || may_be_pointed_at(read->access.location)))
        return no_effect;
    /* What another call has just returned is most likely an object of its own. */
    return (Effect){is_returned(read->base) ? EFFECT_DOUBTFUL : EFFECT_WRITES, NULL};
}

/* `callee` is NULL for an indirect call. */
static Effect routine_effect(const Read *read, const Node *call, const Evolution *callee,
                             bool wants_value)
{
    const Evolutions *all = read->evolution->all;
    const MemoryLocation *location = read->access.location;
    bool is_field = location && read->access.place->op == OP_FIELD;
    bool is_stored =
        location &&
        write_set_has(&all->writes[callee ? callee->routine : all->flow->program->routines.count],
                      location);
    /* The classes of system headers have parts that are compiled into their library. */
    bool is_foreign = read->access.fn->flags & FN_SYSTEM;
    if (is_field && !is_stored && !is_foreign && !location->addresses)
        return no_effect;
    int operand = passing_operand(read, call);
    bool names_it = is_stored && is_variable(read->base) && read->base->node->op == OP_GLOBAL;
    if (!operand && !names_it)
        return distant_effect(read, call, is_stored);
    if (reads_vector_end(read) && callee && !names_it && !may_resize(read, call, callee->routine))
        return no_effect;
    const Node *end = callee ? evolution_return(callee) : NULL;
    if (!end || (operand && names_it))
        return unknown_effect;
    if (!operand)
        return callee_effect(read, call, callee, read->access, end->block, wants_value);
    /* Two parts of one object may be passed, as to swap. */
    Effect effect = passed_effect(read, call, callee, operand, wants_value);
    while (effect.kind == EFFECT_NONE && (operand = passing_operand_after(read, call, operand)))
        effect = passed_effect(read, call, callee, operand, wants_value);
    return effect;
}

static Effect call_effect(const Read *read, const Node *call, bool wants_value)
{
    const Evolution *evolution = read->evolution;
    const Evolutions *all = evolution->all;
    int number = evolution_routine(evolution)->callees[call->number];
    const Evolution *callee = number < 0 ? NULL : &all->routines[number];
    const Node *result = node_extra(evolution->fn, call);
    Wide offset = read->access.address->constant;
    bool is_result = is_returned(read->base) && read->base->node == call;
    if (!is_result && result && shares_root(read, result)) {
        if (!wants_value || !offset_within(read, evolution_address(evolution, result), &offset))
            return unknown_effect;
        is_result = !lies_outside(read, offset, result);
    }
    if (is_result)
        return callee && wants_value ? result_effect(read, call, callee, offset) : unknown_effect;
    if (call->flags & NODE_PURE || (callee && only_looks(all, number, 0)))
        return no_effect;
    bool is_vector = reads_vector_end(read);
    if (is_vector && callee && all->vectors.members[number].change && call->operand_count > 1)
        return vector_member_effect(read, call, all->vectors.members[number], wants_value);
    const char *symbol = call_symbol(evolution->fn, call);
    if (callee || !symbol)
        return routine_effect(read, call, callee, wants_value);
    return is_vector && !passing_operand(read, call) ? no_effect
                                                     : library_effect(read, call, symbol);
}

/* Fortran forbids others to change a loop's counter, even one that SAVE has made static. */
static bool is_private(const Read *read)
{
    const Evolution *evolution = read->evolution;
    const Unit *unit = &evolution->all->flow->program->units.at[evolution_routine(evolution)->unit];
    const Node *place = read->access.place;
    return place->op == OP_LOCAL ||
           (place->op == OP_GLOBAL && (place->flags & NODE_STATIC) && unit_is_fortran(unit));
}

/* Whether the place is a private integer that the loop around the call only counts up or down. */
static bool is_loop_counter(const Read *read, const Node *call)
{
    const Evolution *evolution = read->evolution;
    const Function *fn = evolution->fn;
    const Loops *loops = &evolution->cfg->loops;
    if (read->loop < 0 || read->access.fn != fn || !is_private(read) ||
        !type_is_integer(read->access.place->type) ||
        !loop_contains(loops, read->loop, call->block))
        return false;
    int count = 0;
    for (int store = first_store(read); store >= 0; store = evolution->memo->earlier_store[store]) {
        const Node *node = &fn->nodes[store], *value = value_origin(fn, node_operand(fn, node, 1));
        const Node *base = value->op == OP_ADD ? value_base(fn, value) : NULL;
        bool steps = base && base->op == OP_LOAD && base->operands[0] == node->operands[0];
        if (++count > MOST_STORES || (loop_contains(loops, read->loop, node->block) && !steps))
            return false;
    }
    return true;
}

/* A counter that is passed by reference, as to push_back or std::max, is changed only by a callee
 * of the user's that plainly writes to it. */
static Effect effect_on_counter(const Read *read, const Node *call, Effect effect)
{
    const Evolution *evolution = read->evolution;
    int callee = evolution_routine(evolution)->callees[call->number];
    bool is_system = callee >= 0 && evolution->all->routines[callee].fn->flags & FN_SYSTEM;
    return effect.kind != EFFECT_NONE && is_loop_counter(read, call) &&
                   (effect.kind == EFFECT_DOUBTFUL || is_system || !passing_operand(read, call))
               ? no_effect
               : effect;
}

Effect statement_effect(const Read *read, const Node *node, bool wants_value)
{
    if (--*read->fuel < 0)
        return unknown_effect;
    if ((node->op == OP_STORE || node->op == OP_PHI) && reads_vector_finish(read) &&
        keeps_vector(read, node))
        return unknown_effect;
    if (node->op == OP_STORE)
        return store_effect(read, node, wants_value);
    if (node->op == OP_CALL)
        return effect_on_counter(read, node, call_effect(read, node, wants_value));
    return node->op == OP_OTHER && ((node->flags & NODE_WRITES) || node->type == TY_VOID)
               ? unknown_effect
               : no_effect;
}
