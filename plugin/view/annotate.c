#include "view/annotate.h"

#include "base/text.h"
#include "view/basis.h"
#include "view/calls.h"
#include "view/table.h"
#include "view/terminal.h"

#include <math.h>

#define DIM "\033[2m"
#define PLAIN "\033[m"

/* The colour of a line whose work is at least this part of the hottest line's. */
static const struct {
    double part;
    const char *colour;
} heats[] = {{0.5, "\033[1;31m"}, {0.15, "\033[31m"}, {0.03, "\033[33m"}};

/* What the routines of a file add to one of its lines. */
typedef struct {
    double called;    /* the work of callees */
    json_t *branches; /* those of one routine: the instances of a template share their lines */
    const RoutineProfile *owner;
} Extra;

static Extra *extra_at(const Annotation *annotation, const Map *index, Extra *extras,
                       const RoutineProfile *routine, Location place)
{
    int line = map_find(index, NULL, place.line);
    int file = sources_index(annotation->sources, annotation->program, routine, place.file);
    return line >= 0 && file == annotation->file ? &extras[line] : NULL;
}

/* Of the routines that share a line, the most called one shows its branches. */
static void add_branches(const Annotation *annotation, const Map *index, Extra *extras,
                         const RoutineProfile *routine)
{
    Arena arena = {0};
    json_t *branches =
        routine_branches(annotation->program, routine,
                         reasons_find(&arena, annotation->program, routine, annotation->estimator));
    arena_free(&arena);
    for (size_t i = 0; i < json_array_size(branches); i++) {
        json_t *branch = json_array_get(branches, i);
        Location place = branch_location(routine->fn, (int)row_number(branch, "block") - 1);
        Extra *extra = extra_at(annotation, index, extras, routine, place);
        if (extra && (!extra->owner || routine->invocations > extra->owner->invocations)) {
            extra->owner = routine;
            json_array_clear(extra->branches);
        }
        if (extra && extra->owner == routine)
            json_array_append(extra->branches, branch);
    }
    json_decref(branches);
}

static Extra *find_extras(Arena *arena, const Annotation *annotation, const Costs *costs)
{
    const SourceFile *file = &annotation->sources->files.at[annotation->file];
    Extra *extras = NEW(arena, Extra, file->lines.count);
    Map index = {0};
    for (int i = 0; i < file->lines.count; i++) {
        *map_slot(arena, &index, NULL, file->lines.at[i].line) = i;
        extras[i].branches = json_array();
    }
    for (int i = 0; i < file->routines.count; i++) {
        const RoutineProfile *routine = &annotation->program->routines.at[file->routines.at[i]];
        CallSites sites =
            routine_call_sites(arena, annotation->program, costs, file->routines.at[i]);
        for (int s = 0; s < sites.count; s++) {
            Extra *extra = extra_at(annotation, &index, extras, routine, sites.at[s].place);
            if (extra)
                extra->called += sites.at[s].work;
        }
        if (annotation->branches)
            add_branches(annotation, &index, extras, routine);
    }
    return extras;
}

static const char *line_text(Arena *arena, const Annotation *annotation, int line)
{
    return line > annotation->text.count ? ""
                                         : source_line_text(arena, annotation->text.at[line - 1]);
}

json_t *annotation_make(const Annotation *annotation)
{
    Arena arena = {0};
    const ProgramProfile *program = annotation->program;
    const SourceFile *file = &annotation->sources->files.at[annotation->file];
    Costs costs = calls_costs(&arena, program);
    const Extra *extras = find_extras(&arena, annotation, &costs);
    double total = fmax(costs.total, 1e-300);
    json_t *rows = json_array();
    for (int i = 0; i < file->lines.count; i++) {
        const LineProfile *line = &file->lines.at[i];
        json_array_append_new(rows, json_pack("{si so sf sf sf so}", "line", line->line, "text",
                                              json_text(line_text(&arena, annotation, line->line)),
                                              "count", line->count, "self",
                                              fmin(line->work / total, 1), "inclusive",
                                              fmin((line->work + extras[i].called) / total, 1),
                                              "branches", extras[i].branches));
    }
    json_t *marked = json_array();
    for (int i = 0; i < file->routines.count; i++) {
        const RoutineProfile *routine = &program->routines.at[file->routines.at[i]];
        if (routine->basis != BASIS_WHOLE)
            json_array_append_new(
                marked, json_pack("{so si ss}", "name", json_text(routine->fn->name), "line",
                                  routine->fn->line, "basis", basis_names[routine->basis]));
    }
    arena_free(&arena);
    return json_pack("{ss si ss si ss sf so so so}", "format", "staticprof-annotation", "version",
                     1, "estimator", program->estimator, "runs", program->runs, "cost",
                     cost_names[cost_kind(program)], cost_unit(program), costs.total, "file",
                     json_path(file->shown), "lines", rows, "inferred", marked);
}

typedef struct {
    FILE *out;
    const Annotation *annotation;
    int count_width, line_width;
    double hottest; /* the greatest share that one line has itself */
} Printer;

static void put_line(const Printer *printer, const char *colour, const char *const cells[5])
{
    colour = printer->annotation->colour ? colour : "";
    fprintf(printer->out, "%s%6s %9s  %*s  %*s%s%s%s\n", colour, cells[0], cells[1],
            printer->count_width, cells[2], printer->line_width, cells[3], *cells[4] ? "  " : "",
            cells[4], *colour ? PLAIN : "");
}

