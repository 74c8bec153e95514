/* The calls that libraries make of the program's functions. */
#include "analysis/targets_state.h"

#include "base/text.h"
#include "ir/values.h"

#include <math.h>

#define TYPICAL_ITEMS 64 /* of an array whose size is not a constant */
#define FIRST_CALLS 0.25 /* of those with a once flag that lies in some object */
#define SELDOM_CALLS 1e-3
/* Of a function in a structure that is given to code which is neither a unit nor a system's. */
#define DOUBTFUL_CALLS 1e-5

/* std::thread hands its work to the library in a virtual function. */
#define THREAD_START "_ZNSt6thread15_M_start_thread"
#define THREAD_STATE "_ZNSt6thread11_State_impl"
#define THREAD_BODY "6_M_runEv"
#define THREAD_RUN "_ZTVNSt6thread6_StateE#2"
/* std::call_once leaves a function in a variable, where the library looks for it. */
#define CALL_ONCE "_ZSt9call_once"
#define ONCE_VARIABLE "_ZSt11__once_call"

static double callback_times(const Finder *finder, int r, const Node *call,
                             const LibraryFunction *known)
{
    const Function *fn = finder->program->routines.at[r].fn;
    int64_t items;
    if (!known->items || known->items >= call->operand_count ||
        !evolution_constant(finder->analysis->functions[r].evolution,
                            node_operand(fn, call, known->items), &items) ||
        items < 0)
        items = TYPICAL_ITEMS;
    /* A merge sort compares about n log2 n - 1.25 n times (Knuth, volume 3, section 5.2.4). */
    double n = (double)items, sorting = fmax(n * log2(fmax(n, 1)) - 1.25 * n, fmax(n - 1, 0));
    double times[] = {
        [CALLS_ONCE] = 1,     [CALLS_TO_SORT] = sorting,     [CALLS_TO_SEARCH] = log2(n + 1),
        [CALLS_FOR_EACH] = n, [CALLS_SELDOM] = SELDOM_CALLS, [CALLS_FIRST_TIME] = 1};
    return times[known->calls];
}

/* The functions that a variable starts with, and those that a routine's `stores` put in it. */
static Ints held_by(Finder *finder, int r, const Node *variable, References stores)
{
    const Function *fn = finder->program->routines.at[r].fn;
    const MemoryLocation *location = place_location(finder->flow, r, variable);
    Ints held = {0};
    for (int i = 0; location && location->variable && i < location->variable->pointers.count; i++) {
        int routine = program_find(finder->program, location->unit,
                                   location->variable->pointers.at[i].symbol);
        if (routine >= 0)
            PUSH(finder->arena, held, routine);
    }
    for (const Reference *store = stores.at; store < stores.at + stores.count; store++) {
        if (place_root(fn, node_operand(fn, store->node, 0)) != variable)
            continue;
        Ints stored =
            trace_pointer(&finder->tracer, (Reference){r, node_operand(fn, store->node, 1)})
                .routines;
        for (int i = 0; i < stored.count; i++)
            PUSH(finder->arena, held, stored.at[i]);
    }
    return held;
}

/* Each constructor of std::thread makes a state of its own class, which has the body. */
static Ints thread_bodies(Finder *finder, int r)
{
    const Routine *routines = finder->program->routines.at;
    Ints all = trace_slot(&finder->tracer, THREAD_RUN).routines, own = {0};
    for (int c = 0; c < routines[r].fn->call_count; c++) {
        const char *called =
            call_symbol(routines[r].fn, &routines[r].fn->nodes[routines[r].fn->calls[c]]);
        for (int i = 0; called && text_starts(called, THREAD_STATE) && i < all.count; i++) {
            const Routine *body = &routines[all.at[i]];
            size_t length = strlen(body->fn->symbol);
            if (text_ends(body->fn->symbol, THREAD_BODY) &&
                strncmp(called, body->fn->symbol, length - strlen(THREAD_BODY)) == 0 &&
                program_find(finder->program, routines[r].unit, body->fn->symbol) == all.at[i])
                PUSH(finder->arena, own, all.at[i]);
        }
    }
    return own.count ? own : all;
}

void add_callbacks(Finder *finder, int r, const Node *call, References stores)
{
    const Function *fn = finder->program->routines.at[r].fn;
    if (text_starts(call_symbol(fn, call), THREAD_START)) {
        add_fan(finder, r, call, 1, thread_bodies(finder, r));
        return;
    }
    const LibraryFunction *known = library_find(&finder->analysis->library, call_symbol(fn, call));
    for (int i = 1; i < call->operand_count; i++) {
        const Node *argument = node_operand(fn, call, i), *origin = value_origin(fn, argument);
        const Node *variable = origin->op == OP_ADDRESS ? node_operand(fn, origin, 0) : origin;
        if (origin->op == OP_FUNCTION || argument->type == TY_CODE) {
            Fan *fan = add_fan(finder, r, call, callback_times(finder, r, call, known),
                               trace_pointer(&finder->tracer, (Reference){r, origin}).routines);
            fan->is_once = known->calls == CALLS_FIRST_TIME;
        } else if ((variable->op == OP_GLOBAL || variable->op == OP_LOCAL) &&
                   !(call->flags & NODE_BUILTIN)) {
            PUSH(finder->arena, finder->handed, finder->found.fans.count);
            add_fan(finder, r, call,
                    call->flags & NODE_SYSTEM ? fmin(callback_times(finder, r, call, known), 1)
                                              : DOUBTFUL_CALLS,
                    held_by(finder, r, variable, stores));
        }
    }
}

