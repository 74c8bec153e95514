/* An indirect call reaches those functions of the right type that its pointer may hold. Where the
 * trail is lost, it reaches the functions of its type that no traced call does, or failing that all
 * whose address is taken. */
#include "analysis/targets.h"

#include "analysis/targets_state.h"
#include "base/text.h"
#include "ir/values.h"

/* From GCC 13 std::thread hands the library this function, only to have pthread_create linked. */
#define THREAD_DECOY "_ZNSt6thread24_M_thread_deps_never_runEv"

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

static void add_call(Finder *finder, int r, const Node *call, References stores)
{
    const Routine *routine = &finder->program->routines.at[r];
    const Node *callee = value_origin(routine->fn, node_operand(routine->fn, call, 0));
    const char *symbol = call_symbol(routine->fn, call);
    if (routine->callees[call->number] >= 0) {
        add_fan(finder, r, call, 1, (Ints){&routine->callees[call->number], 1, 1});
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
