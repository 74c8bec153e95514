/* Long lists have arrays for rows, not objects, which would make the page three times as large.
 * Blocks are numbered from 0, files by the summary's list, and a text by its place in `texts`. */
#include "view/page_data.h"

#include "base/text.h"
#include "base/version.h"
#include "cost/work.h"
#include "view/cost_notes.h"
#include "view/expression.h"
#include "view/reasons.h"
#include "view/report.h"
#include "view/terminal.h"

#include <math.h>

#define NAME_WIDTH 48
#define HOT_SPOTS 50 /* loops, and lines */

/* Whole numbers keep every digit, and small ones keep enough to show. */
static json_t *figure(double value)
{
    if (value >= 1000 && value < 1e15)
        return json_integer(llround(value));
    return value < 1000 && value == floor(value) ? json_integer((int)value) : json_real(value);
}

static json_t *figures(const double *values, int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array, figure(values[i]));
    return array;
}

int file_number(const PageData *data, const RoutineProfile *routine, const char *file)
{
    return file ? sources_index(&data->sources, data->page->profiles[0], routine, file) : -1;
}

static json_t *hot_spots(const PageData *data, int p, ReportKind by, const char *key)
{
    json_t *report = report_make(
        data->page->profiles[p],
        &(ReportOptions){.by = by, .functions = data->page->functions, .top = HOT_SPOTS});
    json_t *rows = json_incref(json_object_get(report, key));
    json_decref(report);
    return rows;
}

static json_t *profile_summary(const PageData *data, int p)
{
    const ProgramProfile *program = data->page->profiles[p];
    const Costs *costs = &data->costs[p];
    Arena arena = {0};
    json_t *calls = json_array(), *marks = json_array(), *pairs = json_array();
    for (int r = 0; r < program->routines.count; r++) {
        json_array_append_new(calls, figure(program->routines.at[r].invocations));
        json_array_append_new(marks, routine_marks(&program->routines.at[r]));
    }
    CallPairs all = program_call_pairs(&arena, program, costs);
    for (const CallPair *pair = all.at; pair < all.at + all.count; pair++)
        json_array_append_new(pairs, json_pack("[iioo]", pair->caller, pair->callee,
                                               figure(pair->count), figure(pair->work)));
    json_t *summary = json_pack(
        "{ss ss so so so so so so so so}", "estimator", program->estimator, "origin",
        format_origin(&arena, program), "total", figure(costs->total), "calls", calls, "self",
        figures(costs->self, program->routines.count), "inclusive",
        figures(costs->inclusive, program->routines.count), "marks", marks, "pairs", pairs, "loops",
        hot_spots(data, p, BY_LOOP, "loops"), "lines", hot_spots(data, p, BY_LINE, "lines"));
    json_object_set_new(summary, "contexts", page_contexts(program));
    arena_free(&arena);
    return summary;
}

static json_t *function_summary(const PageData *data, int r)
{
    const RoutineProfile *routine = &data->page->profiles[0]->routines.at[r];
    const Function *fn = routine->fn;
    Arena arena = {0};
    const char *name = printable(&arena, fn->name), *brief = short_name(&arena, name, NAME_WIDTH);
    json_t *row = json_pack("[ssoiib]", name, brief == name ? "" : brief, json_text(fn->symbol),
                            file_number(data, routine, fn->files[0]), fn->line, data->listed[r]);
    arena_free(&arena);
    return row;
}

json_t *page_summary(const PageData *data)
{
    json_t *profiles = json_array(), *files = json_array(), *functions = json_array();
    for (int p = 0; p < data->profile_count; p++)
        json_array_append_new(profiles, profile_summary(data, p));
    for (int f = 0; f < data->sources.files.count; f++) {
        const char *shown = data->sources.files.at[f].shown;
        const char *problem = data->source_texts[f].problem;
        json_array_append_new(files, json_pack("{so ss ss*}", "key", json_path(shown), "path",
                                               printable(data->arena, shown), "problem",
                                               problem ? printable(data->arena, problem) : NULL));
    }
    for (int r = 0; r < data->page->profiles[0]->routines.count; r++)
        json_array_append_new(functions, function_summary(data, r));
    return json_pack(
        "{ss si ss ss ss* ss ss so so so}", "format", "staticprof-page", "version", 1, "cost",
        cost_names[cost_kind(data->page->profiles[0])], "unit", cost_unit(data->page->profiles[0]),
        "note", cost_shortfall(data->arena, data->page->profiles[0]), "creator",
        "staticprof " STATICPROF_VERSION, "title", printable(data->arena, data->page->title),
        "profiles", profiles, "files", files, "functions", functions);
}

int text_number(PageData *data, const char *text)
{
    int number = text ? map_find(&data->text_numbers, text, 0) : -1;
    if (text && number < 0) {
        number = data->texts.count;
        PUSH(data->arena, data->texts, arena_string(data->arena, text));
        *map_slot(data->arena, &data->text_numbers, data->texts.at[number], 0) = number;
    }
    return number;
}

static int text_at(PageData *data, const json_t *object, const char *key)
{
    return text_number(data, json_string_value(json_object_get(object, key)));
}

static json_t *blocks_of(const PageData *data, const RoutineProfile *routine)
{
    const Function *fn = routine->fn;
    json_t *rows = json_array();
    for (int b = 0; b < fn->cfg.node_count; b++) {
        Location place = block_location(fn, b);
        json_array_append_new(rows,
                              json_pack("[iio]", file_number(data, routine, place.file), place.line,
                                        figure(round(10 * block_work(routine, b)) / 10)));
    }
    return rows;
}