/* How often what an instance of std::call_once is given runs, for one call; 0 for once in all. That
 * depends on how long the flags last, and each std::future has its own. */
static double once_times(const Finder *finder, int r)
{
    References calls = finder->flow->calls[r];
    double times = 0;
    for (const Reference *call = calls.at; call < calls.at + calls.count; call++) {
        const Function *fn = reference_function(finder->flow, *call);
        Op holder = call->node->operand_count > 1 ? root_of(fn, node_operand(fn, call->node, 1))->op
                                                  : OP_GLOBAL;
        times = fmax(times, holder == OP_GLOBAL                             ? 0
                            : holder == OP_LOCAL || (fn->flags & FN_SYSTEM) ? 1
                                                                            : FIRST_CALLS);
    }
    return times;
}

/* An instance of std::call_once runs what its helper stores. */
void add_once_call(Finder *finder, int r, const Node *call, int helper)
{
    if (!text_starts(finder->program->routines.at[r].fn->symbol, CALL_ONCE))
        return;
    const Function *fn = finder->program->routines.at[helper].fn;
    for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++) {
        if (node->op != OP_STORE || !text_equal(node_operand(fn, node, 0)->key, ONCE_VARIABLE))
            continue;
        Trail stored =
            trace_pointer(&finder->tracer, (Reference){helper, node_operand(fn, node, 1)});
        double times = once_times(finder, r);
        add_fan(finder, r, call, times > 0 ? times : 1, stored.routines)->is_once = times == 0;
    }
}

static void add_entry(Finder *finder, const bool *reached, int routine, double calls)
{
    if (routine >= 0 && !reached[routine] && finder->reachability[routine] == REACHED_ADDRESSED)
        finder->found.entries[routine] = calls;
}

/* No unit holds the table of such a class. But nor does any hold that of an abstract class, which
 * is known for the user's by the calls through it, or by `member` being its own function. */
static bool is_library_class(const Finder *finder, int unit, const char *table,
                             const Function *member)
{
    if (!text_starts(table, "_ZTV") || text_starts(table, "_ZTVN12_GLOBAL__N_"))
        return false;
    const char *name = table + strlen("_ZTV"), *scope = member->symbol;
    bool is_nested = *name == 'N';
    scope += text_starts(scope, "_ZNK")  ? strlen("_ZNK")
             : text_starts(scope, "_ZN") ? strlen("_ZN")
                                         : 0;
    const MemoryLocation *held = variable_location(finder->flow, unit, table);
    return !(held && held->variable) && map_find(&finder->own_tables, table, 0) < 0 &&
           strncmp(scope, name + is_nested, strlen(name) - (is_nested ? strlen("NE") : 0)) != 0;
}

/* A library calls the overriders of its own classes' virtual functions. Destructors are left out,
 * as it seldom owns the object. */
static void add_overriders(Finder *finder, const bool *reached, int unit, const Variable *table)
{
    for (const Pointer *it = table->pointers.at; it < table->pointers.at + table->pointers.count;
         it++) {
        const char *slot = it->cell ? strchr(it->cell, '#') : NULL;
        int routine = slot ? program_find(finder->program, unit, it->symbol) : -1;
        const Function *fn = routine < 0 ? NULL : finder->program->routines.at[routine].fn;
        if (!fn || (fn->flags & FN_SYSTEM) || strchr(fn->name, '~'))
            continue;
        if (is_library_class(finder, unit, table_of(finder->arena, it->cell), fn))
            add_entry(finder, reached, routine, 1);
    }
}

/* A library also calls what is stored in the fields of its own structures. */
void add_library_entries(Finder *finder, bool *reached)
{
    const ValueFlow *flow = finder->flow;
    for (int h = 0; h < finder->handed.count; h++) {
        Ints handed = finder->found.fans.at[finder->handed.at[h]].traced;
        for (int i = 0; i < handed.count; i++)
            reached[handed.at[i]] = true;
    }
    for (const MemoryLocation *it = flow->locations.at;
         it < flow->locations.at + flow->locations.count; it++) {
        if (it->variable)
            add_overriders(finder, reached, it->unit, it->variable);
        for (const Reference *store = it->stores.at; store < it->stores.at + it->stores.count;
             store++) {
            const Function *fn = reference_function(flow, *store);
            const Node *place = node_operand(fn, store->node, 0);
            if (place->op != OP_FIELD || place->type != TY_CODE || !(place->flags & NODE_SYSTEM) ||
                it->loads || !finder->reachability[store->routine])
                continue;
            Ints stored =
                trace_pointer(&finder->tracer,
                              (Reference){store->routine, node_operand(fn, store->node, 1)})
                    .routines;
            for (int i = 0; i < stored.count; i++)
                add_entry(finder, reached, stored.at[i],
                          place->name && text_starts(place->name, "sa_") ? SELDOM_CALLS : 1);
        }
    }
}
