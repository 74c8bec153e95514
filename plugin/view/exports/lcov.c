/* LCOV's tracefile, for genhtml and for editors that show coverage. */
#include "view/export.h"

#include "base/text.h"
#include "view/basis.h"
#include "view/sources.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct {
    FILE *out;
    const ProgramProfile *program;
    Scale *scale;
    Sources sources;
} Writer;

typedef struct {
    const char *symbol;
    int line;
    double calls;
} Definition;

/* One of the ways out of a branch. */
typedef struct {
    int line, branch, number;
    bool reached;
    double runs;
} Way;

typedef VECTOR(Definition) Definitions;
typedef VECTOR(Way) Ways;

static bool lies_in(const Writer *writer, const RoutineProfile *routine, Location place, int file)
{
    return place.line > 0 &&
           sources_index(&writer->sources, writer->program, routine, place.file) == file;
}

/* A comma would end the name. */
static const char *symbol_text(Arena *arena, const char *symbol)
{
    Strings pieces = {0};
    for (char *rest = percent_encode(arena, symbol); rest;)
        PUSH(arena, pieces, strsep(&rest, ","));
    return text_join(arena, pieces.at, pieces.count, "%2C");
}

/* The copies that units have of a header's static function are one function here. Another body
 * with the same symbol has its line added to its name. */
static Definitions find_functions(Arena *arena, const Writer *writer, int file)
{
    Map index = {0}, symbols = {0};
    Definitions functions = {0};
    Ints routines = writer->sources.files.at[file].routines;
    for (int i = 0; i < routines.count; i++) {
        const RoutineProfile *routine = &writer->program->routines.at[routines.at[i]];
        const Function *fn = routine->fn;
        if (!lies_in(writer, routine, (Location){fn->files[0], fn->line}, file))
            continue;
        int *slot = map_slot(arena, &index, fn->symbol, fn->line);
        if (*slot < 0) {
            const char *name = symbol_text(arena, fn->symbol);
            if (++*map_slot(arena, &symbols, fn->symbol, 0) > 0)
                name = arena_printf(arena, "%s.%d", name, fn->line);
            *slot = functions.count;
            PUSH(arena, functions, (Definition){name, fn->line, 0});
        }
        functions.at[*slot].calls += routine->invocations;
    }
    return functions;
}

/* lcov 2 takes a function to last until the next begins, and all on one line to be one. It rejects
 * one that never ran if any of those lines did, as the rest of a function does after a lambda. */
static Definitions drop_inconsistent(Arena *arena, Definitions functions, LineProfiles lines)
{
    Map ran = {0}, dropped = {0}; /* by the line on which functions begin */
    for (int i = 0; i < functions.count; i++) {
        int *slot = map_slot(arena, &ran, NULL, functions.at[i].line);
        *slot = *slot > 0 || functions.at[i].calls > 0;
    }
    bool hit = false;
    for (int i = lines.count - 1; i >= 0; i--) {
        int begins = map_find(&ran, NULL, lines.at[i].line);
        hit |= lines.at[i].count > 0;
        if (hit && begins == 0)
            *map_slot(arena, &dropped, NULL, lines.at[i].line) = 1;
        hit &= begins <= 0;
    }
    Definitions kept = {0};
    for (int i = 0; i < functions.count; i++)
        if (map_find(&dropped, NULL, functions.at[i].line) < 0)
            PUSH(arena, kept, functions.at[i]);
    return kept;
}

static void put_functions(const Writer *writer, int file)
{
    Arena arena = {0};
    Definitions functions = drop_inconsistent(&arena, find_functions(&arena, writer, file),
                                              writer->sources.files.at[file].lines);
    int hit = 0;
    for (int i = 0; i < functions.count; i++)
        fprintf(writer->out, "FN:%d,%s\n", functions.at[i].line, functions.at[i].symbol);
    for (int i = 0; i < functions.count; i++) {
        fprintf(writer->out, "FNDA:%" PRId64 ",%s\n",
                scale_count(writer->scale, functions.at[i].calls), functions.at[i].symbol);
        hit += functions.at[i].calls > 0;
    }
    fprintf(writer->out, "FNF:%d\nFNH:%d\n", functions.count, hit);
    arena_free(&arena);
}

