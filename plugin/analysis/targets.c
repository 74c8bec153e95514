/* An indirect call reaches those functions of the right type that its pointer may hold. Where the
 * trail is lost, it reaches the functions of its type that no traced call does, or failing that all
 * whose address is taken. */
#include "analysis/targets.h"

#include "analysis/receivers.h"
#include "base/text.h"
#include "ir/values.h"

#include <math.h>

#define TYPICAL_ITEMS 64 /* of an array whose size is not a constant */
#define SELDOM_CALLS 1e-3
/* Of a function in a structure that is given to code which is neither a unit nor a system's. */
#define DOUBTFUL_CALLS 1e-5

/* std::thread hands its work to the library in a virtual function. */
#define THREAD_START "_ZNSt6thread15_M_start_thread"
#define THREAD_RUN "_ZTVNSt6thread6_StateE#2"
/* From GCC 13 it also hands over this function, only to have pthread_create linked. */
#define THREAD_DECOY "_ZNSt6thread24_M_thread_deps_never_runEv"

/* std::call_once leaves a function in a variable, where the library looks for it. */
#define CALL_ONCE "_ZSt9call_once"
#define ONCE_VARIABLE "_ZSt11__once_call"

typedef struct {
    Arena *arena;
    const ProgramAnalysis *analysis;
    const Program *program;
    const ValueFlow *flow;
    const uint8_t *reachability;
    PointerTracer tracer;
    ClassTables classes;
    Map typed; /* from a signature and a list of routines to one of `lists` */
    VECTOR(Ints) lists;
    CallTargets found;
    Ints lost;   /* the fans whose trails are lost */
    Ints handed; /* those of the functions in a structure that a library is given */
    Ints resumers,
        destroyers; /* the two parts that GCC makes of each coroutine, for its handle to call */
    Map own_tables; /* the virtual tables through which the user's code calls */
} Finder;

static int parameter_count(const char *signature)
{
    int count = !text_ends(signature, "()");
    for (const char *at = signature; *at; at++)
        count += *at == ',';
    return count;
}

/* A cast may hide the type, but hardly the number of parameters. "()" may mean any. */
static Ints of_type(Finder *finder, Ints routines, const char *signature)
{
    int *known = map_slot(finder->arena, &finder->typed, signature, (intptr_t)routines.at);
    if (*known >= 0)
        return finder->lists.at[*known];
    *known = finder->lists.count;
    Ints exact = {0}, near = {0};
    for (int i = 0; i < routines.count; i++) {
        const char *own = finder->program->routines.at[routines.at[i]].fn->signature;
        if (text_equal(own, signature))
            PUSH(finder->arena, exact, routines.at[i]);
        if (parameter_count(own) == parameter_count(signature) || text_ends(signature, "()") ||
            text_ends(own, "()"))
            PUSH(finder->arena, near, routines.at[i]);
    }
    bool is_exact = exact.count && !strstr(signature, "void*") && !text_ends(signature, "()");
    PUSH(finder->arena, finder->lists, is_exact ? exact : near);
    return is_exact ? exact : near;
}

