/* The page's data from the rows of `report` and `why`. Those name a function by its symbol and a
 * file by its path, and the page wants their numbers. */
#include "view/page_data.h"

#include "base/heap.h"
#include "base/text.h"
#include "view/cost_notes.h"
#include "view/handlers.h"
#include "view/report.h"
#include "view/terminal.h"
#include "view/why.h"

#include <stdlib.h>

#define HOT_SPOTS 50   /* loops, and lines */
#define MOST_SHARERS 8 /* of a line */
#define MOST_CHAINS 300

void page_index_symbols(PageData *data)
{
    const ProgramProfile *program = data->page->profiles[0];
    data->namesakes = NEW(data->arena, int, program->routines.count);
    for (int r = program->routines.count - 1; r >= 0; r--) {
        const char *symbol = program->routines.at[r].fn->symbol;
        int *first = map_slot(data->arena, &data->symbols, symbol, 0);
        data->namesakes[r] = *first;
        *first = r;
    }
}

/* [routine, file, line], with -1 for what is not known. Of the routines that have the symbol of
 * `named` and mention the row's file, it takes the one with most work. */
static json_t *place_of(PageData *data, int p, const json_t *named, const json_t *row)
{
    const char *symbol = json_string_value(json_object_get(named, "symbol"));
    const char *path = json_string_value(json_object_get(row, "file"));
    path = path ? percent_decode(data->arena, path) : NULL;
    int best = -1, file = -1;
    for (int r = symbol ? map_find(&data->symbols, symbol, 0) : -1; r >= 0;
         r = data->namesakes[r]) {
        const RoutineProfile *routine = &data->page->profiles[0]->routines.at[r];
        for (int i = 0; i < routine->fn->file_count; i++) {
            int f = file_number(data, routine, routine->fn->files[i]);
            if (f >= 0 && text_equal(data->sources.files.at[f].shown, path) &&
                (best < 0 || data->costs[p].inclusive[r] > data->costs[p].inclusive[best])) {
                best = r;
                file = f;
            }
        }
    }
    return json_pack("[iii]", best, file, (int)row_number(row, "line"));
}

/* Whether a place's source, which sentences quote, is to stay out of the page. */
static bool is_withheld(const PageData *data, const json_t *place)
{
    int r = (int)json_integer_value(json_array_get(place, 0));
    return r >= 0 && !data->listed[r] &&
           !(data->page->profiles[0]->routines.at[r].fn->flags & FN_SYSTEM);
}

static json_t *spot_of(PageData *data, int p, json_t *row)
{
    json_t *spot = json_copy(row), *sharers = json_array(), *sharer;
    const json_t *functions = json_object_get(row, "functions");
    size_t i;
    json_array_foreach (functions, i, sharer)
        if (i < MOST_SHARERS)
            json_array_append_new(sharers,
                                  json_pack("{so sO sO}", "place", place_of(data, p, sharer, row),
                                            "count", json_object_get(sharer, "count"), "self",
                                            json_object_get(sharer, "self")));
    json_object_update_new(spot, json_pack("{so so si}", "place", place_of(data, p, row, row),
                                           "functions", sharers, "summed",
                                           (int)json_array_size(functions)));
    return spot;
}

static json_t *report_of(const PageData *data, int p, ReportKind by)
{
    const Page *page = data->page;
    return report_make(page->profiles[p], &(ReportOptions){.by = by,
                                                           .functions = page->functions,
                                                           .top = HOT_SPOTS,
                                                           .own = page->own});
}

static json_t *spots_of(PageData *data, int p, const json_t *rows)
{
    json_t *spots = json_array(), *row;
    size_t i;
    json_array_foreach (rows, i, row)
        json_array_append_new(spots, spot_of(data, p, row));
    return spots;
}

static json_t *guesses_of(PageData *data, int p, const json_t *rows)
{
    json_t *guesses = json_array(), *row;
    size_t i;
    json_array_foreach (rows, i, row) {
        json_t *place = place_of(data, p, row, row);
        if (!is_withheld(data, place))
            json_array_append_new(guesses, json_pack("{sO sO sO}", "place", place, "text",
                                                     json_object_get(row, "text"), "assumption",
                                                     json_object_get(row, "assumption")));
        json_decref(place);
    }
    return guesses;
}

/* The foot of a report, as lines. */
static json_t *notes_of(const PageData *data, int p)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return json_string("");
    handlers_note(out, data->page->profiles[p]);
    cost_notes_write(out, data->page->profiles[p], !data->page->own);
    fclose(out);
    json_t *notes = json_text(text);
    free(text);
    return notes;
}

json_t *page_findings(PageData *data, int p)
{
    json_t *loops = report_of(data, p, BY_LOOP), *lines = report_of(data, p, BY_LINE);
    json_t *findings = json_pack(
        "{so so so so}", "loops", spots_of(data, p, json_object_get(loops, "loops")), "lines",
        spots_of(data, p, json_object_get(lines, "lines")), "guesses",
        guesses_of(data, p, json_object_get(lines, "guesses")), "notes", notes_of(data, p));
    json_decref(loops);
    json_decref(lines);
    return findings;
}

/* Chains have most of their steps in common, so each is kept once, as a text that holds JSON. */
static json_t *step_of(PageData *data, int p, const json_t *line, const json_t *row)
{
    static const char *const keys[] = {"sign", "factor", "product", "evidence"};
    json_t *place = place_of(data, p, row, row), *step = json_array();
    bool is_shown = json_object_get(row, "callee") || !is_withheld(data, place);
    json_array_append_new(step, place);
    json_array_append_new(step, json_integer(is_shown ? text_at(data, line, "text") : -1));
    for (int i = 0; i < LENGTH(keys); i++)
        json_array_append(step, json_object_get(line, keys[i]));
    char *text = json_dumps(step, JSON_COMPACT);
    int number = text_number(data, text);
    free(text);
    json_decref(step);
    return json_integer(number);
}

static json_t *chain_of(PageData *data, int p, const json_t *chain)
{
    const json_t *uncalled = json_object_get(chain, "uncalled"), *line;
    json_t *steps = json_array();
    size_t i;
    json_array_foreach (json_object_get(chain, "lines"), i, line)
        json_array_append_new(steps, step_of(data, p, line, json_object_get(line, "row")));
    if (uncalled)
        json_array_append_new(steps, step_of(data, p, uncalled, uncalled));
    return json_pack("{so sb si}", "steps", steps, "called", !uncalled, "guess",
                     text_at(data, json_object_get(chain, "guess"), "assumption"));
}

/* Only the costliest routines have one, which keeps the page small. */
json_t **page_chains(PageData *data, int p)
{
    const ProgramProfile *program = data->page->profiles[p];
    int count = program->routines.count;
    Arena arena = {0};
    double *keys = NEW(&arena, double, count);
    for (int r = 0; r < count; r++)
        keys[r] = page_self(data, p, r) + data->costs[p].inclusive[r] / 10;
    const int *order = rank_descending(&arena, keys, count);
    Ints chosen = {0};
    for (int i = 0; i < count && chosen.count < MOST_CHAINS; i++)
        if (data->listed[order[i]])
            PUSH(&arena, chosen, order[i]);

    json_t *all =
        why_chains(program, roots_evidence(&arena, program, data->page->named_roots), chosen);
    json_t **chains = NEW(data->arena, json_t *, count);
    for (int i = 0; i < chosen.count; i++)
        chains[chosen.at[i]] = chain_of(data, p, json_array_get(all, i));
    json_decref(all);
    arena_free(&arena);
    return chains;
}
