/* What our JSON formats share: quoting, numbers, and files of one value a line that begin with a
 * format and a version. */
#pragma once

#include "base/file.h"

#include <jansson.h>
#include <stdint.h>

/* A JSON string. Text that is not UTF-8 is percent-encoded, and NULL is null. */
json_t *json_text(const char *text);
json_t *json_texts(const char *const *texts, int count);
/* A percent-encoded JSON string. */
json_t *json_path(const char *path);
json_t *json_checksum(uint64_t checksum);

/* Writes a value compactly, and releases it. */
void json_put(FILE *out, json_t *value);

/* These three are for long lists, where a JSON value for each would cost too much. */
void json_put_text(FILE *out, const char *text);
void json_put_integer(FILE *out, int64_t value);
void json_put_real(FILE *out, double value);

typedef struct {
    const char *path; /* for messages */
    const char *remedy;
    Bytes rest;
    int line; /* the number of the last one taken */
    json_t *record;
    Error *error;
} Lines;

/* Skips blank lines, and tells whether any other is left. */
bool lines_remain(Lines *lines);

/* Parses the next line into `record`, which lasts until the next call. */
bool lines_next(Lines *lines);
bool lines_skip(Lines *lines);

/* For other parsers: takes the next line as it is, and fails on one that could not be parsed. */
bool lines_take(Lines *lines, Bytes *line);
bool lines_unreadable(const Lines *lines, Bytes line, const char *why);

/* Skips a line, and gives a copy of `lines` whose next line is that one. */
bool lines_defer(Lines *lines, Lines *later);

void lines_close(Lines *lines);

/* Reads a line that names `format`, in a version up to `newest`. `noun` describes the format. */
bool lines_header(Lines *lines, const char *format, int newest, const char *noun);

/* Fails, naming the file and the line. */
bool lines_damaged(const Lines *lines, const char *what);

/* json_unpack on the current record. */
bool lines_unpack(const Lines *lines, const char *format, ...);
