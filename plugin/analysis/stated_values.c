#include "analysis/stated_values.h"

#include "analysis/targets.h"
#include "base/nearest.h"
#include "base/text.h"
#include "ir/demangled.h"
#include "ir/values.h"

#include <strings.h>

static const Unit *unit_of(const ValueFinder *in, int routine)
{
    return analysis_unit(&in->whole->functions[routine]);
}

static bool is_named(const ValueFinder *in, int routine, const char *own, const char *name)
{
    return own && (unit_is_fortran(unit_of(in, routine)) ? strcasecmp : strcmp)(own, name) == 0;
}

/* Keeps one node for each location, and for a field also one for each variable that holds it. */
static void list_places(ValueFinder *in)
{
    const ValueFlow *flow = &in->whole->flow;
    Map seen = {0};
    for (int r = 0; r < flow->program->routines.count; r++) {
        const Function *fn = in->whole->functions[r].fn;
        for (const Node *node = fn->nodes + statement_count(fn); node < fn->nodes + fn->node_count;
             node++) {
            if ((node->op != OP_GLOBAL && node->op != OP_FIELD) || !node->name ||
                !place_location(flow, r, node))
                continue;
            const Node *holder = node->op == OP_FIELD ? node_operand(fn, node, 0) : node;
            int *known =
                map_slot(in->names->arena, &seen, holder->op == OP_GLOBAL ? holder->name : NULL,
                         (intptr_t)place_location(flow, r, node));
            if (*known < 0)
                PUSH(in->names->arena, in->places, (Reference){r, node});
            *known = 1;
        }
    }
}

static bool fits_type(const Assumption *it, int type, IntegerType integer, Error *error)
{
    if (it->function && type != TY_CODE)
        return REFUSE(
            error, it,
            "%s is no pointer to a function; give it a whole number, true, false or null, not '%s'",
            it->name, it->function);
    if ((!type_is_integer(type) && !type_is_pointer(type)) || !integer.bits ||
        integer.bits > MOST_BITS)
        return REFUSE(error, it,
                      "%s is not an integer, a truth value or a pointer; state its loops and "
                      "branches instead",
                      it->name);
    /* -1 is how people write the greatest unsigned value. */
    bool is_within = it->value >= type_least(integer) && it->value <= type_most(integer);
    return is_within || (it->value == -1 && type != TY_BOOL) ||
           REFUSE(error, it, "%s holds %lld to %llu; state a value between them", it->name,
                  (long long)type_least(integer), (unsigned long long)type_most(integer));
}

static bool state_places(ValueFinder *in, const Assumption *it, References places, Error *error)
{
    const ValueFlow *flow = &in->whole->flow;
    Stated *stated = &in->whole->stated;
    bool has_fit = false;
    if (!stated->locations)
        stated->locations = NEW(in->arena, StatedValue, flow->locations.count);
    for (const Reference *place = places.at; place < places.at + places.count; place++) {
        if (!fits_type(it, place->node->type, node_integer_type(place->node), error))
            continue;
        const MemoryLocation *location = place_location(flow, place->routine, place->node);
        stated->locations[location - flow->locations.at] =
            (StatedValue){STATED_ALWAYS, it->value, in->function};
        has_fit = true;
    }
    return has_fit;
}

/* How well a place fits SCOPE.NAME, or NAME if `scope` is NULL; 0 if it does not. */
static int place_fit(const ValueFinder *in, Reference place, const char *scope, const char *name)
{
    const Node *node = place.node;
    bool has_name = is_named(in, place.routine, node->name, name_last_part(name));
    if (node->op == OP_GLOBAL)
        return scope                         ? 0
               : text_equal(node->key, name) ? 3
                                             : 2 * (has_name && symbol_has_scopes(node->key, name));
    const Node *holder = node_operand(reference_function(&in->whole->flow, place), node, 0);
    if (!has_name)
        return 0;
    if (!scope && name_last_part(name) == name) /* in a COMMON block */
        return holder->op == OP_GLOBAL && unit_is_fortran(unit_of(in, place.routine));
    if (!scope)
        scope =
            arena_printf(in->names->arena, "%.*s", (int)(name_last_part(name) - name) - 2, name);
    scope = name_last_part(arena_printf(in->names->arena, "%.*s", (int)strcspn(scope, "<"), scope));
    if (is_named(in, place.routine, node->key, scope))
        return 2;
    return holder->op == OP_GLOBAL && is_named(in, place.routine, holder->name, scope);
}

/* A C structure without a tag goes by its first field, so its typedef is not known. It is taken if
 * it alone has the field, and no other structure has the name. */
