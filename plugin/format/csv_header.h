/* Finds the header of a table as a spreadsheet saves it, and checks the names in it. */
#pragma once

#include "base/error.h"
#include "base/vector.h"

/* Both lists end with NULL. */
typedef struct {
    const char *const *required;
    const char *const *optional; /* NULL if every other column holds data too */
} CsvColumns;

typedef struct {
    const char *text; /* from the header on */
    int line;         /* how many precede it */
    char separator;
} CsvStart;

/* The header is the first line that names most columns, by commas, semicolons or tabs, or by what
 * a line `sep=` gives. Above it may stand a title, but no row of the table. */
bool csv_find_header(const char *path, const char *text, CsvColumns known, CsvStart *start,
                     Error *error);

/* A column that looks like a misspelling is refused. Any other unknown one gets a warning, unless
 * it is named for remarks. */
bool csv_check_header(Arena *arena, const char *path, Strings columns, CsvColumns known,
                      Strings *warnings, Error *error);

bool csv_is_remark(const char *column);

/* With its ending. */
size_t csv_line_length(const char *text);
