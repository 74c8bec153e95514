/* What a place holds, found by walking up the dominator tree to the last thing that wrote it. A
 * place that its loop steps becomes a variable of that loop. One read looks at a bounded number of
 * statements. */
#include "analysis/effects.h"

#define MOST_STATEMENTS 400 /* looked at for one read, those of callees included */
#define MOST_BETWEEN 64     /* blocks between one and its dominator */

/* The strongest effect on any way from a block's dominator to the block. */
static EffectKind effect_between(const Read *read, int block)
{
    const Function *fn = read->evolution->fn;
    int dominator = read->evolution->cfg->dominators.parent[block];
    int seen[MOST_BETWEEN], count = 0;
    EffectKind strongest = EFFECT_NONE;
    for (int next = -1; next < count; next++) {
        FOR_IN (e, &fn->cfg, next < 0 ? block : seen[next]) {
            int from = fn->cfg.edges[e].from, i = 0;
            while (i < count && seen[i] != from)
                i++;
            if (from == dominator || i < count)
                continue;
            if (count == MOST_BETWEEN || --*read->fuel < 0)
                return EFFECT_WRITES;
            seen[count++] = from;
            FOR_STATEMENTS (node, fn, from) {
                EffectKind kind = statement_effect(read, node, false).kind;
                if ((strongest = kind > strongest ? kind : strongest) == EFFECT_WRITES)
                    return strongest;
            }
        }
    }
    return strongest;
}

/* The object that a call may step, as ++ does an iterator and push_back a vector; or NULL. */
static const Node *stepped_object(const Evolution *evolution, const Node *call)
{
    int callee = evolution_routine(evolution)->callees[call->number];
    if (callee < 0 || call->operand_count < 2)
        return NULL;
    const Node *root = root_of(evolution->fn, node_operand(evolution->fn, call, 1));
    VectorChange change = evolution->all->vectors.members[callee].change;
    if (change)
        return change == VECTOR_PUSHES || change == VECTOR_POPS ? root : NULL;
    const Function *fn = evolution->all->routines[callee].fn;
    return root->op == OP_LOCAL && root->type == TY_AGGREGATE &&
                   (strstr(fn->name, "::operator++(") || strstr(fn->name, "::operator--(") ||
                    strstr(fn->name, "::operator+=("))
               ? root
               : NULL;
}

static void index_stores(const Evolution *evolution)
{
    const Function *fn = evolution->fn;
    Memo *memo = evolution->memo;
    int statements = fn->first_statement[fn->cfg.node_count];
    memo->has_stores = true;
    memo->earlier_store = NEW(evolution->all->arena, int, statements);
    for (int i = 0; i < statements; i++) {
        const Node *node = &fn->nodes[i];
        if ((node->op != OP_STORE && node->op != OP_CALL) ||
            evolution->cfg->loops.of[node->block] < 0)
            continue;
        const Node *place =
            node->op == OP_STORE ? node_operand(fn, node, 0) : stepped_object(evolution, node);
        if (!place)
            continue;
        int64_t key =
            node->op == OP_CALL
                ? step_key(place)
                : store_key(place_location(evolution->all->flow, evolution->routine, place),
                            root_of(fn, place));
        int *last = map_slot(evolution->all->arena, &memo->last_store, NULL, key);
        memo->earlier_store[i] = *last;
        *last = i;
    }
}

/* The innermost loop around a block that stores to a place of this kind, or -1. */
static int storing_loop(const Read *read, int block)
{
    const Evolution *evolution = read->evolution;
    const Loops *loops = &evolution->cfg->loops;
    if (loops->count && !evolution->memo->has_stores)
        index_stores(evolution);
    if (loops->of[block] < 0)
        return -1;
    const Memo *memo = evolution->memo;
    int firsts[] = {first_store(read), first_step(read)};
    int found = -1, count = 0;
    for (int i = 0; i < LENGTH(firsts); i++) {
        for (int store = firsts[i]; store >= 0; store = memo->earlier_store[store]) {
            const Node *node = &evolution->fn->nodes[store];
            int loop = loops->of[block];
            if (++count > MOST_STORES)
                return loop;
            while (loop >= 0 && !loop_contains(loops, loop, node->block))
                loop = loops->at[loop].parent;
            if (loop >= 0 && (found < 0 || loop < found) &&
                (node->op == OP_STORE || statement_effect(read, node, false).kind == EFFECT_WRITES))
                found = loop;
        }
    }
    return found;
}

/* `version` tells apart what the place holds at different times. */
static const Expression *load_atom(const Read *read, int version, const Expression *unless_changed)
{
    const Access *access = &read->access;
    int block = read->loop < 0 || version == AT_ENTRY
                    ? -1
                    : read->evolution->cfg->loops.at[read->loop].head;
    Atom atom = {ATOM_LOAD,
                 .type = access->type,
                 .number = version,
                 .block = block,
                 .operands = {access->address, unless_changed},
                 .fn = access->fn,
                 .node = access->place,
                 .location = access->location};
    return expression_atom(read->evolution->all->arena, atom, 0);
}

