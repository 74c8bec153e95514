/* Long lists have arrays for rows, not objects, which would make the page three times as large.
 * Blocks are numbered from 0, files by the summary's list, and a text by its place in `texts`. */
#include "view/page_data.h"

#include "base/text.h"
#include "base/version.h"
#include "cost/work.h"
#include "estimate/correction/ranges.h"
#include "estimate/grounds.h"
#include "ir/demangled.h"
#include "view/cost_notes.h"
#include "view/expression.h"
#include "view/reasons.h"
#include "view/report.h"
#include "view/terminal.h"

#include <math.h>

#define NAME_WIDTH 48
#define SIGNATURE_WIDTH 240

/* Whole numbers keep every digit, and small ones keep enough to show. */
json_t *page_figure(double value)
{
    if (value >= 1000 && value < 1e15)
        return json_integer(llround(value));
    return value < 1000 && value == floor(value) ? json_integer((int)value) : json_real(value);
}

static json_t *figures(const double *values, int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array, page_figure(values[i]));
    return array;
}

int file_number(const PageData *data, const RoutineProfile *routine, const char *file)
{
    return file ? sources_index(&data->sources, data->page->profiles[0], routine, file) : -1;
}

double page_self(const PageData *data, int p, int r)
{
    const Costs *costs = &data->costs[p];
    if (!data->page->own)
        return costs->self[r];
    bool is_system = data->page->profiles[p]->routines.at[r].fn->flags & FN_SYSTEM;
    return is_system ? 0 : costs->self[r] + costs->folded[r];
}

/* By routine, the likely range of its own share; 0 if it has none, or all of it is below 0.1%. */
static json_t *ranges_of(const PageData *data, int p)
{
    const ProgramProfile *program = data->page->profiles[p];
    json_t *ranges = json_array();
    for (int r = 0; r < program->routines.count; r++) {
        double share = fmin(page_self(data, p, r) / fmax(data->costs[p].total, 1e-300), 1);
        ShareRange range;
        if (!share_range(program, &program->routines.at[r], share, &range))
            break;
        json_array_append_new(ranges, range.low < range.high && range.high >= 0.001
                                          ? json_pack("[ff]", range.low, range.high)
                                          : json_integer(0));
    }
    return ranges;
}

static json_t *profile_summary(PageData *data, int p)
{
    const ProgramProfile *program = data->page->profiles[p];
    const Costs *costs = &data->costs[p];
    Arena arena = {0};
    json_t *calls = json_array(), *self = json_array(), *marks = json_array(),
           *roots = json_array(), *pairs = json_array();
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        json_array_append_new(calls, page_figure(routine->invocations));
        json_array_append_new(self, page_figure(page_self(data, p, r)));
        json_array_append_new(marks, routine_marks(routine));
        if (routine->entries > 0)
            json_array_append_new(roots, json_integer(r));
    }
    CallPairs all = program_call_pairs(&arena, program, costs);
    for (const CallPair *pair = all.at; pair < all.at + all.count; pair++)
        json_array_append_new(pairs, json_pack("[iioo]", pair->caller, pair->callee,
                                               page_figure(pair->count), page_figure(pair->work)));
    json_t *summary = json_pack(
        "{ss ss so so so so so so so so}", "estimator", program->estimator, "origin",
        format_origin(&arena, program), "total", page_figure(costs->total), "calls", calls, "self",
        self, "inclusive", figures(costs->inclusive, program->routines.count), "marks", marks,
        "roots", roots, "pairs", pairs, "contexts", page_contexts(program, data->page->own));
    json_object_set_new(summary, "ranges", ranges_of(data, p));
    json_object_update_new(summary, page_findings(data, p));
    arena_free(&arena);
    return summary;
}

