#include "profile/namesakes.h"

#include "base/text.h"

enum {
    AS_SYMBOL,
    AS_DEMANGLED
};

/* Versions of the demangler differ in their spaces. */
static char *without_spaces(Arena *arena, const char *name)
{
    char *plain = arena_string(arena, name), *end = plain;
    for (; *name; name++)
        if (*name != ' ')
            *end++ = *name;
    *end = '\0';
    return plain;
}

static bool is_thunk(const char *symbol)
{
    return text_starts(symbol, "_ZTh") || text_starts(symbol, "_ZTv") ||
           text_starts(symbol, "_ZTc");
}

Namesakes namesakes_find(Arena *arena, const Program *program)
{
    Namesakes found = {.leader = NEW(arena, int, program->routines.count)};
    for (int r = 0; r < program->routines.count; r++) {
        const Function *fn = program->routines.at[r].fn;
        int *first = map_slot(arena, &found.names, without_spaces(arena, fn->name), AS_DEMANGLED);
        found.leader[r] = *first = *first < 0 ? r : *first;
        *map_slot(arena, &found.names, fn->symbol, AS_SYMBOL) = r;
    }
    for (int u = 0; u < program->units.count; u++) {
        const Unit *unit = &program->units.at[u];
        for (const Alias *it = unit->aliases.at; it < unit->aliases.at + unit->aliases.count; it++)
            if (!it->is_ifunc && !is_thunk(it->symbol))
                *map_slot(arena, &found.names, it->symbol, AS_SYMBOL) =
                    program_find(program, u, it->symbol);
    }
    return found;
}

static char *last_suffix(char *name)
{
    char *cut = text_ends(name, "]") ? strrchr(name, '[') : strrchr(name, '.');
    return cut && (*cut == '.' ? !strchr(name, '(') : text_starts(cut, "[clone")) ? cut : NULL;
}

NamedCode namesakes_look_up(const Namesakes *namesakes, const char *name)
{
    NamedCode code = {.routine = -1};
    Arena arena = {0};
    char *rest = name ? without_spaces(&arena, name) : NULL;
    while (rest) {
        code.routine = map_find(&namesakes->names, rest, AS_SYMBOL);
        code.is_symbol = code.routine >= 0;
        if (code.routine < 0)
            code.routine = map_find(&namesakes->names, rest, AS_DEMANGLED);
        char *suffix = code.routine < 0 ? last_suffix(rest) : NULL;
        if (!suffix)
            break;
        code.is_part |= strstr(suffix, ".part") || strstr(suffix, ".cold");
        *suffix = '\0';
    }
    arena_free(&arena);
    return code;
}
