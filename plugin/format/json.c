#include "format/json.h"

#include "base/text.h"
#include "base/version.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>

/* A parsed line takes some twenty times its size. */
#define MOST_LINE_MIB 128

json_t *json_texts(const char *const *texts, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, json_text(texts[i]));
    return list;
}

json_t *json_path(const char *path)
{
    Arena arena = {0};
    json_t *value = json_string_nocheck(percent_encode(&arena, path));
    arena_free(&arena);
    return value;
}

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    return value ? value : json_path(text);
}

json_t *json_checksum(uint64_t checksum)
{
    char digits[16];
    for (int i = LENGTH(digits) - 1; i >= 0; i--, checksum /= 16)
        digits[i] = "0123456789abcdef"[checksum % 16];
    return json_stringn_nocheck(digits, sizeof digits);
}

/* False, and nothing is written, if the text needs escapes. */
static bool put_plain(FILE *out, const char *text)
{
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    if (*end)
        return false;
    putc_unlocked('"', out);
    fwrite_unlocked(text, 1, end - text, out);
    putc_unlocked('"', out);
    return true;
}

void json_put(FILE *out, json_t *value)
{
    if (!json_is_string(value) || !put_plain(out, json_string_value(value)))
        json_dumpf(value, out, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
}

void json_put_text(FILE *out, const char *text)
{
    if (!put_plain(out, text))
        json_put(out, json_text(text));
}

void json_put_integer(FILE *out, int64_t value)
{
    if (value >= 0 && value < 10) {
        putc_unlocked('0' + (int)value, out);
        return;
    }
    char digits[20];
    int count = 0;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        digits[count++] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        putc_unlocked('-', out);
    while (count > 0)
        putc_unlocked(digits[--count], out);
}

/* What "%.17g" writes for a value from 1e-4 up to 1e15, at a tenth of its cost. The value is a
 * whole number over a power of two, so its digits are exact in 128 bits. */
static void put_fraction(FILE *out, double value)
{
    __extension__ typedef unsigned __int128 Exact;
    int exponent, places = 0;
    Exact scaled = (uint64_t)ldexp(frexp(value, &exponent), DBL_MANT_DIG);
    int shift = DBL_MANT_DIG - exponent;
    for (Exact least = (Exact)UINT64_C(10000000000000000) << shift; scaled < least; places++)
        scaled *= 10;
    uint64_t digits = (uint64_t)(scaled >> shift);
    Exact rest = scaled - ((Exact)digits << shift), half = (Exact)1 << (shift - 1);
    digits += rest > half || (rest == half && digits % 2);
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;

    char text[32], *at = text + sizeof text;
    for (int written = 0; digits || written <= places; written++, digits /= 10) {
        if (written == places && places)
            *--at = '.';
        *--at = (char)('0' + digits % 10);
    }
    fwrite_unlocked(at, 1, text + sizeof text - at, out);
}

void json_put_real(FILE *out, double value)
{
    if (value >= 0 && value < 1e15 && value == (double)(int64_t)value)
        json_put_integer(out, (int64_t)value);
    else if (value >= 1e-4 && value < 1e15)
        put_fraction(out, value);
    else
        fprintf(out, "%.17g", value);
}

bool lines_remain(Lines *lines)
{
    for (; lines->rest.size && isspace((unsigned char)*lines->rest.at); lines->rest.size--)
        lines->line += *lines->rest.at++ == '\n';
    return lines->rest.size;
}

static bool take_line(Lines *lines, Bytes *line)
{
    if (!lines_remain(lines))
        return FAIL(lines->error, "%s: the file is cut short after line %d; %s", lines->path,
                    lines->line, lines->remedy);
    const char *end = memchr(lines->rest.at, '\n', lines->rest.size);
    *line = (Bytes){lines->rest.at, end ? (size_t)(end + 1 - lines->rest.at) : lines->rest.size};
    lines->rest = (Bytes){line->at + line->size, lines->rest.size - line->size};
    lines->line++;
    return true;
}

bool lines_skip(Lines *lines)
{
    Bytes line;
    return take_line(lines, &line);
}

bool lines_defer(Lines *lines, Lines *later)
{
    *later = *lines;
    later->record = NULL;
    return lines_skip(lines);
}

bool lines_take(Lines *lines, Bytes *line)
{
    return take_line(lines, line) &&
           (line->size <= MOST_LINE_MIB << 20 ||
            FAIL(lines->error, "%s:%d: the line is over the limit of %d MiB; %s", lines->path,
                 lines->line, MOST_LINE_MIB, lines->remedy));
}

bool lines_unreadable(const Lines *lines, Bytes line, const char *why)
{
    if (line.at[line.size - 1] != '\n')
        return FAIL(lines->error, "%s: the file is cut short in line %d; %s", lines->path,
                    lines->line, lines->remedy);
    return lines_damaged(lines, why);
}

bool lines_next(Lines *lines)
{
    Bytes line;
    lines_close(lines);
    if (!lines_take(lines, &line))
        return false;
    json_error_t problem;
    lines->record = json_loadb(line.at, line.size, 0, &problem);
    return lines->record || lines_unreadable(lines, line, problem.text);
}

void lines_close(Lines *lines)
{
    json_decref(lines->record);
    lines->record = NULL;
}

bool lines_header(Lines *lines, const char *format, int newest, const char *noun)
{
    bool follows_another = lines->record;
    if (lines->rest.size >= 3 && memcmp(lines->rest.at, "\xEF\xBB\xBF", 3) == 0)
        lines->rest = (Bytes){lines->rest.at + 3, lines->rest.size - 3};
    if (!lines_remain(lines))
        return FAIL(lines->error, "%s: the file is empty; %s", lines->path, lines->remedy);

    bool looks_like_json = *lines->rest.at == '{', parsed = lines_next(lines);
    if (!parsed && looks_like_json && !lines->rest.size)
        return false;
    if (!text_equal(json_string_value(json_object_get(lines->record, "format")), format))
        return follows_another
                   ? lines_damaged(lines, "something else follows its end")
                   : FAIL(lines->error, "%s: not %s; %s", lines->path, noun, lines->remedy);

    json_int_t version = json_integer_value(json_object_get(lines->record, "version"));
    if (version > newest)
        return FAIL(lines->error,
                    "%s: format version %lld is newer than staticprof " STATICPROF_VERSION
                    " reads (%d); upgrade staticprof",
                    lines->path, version, newest);
    return version >= 1 || lines_damaged(lines, "no format version");
}

bool lines_damaged(const Lines *lines, const char *what)
{
    return FAIL(lines->error, "%s:%d: the file is damaged (%s); %s", lines->path, lines->line, what,
                lines->remedy);
}

bool lines_unpack(const Lines *lines, const char *format, ...)
{
    json_error_t problem;
    va_list args;
    va_start(args, format);
    int status = json_vunpack_ex(lines->record, &problem, 0, format, args);
    va_end(args);
    return status == 0 || lines_damaged(lines, problem.text);
}