static const char *row_colour(const Printer *printer, const json_t *row)
{
    if (row_number(row, "count") <= 0)
        return DIM;
    for (int i = 0; i < LENGTH(heats); i++)
        if (row_number(row, "self") >= heats[i].part * printer->hottest)
            return heats[i].colour;
    return "";
}

/* "if (n > 0): true 88.0%, false 12.0% (loop-branch)" */
static const char *branch_summary(Arena *arena, const ProgramProfile *program, const json_t *branch)
{
    if (program_is_measured(program) && row_number(branch, "frequency") == 0)
        return arena_printf(arena, "%s: never reached", row_text(arena, branch, "text"));
    Strings parts = {0}, names = {0};
    const json_t *ways = json_object_get(branch, "ways");
    for (size_t i = 0; i < json_array_size(ways); i++) {
        const json_t *way = json_array_get(ways, i);
        const char *fact = json_string_value(json_object_get(way, "fact"));
        PUSH(arena, parts,
             arena_printf(arena, "%s %s", row_text(arena, way, "label"),
                          format_share(arena, row_number(way, "probability"))));
        if (fact && text_find(fact, names.at, names.count) < 0)
            PUSH(arena, names, fact);
    }
    const json_t *reasons = json_object_get(branch, "reasons");
    /* The model's reasons have no names of their own, so the strongest speaks for them. */
    if (text_equal(row_text(arena, json_array_get(reasons, 0), "name"), "feature"))
        PUSH(arena, names, row_text(arena, json_array_get(reasons, 0), "text"));
    else
        for (size_t i = 0; i < json_array_size(reasons); i++)
            PUSH(arena, names, row_text(arena, json_array_get(reasons, i), "name"));
    return arena_printf(arena, names.count ? "%s: %s (%s)" : "%s: %s%s",
                        row_text(arena, branch, "text"),
                        text_join(arena, parts.at, parts.count, ", "),
                        text_join(arena, names.at, names.count, "; "));
}

static const char *share_cell(Arena *arena, const json_t *row, const char *key)
{
    return row_number(row, key) > 0 ? format_share(arena, row_number(row, key)) : "";
}

/* `row` is NULL for a line without code. */
static void put_row(const Printer *printer, int line, const json_t *row)
{
    Arena arena = {0};
    const char *text = line_text(&arena, printer->annotation, line);
    put_line(printer, row ? row_colour(printer, row) : "",
             (const char *[]){share_cell(&arena, row, "self"), share_cell(&arena, row, "inclusive"),
                              row ? format_count(&arena, row_number(row, "count")) : "",
                              arena_printf(&arena, "%d", line), text});
    const json_t *branches = json_object_get(row, "branches");
    for (size_t i = 0; i < json_array_size(branches); i++) {
        const char *note = arena_printf(
            &arena, "%*s^ %s", (int)strspn(text, " "), "",
            branch_summary(&arena, printer->annotation->program, json_array_get(branches, i)));
        put_line(printer, DIM, (const char *[]){"", "", "", "", note});
    }
    arena_free(&arena);
}

/* Lines that a shortened file has lost are shown only if they have a profile. */
static void put_spans(const Printer *printer, Spans spans, const json_t *rows)
{
    size_t next = 0;
    int length = printer->annotation->text.count;
    for (int s = 0; s < spans.count; s++) {
        if (s)
            put_line(printer, DIM, (const char *[]){"", "", "", "...", ""});
        for (int line = spans.at[s].first; line <= spans.at[s].last && line <= length; line++) {
            bool has_row = row_number(json_array_get(rows, next), "line") == line;
            put_row(printer, line, has_row ? json_array_get(rows, next++) : NULL);
        }
    }
    for (; next < json_array_size(rows); next++)
        put_row(printer, (int)row_number(json_array_get(rows, next), "line"),
                json_array_get(rows, next));
}

void annotation_write(FILE *out, const Annotation *annotation)
{
    Arena arena = {0};
    const SourceFile *file = &annotation->sources->files.at[annotation->file];
    json_t *result = annotation_make(annotation);
    const json_t *rows = json_object_get(result, "lines");
    Printer printer = {
        .out = out,
        .annotation = annotation,
        .count_width = (int)strlen("runs"),
        .line_width = snprintf(NULL, 0, "%4d", annotation->text.count),
    };
    double share = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        int width = (int)strlen(format_count(&arena, row_number(row, "count")));
        printer.count_width = width > printer.count_width ? width : printer.count_width;
        printer.hottest = fmax(printer.hottest, row_number(row, "self"));
        share += row_number(row, "self");
    }

    fprintf(out, "%s: %s of %s %s, %s\n\n", printable(&arena, file->shown),
            format_share(&arena, share),
            format_count(&arena, row_number(result, cost_unit(annotation->program))),
            cost_unit(annotation->program), format_origin(&arena, annotation->program));
    put_line(&printer, "", (const char *[]){"self", "inclusive", "runs", "line", ""});
    Spans whole = {&(Span){1, annotation->text.count}, 1, 1};
    put_spans(&printer,
              annotation->excerpt ? source_spans(&arena, file->lines.at, file->lines.count) : whole,
              rows);
    basis_write_notes(out, annotation->program, &file->routines, "");
    json_decref(result);
    arena_free(&arena);
}
