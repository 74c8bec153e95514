#include "view/difference.h"

#include "base/text.h"
#include "ir/demangled.h"
#include "view/order.h"
#include "view/sarif.h"
#include "view/table.h"
#include "view/terminal.h"

#include <ctype.h>
#include <math.h>

#define MOST_CALLERS 3 /* that are named in text */

const Spelling ledger_spelling = {display_path, growth_order_text};

static const struct {
    const char *name, *slower, *cheaper;
} causes[CAUSE_COUNT] = {
    {"loop", "new loop", "a loop is gone"},
    {"call", "new call", "a call is gone"},
    {"allocation", "new allocation", "an allocation is gone"},
    {"copy", "new copy", "a copy is gone"},
    {"recursion", "more recursion", "less recursion"},
    {"moved", "moved into a loop", "moved out of a loop"},
    {"passes", "the loop makes more passes", "the loop makes fewer passes"},
    {"size", "costs more or runs more often", "costs less or runs less often"},
    {"work", "more work", "less work"},
};

static const char *cause_text(Arena *arena, const Difference *difference)
{
    const Entry *entry = difference->entry;
    const char *text = difference->is_slower ? causes[difference->cause].slower
                                             : causes[difference->cause].cheaper;
    if (entry && entry->callee)
        text = arena_printf(arena, "%s: %s", text, name_scoped(arena, entry->callee));
    bool is_added = difference->is_slower && difference->cause <= CAUSE_COPY;
    return is_added && entry && entry->loop >= 0 ? arena_printf(arena, "%s, in a loop", text)
                                                 : text;
}

static json_t *side_value(const Account *account, double cost)
{
    return json_pack("{so so sf}", "order", json_text(account->order_text), "degree",
                     degree_value(account->bound, account->order), "cost", round(cost * 10) / 10);
}

static json_t *pair_row(Pair pair, Location place)
{
    static const char *const premises[] = {"nominal", "small", "new"};
    return json_pack("{so so so si so so si ss}", "name", json_text(pair.after->name), "symbol",
                     json_text(pair.after->symbol), "file", json_path(place.file), "line",
                     place.line, "old", side_value(pair.before, pair.old_cost), "new",
                     side_value(pair.after, pair.new_cost), "order_change", pair_order_change(pair),
                     "sizes", premises[pair.premise]);
}

json_t *difference_report(Differences differences, int top)
{
    Arena arena = {0};
    json_t *lists[] = {json_array(), json_array()};
    int omitted = 0;
    for (int i = 0; i < differences.count; i++) {
        const Difference *it = &differences.at[i];
        if (top && (int)json_array_size(lists[it->is_slower]) == top) {
            omitted++;
            continue;
        }
        json_t *row = pair_row(it->pair, it->place), *callers = json_array();
        for (int c = 0; c < it->callers.count; c++)
            json_array_append_new(callers,
                                  pair_row(it->callers.at[c], it->callers.at[c].after->place));
        json_object_update_new(row, json_pack("{ss so sb so}", "cause", causes[it->cause].name,
                                              "text", json_text(cause_text(&arena, it)), "fails",
                                              it->fails, "callers", callers));
        if (it->is_weighed)
            json_object_update_new(row,
                                   json_pack("{sf sf}", "calls", it->calls, "share", it->share));
        json_array_append_new(lists[it->is_slower], row);
    }
    arena_free(&arena);
    return json_pack("{ss si si so so}", "format", "staticprof-diff", "version", 1, "omitted",
                     omitted, "slower", lists[1], "cheaper", lists[0]);
}

static const char *name_of(Arena *arena, const json_t *row)
{
    return short_name(arena, row_text(arena, row, "name"), USUAL_NAME_WIDTH);
}

static const char *cost_change(Arena *arena, const json_t *row)
{
    double before = row_number(json_object_get(row, "old"), "cost"),
           after = row_number(json_object_get(row, "new"), "cost");
    /* A cost without a bound holds only the part that has one. */
    for (const char *const *side = (const char *[]){"old", "new", NULL}; *side; side++)
        if (row_number(row, "order_change") != 0 &&
            json_is_null(json_object_get(json_object_get(row, *side), "degree")))
            return "cannot be compared";
    double ratio = fmax(after, 1) / fmax(before, 1);
    const char *sizes = row_text(arena, row, "sizes");
    const char *premise =
        text_equal(sizes, "small") ? arena_printf(arena, " at sizes of %d", SMALL_SIZE)
        : text_equal(sizes, "new") ? arena_printf(arena, " if its new size is %d", NEW_SIZE)
                                   : "";
    return arena_printf(arena, "%s -> %s (%s)%s", format_count(arena, before),
                        format_count(arena, after),
                        ratio >= 10 ? arena_printf(arena, "%s times", format_count(arena, ratio))
                                    : arena_printf(arena, "%+.0f%%", 100 * (ratio - 1)),
                        premise);
}

static const char *order_change(Arena *arena, const json_t *row)
{
    const char *after = row_text(arena, json_object_get(row, "new"), "order");
    return row_number(row, "order_change") != 0 || text_equal(row_text(arena, row, "sizes"), "new")
               ? arena_printf(arena, "%s -> %s",
                              row_text(arena, json_object_get(row, "old"), "order"), after)
               : after;
}