/* What a place holds for the whole run, or NULL. */
static const Expression *unchanging_value(const Read *read)
{
    const Node *variable = is_variable(read->base) ? read->base->node : NULL;
    Wide offset = read->access.address->constant;
    int64_t value;
    if (variable && variable->op == OP_LOCAL && (variable->flags & NODE_CONSTANT) && offset == 0)
        value = variable->number;
    else if (!variable || !variable_stays(read->base->location, variable) ||
             !variable_first_value(read->base->location->variable, (int64_t)offset, &value))
        return NULL;
    return expression_constant(read->evolution->all->arena, integer_wrap(read->access.type, value));
}

static const Expression *value_at_entry(const Read *read)
{
    const Node *variable = is_variable(read->base) ? read->base->node : NULL;
    if (!variable || variable->op != OP_LOCAL || !(variable->flags & NODE_PARAMETER) ||
        variable->bits != read->access.type.bits)
        return load_atom(read, AT_ENTRY, NULL);
    return evolution_parameter(read->evolution, variable, read->access.type);
}

static const Expression *walk_up(const Read *read, int block, int statement)
{
    const Evolution *evolution = read->evolution;
    const Function *fn = evolution->fn;
    const Loops *loops = &evolution->cfg->loops;
    const Expression *found = NULL;
    int doubt = -1; /* the version after the last doubtful call */
    while (!found) {
        int version = statement;
        Effect effect = {EFFECT_NONE, NULL};
        if (statement > fn->first_statement[block]) {
            effect = statement_effect(read, &fn->nodes[version = --statement], true);
        } else if (block == 0 && graph_in_degree(&fn->cfg, 0) == 0) {
            found = value_at_entry(read);
        } else {
            int loop = loops_is_head(loops, block) ? loops->of[block] : -1,
                dominator = evolution->cfg->dominators.parent[block];
            bool moves = loop >= 0 && evolution_varies(evolution, read->access.address, loop);
            version = fn->node_count + block;
            effect.kind = moves || dominator < 0 || --*read->fuel < 0 ? EFFECT_WRITES
                                                                      : effect_between(read, block);
            if (effect.kind == EFFECT_WRITES && loop >= 0 && !moves &&
                storing_loop(read, block) == loop)
                effect.value = evolution_variable(evolution, loop, NULL, &read->access);
            block = dominator;
            statement = fn->first_statement[block + 1];
        }
        if (effect.kind == EFFECT_WRITES)
            found = effect.value ? effect.value : load_atom(read, version, NULL);
        if (effect.kind == EFFECT_WRITES && !found)
            return NULL;
        doubt = doubt < 0 && effect.kind == EFFECT_DOUBTFUL ? version : doubt;
    }
    return doubt < 0 ? found : load_atom(read, doubt, found);
}

const Expression *memory_stated(const Evolution *evolution, const Access *access)
{
    const Evolutions *all = evolution->all;
    const Atom *base = expression_base(access->address);
    StatedValue pointee =
        base && base->kind == ATOM_PARAMETER && access->address->constant == 0
            ? stated_parameter(&all->stated->routines[evolution->routine], base->number)
            : (StatedValue){0};
    if (pointee.kind == STATED_POINTEE)
        return evolution_stated(evolution, pointee, STATED_POINTEE, access->type);
    const MemoryLocation *places[] = {access->location, is_variable(base) ? base->location : NULL};
    const Expression *value = NULL;
    for (int i = 0; all->stated->locations && i < LENGTH(places) && !value; i++)
        if (places[i])
            value = evolution_stated(evolution,
                                     all->stated->locations[places[i] - all->flow->locations.at],
                                     STATED_ALWAYS, access->type);
    return value;
}

const Expression *read_at(const Evolution *evolution, const Access *access, int block,
                          int statement, int *fuel, int call_depth)
{
    const Expression *stated = memory_stated(evolution, access);
    if (stated)
        return stated;
    if (!access->address || access->address->size > MOST_ATOMS / 2 || !evolution_enter(evolution))
        return NULL;
    Read read = {evolution, *access, NULL, block, statement, fuel, call_depth, -1};
    /* The address of a vector within a structure has passed through a pointer's type. */
    const Expression *plain =
        reads_vector_end(&read) ? expression_unwrap(evolution->all->arena, access->address) : NULL;
    read.access.address = plain ? plain : access->address;
    read.base = expression_base(read.access.address);
    if (is_variable(read.base) && read.base->node->bits == access->type.bits) {
        read.access.location = read.base->location;
        read.access.fn = read.base->fn;
        read.access.place = read.base->node;
    }
    const Expression *value = unchanging_value(&read);
    if (!value) {
        read.loop = storing_loop(&read, block);
        value = walk_up(&read, block, statement);
    }
    evolution_leave(evolution);
    return expression_suppose(evolution->all->arena, value);
}

const Expression *memory_read(const Evolution *evolution, const Access *access, int block,
                              int statement)
{
    return read_at(evolution, access, block, statement, &(int){MOST_STATEMENTS}, 0);
}

const Expression *memory_used(const Evolution *evolution, const Access *access, const Node *user)
{
    return unless_empty(
        evolution, access,
        memory_read(evolution, access, user->block, (int)(user - evolution->fn->nodes)));
}
