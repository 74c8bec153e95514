/* Values and costs are stated before the analysis, which starts from them. Loops and conditions are
 * found after it. */
#include "analysis/assume.h"

#include "analysis/roots.h"
#include "analysis/stated_places.h"
#include "analysis/stated_values.h"
#include "base/text.h"

typedef struct {
    Arena *arena;
    ProgramAnalysis *whole;
    Names names;
    ValueFinder values;
    PlaceFinder *places;
    Map never_called; /* the symbols of functions that have no unit, and never run */
} Resolver;

/* Several names may stand on one line. */
static bool find_functions(const Resolver *in, const Assumption *it, unsigned scope, Ints *found,
                           Error *error)
{
    Arena *arena = in->names.arena;
    *found = names_find(&in->names, it->name, scope | NAMES_WIDE);
    bool is_list = !found->count && !strpbrk(it->name, "(<");
    const char *missing = found->count || is_list ? NULL : it->name;
    for (char *rest = arena_string(arena, it->name); is_list && rest && !missing;) {
        const char *name = strsep(&rest, " ,");
        Ints more = *name ? names_find(&in->names, name, scope | NAMES_WIDE) : (Ints){0};
        missing = *name && !more.count ? name : NULL;
        for (int i = 0; i < more.count; i++)
            PUSH(arena, *found, more.at[i]);
    }
    if (!missing && found->count)
        return true;
    missing = missing ? missing : it->name;
    if (names_find(&in->names, missing, NAMES_DEFINED | NAMES_UNDEFINED).count)
        return REFUSE(
            error, it, "%s %s", missing,
            scope == NAMES_DEFINED
                ? "has no unit among the inputs; compile it with the plugin"
                : "has a unit, so its cost follows from its code; state its loops instead");
    const char *nearest = names_nearest(&in->names, missing, scope);
    return REFUSE(error, it, "no function matches '%s'%s", missing,
                  nearest ? arena_printf(arena, "; the nearest is '%s'", nearest) : "");
}

static bool is_alone(const Resolver *in, const Assumption *it, Ints found, const char *keyword,
                     Error *error)
{
    return found.count == 1 ||
           REFUSE(error, it, "'%s' fits %d functions; add its parameters, or choose one:\n%s",
                  it->name, found.count, roots_list(in->arena, in->whole->program, found, keyword));
}

static bool state_root(Resolver *in, const Assumption *it, Error *error)
{
    Ints found;
    if (!find_functions(in, it, NAMES_DEFINED, &found, error))
        return false;
    bool is_one_name =
        !name_is_glob(it->name) && names_find(&in->names, it->name, NAMES_DEFINED).count;
    if (is_one_name && !is_alone(in, it, found, "root", error))
        return false;
    for (int i = 0; i < found.count; i++) {
        in->whole->stated.routines[found.at[i]].entries = it->figure;
        in->whole->stated.routines[found.at[i]].is_root = true;
    }
    return in->whole->stated.has_roots = true;
}

static bool state_never(Resolver *in, const Assumption *it, Error *error)
{
    Ints found;
    if (!find_functions(in, it, NAMES_DEFINED | NAMES_UNDEFINED, &found, error))
        return false;
    for (int i = 0; i < found.count; i++) {
        const Callable *callable = &in->names.all.at[found.at[i]];
        if (callable->routine >= 0) {
            in->whole->stated.routines[callable->routine].never_runs = true;
        } else {
            *map_slot(in->names.arena, &in->never_called, callable->symbol, 0) = 1;
            library_state_cost(in->arena, &in->whole->library, callable->symbol,
                               (LibraryCost){.size = SIZE_NONE});
        }
    }
    return in->whole->stated.has_never = true;
}

static bool state_cost(Resolver *in, const Assumption *it, Error *error)
{
    Ints found;
    if (!find_functions(in, it, NAMES_UNDEFINED, &found, error))
        return false;
    for (int i = 0; i < found.count; i++)
        library_state_cost(in->arena, &in->whole->library, in->names.all.at[found.at[i]].symbol,
                           it->cost);
    return true;
}