/* "" if there are none. */
static const char *callers_text(Arena *arena, const json_t *row)
{
    const json_t *callers = json_object_get(row, "callers");
    int count = (int)json_array_size(callers);
    Strings names = {0};
    for (int i = 0; i < count && i < MOST_CALLERS; i++)
        PUSH(arena, names, name_of(arena, json_array_get(callers, i)));
    const char *text = text_join(arena, names.at, names.count, ", ");
    return count > MOST_CALLERS ? arena_printf(arena, "%s and %d more", text, count - MOST_CALLERS)
                                : text;
}

/* "" without a profile. */
static const char *weight_text(Arena *arena, const json_t *row)
{
    double calls = row_number(row, "calls");
    if (!json_object_get(row, "calls"))
        return "";
    return calls > 0
               ? arena_printf(arena, "%s call%s and %s of the work", format_count(arena, calls),
                              calls == 1 ? "" : "s", format_share(arena, row_number(row, "share")))
               : "no calls";
}

static const char *const directions[] = {"slower", "cheaper"};

void difference_write(FILE *out, const json_t *report)
{
    Arena arena = {0};
    size_t i;
    const json_t *row;
    for (int d = 0; d < LENGTH(directions); d++) {
        json_array_foreach (json_object_get(report, directions[d]), i, row) {
            fprintf(out, "%s: %s is %s: %s\n  order %s; instructions for one call %s\n",
                    row_place(&arena, row, "file"), name_of(&arena, row), directions[d],
                    row_text(&arena, row, "text"), order_change(&arena, row),
                    cost_change(&arena, row));
            if (*weight_text(&arena, row))
                fprintf(out, "  in the profile: %s\n", weight_text(&arena, row));
            if (*callers_text(&arena, row))
                fprintf(out, "  and so: %s\n", callers_text(&arena, row));
        }
    }
    if (row_number(report, "omitted") > 0)
        fprintf(out, "... and %.0f more (--top 0 shows all)\n", row_number(report, "omitted"));
    arena_free(&arena);
}

/* As entities, no punctuation can end a cell, start a tag or make a link. */
static void write_cell(FILE *out, const char *text, bool is_code)
{
    fputs(is_code && *text ? " <code>" : " ", out);
    for (const char *at = text; *at; at++)
        fprintf(out, ispunct((unsigned char)*at) && !strchr("(),-./%+^=", *at) ? "&#%d;" : "%c",
                *at);
    fputs(is_code && *text ? "</code> |" : " |", out);
}

void difference_markdown(FILE *out, const json_t *report)
{
    Arena arena = {0};
    size_t i, rows = 0;
    const json_t *row;
    for (int d = 0; d < LENGTH(directions); d++) {
        json_array_foreach (json_object_get(report, directions[d]), i, row) {
            const char *weight = weight_text(&arena, row);
            if (i == 0)
                fprintf(out,
                        "%s### %s\n\n| Where | Function | Cause | Order | Instructions for one "
                        "call | Callers too |%s\n|---|---|---|---|--:|---|%s\n",
                        rows ? "\n" : "", d ? "Cheaper" : "Slower",
                        *weight ? " In the profile |" : "", *weight ? "---|" : "");
            fputc('|', out);
            write_cell(out, row_place(&arena, row, "file"), true);
            write_cell(out, name_of(&arena, row), true);
            write_cell(out, row_text(&arena, row, "text"), false);
            write_cell(out, order_change(&arena, row), true);
            write_cell(out, cost_change(&arena, row), false);
            write_cell(out, callers_text(&arena, row), true);
            if (*weight)
                write_cell(out, weight, false);
            fputc('\n', out);
            rows++;
        }
    }
    if (row_number(report, "omitted") > 0)
        fprintf(out, "\nAnd %.0f more.\n", row_number(report, "omitted"));
    if (rows)
        fprintf(
            out,
            "\nEstimated by staticprof, with each size taken as %d unless a row says otherwise.\n",
            NOMINAL_SIZE);
    arena_free(&arena);
}

json_t *difference_sarif(const json_t *report)
{
    static const SarifRule rules[] = {{"slower", "A function's order or cost for one call rose"},
                                      {"cheaper", "A function's order or cost for one call fell"}};
    Arena arena = {0};
    json_t *results = json_array();
    size_t i;
    const json_t *row;
    for (int d = 0; d < LENGTH(directions); d++) {
        json_array_foreach (json_object_get(report, directions[d]), i, row) {
            const char *level = d                                             ? "note"
                                : json_is_true(json_object_get(row, "fails")) ? "error"
                                                                              : "warning";
            const char *message =
                arena_printf(&arena, "%s is %s: %s. Order %s; instructions for one call %s.",
                             name_of(&arena, row), directions[d], row_text(&arena, row, "text"),
                             order_change(&arena, row), cost_change(&arena, row));
            if (*weight_text(&arena, row))
                message = arena_printf(&arena, "%s In the profile: %s.", message,
                                       weight_text(&arena, row));
            json_array_append_new(
                results, sarif_result(&arena, directions[d], level, message, row,
                                      arena_printf(&arena, "%s %s", row_text(&arena, row, "symbol"),
                                                   row_text(&arena, row, "cause"))));
        }
    }
    arena_free(&arena);
    return sarif_log(rules, LENGTH(rules), results);
}
