#include "view/table.h"

#include "base/text.h"
#include "view/terminal.h"

#include <math.h>

#define WIDEST_PADDED 80 /* a longer cell pushes its own row aside, not every row */

double row_number(const json_t *row, const char *key)
{
    return json_number_value(json_object_get(row, key));
}

const char *row_text(Arena *arena, const json_t *row, const char *key)
{
    const char *text = json_string_value(json_object_get(row, key));
    return text ? printable(arena, text) : "-";
}

const char *row_place(Arena *arena, const json_t *row, const char *key)
{
    const char *path = percent_decode(arena, json_string_value(json_object_get(row, key)));
    return arena_printf(arena, "%s:%.0f", printable(arena, path), row_number(row, "line"));
}

static const char *row_marks(Arena *arena, const json_t *row)
{
    const json_t *marks = json_object_get(row, "marks");
    const char *text = "";
    for (size_t i = 0; i < json_array_size(marks); i++)
        text = arena_printf(arena, "%s [%s]", text, json_string_value(json_array_get(marks, i)));
    return text;
}

void row_write_marks(FILE *out, const json_t *row)
{
    Arena arena = {0};
    fputs(row_marks(&arena, row), out);
    arena_free(&arena);
}

/* A range is rough, so it is rounded outwards to few digits. */
static const char *range_text(Arena *arena, const json_t *range)
{
    double low = 100 * json_number_value(json_array_get(range, 0)),
           high = 100 * json_number_value(json_array_get(range, 1));
    if (low == high)
        return format_share(arena, low / 100);
    return arena_printf(arena, "%g-%g%%", low < 1 ? floor(10 * low) / 10 : floor(low),
                        high < 1 ? ceil(10 * high) / 10 : ceil(high));
}

static const char *cell_text(Arena *arena, const Column *column, const json_t *row)
{
    const json_t *value = json_object_get(row, column->key);
    if (!value || json_is_null(value))
        return "-";
    switch (column->kind) {
    case CELL_COUNT:
        return format_count(arena, json_number_value(value));
    case CELL_SHARE:
        return format_share(arena, json_number_value(value));
    case CELL_SCORE:
        return arena_printf(arena, "%.3f", json_number_value(value));
    case CELL_NAME:
        return printable(arena, short_name(arena, json_string_value(value), USUAL_NAME_WIDTH));
    case CELL_MARKED:
        return arena_printf(
            arena, "%s%s",
            printable(arena, short_name(arena, json_string_value(value), USUAL_NAME_WIDTH)),
            row_marks(arena, row));
    case CELL_RANGE:
        return range_text(arena, value);
    case CELL_PLACE:
        return row_place(arena, row, column->key);
    default:
        return row_text(arena, row, column->key);
    }
}

static void write_row(FILE *out, const Column *columns, const int *widths, const char **cells)
{
    for (int c = 0; columns[c].key; c++) {
        int padding = widths[c] - text_width(cells[c]);
        padding = padding < 0 ? 0 : padding;
        bool left = columns[c].kind >= CELL_TEXT;
        fprintf(out, "%s%*s%s%*s", c ? "  " : "", left ? 0 : padding, "", cells[c],
                left && columns[c + 1].key ? padding : 0, "");
    }
}

void table_write(FILE *out, const Column *columns, const json_t *rows)
{
    Arena arena = {0};
    int count = 0;
    bool is_marked = false;
    for (; columns[count].key; count++)
        is_marked |= columns[count].kind == CELL_MARKED;
    size_t height = json_array_size(rows) + 1;
    const char **cells = NEW(&arena, const char *, height *count);
    int *widths = NEW(&arena, int, count);
    for (size_t r = 0; r < height; r++) {
        for (int c = 0; c < count; c++) {
            const char *text =
                r ? cell_text(&arena, &columns[c], json_array_get(rows, r - 1)) : columns[c].title;
            int width = text_width(cells[r * count + c] = text);
            if (width > widths[c] && width <= WIDEST_PADDED)
                widths[c] = width;
        }
    }
    for (size_t r = 0; r < height; r++) {
        write_row(out, columns, widths, &cells[r * count]);
        if (r && !is_marked)
            row_write_marks(out, json_array_get(rows, r - 1));
        fputc('\n', out);
    }
    arena_free(&arena);
}

void json_write(FILE *out, json_t *value)
{
    json_dumpf(value, out, JSON_INDENT(2));
    fputc('\n', out);
    json_decref(value);
}