static References untagged_field(const ValueFinder *in, const char *scope, const char *name)
{
    References found = {0};
    bool is_untagged = false;
    const Reference *end = in->places.at + in->places.count;
    for (const Reference *place = in->places.at; place < end; place++) {
        if (place->node->op != OP_FIELD)
            continue;
        bool has_name = text_equal(place->node->name, name);
        if (text_equal(place->node->key, scope) ||
            (has_name && found.count && !text_equal(place->node->key, found.at->node->key)))
            return (References){0};
        if (has_name)
            PUSH(in->names->arena, found, *place);
    }
    for (const Reference *place = in->places.at; found.count && place < end; place++)
        is_untagged |= text_equal(place->node->key, found.at->node->key) &&
                       text_equal(place->node->name, place->node->key);
    return is_untagged ? found : (References){0};
}

static bool is_unread_variable(const ValueFinder *in, const char *name)
{
    for (int u = 0; u < in->whole->program->units.count; u++) {
        const MemoryLocation *location = variable_location(&in->whole->flow, u, name);
        if (location && location->variable)
            return true;
    }
    return false;
}

static bool refuse_variable(const ValueFinder *in, const Assumption *it, const char *name,
                            Error *error)
{
    Arena scratch = {0};
    Nearest nearest = {.wanted = it->name}, same = {.wanted = it->name};
    for (const Reference *place = in->places.at; place < in->places.at + in->places.count;
         place++) {
        const Node *node = place->node;
        const char *shown = node->op == OP_FIELD
                                ? arena_printf(&scratch, "%s.%s", node->key, node->name)
                                : node->name;
        if (node_is_discrete(node))
            nearest_offer(text_equal(node->name, name_last_part(name)) ? &same : &nearest, shown,
                          shown);
    }
    for (int r = 0; !same.best && r < in->whole->program->routines.count; r++) {
        const Function *fn = in->whole->functions[r].fn;
        for (int p = 0; p < fn->parameter_count && !(fn->flags & FN_SYSTEM); p++)
            if (is_named(in, r, fn->parameters[p].name, name))
                same.best =
                    arena_printf(&scratch, "%s:%s", name_parts(&scratch, fn->name).plain, name);
    }
    const char *best = same.best ? same.best : nearest.best;
    error_set(error, "%s: the code uses no variable or field '%s'; %s", it->origin, it->name,
              best ? arena_printf(&scratch, "the nearest is '%s'", best)
                   : "a parameter is FUNCTION:NAME");
    arena_free(&scratch);
    return false;
}

/* `unit` is NULL unless one was named. */
static bool state_variable(ValueFinder *in, const Assumption *it, const char *unit,
                           const char *name, Error *error)
{
    Arena *arena = in->names->arena;
    if (!in->places.count)
        list_places(in);
    size_t end = strlen(name), length = 0;
    while (end > 0 && !length)
        length = strchr(".%", name[--end]) ? 1 : text_starts(name + end, "->") ? 2 : 0;
    const char *scope = length ? arena_printf(arena, "%.*s", (int)end, name) : NULL;
    name += length ? end + length : 0;

    References found = {0};
    int best = 1;
    for (const Reference *place = in->places.at; place < in->places.at + in->places.count;
         place++) {
        int fit = place_fit(in, *place, scope, name);
        if (fit < best || (unit && (place->node->flags & NODE_STATIC) &&
                           !unit_matches(arena, unit_of(in, place->routine), unit)))
            continue;
        found.count = fit > best ? 0 : found.count;
        best = fit;
        PUSH(arena, found, *place);
    }
    if (!found.count && scope)
        found = untagged_field(in, scope, name);
    if (found.count)
        return state_places(in, it, found, error);
    return (!scope && is_unread_variable(in, name)) || refuse_variable(in, it, name, error);
}

static bool is_recursive(ValueFinder *in, int routine)
{
    const ValueFlow *flow = &in->whole->flow;
    Arena *arena = in->names->arena;
    int count = flow->program->routines.count;
    if (!in->is_recursive) {
        VECTOR(Edge) edges = {0};
        for (int r = 0; r < count; r++)
            for (int i = 0; i < flow->calls[r].count; i++)
                PUSH(arena, edges, (Edge){r, flow->calls[r].at[i].routine});
        Graph callers = graph_make(arena, count, edges.at, edges.count);
        Components components = graph_components(arena, &callers);
        in->is_recursive = NEW(arena, bool, count);
        for (int r = 0; r < count; r++)
            in->is_recursive[r] = component_is_cyclic(&callers, &components, components.of[r]);
    }
    return in->is_recursive[routine];
}

/* The demangled name tells a reference from a pointer. It leaves out `this`, so it is read from
 * its end. */
static bool is_reference(const Function *fn, int position)
{
    const char *at = strrchr(fn->name, ')');
    for (int later = fn->parameter_count - 1 - position, depth = 0;
         at && later > 0 && --at > fn->name;) {
        depth += (*at == ')' || *at == '>') - (*at == '(' || *at == '<');
        later -= depth == 0 && *at == ',';
    }
    return at && at > fn->name && at[-1] == '&';
}

