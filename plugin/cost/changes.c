#include "cost/changes.h"

#include "base/text.h"
#include "ir/values.h"

#define MOST_JOINED 8   /* the additions in one `s = s + a + b` */
#define MOST_DISTANCE 4 /* calls between a loop and a store that counts as the loop's */

static void note(const Sizer *sizer, Changes *changes, Polynomial size, Change change)
{
    change.extent = polynomial_extent(size);
    if (change.extent && change.effect)
        PUSH(sizer->arena, *changes, change);
}

/* Whether a string is assigned a sum that begins with itself. */
static bool assigns_longer(const Sizer *sizer, const Node *call)
{
    const Function *fn = sizer->fn;
    const Expression *own = evolution_value(sizer->evolution, node_operand(fn, call, 1));
    const Node *value = call->operand_count == 3 ? node_operand(fn, call, 2) : NULL;
    for (int i = 0; i < MOST_JOINED && value && value->op == OP_ADDRESS; i++) {
        const Node *sum = sizer->definitions[value->operands[0]];
        if (!sum || sum->op != OP_CALL || sum->operand_count != 3 ||
            !text_equal(containers_find(sizer->containers, sizer->routine, sum)->own, "operator+"))
            return false;
        for (int side = 1; side <= 2; side++)
            if (expressions_equal(own,
                                  evolution_value(sizer->evolution, node_operand(fn, sum, side))))
                return true;
        value = node_operand(fn, sum, 1);
    }
    return false;
}

static void add_standard(const Sizer *sizer, const StandardFunction *called, const Node *call,
                         Changes *changes)
{
    int operand = called->cost->subject == SUBJECT_SECOND ? 2 : 1;
    Change change = {.effect = called->cost->effect, .block = call->block};
    if (!change.effect || operand >= call->operand_count)
        return;
    if (change.effect == SIZE_RESETS && assigns_longer(sizer, call))
        change.effect = SIZE_GROWS;
    change.empties = change.effect == SIZE_RESETS && call->operand_count == 2;
    note(sizer, changes, extent_of_container(sizer, node_operand(sizer->fn, call, operand), false),
         change);
}

static Visit finds_length(void *found, const Atom *atom)
{
    *(const Atom **)found = atom;
    return atom->kind == ATOM_LENGTH ? VISIT_STOP : VISIT_NEXT;
}

/* A function without a unit that is given a string first is taken to write it. */
static void add_written_text(const Sizer *sizer, const Node *call, Changes *changes)
{
    const char *symbol = call_symbol(sizer->fn, call);
    int operand = word_is_among(symbol, "read recv pread") ? 2 : 1;
    const Node *target =
        operand < call->operand_count ? node_operand(sizer->fn, call, operand) : NULL;
    if (!target || (call->flags & NODE_PURE) || text_starts(symbol, "_Z") ||
        (target->op != OP_ADDRESS && target->type != TY_POINTER) || strstr(symbol, "scanf") ||
        word_is_among(symbol, "strdup strndup puts fputs fwrite printf strtol strtoul strtod"))
        return;
    const Expression *address =
        expression_unwrap(sizer->arena, evolution_value(sizer->evolution, target));
    const Atom *length;
    bool is_at_end = expression_visit(address, finds_length, (void *)&length);
    bool appends = is_at_end || strstr(symbol, "cat");
    note(sizer, changes,
         extent_make(sizer,
                     (Extent){EXTENT_STRING, .of = is_at_end ? length->operands[0] : address}),
         (Change){.effect = appends ? SIZE_GROWS : SIZE_RESETS, .block = call->block});
}

void changes_add_call(const Sizer *sizer, const Changes *known, const Node *call, Changes *changes)
{
    const StandardFunction *called = containers_find(sizer->containers, sizer->routine, call);
    int callee = sizer->analysis->routine->callees[call->number];
    const Node *result = node_extra(sizer->fn, call);
    if (result && result->type == TY_AGGREGATE && sizer->cfg->loops.of[call->block] >= 0)
        note(sizer, changes,
             extent_make(sizer, (Extent){EXTENT_CONTAINER,
                                         .of = evolution_address(sizer->evolution, result)}),
             (Change){.effect = SIZE_RESETS, .block = call->block});
    if (called->cost) {
        add_standard(sizer, called, call, changes);
    } else if (callee < 0 ||
               sizer->analysis->whole->functions[callee].fn->linkage == LINK_EXTERNAL) {
        if (call_symbol(sizer->fn, call))
            add_written_text(sizer, call, changes);
    } else {
        for (int i = 0; i < known[callee].count; i++)
            note(sizer, changes, extent_translate(sizer, call, callee, known[callee].at[i].extent),
                 (Change){.effect = known[callee].at[i].effect, .block = call->block});
    }
}

void changes_add_store(const Sizer *sizer, const Node *store, Changes *changes)
{
    const Node *place = node_operand(sizer->fn, store, 0);
    if (store_clears(sizer->fn, store))
        note(sizer, changes,
             extent_make(sizer, (Extent){EXTENT_CONTAINER,
                                         .of = evolution_address(sizer->evolution, place)}),
             (Change){.effect = SIZE_RESETS, .block = store->block, .empties = true});
}

static Visit finds_other_than_input(void *context, const Atom *atom)
{
    (void)context;
    return atom_is_input(atom) ? VISIT_NEXT : VISIT_STOP;
}

Changes changes_of_inputs(const Sizer *sizer, Changes changes)
{
    Changes passed = {0};
    for (int c = 0; c < changes.count; c++) {
        const Change *change = &changes.at[c];
        int i = 0;
        while (i < passed.count && passed.at[i].extent->hash != change->extent->hash)
            i++;
        if (i < passed.count)
            passed.at[i].effect |= change->effect;
        else if (i < MOST_PASSED_CHANGES &&
                 !expression_visit(expression_timeless(sizer->arena, change->extent->of),
                                   finds_other_than_input, NULL))
            PUSH(sizer->arena, passed, *change);
    }
    return passed;
}

