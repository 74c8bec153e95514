/* Rows of a result. Each is a JSON object, so that one set of rows serves both text and --json. */
#pragma once

#include "format/json.h"

typedef enum {
    CELL_COUNT,
    CELL_SHARE,
    CELL_SCORE,  /* three decimals */
    CELL_FIGURE, /* text, aligned to the right */
    CELL_TEXT,   /* this and those after it are aligned to the left */
    CELL_NAME,   /* a function's, shortened if long */
    CELL_MARKED, /* the same, with the row's marks, for a column that others follow */
    CELL_RANGE,  /* an array of two shares */
    CELL_PLACE,  /* a percent-encoded path, with the row's "line" */
} CellKind;

typedef struct {
    const char *key, *title;
    CellKind kind;
} Column;

/* `columns` ends with one that has no key. A null or missing value is "-". The names in a row's
 * "marks" follow it in brackets. */
void table_write(FILE *out, const Column *columns, const json_t *rows);

double row_number(const json_t *row, const char *key);

/* These two are printable. A place is PATH:LINE, from a percent-encoded path and "line". */
const char *row_text(Arena *arena, const json_t *row, const char *key);
const char *row_place(Arena *arena, const json_t *row, const char *key);

void row_write_marks(FILE *out, const json_t *row);

/* Writes a whole result, indented, and releases it. */
void json_write(FILE *out, json_t *value);