static bool state_parameter(ValueFinder *in, const Assumption *it, int r, int position,
                            Error *error)
{
    const Function *fn = in->whole->functions[r].fn;
    const Parameter *parameter = &fn->parameters[position];
    int type = parameter->type;
    IntegerType integer = {(uint8_t)(parameter->bits > MOST_BITS ? 0 : parameter->bits),
                           parameter->behaviour};
    bool refers =
        type == TY_POINTER && (unit_is_fortran(unit_of(in, r)) || is_reference(fn, position));
    for (const Node *node = fn->nodes; refers && node < fn->nodes + fn->node_count; node++) {
        const Node *pointer = node->op == OP_DEREFERENCE ? node_operand(fn, node, 0) : node;
        if (pointer != node && pointer->op == OP_PARAMETER && pointer->number == position) {
            type = node->type;
            integer = node_integer_type(node);
        }
    }
    if (!fits_type(it, type, refers && type == TY_POINTER ? signed_type(MOST_BITS) : integer,
                   error))
        return false;
    StatedRoutine *stated = &in->whole->stated.routines[r];
    while (stated->parameters.count < fn->parameter_count)
        PUSH(in->arena, stated->parameters, (StatedValue){0});
    stated->parameters.at[position] = (StatedValue){is_recursive(in, r) ? STATED_AT_ENTRY
                                                    : refers            ? STATED_POINTEE
                                                                        : STATED_ALWAYS,
                                                    it->value, in->function};
    return true;
}

/* `name` is a parameter of some of the routines, or a static variable that they use. */
static bool state_in_functions(ValueFinder *in, const Assumption *it, Ints routines,
                               const char *name, Error *error)
{
    Nearest nearest = {.wanted = name};
    References statics = {0};
    int named = 0, stated = 0;
    for (const int *r = routines.at; r < routines.at + routines.count; r++) {
        const Function *fn = in->whole->functions[*r].fn;
        for (int p = 0; p < fn->parameter_count; p++) {
            const char *own = fn->parameters[p].name;
            bool fits = is_named(in, *r, own, name);
            named += fits;
            stated += fits && state_parameter(in, it, *r, p, error);
            if (own)
                nearest_offer(&nearest, own, own);
        }
        for (const Node *node = fn->nodes; node < fn->nodes + fn->node_count; node++)
            if (node->op == OP_GLOBAL && is_named(in, *r, node->name, name) &&
                place_location(&in->whole->flow, *r, node))
                PUSH(in->names->arena, statics, (Reference){*r, node});
    }
    if (named || statics.count)
        return named ? stated : state_places(in, it, statics, error);
    int length = (int)(name - 1 - it->name);
    if (nearest.best)
        return REFUSE(error, it, "%.*s has no parameter '%s'; the nearest is '%.*s:%s'", length,
                      it->name, name, length, it->name, nearest.best);
    return REFUSE(error, it, "%.*s has no parameter '%s'; %s", length, it->name, name,
                  unit_of(in, *routines.at)->version < 2
                      ? "rebuild its unit, which is from an older plugin"
                      : "state the loops and branches of a local variable");
}

bool value_state(ValueFinder *finder, const Assumption *assumption, int function, Error *error)
{
    finder->function = function + 1;
    Arena *arena = finder->names->arena;
    const char *separator = name_separator(assumption->name);
    if (!separator)
        return state_variable(finder, assumption, NULL, assumption->name, error);
    const char *owner =
        arena_printf(arena, "%.*s", (int)(separator - assumption->name), assumption->name);
    Ints routines = names_find(finder->names, owner, NAMES_DEFINED | NAMES_WIDE);
    if (routines.count)
        return state_in_functions(finder, assumption, routines, separator + 1, error);
    const Units *units = &finder->whole->program->units;
    for (int u = 0; u < units->count; u++)
        if (unit_matches(arena, &units->at[u], owner))
            return state_variable(finder, assumption, owner, separator + 1, error);
    const char *nearest = names_nearest(finder->names, owner, NAMES_DEFINED);
    return REFUSE(error, assumption, "no function matches '%s'%s", owner,
                  nearest ? arena_printf(arena, "; the nearest is '%s'", nearest) : "");
}

void values_aim_calls(ValueFinder *finder)
{
    const ValueFlow *flow = &finder->whole->flow;
    Stated *stated = &finder->whole->stated;
    for (int r = 0; r < flow->program->routines.count; r++) {
        const Function *fn = finder->whole->functions[r].fn;
        for (int c = 0; c < fn->call_count; c++) {
            const Node *pointer = value_origin(fn, node_operand(fn, &fn->nodes[fn->calls[c]], 0));
            const MemoryLocation *location =
                pointer->op == OP_LOAD && stated->locations
                    ? place_location(flow, r, node_operand(fn, pointer, 0))
                    : NULL;
            StatedValue value =
                location
                    ? stated->locations[location - flow->locations.at]
                    : stated_parameter(&stated->routines[r],
                                       pointer->op == OP_PARAMETER ? (int)pointer->number : -1);
            if (value.function && !call_is_stated(&finder->whole->functions[r], c))
                PUSH(finder->arena, stated->routines[r].targets,
                     (StatedTarget){c, value.function - 1, 1});
        }
    }
}
