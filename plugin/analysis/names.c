#include "analysis/names.h"

#include "base/file.h"
#include "base/nearest.h"
#include "base/text.h"
#include "ir/demangled.h"

#include <ctype.h>
#include <fnmatch.h>

#define MODULE "_MOD_" /* in the symbol of a Fortran module's member */

static bool path_ends_with(const char *path, const char *tail)
{
    size_t start = strlen(path) - strlen(tail);
    return text_ends(path, tail) && (start == 0 || *tail == '/' || path[start - 1] == '/');
}

bool path_names_file(Arena *arena, const char *name, const char *path)
{
    const char *written = path_join(arena, "", name), *recorded = path;
    while (text_starts(written, "../"))
        written += strlen("../");
    return path_ends_with(recorded, written) || path_ends_with(written, recorded);
}

bool unit_matches(Arena *arena, const Unit *unit, const char *name)
{
    const char *source = path_join(arena, unit->directory, unit->source);
    const char *output = path_join(arena, unit->directory, unit->output);
    const char *paths[] = {source, output, arena_printf(arena, "%s.o", output),
                           arena_printf(arena, "%s.sprof", output)};
    const char *tail = path_join(arena, "", name);
    for (int i = 0; i < LENGTH(paths); i++)
        if (path_ends_with(paths[i], tail))
            return true;
    return text_equal(unit->source, name);
}

const char *name_separator(const char *text)
{
    const char *last = NULL;
    for (const char *at = strchr(text, ':'); at; at = strchr(at + 1 + (at[1] == ':'), ':'))
        if (at[1] != ':' && !(at - text >= 4 && text_starts(at - 4, "[abi:")))
            last = at;
    return last;
}

bool name_is_glob(const char *name)
{
    return strcspn(name, "*?[") < strcspn(name, "(");
}

bool symbol_has_scopes(const char *symbol, const char *text)
{
    for (const char *end; symbol && (end = strstr(text, "::")); text = end + 2) {
        char scope[256];
        int length = (int)(end - text);
        if (text_starts(symbol, "__"))
            snprintf(scope, sizeof scope, "__%.*s" MODULE, length, text);
        else
            snprintf(scope, sizeof scope, "%d%.*s", length, length, text);
        if (length)
            symbol = (text_starts(symbol, "__") ? strcasestr : strstr)(symbol, scope);
    }
    return symbol;
}

/* Without spaces, and without the scopes that no source writes. */
static const char *loose_form(Arena *arena, const char *name)
{
    static const char *const dropped[] = {"(anonymous namespace)::", "__cxx11::", "[abi:cxx11]",
                                          " "};
    char *form = NEW(arena, char, strlen(name) + 1), *end = form;
    while (*name) {
        int d = 0;
        while (d < LENGTH(dropped) && !text_starts(name, dropped[d]))
            d++;
        if (d < LENGTH(dropped))
            name += strlen(dropped[d]);
        else
            *end++ = *name++;
    }
    return form;
}

/* The types in the brackets after `qualified`, without scopes, template arguments or `const`; NULL
 * if there are no brackets. */
static const char *parameters_form(Arena *arena, const char *name, const char *qualified)
{
    static const char *const words[][2] = {{"const", ""},
                                           {"struct", ""},
                                           {"basic_string", "string"},
                                           {"basic_string_view", "string_view"},
                                           {"size_t", "unsignedlong"}};
    const char *at = strstr(name, qualified), *close = strrchr(name, ')');
    if (!at || *(at += strlen(qualified)) != '(' || !close)
        return NULL;
    char *form = NEW(arena, char, 2 * strlen(name) + 1), *end = form;
    for (int depth = 0, length; ++at < close; at += length ? length - 1 : 0) {
        for (length = 0; isalnum((unsigned char)at[length]) || at[length] == '_';)
            length++;
        const char *word = arena_printf(arena, "%.*s", length ? length : 1, at);
        for (int w = 0; w < LENGTH(words); w++)
            word = text_equal(word, words[w][0]) ? words[w][1] : word;
        depth += *at == '<';
        if (!depth && !strchr(" :", *at) && !(length && at[length] == ':'))
            end = stpcpy(end, word);
        depth -= *at == '>' && depth;
    }
    return text_equal(form, "void") ? "" : form;
}

