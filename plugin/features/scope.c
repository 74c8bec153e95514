#include "features/scope.h"

#include "base/file.h"
#include "base/text.h"

const char *const per_names[PER_COUNT] = {"function", "input", "unit"};

/* With optimisation, GCC 12 and later fold the calls of these, which are only casts. */
static bool is_cast(const Function *fn)
{
    static const char *const symbols[] = {"_ZSt4moveI", "_ZSt7forwardI", "_ZSt9addressofI",
                                          "_ZSt11__addressofI", "_ZSt8as_constI"};
    for (int i = 0; i < LENGTH(symbols); i++)
        if (text_starts(fn->symbol, symbols[i]))
            return fn->parameter_count == 1 || !fn->call_count;
    return false;
}

/* With optimisation, the C library's headers give bodies for `atoi` and the like, and turn `ntohl`
 * into a call of a static function. The C++ library's give the members of `extern` templates. */
static bool is_wrapper(const Function *fn)
{
    return fn->linkage == LINK_EXTERNAL || is_cast(fn) ||
           (fn->linkage == LINK_LOCAL && (fn->flags & FN_SYSTEM) && (fn->flags & FN_INLINE) &&
            text_starts(fn->name, "__") && !strstr(fn->name, "::"));
}

static void mark(const Program *program, int routine, bool *marked, Ints *pending, Arena *arena)
{
    if (routine < 0 || marked[routine] || is_wrapper(program->routines.at[routine].fn))
        return;
    marked[routine] = true;
    PUSH(arena, *pending, routine);
}

/* Marks what the pending routines name, and so on, but never a wrapper. */
static void spread(Arena *arena, const Program *program, bool *marked, Ints pending)
{
    while (pending.count) {
        const Routine *routine = &program->routines.at[pending.at[--pending.count]];
        const Function *fn = routine->fn;
        for (const Node *node = fn->nodes; node < fn->nodes + fn->node_count; node++)
            if (node->op == OP_FUNCTION && node->key)
                mark(program, program_find(program, routine->unit, node->key), marked, &pending,
                     arena);
    }
}

static const bool *find_lasting(Arena *arena, const Program *program)
{
    int count = program->routines.count;
    bool *in_wrapper = NEW(arena, bool, count), *lasting = NEW(arena, bool, count);
    Ints wrappers = {0}, roots = {0};
    for (int r = 0; r < count; r++)
        if (is_wrapper(program->routines.at[r].fn))
            PUSH(arena, wrappers, r);
    spread(arena, program, in_wrapper, wrappers);

    for (int r = 0; r < count; r++)
        if (!in_wrapper[r] || program->routines.at[r].fn->linkage >= LINK_WEAK)
            mark(program, r, lasting, &roots, arena);
    for (int u = 0; u < program->units.count; u++) {
        const Unit *unit = &program->units.at[u];
        for (int v = 0; v < unit->variables.count; v++)
            for (int p = 0; p < unit->variables.at[v].pointers.count; p++)
                mark(program, program_find(program, u, unit->variables.at[v].pointers.at[p].symbol),
                     lasting, &roots, arena);
    }
    spread(arena, program, lasting, roots);
    return lasting;
}

Ints routines_choose(Arena *arena, const Program *program, Strings patterns)
{
    Arena scratch = {0};
    const bool *lasting = find_lasting(&scratch, program);
    Ints chosen = {0};
    for (int r = 0; r < program->routines.count; r++)
        if (lasting[r] && function_is_chosen(program->routines.at[r].fn, patterns))
            PUSH(arena, chosen, r);
    arena_free(&scratch);
    return chosen;
}

const char *scope_name(Arena *arena, const Scope *scope, int spelling)
{
    if (scope->per == PER_INPUT)
        return arena_string(arena, scope->input);
    const Units *units = &scope->program->code->units;
    const Unit *unit = &units->at[scope->per == PER_UNIT ? 0 : scope_routine(scope, 0)->unit];
    if (scope->per == PER_UNIT)
        return spelling == 0
                   ? arena_string(arena, unit->source)
                   : path_join(arena, unit->directory, spelling == 1 ? unit->source : unit->output);
    const Function *fn = scope_routine(scope, 0)->fn;
    if (spelling == 0)
        return arena_string(arena, fn->name);
    return spelling == 1
               ? arena_printf(arena, "%s:%s", unit->source, fn->name)
               : arena_printf(arena, "%s:%s", path_join(arena, unit->directory, unit->output),
                              fn->symbol);
}

int scope_find(const Scope *scope, int routine)
{
    int low = 0, high = scope->routines.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (scope->routines.at[middle] == routine)
            return middle;
        *(scope->routines.at[middle] < routine ? &low : &high) =
            middle + (scope->routines.at[middle] < routine);
    }
    return -1;
}

static const Arc *first_arc(Arcs arcs, int caller, int call)
{
    const Arc *first = arcs.at;
    for (int count = arcs.count; count > 0;) {
        const Arc *middle = first + count / 2;
        bool before = middle->caller != caller ? middle->caller < caller : middle->call < call;
        first = before ? middle + 1 : first;
        count = before ? count - count / 2 - 1 : count / 2;
    }
    return first;
}

CallTargets call_targets(Arena *arena, const ProgramProfile *program, int routine, int call)
{
    const RoutineProfile *caller = &program->routines.at[routine];
    CallTargets targets = {0};
    int named = caller->callees[call];
    if (call_symbol(caller->fn, &caller->fn->nodes[caller->fn->calls[call]]))
        PUSH(arena, targets, (CallTarget){named, 1});

    const Arc *first = first_arc(program->arcs, routine, call), *end = first;
    double total = 0;
    while (end < program->arcs.at + program->arcs.count && end->caller == routine &&
           end->call == call)
        total += end++->count;
    for (const Arc *arc = first; arc < end; arc++)
        if (arc->callee != named)
            PUSH(arena, targets,
                 (CallTarget){arc->callee,
                              total > 0 ? arc->count / total : 1.0 / (double)(end - first)});
    return targets;
}
