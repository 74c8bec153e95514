#include "view/traces.h"

#include "base/heap.h"
#include "base/text.h"
#include "view/terminal.h"

#define SHOWN_BUCKETS 8

bool *routines_matching(Arena *arena, const ProgramProfile *program, Strings patterns)
{
    bool *chosen = NEW(arena, bool, program->routines.count);
    for (int r = 0; r < program->routines.count; r++)
        chosen[r] = function_is_chosen(program->routines.at[r].fn, patterns);
    return chosen;
}

static int event_count(const ProgramProfile *program)
{
    return program->traces ? program->traces->events.count : 0;
}

bool event_find(const ProgramProfile *program, const char *name, int *event, Error *error)
{
    for (*event = event_count(program) - 1; *event >= 0; --*event)
        if (text_equal(program->traces->events.at[*event].name, name))
            return true;
    return !name || FAIL(error,
                         "no run counted the event '%s'; run the instrumented program with "
                         "STATICPROF_EVENTS=%s, and give its --counts",
                         name, name);
}

json_t *traces_header(const ProgramProfile *program, const char *format, bool counted,
                      bool of_paths)
{
    json_t *events = json_array(), *dropped = json_object();
    for (int i = 0; counted && i < event_count(program); i++) {
        const Event *event = &program->traces->events.at[i];
        json_array_append_new(events, json_pack("{ss sf sf}", "name", event->name, "probe",
                                                event->probe, "subtracted",
                                                of_paths ? event->path_cost : event->context_cost));
    }
    for (int i = 0; program->traces && i < program->traces->losses.count; i++)
        json_object_set_new(dropped, program->traces->losses.at[i].table,
                            json_real(program->traces->losses.at[i].count));
    return json_pack("{ss si ss si sb so so}", "format", format, "version", 1, "estimator",
                     program->estimator, "runs", program->runs, "counted", counted, "events",
                     events, "dropped", dropped);
}

const char *traces_origin(Arena *arena, const ProgramProfile *program, const json_t *result)
{
    bool inferred = program->traces && !json_is_true(json_object_get(result, "counted"));
    return arena_printf(arena, "%s%s", inferred ? "inferred from the edges " : "",
                        format_origin(arena, program));
}

void row_set_events(json_t *row, const ProgramProfile *program, const Charges *charges)
{
    json_t *events = event_count(program) ? json_object() : NULL;
    for (int i = 0; i < event_count(program); i++)
        json_object_set_new(events, program->traces->events.at[i].name,
                            json_real(charges_at(charges, i)));
    if (events)
        json_object_set_new(row, "events", events);
}

void events_table_write(FILE *out, const json_t *result, const Column *columns, json_t *rows)
{
    Arena arena = {0};
    VECTOR(Column) all = {0};
    const json_t *events = json_object_get(result, "events");
    size_t i, j;
    json_t *event, *row;
    while (columns->kind < CELL_TEXT)
        PUSH(&arena, all, *columns++);
    json_array_foreach (events, i, event) {
        const char *name = json_string_value(json_object_get(event, "name"));
        Column column = {arena_printf(&arena, "event %zu", i), printable(&arena, name), CELL_COUNT};
        json_array_foreach (rows, j, row)
            json_object_set(row, column.key, json_object_get(json_object_get(row, "events"), name));
        PUSH(&arena, all, column);
    }
    do
        PUSH(&arena, all, *columns);
    while (columns++->key);
    table_write(out, all.at, rows);

    json_array_foreach (events, i, event)
        fprintf(out,
                "%s is a total, without callees; a probe costs %s, and %s in all is taken off\n",
                row_text(&arena, event, "name"), format_count(&arena, row_number(event, "probe")),
                format_count(&arena, row_number(event, "subtracted")));
    arena_free(&arena);
}

json_t *histogram_json(const Histogram *histogram)
{
    json_t *buckets = json_array();
    for (const Bucket *bucket = histogram->at; bucket < histogram->at + histogram->count; bucket++)
        json_array_append_new(buckets, json_pack("{sf sf sf}", "least", bucket->least, "most",
                                                 bucket->most, "count", bucket->count));
    return buckets;
}

const char *histogram_text(Arena *arena, const json_t *buckets)
{
    int count = (int)json_array_size(buckets);
    double *sizes = NEW(arena, double, count), rest = 0;
    for (int i = 0; i < count; i++)
        sizes[i] = row_number(json_array_get(buckets, i), "count");
    const int *order = rank_descending(arena, sizes, count);
    for (int i = SHOWN_BUCKETS; i < count; i++) {
        rest += sizes[order[i]];
        sizes[order[i]] = 0;
    }

    Strings parts = {0};
    for (int i = 0; i < count; i++) {
        double least = row_number(json_array_get(buckets, i), "least");
        double most = row_number(json_array_get(buckets, i), "most");
        const char *range = arena_printf(arena, least < most ? "%.0f-%.0f" : "%.0f", least, most);
        if (sizes[i] > 0)
            PUSH(arena, parts, arena_printf(arena, "%s: %s", range, format_count(arena, sizes[i])));
    }
    if (rest > 0)
        PUSH(arena, parts, arena_printf(arena, "others: %s", format_count(arena, rest)));
    return text_join(arena, parts.at, parts.count, "  ");
}
