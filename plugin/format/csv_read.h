/* Reads CSV files that people write: perhaps a title, a header row, then rows. Blank rows, and
 * lines that begin with '#', are skipped. */
#pragma once

#include "base/file.h"
#include "base/vector.h"

#define MOST_CSV_COLUMNS 4096

typedef struct {
    int line;
    Strings cells;
} CsvRow;

typedef struct {
    const char *path;
    Strings columns; /* in lower case */
    VECTOR(CsvRow) rows;
    bool *decimal_commas; /* by column: a cell shows that it has them */
    Strings warnings;
} CsvTable;

/* Both lists end with NULL. With a NULL `optional`, every other column holds data too. */
bool csv_read(Arena *arena, const char *path, const char *const *required,
              const char *const *optional, CsvTable *csv, Error *error);

/* "" if there is no such column. */
const char *csv_text(const CsvTable *csv, int row, const char *column);

/* These two fail on an empty cell. */
bool csv_filled(const CsvTable *csv, int row, const char *column, const char **text, Error *error);
bool csv_number(const CsvTable *csv, int row, const char *column, double *number, Error *error);

/* Sets a message that names the file and the line, and is false. */
#define CSV_FAIL(error, csv, row, format, ...)                                                     \
    FAIL(error, "%s:%d: " format, (csv)->path, (csv)->rows.at[row].line, __VA_ARGS__)

char *text_lower(Arena *arena, const char *text);