int changes_in_loop(const Sizer *sizer, Changes changes, const Extent *extent, int loop)
{
    int effects = 0;
    for (int c = 0; c < changes.count; c++)
        if (changes.at[c].extent->hash == extent->hash &&
            loop_contains(&sizer->cfg->loops, loop, changes.at[c].block))
            effects |= (int)changes.at[c].effect;
    return effects;
}

bool changes_start_empty(const Sizer *sizer, Changes changes, const Extent *extent, int loop)
{
    const Loops *loops = &sizer->cfg->loops;
    bool is_emptied = false;
    for (int c = 0; c < changes.count; c++) {
        const Change *change = &changes.at[c];
        if (change->extent->hash != extent->hash || loop_contains(loops, loop, change->block))
            continue;
        if (!change->empties)
            return false;
        is_emptied |= loops->of[change->block] == loops->at[loop].parent &&
                      dominates(&sizer->cfg->dominators, change->block, loops->at[loop].head);
    }
    return is_emptied;
}

static bool is_loaded_from(const ValueFlow *flow, Reference value, const MemoryLocation *location)
{
    return value.node->op == OP_LOAD &&
           place_location(flow, value.routine,
                          node_operand(reference_function(flow, value), value.node, 0)) == location;
}

/* A link that takes the next one's value drops a node, and one that takes a new value gains one. */
static SizeEffect link_effect(const ValueFlow *flow, Reference value,
                              const MemoryLocation *location)
{
    const Function *fn = reference_function(flow, value);
    if (value.node->op == OP_INTEGER)
        return SIZE_RESETS;
    if (is_loaded_from(flow, value, location))
        return SIZE_KEEPS;
    const Node *root =
        value.node->op == OP_LOAD ? place_root(fn, node_operand(fn, value.node, 0)) : value.node;
    const Node *owner =
        root->op == OP_DEREFERENCE ? value_origin(fn, node_operand(fn, root, 0)) : NULL;
    return owner && (owner->op == OP_PHI ||
                     is_loaded_from(flow, (Reference){value.routine, owner}, location))
               ? SIZE_SHRINKS
               : SIZE_GROWS;
}

/* A count that is stepped grows or shrinks. */
static SizeEffect store_effect(const ValueFlow *flow, Reference store,
                               const MemoryLocation *location)
{
    const Function *fn = reference_function(flow, store);
    if (store.node->op != OP_STORE)
        return SIZE_RESETS;
    const Node *value = value_origin(fn, node_operand(fn, store.node, 1));
    if (node_operand(fn, store.node, 0)->type == TY_POINTER)
        return link_effect(flow, (Reference){store.routine, value}, location);
    const Node *from = value->op == OP_ADD || value->op == OP_SUB
                           ? value_origin(fn, node_operand(fn, value, 0))
                           : value;
    if (from == value || !is_loaded_from(flow, (Reference){store.routine, from}, location))
        return SIZE_RESETS;
    const Node *step = value_origin(fn, node_operand(fn, value, 1));
    bool is_negative = step->op == OP_INTEGER &&
                       integer_wrap(signed_type(node_integer_type(step).bits), step->number) < 0;
    return (value->op == OP_SUB) != is_negative ? SIZE_SHRINKS : SIZE_GROWS;
}

/* By routine. */
static uint8_t *find_effects(const Stores *stores, const MemoryLocation *location)
{
    uint8_t *effects = NEW(stores->arena, uint8_t, stores->calls->node_count);
    Arena scratch = {0};
    Ints queue = {0};
    for (int i = 0; i < location->stores.count; i++) {
        effects[location->stores.at[i].routine] |=
            store_effect(&stores->analysis->flow, location->stores.at[i], location);
        PUSH(&scratch, queue, location->stores.at[i].routine);
    }
    for (int at = 0, distance = 1; distance < MOST_DISTANCE; distance++) {
        for (int end = queue.count; at < end; at++) {
            FOR_IN (e, stores->calls, queue.at[at]) {
                int caller = stores->calls->edges[e].from;
                if (effects[queue.at[at]] & ~effects[caller]) {
                    effects[caller] |= effects[queue.at[at]];
                    PUSH(&scratch, queue, caller);
                }
            }
        }
    }
    arena_free(&scratch);
    return effects;
}

int stores_of_routine(Stores *stores, const MemoryLocation *location, int routine)
{
    if (!location || location->is_local || routine < 0)
        return 0;
    int *number = map_slot(stores->arena, &stores->numbers, NULL, (intptr_t)location);
    if (*number < 0) {
        *number = stores->effects.count;
        PUSH(stores->arena, stores->effects, find_effects(stores, location));
    }
    return stores->effects.at[*number][routine];
}

int stores_in_loop(Stores *stores, const Sizer *sizer, const MemoryLocation *location, int loop)
{
    if (!location || !location->stores.count)
        return 0;
    const Loops *loops = &sizer->cfg->loops;
    int effects = 0;
    for (int i = 0; i < location->stores.count; i++) {
        Reference store = location->stores.at[i];
        if (store.routine == sizer->routine && loop_contains(loops, loop, store.node->block))
            effects |= (int)store_effect(&stores->analysis->flow, store, location);
    }
    for (int c = 0; c < sizer->fn->call_count; c++)
        if (loop_contains(loops, loop, sizer->fn->nodes[sizer->fn->calls[c]].block))
            effects |= stores_of_routine(stores, location, sizer->analysis->routine->callees[c]);
    return effects;
}
