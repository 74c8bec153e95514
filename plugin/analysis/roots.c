#include "analysis/roots.h"

#include "analysis/names.h"
#include "base/file.h"
#include "base/text.h"

#define MOST_LISTED 20

static bool is_main(const Routine *routine)
{
    return routine->fn->linkage != LINK_LOCAL && text_equal(routine->fn->symbol, "main");
}

/* The shortest way to write one candidate's unit that fits no other with its symbol. */
static const char *unit_name(Arena *arena, const Program *program, Ints candidates, int which)
{
    const Routine *routine = &program->routines.at[candidates.at[which]];
    const Unit *unit = &program->units.at[routine->unit];
    const char *names[] = {unit->source, unit->output,
                           path_join(arena, unit->directory, unit->output)};
    for (int n = 0; n < LENGTH(names) - 1; n++) {
        int fits = 0;
        for (int i = 0; i < candidates.count; i++) {
            const Routine *other = &program->routines.at[candidates.at[i]];
            fits += text_equal(other->fn->symbol, routine->fn->symbol) &&
                    unit_matches(arena, &program->units.at[other->unit], names[n]);
        }
        if (fits == 1)
            return names[n];
    }
    return names[LENGTH(names) - 1];
}

const char *roots_list(Arena *arena, const Program *program, Ints candidates, const char *prefix)
{
    Strings lines = {0};
    for (int i = 0; i < candidates.count && i < MOST_LISTED; i++)
        PUSH(arena, lines,
             arena_printf(arena, "  %s %s:%s", prefix, unit_name(arena, program, candidates, i),
                          program->routines.at[candidates.at[i]].fn->symbol));
    if (candidates.count > MOST_LISTED)
        PUSH(arena, lines, arena_printf(arena, "  and %d more", candidates.count - MOST_LISTED));
    return text_join(arena, lines.at, lines.count, "\n");
}

static bool ambiguous(Arena *arena, const Program *program, Ints candidates, const char *name,
                      Error *error)
{
    return FAIL(
        error, "the inputs define '%s' %d times. Give only one program's units, or choose one:\n%s",
        name, candidates.count, roots_list(arena, program, candidates, "--root"));
}

static bool add_root(const Names *names, const char *root, double *entries, Error *error)
{
    const char *separator = name_separator(root), *name = separator ? separator + 1 : root;
    Ints found = names_find(names, root, NAMES_DEFINED);
    if (!found.count)
        return FAIL(error,
                    "--root %s: the inputs define no such function; "
                    "'staticprof export --format json' lists those that they do",
                    root);
    if (found.count > 1 && !strpbrk(name, "*?["))
        return ambiguous(names->arena, names->program, found, name, error);
    for (int i = 0; i < found.count; i++)
        entries[found.at[i]] = 1;
    return true;
}

/* A static library's interface may be hidden, and a header's may be all inline. */
static void add_library_roots(const Program *program, double *entries)
{
    bool found = false;
    for (int tier = 0; tier < 3 && !found; tier++) {
        for (int r = 0; r < program->routines.count; r++) {
            const Routine *routine = &program->routines.at[r];
            bool fits[] = {routine->exported && !(routine->fn->flags & FN_HIDDEN),
                           routine->exported, routine->fn->linkage == LINK_COMDAT};
            entries[r] = fits[tier];
            found |= fits[tier];
        }
    }
}

bool section_is_loaded(const char *section)
{
    static const char *const sections[] = {".preinit_array", ".init_array", ".fini_array", ".ctors",
                                           ".dtors"};
    for (int s = 0; section && s < LENGTH(sections); s++)
        if (text_starts(section, sections[s]))
            return true;
    return false;
}

/* The loader calls an ifunc's resolver, and the functions that such sections list. */
static void add_loaded(const Program *program, int u, double *entries)
{
    const Unit *unit = &program->units.at[u];
    for (const Alias *it = unit->aliases.at; it < unit->aliases.at + unit->aliases.count; it++)
        if (it->is_ifunc && program_find_resolver(program, u, it->symbol) >= 0)
            entries[program_find_resolver(program, u, it->symbol)] = 1;
    for (const Variable *it = unit->variables.at; it < unit->variables.at + unit->variables.count;
         it++)
        for (int i = 0; section_is_loaded(it->section) && i < it->pointers.count; i++)
            if (program_find(program, u, it->pointers.at[i].symbol) >= 0)
                entries[program_find(program, u, it->pointers.at[i].symbol)] = 1;
}

/* Those beside a main that was not chosen belong to another program. */
static void add_constructors(Arena *arena, const Program *program, Ints mains, double *entries)
{
    bool *foreign = NEW(arena, bool, program->units.count);
    for (int i = 0; i < mains.count; i++)
        foreign[program->routines.at[mains.at[i]].unit] = !entries[mains.at[i]];
    for (int r = 0; r < program->routines.count; r++) {
        const Routine *routine = &program->routines.at[r];
        if ((routine->fn->flags & FN_CONSTRUCTOR) && !foreign[routine->unit])
            entries[r] = 1;
    }
    for (int u = 0; u < program->units.count; u++)
        if (!foreign[u])
            add_loaded(program, u, entries);
}

static bool add_named_roots(const Program *program, Strings names, double *entries, Error *error)
{
    Arena scratch = {0};
    Names all = names.count ? names_make(&scratch, program) : (Names){0};
    bool found = true;
    for (int i = 0; found && i < names.count; i++)
        found = add_root(&all, names.at[i], entries, error);
    arena_free(&scratch);
    return found;
}

static bool add_implied_roots(Arena *arena, const Program *program, Strings names, double *entries,
                              Error *error)
{
    Ints mains = {0};
    for (int r = 0; r < program->routines.count; r++)
        if (is_main(&program->routines.at[r]))
            PUSH(arena, mains, r);

    if (!names.count && mains.count > 1)
        return ambiguous(arena, program, mains, "main", error);
    if (!names.count && mains.count == 1)
        entries[mains.at[0]] = 1;
    if (!names.count && !mains.count)
        add_library_roots(program, entries);

    bool whole_run = !names.count;
    for (int i = 0; i < mains.count; i++)
        whole_run |= entries[mains.at[i]] > 0;
    if (whole_run)
        add_constructors(arena, program, mains, entries);
    return true;
}

const double *roots_choose(Arena *arena, const ProgramAnalysis *analysis, Strings names,
                           Error *error)
{
    const Program *program = analysis->program;
    double *entries = NEW(arena, double, program->routines.count);
    if (!add_named_roots(program, names, entries, error) ||
        (!analysis->stated.has_roots && !add_implied_roots(arena, program, names, entries, error)))
        return NULL;
    for (int r = 0; r < program->routines.count; r++) {
        const StatedRoutine *stated = &analysis->stated.routines[r];
        entries[r] = stated->never_runs ? 0 : stated->is_root ? stated->entries : entries[r];
    }
    return entries;
}
