#include "ir/program.h"

#include "base/text.h"
#include "ir/demangled.h"

#include <fnmatch.h>

Graph arcs_graph(Arena *arena, int routines, Arcs arcs)
{
    Edge *edges = NEW(arena, Edge, arcs.count);
    for (int a = 0; a < arcs.count; a++)
        edges[a] = (Edge){arcs.at[a].caller, arcs.at[a].callee};
    return graph_make(arena, routines, edges, arcs.count);
}

static size_t common_prefix(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

static size_t nearness(const Unit *a, const Unit *b)
{
    return common_prefix(a->directory, b->directory) + common_prefix(a->output, b->output);
}

int program_find(const Program *program, int unit, const char *symbol)
{
    int found = map_find(&program->symbols, symbol, unit);
    if (found >= 0)
        return found;

    /* A build of several programs can define a symbol many times: take the nearest. */
    found = map_find(&program->symbols, symbol, -1);
    const Routine *routines = program->routines.at;
    const Unit *units = program->units.at;
    for (int twin = found < 0 ? -1 : routines[found].next_twin; twin >= 0;
         twin = routines[twin].next_twin)
        if (nearness(&units[unit], &units[routines[twin].unit]) >
            nearness(&units[unit], &units[routines[found].unit]))
            found = twin;
    return found;
}

int program_find_resolver(const Program *program, int unit, const char *symbol)
{
    int found = map_find(&program->ifuncs, symbol, unit);
    return found >= 0 ? found : map_find(&program->ifuncs, symbol, -1);
}

const char *program_symbol_name(const Program *program, int unit, const char *symbol)
{
    int routine = program_find(program, unit, symbol);
    if (routine >= 0)
        return program->routines.at[routine].fn->name;
    int declared = map_find(&program->declarations, symbol, 0);
    return declared >= 0 ? program->declared_names.at[declared] : symbol;
}

const Routine *program_lacks_gcc_guess(const Program *program)
{
    for (int r = 0; r < program->routines.count; r++)
        if (!program->routines.at[r].fn->gcc_guess)
            return &program->routines.at[r];
    return NULL;
}

static bool matches(const char *pattern, const char *text)
{
    /* A C++ name can hold [ and *, so a pattern also stands for itself. */
    return text_equal(pattern, text) || fnmatch(pattern, text, 0) == 0;
}

bool function_matches(const Function *fn, const char *pattern)
{
    if (matches(pattern, fn->symbol) || matches(pattern, fn->name))
        return true;

    Arena arena = {0};
    NameParts name = name_parts(&arena, fn->name);
    bool found = matches(pattern, name.qualified) || matches(pattern, name.plain);
    arena_free(&arena);
    return found;
}

bool function_is_chosen(const Function *fn, Strings patterns)
{
    for (int i = 0; i < patterns.count; i++)
        if (function_matches(fn, patterns.at[i]))
            return true;
    return !patterns.count;
}
