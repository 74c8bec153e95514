#include "view/paths.h"

#include "base/text.h"
#include "cost/cost.h"
#include "view/route.h"
#include "view/sources.h"
#include "view/terminal.h"

#define NAME_WIDTH 32

static const char *name_of(Arena *arena, const json_t *row)
{
    return short_name(arena, json_string_value(json_object_get(row, "function")), NAME_WIDTH);
}

/* A number of 16 digits is a name, not a count. */
static const char *label_of(Arena *arena, const json_t *row)
{
    const json_t *id = json_object_get(row, "id");
    return json_is_null(id)
               ? arena_printf(arena, "%s, call %.0f", name_of(arena, row),
                              row_number(row, "call") + 1)
               : arena_printf(arena, "%s #%lld", name_of(arena, row), json_integer_value(id));
}

static void write_table(Arena *arena, FILE *out, const json_t *result)
{
    static const Column columns[] = {
        {"share", "share", CELL_SHARE}, {"count", "runs", CELL_COUNT},
        {"work", "work", CELL_SHARE},   {"cycles", "est. cycles", CELL_COUNT},
        {"label", "path", CELL_NAME},   {"file", "source", CELL_PLACE},
        {"route", "lines", CELL_TEXT},  {0},
    };
    json_t *rows = json_object_get(result, "paths"), *row;
    size_t i;
    bool unfinished = false;
    json_array_foreach (rows, i, row) {
        json_object_set_new(row, "label", json_text(label_of(arena, row)));
        unfinished |= json_is_null(json_object_get(row, "id"));
    }
    events_table_write(out, result, columns, rows);
    fputs("T and F are the outcomes of tests; '...' is where a path is cut, as at a back edge\n",
          out);
    if (unfinished)
        fputs("[unfinished] its last call did not return; [inherited] a fork made it twice\n", out);
}

typedef struct {
    Map index; /* from a path */
    VECTOR(Strings) texts;
} Files;

static const char *line_at(Arena *arena, Files *files, const char *path, int line)
{
    int *slot = map_slot(arena, &files->index, path, 0);
    if (*slot < 0) {
        Strings text = {0};
        Error error;
        if (!source_read(arena, path, &text, &error))
            fprintf(stderr, "staticprof: warning: %s\n", printable(arena, error.message));
        *slot = files->texts.count;
        PUSH(arena, files->texts, text);
    }
    Strings text = files->texts.at[*slot];
    return line <= text.count ? source_line_text(arena, text.at[line - 1]) : "";
}

static void write_sources(Arena *arena, FILE *out, const ProgramProfile *program, PathCounts paths,
                          const json_t *rows)
{
    NumberingCache numberings = numbering_cache_make(arena, program->code);
    Files files = {0};
    for (int i = 0; i < paths.count; i++) {
        const json_t *row = json_array_get(rows, i);
        PathName name = paths.at[i].name;
        const RoutineProfile *routine = &program->routines.at[name.function];
        Route route = cached_route(&numberings, arena, name);
        Stops stops = route_stops(arena, routine->fn, &route, name.call);
        fprintf(out, "\n%s, %s of runs, %s\n", row_text(arena, row, "label"),
                format_share(arena, row_number(row, "share")), row_place(arena, row, "file"));
        for (const Stop *stop = stops.at; stop < stops.at + stops.count; stop++) {
            const char *path = routine_path(arena, program, routine, stop->place.file);
            if (stop > stops.at && stop->place.file != stop[-1].place.file)
                fprintf(out, "  in %s\n",
                        printable(arena, display_path(arena, program, routine, stop->place.file)));
            fprintf(out, "%7d %-3s %s\n", stop->place.line, stop->turns,
                    line_at(arena, &files, path, stop->place.line));
        }
    }
}

static void write_loops(Arena *arena, FILE *out, json_t *rows)
{
    static const Column columns[] = {
        {"entries", "entries", CELL_COUNT},    {"mean", "mean", CELL_COUNT},
        {"label", "function", CELL_NAME},      {"file", "source", CELL_PLACE},
        {"text", "trips: entries", CELL_TEXT}, {0},
    };
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        const char *text = histogram_text(arena, json_object_get(row, "trips"));
        double unfinished = row_number(row, "entries") - row_number(row, "finished");
        if (unfinished > 0)
            text = arena_printf(arena, "%s  unfinished: %s", text, format_count(arena, unfinished));
        json_object_set_new(row, "text", json_string(text));
        json_object_set_new(row, "label", json_text(name_of(arena, row)));
    }
    fputs("\nHow often loops go round\n", out);
    table_write(out, columns, rows);
}

static void write_pairs(Arena *arena, FILE *out, json_t *rows)
{
    static const Column columns[] = {
        {"count", "runs", CELL_COUNT},
        {"caller label", "caller", CELL_NAME},
        {"caller route", "lines up to the call", CELL_TEXT},
        {"callee label", "callee's path", CELL_NAME},
        {"callee route", "lines", CELL_TEXT},
        {0},
    };
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        for (int side = 0; side < 2; side++) {
            const json_t *path = json_object_get(row, side ? "callee" : "caller");
            json_object_set_new(row, columns[1 + 2 * side].key, json_text(label_of(arena, path)));
            json_object_set(row, columns[2 + 2 * side].key, json_object_get(path, "route"));
        }
    }
    fputs("\nCallers' paths against callees'\n", out);
    table_write(out, columns, rows);
}

void paths_write(FILE *out, const ProgramProfile *program, const PathOptions *options)
{
    Arena arena = {0};
    PathCounts paths;
    json_t *result = paths_make(&arena, program, options, &paths);
    fprintf(out, "%s run%s of paths%s, %s\n", format_count(&arena, row_number(result, "total")),
            row_number(result, "total") == 1 ? "" : "s",
            options->functions.count ? " in these functions" : "",
            traces_origin(&arena, program, result));
    if (paths.count) {
        fprintf(out, "%s %s of the runs and %s of the %s\n\n",
                paths.count == 1
                    ? "This one covers"
                    : arena_printf(&arena, "These %s cover", format_count(&arena, paths.count)),
                format_share(&arena, row_number(result, "share")),
                format_share(&arena, row_number(result, "work")), cost_unit(program));
        write_table(&arena, out, result);
    }
    if (options->source)
        write_sources(&arena, out, program, paths, json_object_get(result, "paths"));
    if (json_array_size(json_object_get(result, "loops")))
        write_loops(&arena, out, json_object_get(result, "loops"));
    if (json_array_size(json_object_get(result, "pairs")))
        write_pairs(&arena, out, json_object_get(result, "pairs"));
    json_decref(result);
    arena_free(&arena);
}