static double callback_times(const Finder *finder, int r, const Node *call)
{
    const Function *fn = finder->program->routines.at[r].fn;
    const LibraryFunction *known = library_find(&finder->analysis->library, call_symbol(fn, call));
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

static Fan *add_fan(Finder *finder, int r, const Node *call, double times, Ints routines)
{
    PUSH(finder->arena, finder->found.fans,
         (Fan){.caller = r, .call = (int)call->number, .times = times, .traced = routines});
    return &finder->found.fans.at[finder->found.fans.count - 1];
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

/* `stores` are those of the routine that store a function's address. */
static void add_callbacks(Finder *finder, int r, const Node *call, References stores)
{
    const Function *fn = finder->program->routines.at[r].fn;
    if (text_starts(call_symbol(fn, call), THREAD_START)) {
        add_fan(finder, r, call, 1, trace_slot(&finder->tracer, THREAD_RUN).routines);
        return;
    }
    for (int i = 1; i < call->operand_count; i++) {
        const Node *argument = node_operand(fn, call, i), *origin = value_origin(fn, argument);
        const Node *variable = origin->op == OP_ADDRESS ? node_operand(fn, origin, 0) : origin;
        if (origin->op == OP_FUNCTION || argument->type == TY_CODE) {
            Fan *fan = add_fan(finder, r, call, callback_times(finder, r, call),
                               trace_pointer(&finder->tracer, (Reference){r, origin}).routines);
            fan->is_once = library_find(&finder->analysis->library, call_symbol(fn, call))->calls ==
                           CALLS_FIRST_TIME;
        } else if ((variable->op == OP_GLOBAL || variable->op == OP_LOCAL) &&
                   !(call->flags & NODE_BUILTIN)) {
            PUSH(finder->arena, finder->handed, finder->found.fans.count);
            add_fan(finder, r, call,
                    call->flags & NODE_SYSTEM ? fmin(callback_times(finder, r, call), 1)
                                              : DOUBTFUL_CALLS,
                    held_by(finder, r, variable, stores));
        }
    }
}

/* Whether only system headers call a routine. */
static bool is_internal(const Finder *finder, int r)
{
    References calls = finder->flow->calls[r];
    for (int i = 0; i < calls.count; i++)
        if (!(reference_function(finder->flow, calls.at[i])->flags & FN_SYSTEM))
            return false;
    return true;
}

/* An instance of std::call_once runs what its helper stores. A user's flag is taken to last for the
 * whole run, but each std::future has its own. */
static void add_once_call(Finder *finder, int r, const Node *call, int helper)
{
    const Function *fn = finder->program->routines.at[helper].fn;
    for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++) {
        if (node->op != OP_STORE || !text_equal(node_operand(fn, node, 0)->key, ONCE_VARIABLE))
            continue;
        Trail stored =
            trace_pointer(&finder->tracer, (Reference){helper, node_operand(fn, node, 1)});
        add_fan(finder, r, call, 1, stored.routines)->is_once = !is_internal(finder, r);
    }
}

static Ints coroutine_parts(const Finder *finder, const char *suffix)
{
    Ints parts = {0};
    for (const int *r = finder->flow->order;
         r < finder->flow->order + finder->program->routines.count; r++)
        if (finder->reachability[*r] &&
            text_ends(finder->program->routines.at[*r].fn->symbol, suffix))
            PUSH(finder->arena, parts, *r);
    return parts;
}

/* A slot is its table's symbol, a # and a number. */
static const char *table_of(Arena *arena, const char *slot)
{
    return arena_printf(arena, "%.*s", (int)strcspn(slot, "#"), slot);
}

static void add_call(Finder *finder, int r, const Node *call, References stores)
{
    const Routine *routine = &finder->program->routines.at[r];
    const Node *callee = value_origin(routine->fn, node_operand(routine->fn, call, 0));
    const char *symbol = call_symbol(routine->fn, call);
    if (routine->callees[call->number] >= 0) {
        add_fan(finder, r, call, 1, (Ints){&routine->callees[call->number], 1, 1});
        if (text_starts(routine->fn->symbol, CALL_ONCE))
            add_once_call(finder, r, call, routine->callees[call->number]);
    } else if (symbol && program_find_resolver(finder->program, routine->unit, symbol) >= 0) {
        add_fan(finder, r, call, 1,
                trace_pointer(&finder->tracer, (Reference){r, callee}).routines);
    } else if (symbol) {
        add_callbacks(finder, r, call, stores);
    } else if (callee->op == OP_METHOD) {
        if (!(routine->fn->flags & FN_SYSTEM))
            *map_slot(finder->arena, &finder->own_tables, table_of(finder->arena, callee->key), 0) =
                1;
        add_fan(finder, r, call, 1,
                virtual_targets(&finder->tracer, &finder->classes, routine->fn, call, callee->key));
    } else if ((routine->fn->flags & FN_SYSTEM) &&
               strstr(routine->fn->symbol, "16coroutine_handle")) {
        add_fan(finder, r, call, 1,
                text_ends(routine->fn->symbol, "7destroyEv") ? finder->destroyers
                                                             : finder->resumers);
    } else if (call->key) {
        Trail trail = trace_pointer(&finder->tracer, (Reference){r, callee});
        if (trail.lost)
            PUSH(finder->arena, finder->lost, finder->found.fans.count);
        add_fan(finder, r, call, 1, of_type(finder, trail.routines, call->key));
    }
}

bool call_is_stated(const FunctionAnalysis *analysis, int call)
{
    for (int i = 0; i < analysis->stated->targets.count; i++)
        if (analysis->stated->targets.at[i].call == call)
            return true;
    return false;
}

static void add_stated(Arena *arena, const FunctionAnalysis *analysis, int call, CallTargets *found)
{
    StatedTarget *first = analysis->stated->targets.at;
    double total = 0;
    for (int i = 0; i < analysis->stated->targets.count; i++)
        total += first[i].call == call ? first[i].weight : 0;
    for (int i = 0; i < analysis->stated->targets.count; i++)
        if (first[i].call == call)
            PUSH(arena, found->fans,
                 (Fan){.caller = routine_number(analysis),
                       .call = call,
                       .times = first[i].weight / total,
                       .traced = {&first[i].routine, 1, 1}});
}

/* The same list without the functions that never run. Shared lists stay shared. */
static Ints running(Finder *finder, Ints routines)
{
    const StatedRoutine *stated = finder->analysis->stated.routines;
    int *known = map_slot(finder->arena, &finder->typed, NULL, (intptr_t)routines.at);
    if (*known < 0) {
        Ints kept = {0};
        for (int i = 0; i < routines.count; i++)
            if (!stated[routines.at[i]].never_runs)
                PUSH(finder->arena, kept, routines.at[i]);
        *known = finder->lists.count;
        PUSH(finder->arena, finder->lists, kept);
    }
    return finder->lists.at[*known];
}

/* An indirect call goes to its other targets. A direct one keeps its arc, with no calls. */
static void drop_never_run(Finder *finder)
{
    const Stated *stated = &finder->analysis->stated;
    for (int f = 0; stated->has_never && f < finder->found.fans.count; f++) {
        Fan *fan = &finder->found.fans.at[f];
        Ints traced = fan->traced.count ? running(finder, fan->traced) : fan->traced;
        Ints of_type = fan->of_type.count ? running(finder, fan->of_type) : fan->of_type;
        if (traced.count + of_type.count)
            *fan = (Fan){fan->caller, fan->call, fan->times, traced, of_type, fan->is_once};
        else
            fan->times = 0;
    }
    for (int r = 0; r < finder->program->routines.count; r++)
        if (stated->routines[r].never_runs || stated->has_roots)
            finder->found.entries[r] = 0;
}

static void add_calls(Finder *finder, int r)
{
    const Function *fn = finder->program->routines.at[r].fn;
    References stores = {0};
    for (const Node *node = fn->nodes; node < fn->nodes + fn->node_count; node++)
        if (node->op == OP_STORE && node_operand(fn, node, 0)->type == TY_CODE)
            PUSH(finder->arena, stores, (Reference){r, node});
    for (int c = 0; c < fn->call_count; c++) {
        if (call_is_stated(&finder->analysis->functions[r], c))
            add_stated(finder->arena, &finder->analysis->functions[r], c, &finder->found);
        else
            add_call(finder, r, &fn->nodes[fn->calls[c]], stores);
    }
}

/* By routine, whether a pointer is seen to lead to it. A library that is given a structure is taken
 * to call only those of its functions that nothing else does. */
static bool *settle_handed(Finder *finder)
{
    bool *reached = NEW(finder->arena, bool, finder->program->routines.count);
    Map lists = {0};
    for (int f = 0, handed = 0; f < finder->found.fans.count; f++) {
        const Fan *fan = &finder->found.fans.at[f];
        bool is_handed = handed < finder->handed.count && finder->handed.at[handed] == f;
        handed += is_handed;
        int named = finder->program->routines.at[fan->caller].callees[fan->call];
        if (is_handed || (fan->traced.count == 1 && fan->traced.at[0] == named))
            continue;
        int *seen = map_slot(finder->arena, &lists, NULL, (intptr_t)fan->traced.at);
        for (int i = 0; *seen < 0 && i < fan->traced.count; i++)
            reached[fan->traced.at[i]] = true;
        *seen = 1;
    }
    for (int h = 0; h < finder->handed.count; h++) {
        Fan *fan = &finder->found.fans.at[finder->handed.at[h]];
        int kept = 0;
        for (int i = 0; i < fan->traced.count; i++)
            if (!reached[fan->traced.at[i]])
                fan->traced.at[kept++] = fan->traced.at[i];
        fan->traced.count = kept;
        fan->times *= kept;
    }
    return reached;
}

/* The addressed functions of one type. */
typedef struct {
    Ints all, unreached;
} Kin;

static void settle_lost(Finder *finder, const bool *reached)
{
    const Program *program = finder->program;
    Kin *kin = NEW(finder->arena, Kin, program->routines.count);
    Map types = {0};
    for (const int *r = finder->flow->order; r < finder->flow->order + program->routines.count;
         r++) {
        const Function *fn = program->routines.at[*r].fn;
        if (finder->reachability[*r] != REACHED_ADDRESSED || text_equal(fn->symbol, THREAD_DECOY))
            continue;
        int *first = map_slot(finder->arena, &types, fn->signature, 0);
        *first = *first < 0 ? *r : *first;
        PUSH(finder->arena, kin[*first].all, *r);
        if (!reached[*r])
            PUSH(finder->arena, kin[*first].unreached, *r);
    }
    for (int i = 0; i < finder->lost.count; i++) {
        Fan *fan = &finder->found.fans.at[finder->lost.at[i]];
        const Function *fn = program->routines.at[fan->caller].fn;
        int type = map_find(&types, fn->nodes[fn->calls[fan->call]].key, 0);
        if (type >= 0)
            fan->of_type = kin[type].unreached.count || fan->traced.count ? kin[type].unreached
                                                                          : kin[type].all;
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

/* It also calls what is stored in the fields of its own structures. */
static void add_library_entries(Finder *finder, bool *reached)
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

/* What may have set up pointers: the roots, and what an assumptions file leaves out or adds. */
static const double *live_entries(Arena *arena, const ProgramAnalysis *analysis,
                                  const double *entries)
{
    double *live = arena_copy(arena, entries, analysis->program->routines.count, sizeof(double));
    for (int r = 0; r < analysis->program->routines.count; r++) {
        const FunctionAnalysis *function = &analysis->functions[r];
        live[r] += analysis->stated.has_roots && (function->fn->flags & FN_CONSTRUCTOR);
        for (int i = 0; i < function->stated->targets.count; i++)
            live[function->stated->targets.at[i].routine] = 1;
    }
    return live;
}

CallTargets targets_find(Arena *arena, const ProgramAnalysis *analysis, const double *entries)
{
    const Program *program = analysis->program;
    bool is_whole_run = starts_at_main(program, entries);
    Finder finder = {
        .arena = arena,
        .analysis = analysis,
        .program = program,
        .flow = &analysis->flow,
        /* Code that we do not see ran before any other root, and may have set up anything. */
        .reachability = reachability_find(
            arena, &analysis->flow, is_whole_run ? live_entries(arena, analysis, entries) : NULL),
        .found.entries = NEW(arena, double, program->routines.count),
    };
    finder.tracer = tracer_make(arena, finder.flow, finder.reachability);
    finder.classes = class_tables_find(arena, program);
    finder.resumers = coroutine_parts(&finder, ".actor");
    finder.destroyers = coroutine_parts(&finder, ".destroy");
    for (int r = 0; r < program->routines.count; r++)
        add_calls(&finder, r);
    bool *reached = settle_handed(&finder);
    settle_lost(&finder, reached);
    if (is_whole_run)
        add_library_entries(&finder, reached);
    drop_never_run(&finder);
    return finder.found;
}

CallTargets targets_direct(Arena *arena, const ProgramAnalysis *analysis)
{
    const Program *program = analysis->program;
    CallTargets targets = {.entries = NEW(arena, double, program->routines.count)};
    for (int r = 0; r < program->routines.count; r++) {
        const Routine *routine = &program->routines.at[r];
        for (int c = 0; c < routine->fn->call_count; c++) {
            int *callee = &routine->callees[c];
            if (*callee >= 0)
                PUSH(arena, targets.fans,
                     (Fan){.caller = r,
                           .call = c,
                           .times = !analysis->functions[*callee].stated->never_runs,
                           .traced = {callee, 1, 1}});
            add_stated(arena, &analysis->functions[r], c, &targets);
        }
    }
    return targets;
}