/* Each branch has a number of its own within its line. */
static Ways find_ways(Arena *arena, const Writer *writer, int file)
{
    Map numbers = {0};
    Ways ways = {0};
    Ints routines = writer->sources.files.at[file].routines;
    for (int i = 0; i < routines.count; i++) {
        const RoutineProfile *routine = &writer->program->routines.at[routines.at[i]];
        const Function *fn = routine->fn;
        for (int b = 0; b < fn->cfg.node_count; b++) {
            Location place = branch_location(fn, b);
            if (block_ways(fn, b) < 2 || !lies_in(writer, routine, place, file))
                continue;
            int number = ++*map_slot(arena, &numbers, NULL, place.line), way = 0;
            bool reached = routine->invocations * routine->profile.block[b] > 0;
            FOR_OUT (e, &fn->cfg, b)
                if (edge_is_ordinary(fn, e))
                    PUSH(arena, ways,
                         (Way){place.line, number, way++, reached,
                               reached ? routine->invocations * routine->profile.edge[e] : 0});
        }
    }
    return ways;
}

/* "-" means that the branch is never reached. lcov 2 rejects a line that ran if none of its
 * branches did, as when its only one chooses a `catch`; such a line is given none. */
static void put_branches(const Writer *writer, int file)
{
    Arena arena = {0};
    Ways ways = find_ways(&arena, writer, file);
    LineProfiles lines = writer->sources.files.at[file].lines;
    Map ran = {0}, taken = {0};
    for (int i = 0; i < lines.count; i++)
        *map_slot(&arena, &ran, NULL, lines.at[i].line) = lines.at[i].count > 0;
    for (const Way *way = ways.at; way < ways.at + ways.count; way++) {
        int *slot = map_slot(&arena, &taken, NULL, way->line);
        *slot = *slot > 0 || way->runs > 0;
    }

    int found = 0, hit = 0;
    for (const Way *way = ways.at; way < ways.at + ways.count; way++) {
        if (map_find(&ran, NULL, way->line) != map_find(&taken, NULL, way->line))
            continue;
        fprintf(writer->out, "BRDA:%d,%d,%d,", way->line, way->branch, way->number);
        if (way->reached)
            fprintf(writer->out, "%" PRId64 "\n", scale_count(writer->scale, way->runs));
        else
            fputs("-\n", writer->out);
        found++;
        hit += way->runs > 0;
    }
    fprintf(writer->out, "BRF:%d\nBRH:%d\n", found, hit);
    arena_free(&arena);
}

static void put_lines(const Writer *writer, LineProfiles lines)
{
    int hit = 0;
    for (const LineProfile *line = lines.at; line < lines.at + lines.count; line++) {
        fprintf(writer->out, "DA:%d,%" PRId64 "\n", line->line,
                scale_count(writer->scale, line->count));
        hit += line->count > 0;
    }
    fprintf(writer->out, "LF:%d\nLH:%d\n", lines.count, hit);
}

/* The name of the test states the scale, in the letters, digits and underscores that it allows. */
static const char *test_name(Arena *arena, const ExportRequest *request)
{
    char *name =
        arena_printf(arena, "%s_times_%g", request->program->estimator, request->scale->factor);
    if (request->scale->factor < 1)
        name = arena_printf(arena, "%s_divided_by_%g", request->program->estimator,
                            1 / request->scale->factor);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '_';
    return name;
}

static void write_lcov(FILE *out, const ExportRequest *request)
{
    Arena arena = {0};
    Writer writer = {out, request->program, request->scale,
                     sources_find(&arena, request->program, request->functions)};
    fprintf(out, "# Counts: %s\n", scale_text(&arena, request->scale, request->program));
    basis_write_notes(out, request->program, NULL, "# ");
    for (int f = 0; f < writer.sources.files.count; f++) {
        const SourceFile *file = &writer.sources.files.at[f];
        if (text_equal(path_base(file->path), "<built-in>"))
            continue;
        fprintf(out, "TN:%s\nSF:%s\n", test_name(&arena, request),
                path_on_one_line(&arena, file->path));
        put_functions(&writer, f);
        put_branches(&writer, f);
        put_lines(&writer, file->lines);
        fputs("end_of_record\n", out);
    }
    if (request->scale->saturated)
        fprintf(out, "# %s\n", scale_warning(&arena, request->scale));
    arena_free(&arena);
}

const Export lcov_export = {
    .name = "lcov",
    .description = "runs of each line, branch and function, for genhtml",
    .options = {"scale"},
    .write = write_lcov,
};
