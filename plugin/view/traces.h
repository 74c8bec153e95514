/* What the views of paths and of contexts share. */
#pragma once

#include "base/error.h"
#include "ir/profile.h"
#include "profile/traces.h"
#include "view/table.h"

/* By routine, whether it matches a glob, which may be NULL. */
bool *routines_matching(Arena *arena, const ProgramProfile *program, Strings patterns);

/* Sets `event` to the index of the one that is named, or to -1 if `name` is NULL. */
bool event_find(const ProgramProfile *program, const char *name, int *event, Error *error);

/* The start of a result: its format, where it comes from, and the events with the cost of their
 * probes. `counted` tells whether the runs counted these very things, or only edges. */
json_t *traces_header(const ProgramProfile *program, const char *format, bool counted,
                      bool of_paths);

/* "measured over 1 run", or that it is inferred from the edges of those runs. */
const char *traces_origin(Arena *arena, const ProgramProfile *program, const json_t *result);

void row_set_events(json_t *row, const ProgramProfile *program, const Charges *charges);

/* table_write, with a column for each of the result's events before the first column of text. */
void events_table_write(FILE *out, const json_t *result, const Column *columns, json_t *rows);

/* [{"least", "most", "count"}] */
json_t *histogram_json(const Histogram *histogram);

/* "3: 10, 64-127: 2", of the fullest buckets. */
const char *histogram_text(Arena *arena, const json_t *buckets);
