#include "format/csv_read.h"

#include "base/text.h"
#include "format/csv_header.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct {
    Arena *arena;
    CsvTable *csv;
    CsvRow row;
} Parser;

char *text_lower(Arena *arena, const char *text)
{
    char *lower = arena_string(arena, text);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

static void take_cell(void *text, size_t size, void *context)
{
    Parser *parser = context;
    PUSH(parser->arena, parser->row.cells,
         arena_printf(parser->arena, "%.*s", (int)size, size ? (const char *)text : ""));
}

static void take_row(int terminator, void *context)
{
    (void)terminator;
    Parser *parser = context;
    Strings cells = parser->row.cells;
    while (cells.count && !*cells.at[cells.count - 1])
        cells.count--;
    parser->row.cells = (Strings){0};
    if (!cells.count || *cells.at[0] == '#')
        return;
    if (parser->csv->columns.count) {
        PUSH(parser->arena, parser->csv->rows, (CsvRow){parser->row.line, cells});
        return;
    }
    for (int c = 0; c < cells.count; c++)
        PUSH(parser->arena, parser->csv->columns, text_lower(parser->arena, cells.at[c]));
}

/* Feeds the library a line at a time, so that each row knows its line. */
static bool parse(Arena *arena, CsvStart start, CsvTable *csv, Error *error)
{
    Parser parser = {arena, csv, {.line = start.line}};
    const char *text = start.text;
    struct csv_parser library;
    csv_init(&library, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&library, (unsigned char)start.separator);
    bool sound = true;
    for (size_t size; sound && *text; text += size) {
        size = csv_line_length(text);
        parser.row.line++;
        if (*text != '#')
            sound = csv_parse(&library, text, size, take_cell, take_row, &parser) == size;
    }
    sound = sound && csv_fini(&library, take_cell, take_row, &parser) == 0;
    csv_free(&library);
    return sound || FAIL(error,
                         "%s:%d: a double quote is out of place; quote whole cells, and double "
                         "the quotes within them",
                         csv->path, parser.row.line);
}

#define DIGITS "0123456789"

/* As 1,234 or 1.234 is, which may be a thousand or little more than one. */
static bool may_be_thousands(const char *text, char mark)
{
    size_t whole = strspn(text, DIGITS);
    return whole >= 1 && whole <= 3 && *text != '0' && text[whole] == mark &&
           strspn(text + whole + 1, DIGITS) == 3 && !text[whole + 4];
}

static bool has_decimal_comma(const char *text)
{
    const char *comma = text + strspn(text, "+-" DIGITS);
    return comma > text && *comma == ',' && comma[1] &&
           !comma[1 + strspn(comma + 1, "eE+- " DIGITS)];
}

static void find_decimal_commas(Arena *arena, CsvTable *csv)
{
    csv->decimal_commas = NEW(arena, bool, csv->columns.count);
    for (const CsvRow *row = csv->rows.at; row < csv->rows.at + csv->rows.count; row++)
        for (int c = 0; c < row->cells.count; c++)
            csv->decimal_commas[c] |=
                has_decimal_comma(row->cells.at[c]) && !may_be_thousands(row->cells.at[c], ',');
}

bool csv_read(Arena *arena, const char *path, const char *const *required,
              const char *const *optional, CsvTable *csv, Error *error)
{
    *csv = (CsvTable){.path = path};
    Bytes bytes;
    if (!file_read(arena, path, &bytes, error))
        return false;
    if (strlen(bytes.at) != bytes.size)
        return FAIL(error, "%s: this is UTF-16 or a binary file; save it as CSV in UTF-8", path);
    const char *text = bytes.at + (text_starts(bytes.at, BYTE_ORDER_MARK) ? 3 : 0);
    CsvColumns known = {required, optional};
    CsvStart start;
    if (!csv_find_header(path, text, known, &start, error) || !parse(arena, start, csv, error))
        return false;
    if (csv->columns.count > MOST_CSV_COLUMNS)
        return FAIL(error, "%s: there are %d columns; keep at most %d", path, csv->columns.count,
                    MOST_CSV_COLUMNS);
    if (!csv_check_header(arena, path, csv->columns, known, &csv->warnings, error))
        return false;
    for (int r = 0; r < csv->rows.count; r++)
        if (csv->rows.at[r].cells.count > csv->columns.count)
            return CSV_FAIL(error, csv, r,
                            "%d cells stand under %d columns; name every column, and put double "
                            "quotes around a cell that holds a %s",
                            csv->rows.at[r].cells.count, csv->columns.count,
                            start.separator == ',' ? "comma" : "separator");
    find_decimal_commas(arena, csv);
    return csv->rows.count || FAIL(error, "%s: no rows follow the header; add some", path);
}

const char *csv_text(const CsvTable *csv, int row, const char *column)
{
    int c = text_find(column, csv->columns.at, csv->columns.count);
    Strings cells = csv->rows.at[row].cells;
    return c >= 0 && c < cells.count ? cells.at[c] : "";
}

bool csv_filled(const CsvTable *csv, int row, const char *column, const char **text, Error *error)
{
    *text = csv_text(csv, row, column);
    return **text || CSV_FAIL(error, csv, row, "the cell '%s' is empty; fill it in", column);
}

bool csv_number(const CsvTable *csv, int row, const char *column, double *number, Error *error)
{
    const char *text;
    if (!csv_filled(csv, row, column, &text, error))
        return false;
    bool by_commas = csv->decimal_commas[text_find(column, csv->columns.at, csv->columns.count)];
    if (may_be_thousands(text, by_commas ? '.' : ','))
        return CSV_FAIL(error, csv, row,
                        "the cell '%s' holds '%s', whose %s may mark thousands or decimals; write "
                        "the column with decimal points, and no marks for thousands",
                        column, text, by_commas ? "point, among decimal commas," : "comma");
    Arena arena = {0};
    char *plain = arena_string(&arena, text), *end;
    if (by_commas && has_decimal_comma(plain))
        *strchr(plain, ',') = '.';
    *number = strtod(plain, &end);
    bool is_number = end != plain && !end[strspn(end, " ")] && isfinite(*number);
    arena_free(&arena);
    return is_number || CSV_FAIL(error, csv, row,
                                 "the cell '%s' holds '%s'; write a plain number, with no units "
                                 "and no marks for thousands",
                                 column, text);
}
