/* The functions that run, the costliest first, so that a linker can put hot code on few pages. */
#include "view/export.h"

#include "base/heap.h"
#include "base/text.h"

#include <ctype.h>

/* Where -ffunction-sections puts a function. GCC's clones add a suffix, such as .constprop.0. */
static const char *const sections[][2] = {
    {".text.", ""},       {".text.", ".*"},       {".text.hot.", ""},
    {".text.hot.", ".*"}, {".text.startup.", ""},
};

/* Linkers have no way to quote in these files, so a glob's "any character" stands in. */
static const char *symbol_glob(Arena *arena, const char *symbol)
{
    char *glob = arena_string(arena, symbol);
    for (char *at = glob; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_.$", *at))
            *at = '?';
    return glob;
}

static void put_symbol(Arena *arena, FILE *out, Linker linker, const char *symbol)
{
    if (linker == LINKER_LLD) {
        if (!strpbrk(symbol, "\r\n"))
            fprintf(out, "%s\n", symbol);
        return;
    }
    const char *patterns[LENGTH(sections)], *glob = symbol_glob(arena, symbol);
    for (int i = 0; i < LENGTH(sections); i++)
        patterns[i] = arena_printf(arena, "%s%s%s", sections[i][0], glob, sections[i][1]);
    if (linker == LINKER_GOLD)
        fprintf(out, "%s\n", text_join(arena, patterns, LENGTH(patterns), "\n"));
    else
        fprintf(out, "    *(%s)\n", text_join(arena, patterns, LENGTH(patterns), " "));
}

static void write_order(FILE *out, const ExportRequest *request)
{
    const ProgramProfile *program = request->program;
    Arena arena = {0};
    Costs costs = calls_costs(&arena, program);
    const int *order = rank_descending(&arena, costs.self, program->routines.count);
    Map written = {0};
    if (request->linker == LINKER_BFD)
        fputs("SECTIONS {\n  .text.ordered : {\n", out);
    for (int i = 0; i < program->routines.count && (!request->top || written.count != request->top);
         i++) {
        const RoutineProfile *routine = &program->routines.at[order[i]];
        const Function *fn = routine->fn;
        if (routine->invocations > 0 && fn->linkage != LINK_EXTERNAL &&
            function_is_chosen(fn, request->functions) &&
            ++*map_slot(&arena, &written, fn->symbol, 0) == 0)
            put_symbol(&arena, out, request->linker, fn->symbol);
    }
    if (request->linker == LINKER_BFD)
        fputs("  }\n} INSERT BEFORE .text;\n", out);
    arena_free(&arena);
}

const Export order_export = {
    .name = "order",
    .description = "the functions that run, the costliest first, for a linker",
    .options = {"linker", "top"},
    .shows_work = true,
    .write = write_order,
};