static bool state_value(Resolver *in, const Assumption *it, Error *error)
{
    Ints found = it->function ? names_find(&in->names, it->function, NAMES_DEFINED) : (Ints){0};
    if (!value_state(&in->values, it, found.count == 1 ? *found.at : -1, error))
        return false;
    Assumption pointee = {.origin = it->origin, .name = it->function};
    return !it->function || (find_functions(in, &pointee, NAMES_DEFINED, &found, error) &&
                             is_alone(in, &pointee, found, "", error));
}

static bool state(Resolver *in, const Assumption *it, Error *error)
{
    Ints found;
    switch (it->kind) {
    case ASSUME_ROOT:
        return state_root(in, it, error);
    case ASSUME_NEVER:
        return state_never(in, it, error);
    case ASSUME_COST:
        return state_cost(in, it, error);
    case ASSUME_VALUE:
        return state_value(in, it, error);
    case ASSUME_TARGET:
        return find_functions(in, it, NAMES_DEFINED, &found, error) &&
               place_state(in->places, it, found, error);
    default:
        return place_state(in->places, it, (Ints){0}, error);
    }
}

static bool calls_never_run(const Resolver *in, const FunctionAnalysis *analysis, int block)
{
    FOR_STATEMENTS (node, analysis->fn, block) {
        const char *symbol = node->op == OP_CALL ? call_symbol(analysis->fn, node) : NULL;
        int callee = symbol ? analysis->routine->callees[node->number] : -1;
        if ((callee >= 0 && in->whole->stated.routines[callee].never_runs) ||
            (symbol && map_find(&in->never_called, symbol, 0) >= 0))
            return true;
    }
    return false;
}

/* By block: every way on from it calls such a function, or fails. A loop's own test still decides
 * whether the body runs, and a call that no branch avoids is only left out. */
static bool *find_avoided(const Resolver *in, const FunctionAnalysis *analysis)
{
    const Function *fn = analysis->fn;
    const Search *search = &analysis->cfg.search;
    bool *avoided = NEW(in->arena, bool, fn->cfg.node_count);
    for (const int *b = search->postorder; b < search->postorder + search->count; b++) {
        bool leads_there = false, has_other_way = false;
        FOR_OUT (e, &fn->cfg, *b) {
            int to = edge_target(fn, e);
            leads_there |= edge_is_ordinary(fn, e) && avoided[to];
            has_other_way |= edge_is_ordinary(fn, e) && !avoided[to] &&
                             (analysis->noreturn[to] >= NORETURN_WORKS ||
                              analysis->noreturn[to] >= analysis->noreturn[*b]);
        }
        avoided[*b] = calls_never_run(in, analysis, *b) || (leads_there && !has_other_way);
    }
    return avoided;
}

static bool is_of_place(const Assumption *it)
{
    return it->kind == ASSUME_LOOP || it->kind == ASSUME_BRANCH || it->kind == ASSUME_TARGET;
}

static bool state_all(Resolver *in, Assumptions assumptions, bool of_places, bool *matched,
                      Error *error)
{
    for (int i = 0; i < assumptions.count; i++) {
        if (is_of_place(&assumptions.at[i]) != of_places)
            continue;
        bool fits = state(in, &assumptions.at[i], error);
        if (!fits && !matched)
            return false;
        if (fits && matched)
            matched[i] = true;
    }
    return true;
}

const ProgramAnalysis *program_assume(Arena *arena, const Program *program, Assumptions assumptions,
                                      bool *matched, Error *error)
{
    if (!assumptions.count)
        return program_analyze(arena, program);
    Arena scratch = {0};
    ProgramAnalysis *whole = analysis_start(arena, program);
    Resolver in = {arena, whole, .names = names_make(&scratch, program)};
    in.values = (ValueFinder){arena, whole, .names = &in.names};
    in.places = place_finder_make(arena, whole);
    bool fits = state_all(&in, assumptions, false, matched, error);
    if (fits)
        analysis_finish(arena, whole);
    fits = fits && state_all(&in, assumptions, true, matched, error);
    if (fits)
        values_aim_calls(&in.values);
    for (int r = 0; fits && whole->stated.has_never && r < program->routines.count; r++)
        whole->stated.routines[r].avoided = find_avoided(&in, &whole->functions[r]);
    arena_free(&scratch);
    return fits ? whole : NULL;
}