/* A static function is known by its unit too, since another unit may have one with its symbol. */
static json_t *function_summary(const PageData *data, int r)
{
    const ProgramProfile *program = data->page->profiles[0];
    const RoutineProfile *routine = &program->routines.at[r];
    const Function *fn = routine->fn;
    Arena arena = {0};
    const char *name = printable(&arena, fn->name);
    NameScopes scopes = name_scopes(&arena, name);
    json_t *words = json_array();
    for (int i = 0; i < scopes.words.count && !text_equal(scopes.words.at[0], name); i++)
        json_array_append_new(words, json_string(scopes.words.at[i]));
    bool has_unit = fn->linkage == LINK_LOCAL || data->namesakes[r] >= 0 ||
                    map_find(&data->symbols, fn->symbol, 0) != r;
    const char *unit = has_unit ? program->code->units.at[routine->unit].source : "";
    json_t *row = json_pack("[sosssiiii]", name, words, short_name(&arena, scopes.rest, NAME_WIDTH),
                            text_equal(fn->symbol, fn->name) ? "" : printable(&arena, fn->symbol),
                            printable(&arena, unit), file_number(data, routine, fn->files[0]),
                            fn->line, data->listed[r], (fn->flags & FN_SYSTEM) != 0);
    arena_free(&arena);
    return row;
}

json_t *page_summary(PageData *data)
{
    json_t *profiles = json_array(), *files = json_array(), *functions = json_array();
    for (int p = 0; p < data->profile_count; p++)
        json_array_append_new(profiles, profile_summary(data, p));
    for (int f = 0; f < data->sources.files.count; f++) {
        const char *shown = data->sources.files.at[f].shown;
        const char *problem = data->source_texts[f].problem;
        json_array_append_new(files, json_pack("{ss ss*}", "path", printable(data->arena, shown),
                                               "problem",
                                               problem ? printable(data->arena, problem) : NULL));
    }
    for (int r = 0; r < data->page->profiles[0]->routines.count; r++)
        json_array_append_new(functions, function_summary(data, r));
    return json_pack(
        "{ss si sb ss ss ss* ss ss so so so}", "format", "staticprof-page", "version", 2, "own",
        data->page->own, "cost", cost_names[cost_kind(data->page->profiles[0])], "unit",
        cost_unit(data->page->profiles[0]), "note",
        cost_shortfall(data->arena, data->page->profiles[0]), "creator",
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

int text_at(PageData *data, const json_t *object, const char *key)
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
                                        page_figure(round(10 * block_work(routine, b)) / 10)));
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
                                        page_figure(row_number(item, "probability"))));
    int block = (int)row_number(branch, "block") - 1;
    Location place = branch_location(routine->fn, block);
    return json_pack("[iiiiioo]", block, file_number(data, routine, place.file), place.line,
                     text_at(data, branch, "text"),
                     text_number(data, evidence_names[choice_evidence(routine, block)]), ways,
                     reasons);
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
    const PageSource *text = &data->source_texts[file];
    Strings shown = {0};
    for (int line = span.first; line <= span.last && line <= text->lines.count; line++)
        PUSH(arena, shown, text->marked[line - 1]);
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
                                        line->line, page_figure(times * line->count),
                                        page_figure(times * line->work)));
    CallSites sites = routine_call_sites(arena, program, &data->costs[p], r);
    for (const CallSite *site = sites.at; site < sites.at + sites.count; site++)
        if (site->callee >= 0)
            json_array_append_new(
                call_rows, json_pack("[iiio]", file_number(data, routine, site->place.file),
                                     site->place.line, site->callee, page_figure(site->work)));
    return json_pack("{so so so so so?}", "blocks",
                     figures(routine->profile.block, fn->cfg.node_count), "edges",
                     figures(routine->profile.probability, fn->cfg.edge_count), "lines", line_rows,
                     "calls", call_rows, "why", data->chains[p][r]);
}

json_t *page_detail(PageData *data, int r)
{
    const RoutineProfile *routine = &data->page->profiles[0]->routines.at[r];
    Arena arena = {0};
    json_t *detail = json_object(), *profiles = json_array();
    const char *signature =
        short_name(&arena, printable(&arena, routine->fn->name), SIGNATURE_WIDTH);
    if (!text_equal(signature, routine->fn->name))
        json_object_set_new(detail, "signature", json_string(signature));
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
