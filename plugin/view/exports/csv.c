/* The rows of `report`, with every digit. */
#include "view/export.h"

#include "base/text.h"
#include "format/csv_write.h"

static const struct {
    const char *rows;        /* their key in the report */
    const char *columns[13]; /* up to a NULL */
} tables[BY_COUNT] = {
#define PLACE "name", "symbol", "file", "line"
#define COSTS "instructions", "self", "inclusive", "marks"
    [BY_FUNCTION] = {"functions", {PLACE, "invocations", COSTS}},
    [BY_LOOP] = {"loops", {PLACE, "entries", "passes", "depth", COSTS}},
    [BY_LINE] = {"lines", {PLACE, "count", COSTS}},
    [BY_CALL] = {"calls", {PLACE, "callee", "count", COSTS}},
};

static void put_field(FILE *out, const json_t *row, const char *key)
{
    Arena arena = {0};
    const json_t *value = json_object_get(row, key);
    const char *text = json_string_value(value);
    if (json_is_number(value))
        json_put_real(out, json_number_value(value));
    if (text)
        csv_put_text(out, text_equal(key, "file") ? percent_decode(&arena, text) : text);
    for (size_t i = 0; i < json_array_size(value); i++)
        fprintf(out, "%s%s", i ? " " : "", json_string_value(json_array_get(value, i)));
    arena_free(&arena);
}

static void write_csv(FILE *out, const ExportRequest *request)
{
    ReportOptions options = {
        .by = request->by,
        .functions = request->functions,
        .top = request->top < 0 ? 0 : request->top,
    };
    json_t *report = report_make(request->program, &options);
    const json_t *rows = json_object_get(report, tables[request->by].rows);
    const char *columns[LENGTH(tables[0].columns)];
    for (int c = 0; c < LENGTH(columns); c++) {
        const char *key = tables[request->by].columns[c];
        columns[c] = text_equal(key, "instructions") ? cost_unit(request->program) : key;
    }
    for (int c = 0; columns[c]; c++)
        fprintf(out, "%s%c", columns[c], columns[c + 1] ? ',' : '\n');
    for (size_t r = 0; r < json_array_size(rows); r++) {
        for (int c = 0; columns[c]; c++) {
            put_field(out, json_array_get(rows, r), columns[c]);
            fputc(columns[c + 1] ? ',' : '\n', out);
        }
    }
    json_decref(report);
}

const Export csv_export = {
    .name = "csv",
    .description = "a row for each function, loop, line or call",
    .options = {"by", "top"},
    .shows_work = true,
    .write = write_csv,
};
