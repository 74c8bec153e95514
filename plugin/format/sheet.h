/* Reads CSV files that people write: a header row, then rows. Blank rows, and lines that begin
 * with '#', are skipped. */
#pragma once

#include "base/file.h"
#include "base/vector.h"

typedef struct {
    int line;
    Strings cells;
} SheetRow;

typedef struct {
    const char *path;
    Strings columns; /* in lower case */
    VECTOR(SheetRow) rows;
} Sheet;

/* Both lists end with NULL. A NULL `optional` allows any other column. */
bool sheet_read(Arena *arena, const char *path, const char *const *required,
                const char *const *optional, Sheet *sheet, Error *error);

/* "" if there is no such column. */
const char *sheet_text(const Sheet *sheet, int row, const char *column);

/* These two fail on an empty cell. */
bool sheet_filled(const Sheet *sheet, int row, const char *column, const char **text, Error *error);
bool sheet_number(const Sheet *sheet, int row, const char *column, double *number, Error *error);

/* Sets a message that names the file and the line, and is false. */
#define SHEET_FAIL(error, sheet, row, format, ...)                                                 \
    FAIL(error, "%s:%d: " format, (sheet)->path, (sheet)->rows.at[row].line, __VA_ARGS__)

char *text_lower(Arena *arena, const char *text);