static const char *own_key(Arena *arena, const char *plain)
{
    char *key = arena_string(arena, name_last_part(loose_form(arena, plain)));
    for (char *at = key; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return key;
}

static void add_namesake(Names *names, const char *key, bool is_symbol)
{
    int *number = map_slot(names->arena, &names->numbers, key, is_symbol);
    if (*number < 0) {
        *number = names->namesakes.count;
        PUSH(names->arena, names->namesakes, (Ints){0});
    }
    PUSH(names->arena, names->namesakes.at[*number], names->all.count);
}

static void add_callable(Names *names, const char *symbol, const char *name, int routine, int unit)
{
    Arena *arena = names->arena;
    NameParts parts = name_parts(arena, name);
    Callable it = {symbol,
                   name,
                   routine,
                   unit,
                   parts.qualified,
                   parts.plain,
                   {loose_form(arena, parts.qualified), loose_form(arena, parts.plain)},
                   {0}};
    const char *member = text_starts(symbol, "__") ? strstr(symbol + 2, MODULE) : NULL;
    if (member)
        it.forms[0] = arena_printf(arena, "%.*s::%s", (int)(member - symbol - 2), symbol + 2, name);
    add_namesake(names, symbol, true);
    add_namesake(names, own_key(arena, parts.plain), false);
    PUSH(arena, names->all, it);
}

static void add_called(Names *names, Map *seen, int unit, const char *symbol)
{
    const Program *program = names->program;
    int routine = symbol ? program_find(program, unit, symbol) : -1;
    if (!symbol || (routine >= 0 && program->routines.at[routine].fn->linkage != LINK_EXTERNAL) ||
        map_find(seen, symbol, 0) >= 0)
        return;
    *map_slot(names->arena, seen, symbol, 0) = 1;
    add_callable(names, symbol, program_symbol_name(program, unit, symbol), -1, unit);
}

static void add_slots(Names *names, int unit, const Variable *table)
{
    for (const Pointer *it = table->pointers.at; it < table->pointers.at + table->pointers.count;
         it++) {
        int routine =
            it->cell && strchr(it->cell, '#') ? program_find(names->program, unit, it->symbol) : -1;
        if (routine >= 0)
            PUSH(names->arena, names->all.at[routine].slots, it->cell);
    }
}

Names names_make(Arena *arena, const Program *program)
{
    Names names = {.arena = arena, .program = program};
    const Routine *routines = program->routines.at;
    Map seen = {0};
    for (int r = 0; r < program->routines.count; r++)
        add_callable(&names, routines[r].fn->symbol, routines[r].fn->name, r, routines[r].unit);
    for (int r = 0; r < program->routines.count; r++)
        for (const int *c = routines[r].fn->calls;
             c < routines[r].fn->calls + routines[r].fn->call_count; c++)
            add_called(&names, &seen, routines[r].unit,
                       call_symbol(routines[r].fn, &routines[r].fn->nodes[*c]));
    for (int u = 0; u < program->units.count; u++) {
        for (int v = 0; v < program->units.at[u].variables.count; v++)
            add_slots(&names, u, &program->units.at[u].variables.at[v]);
        const MachineCode *code = &program->units.at[u].machine;
        for (int b = 0; b < code->bodies.count; b++)
            for (int c = 0; c < code->bodies.at[b].calls.count; c++)
                add_called(&names, &seen, u, code->bodies.at[b].calls.at[c].symbol);
    }
    return names;
}

typedef enum {
    FIT_NONE,
    FIT_OVERRIDES,
    FIT_LOOSE,
    FIT_FULL,
    FIT_SYMBOL,
} Fit;

typedef struct {
    const char *name, *form, *parameters;
    bool has_wildcards;
} Wanted;

static bool fits_text(const Wanted *wanted, const char *pattern, const char *text, bool any_case)
{
    return text_equal(pattern, text) || ((wanted->has_wildcards || any_case) &&
                                         fnmatch(pattern, text, any_case ? FNM_CASEFOLD : 0) == 0);
}

/* Whether the name's last scopes are the wanted ones. */
static bool fits_form(const Wanted *wanted, const char *form, bool any_case)
{
    for (int depth = 0, i = 0; form[i]; i++) {
        bool starts_scope = i == 0 || (depth == 0 && i >= 2 && text_starts(form + i - 2, "::"));
        if (starts_scope && fits_text(wanted, wanted->form, form + i, any_case))
            return true;
        depth += (form[i] == '<' || form[i] == '(') - (form[i] == '>' || form[i] == ')');
    }
    return false;
}

static bool fits_parameters(const Wanted *wanted, const Callable *it)
{
    Arena scratch = {0};
    const char *own =
        wanted->parameters ? parameters_form(&scratch, it->name, it->qualified) : NULL;
    bool fits = !own || text_equal(wanted->parameters, own);
    arena_free(&scratch);
    return fits;
}

/* Whether a virtual table holds the routine in a slot of the wanted class. */
static bool overrides(const Wanted *wanted, const Callable *it)
{
    const char *own = strrchr(wanted->form, ':');
    for (int i = 0; own && i < it->slots.count; i++)
        if (text_ends(it->forms[1], own) && symbol_has_scopes(it->slots.at[i], wanted->form))
            return true;
    return false;
}

static Fit fit_of(const Names *names, const Wanted *wanted, const Callable *it)
{
    if (text_equal(it->symbol, wanted->name) ||
        (it->routine >= 0 && program_find(names->program, it->unit, wanted->name) == it->routine))
        return FIT_SYMBOL;
    const char *full[] = {it->symbol, it->name, it->qualified, it->plain};
    for (int i = 0; i < LENGTH(full); i++)
        if (fits_text(wanted, wanted->name, full[i], false))
            return FIT_FULL;
    bool any_case = unit_is_fortran(&names->program->units.at[it->unit]);
    Fit fit = fits_form(wanted, it->forms[0], any_case) || fits_form(wanted, it->forms[1], any_case)
                  ? FIT_LOOSE
              : overrides(wanted, it) ? FIT_OVERRIDES
                                      : FIT_NONE;
    return fit && fits_parameters(wanted, it) ? fit : FIT_NONE;
}

static bool is_in_scope(const Callable *it, unsigned scope)
{
    return scope & (it->routine >= 0 ? NAMES_DEFINED : NAMES_UNDEFINED);
}

static Wanted wanted_of(Arena *arena, const char *text)
{
    const char *separator = name_separator(text), *name = separator ? separator + 1 : text;
    const char *qualified = name_parts(arena, name).qualified;
    return (Wanted){name, loose_form(arena, qualified + (text_starts(qualified, "::") ? 2 : 0)),
                    parameters_form(arena, name, qualified), strpbrk(name, "*?[\\")};
}

/* Those of the candidates that fit best; without any, those of all. */
static Ints best_of(const Names *names, const Wanted *wanted, const char *unit, unsigned scope,
                    Ints candidates)
{
    Arena scratch = {0};
    Ints found = {0};
    Fit best = FIT_OVERRIDES;
    for (int k = 0; k < (candidates.count ? candidates.count : names->all.count); k++) {
        int i = candidates.count ? candidates.at[k] : k;
        const Callable *it = &names->all.at[i];
        Fit fit = is_in_scope(it, scope) ? fit_of(names, wanted, it) : FIT_NONE;
        fit += fit == FIT_LOOSE && (scope & NAMES_WIDE) && name_is_glob(wanted->name);
        if (fit < best ||
            (unit && !unit_matches(&scratch, &names->program->units.at[it->unit], unit)))
            continue;
        found.count = fit > best ? 0 : found.count;
        best = fit;
        PUSH(names->arena, found, i);
    }
    arena_free(&scratch);
    return found;
}

/* Most names are found among their namesakes. A glob or an alias takes a search of all. */
Ints names_find(const Names *names, const char *text, unsigned scope)
{
    Arena scratch = {0};
    Wanted wanted = wanted_of(&scratch, text);
    const char *unit = wanted.name > text
                           ? arena_printf(&scratch, "%.*s", (int)(wanted.name - 1 - text), text)
                           : NULL;
    int number = map_find(&names->numbers, wanted.name, true);
    if (number < 0 && !name_is_glob(wanted.name) &&
        map_find(&names->program->symbols, wanted.name, -1) < 0)
        number = map_find(&names->numbers,
                          own_key(&scratch, name_parts(&scratch, wanted.name).plain), false);
    Ints found =
        number < 0 ? (Ints){0} : best_of(names, &wanted, unit, scope, names->namesakes.at[number]);
    if (!found.count)
        found = best_of(names, &wanted, unit, scope, (Ints){0});
    arena_free(&scratch);
    return found;
}

const char *name_last_part(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

/* The function's own name counts first, and then its scopes. */
const char *names_nearest(const Names *names, const char *text, unsigned scope)
{
    Wanted wanted = wanted_of(names->arena, text);
    Nearest own = {.wanted = name_last_part(wanted.form)}, whole = {.wanted = wanted.form};
    const Callable *end = names->all.at + names->all.count;
    for (const Callable *it = names->all.at; it < end; it++)
        if (is_in_scope(it, scope))
            nearest_offer(&own, name_last_part(it->forms[1]), name_last_part(it->forms[1]));
    for (const Callable *it = names->all.at; it < end; it++)
        if (is_in_scope(it, scope) && text_equal(name_last_part(it->forms[1]), own.best))
            nearest_offer(&whole, it->forms[1], wanted.parameters ? it->name : it->forms[1]);
    return whole.best;
}