static json_t *edges_of(Arena *arena, PageData *data, const Function *fn)
{
    json_t *rows = json_array();
    for (int e = 0; e < fn->cfg.edge_count; e++)
        json_array_append_new(rows, json_pack("[iiib]", fn->cfg.edges[e].from, fn->cfg.edges[e].to,
                                              text_number(data, edge_text(arena, fn, e)),
                                              edge_is_ordinary(fn, e)));
    return rows;
}

static json_t *branch_of(PageData *data, const RoutineProfile *routine, const json_t *branch)
{
    json_t *ways = json_array(), *reasons = json_array(), *item;
    size_t i;
    json_array_foreach (json_object_get(branch, "ways"), i, item)
        json_array_append_new(ways, json_pack("[iii]", (int)row_number(item, "to") - 1,
                                              (int)row_number(item, "line"),
                                              text_at(data, item, "reason")));
    json_array_foreach (json_object_get(branch, "reasons"), i, item)
        json_array_append_new(reasons,
                              json_pack("[iiio]", text_at(data, item, "name"),
                                        text_at(data, item, "text"), text_at(data, item, "favours"),
                                        figure(row_number(item, "probability"))));
    int block = (int)row_number(branch, "block") - 1;
    Location place = branch_location(routine->fn, block);
    return json_pack("[iiiioo]", block, file_number(data, routine, place.file), place.line,
                     text_at(data, branch, "text"), ways, reasons);
}

static json_t *branches_of(PageData *data, const RoutineProfile *routine)
{
    Arena arena = {0};
    const ProgramProfile *program = data->page->profiles[0];
    json_t *branches = routine_branches(
        program, routine, reasons_find(&arena, program, routine, &data->page->estimator));
    arena_free(&arena);
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(branches); i++)
        json_array_append_new(rows, branch_of(data, routine, json_array_get(branches, i)));
    json_decref(branches);
    return rows;
}

static json_t *excerpt_of(Arena *arena, PageData *data, int file, Span span)
{
    Strings text = data->source_texts[file].lines, shown = {0};
    for (int line = span.first; line <= span.last && line <= text.count; line++)
        PUSH(arena, shown, source_line_text(arena, text.at[line - 1]));
    return json_pack(
        "[iii]", file, span.first,
        text_number(data, shown.count ? text_join(arena, shown.at, shown.count, "\n") : NULL));
}

/* Only these stretches of the sources go into the page. */
static json_t *excerpts_of(Arena *arena, PageData *data, const RoutineProfile *routine)
{
    LineProfiles lines = routine_lines(arena, routine);
    json_t *rows = json_array();
    for (int first = 0, end = 0; first < lines.count; first = end) {
        while (end < lines.count && lines.at[end].file == lines.at[first].file)
            end++;
        int file = file_number(data, routine, routine->fn->files[lines.at[first].file]);
        Spans spans = source_spans(arena, &lines.at[first], end - first);
        for (int s = 0; file >= 0 && s < spans.count; s++)
            json_array_append_new(rows, excerpt_of(arena, data, file, spans.at[s]));
    }
    return rows;
}

/* Lines and calls are counted like invocations, and blocks for one call. */
static json_t *profile_detail(Arena *arena, PageData *data, int p, int r)
{
    const ProgramProfile *program = data->page->profiles[p];
    const RoutineProfile *routine = &program->routines.at[r];
    const Function *fn = routine->fn;
    double times = routine->invocations;
    json_t *line_rows = json_array(), *call_rows = json_array();
    LineProfiles lines = routine_lines(arena, routine);
    for (const LineProfile *line = lines.at; line < lines.at + lines.count; line++)
        json_array_append_new(line_rows,
                              json_pack("[iioo]", file_number(data, routine, fn->files[line->file]),
                                        line->line, figure(times * line->count),
                                        figure(times * line->work)));
    CallSites sites = routine_call_sites(arena, program, &data->costs[p], r);
    for (const CallSite *site = sites.at; site < sites.at + sites.count; site++) {
        const char *name = site->callee < 0 && site->name
                               ? printable(arena, short_name(arena, site->name, NAME_WIDTH))
                               : NULL;
        json_array_append_new(call_rows,
                              json_pack("[iiiiioo]", site->block,
                                        file_number(data, routine, site->place.file),
                                        site->place.line, site->callee, text_number(data, name),
                                        figure(site->count), figure(site->work)));
    }
    return json_pack("{so so so so}", "blocks", figures(routine->profile.block, fn->cfg.node_count),
                     "edges", figures(routine->profile.probability, fn->cfg.edge_count), "lines",
                     line_rows, "calls", call_rows);
}

json_t *page_detail(PageData *data, int r)
{
    const RoutineProfile *routine = &data->page->profiles[0]->routines.at[r];
    Arena arena = {0};
    json_t *detail = json_object(), *profiles = json_array();
    json_object_set_new(detail, "blocks", blocks_of(data, routine));
    json_object_set_new(detail, "edges", edges_of(&arena, data, routine->fn));
    json_object_set_new(detail, "branches", branches_of(data, routine));
    json_object_set_new(detail, "excerpts", excerpts_of(&arena, data, routine));
    for (int p = 0; p < data->profile_count; p++)
        json_array_append_new(profiles, profile_detail(&arena, data, p, r));
    json_object_set_new(detail, "profiles", profiles);
    json_t *paths = json_array();
    for (int p = 0; p < data->profile_count; p++)
        json_array_append_new(paths, page_paths(&arena, data, data->page->profiles[p], r));
    json_object_set_new(detail, "paths", paths);
    arena_free(&arena);
    return detail;
}
