/* A statement is a keyword, a subject and a figure. A C++ name or a path may hold spaces, so the
 * figure is the last word, and the subject is all that lies between. */
#include "format/assumptions.h"

#include "base/looks.h"
#include "base/nearest.h"
#include "base/text.h"
#include "format/cost_formula.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define MOST_COUNT 1e12
#define MOST_COLUMN 255 /* units hold no greater one */

static const struct {
    const char *keyword, *example;
} kinds[ASSUME_KINDS] = {
    [ASSUME_ROOT] = {"root", "root FUNCTION CALLS"},
    [ASSUME_LOOP] = {"loop", "loop FILE:LINE RUNS"},
    [ASSUME_BRANCH] = {"branch", "branch FILE:LINE PROBABILITY"},
    [ASSUME_VALUE] = {"value", "value NAME NUMBER"},
    [ASSUME_NEVER] = {"never", "never FUNCTION"},
    [ASSUME_TARGET] = {"target", "target FILE:LINE FUNCTION"},
    [ASSUME_COST] = {"cost", "cost FUNCTION 3*arg0 + 20"},
};

/* What editors and web pages put in the place of ASCII. */
static const char *const typography[][2] = {
    {"\t", " "},      {"\f", " "},      {"\v", " "},     {"\x1a", ""},    {"\ufeff", ""},
    {"\u200b", ""},   {"\u00a0", " "},  {"\u202f", " "}, {"\u2009", " "}, {"\u3000", " "},
    {"\u201c", "\""}, {"\u201d", "\""}, {"\u2018", "'"}, {"\u2019", "'"}, {"\u2212", "-"},
    {"\u2013", "-"},  {"\u00d7", "*"},
};

static char *trimmed(char *text)
{
    text += strspn(text, " ");
    for (size_t length = strlen(text); length && text[length - 1] == ' ';)
        text[--length] = '\0';
    return text;
}

/* Two slashes may also be in a path. */
static bool starts_comment(const char *line, const char *at)
{
    return *at == '#' ||
           (text_starts(at, "//") && (at == line || strchr(" \t", at[-1])) && strchr(" \t", at[2]));
}

/* The line in plain characters and without its comment. A lambda's name has a # within braces. */
static char *cleaned(char *line)
{
    char *end = line;
    bool is_quoted = false;
    int braces = 0;
    for (const char *at = line; *at && (!starts_comment(line, at) || is_quoted || braces > 0);) {
        int t = 0;
        while (t < LENGTH(typography) && !text_starts(at, typography[t][0]))
            t++;
        char plain = t < LENGTH(typography) ? *typography[t][1] : *at;
        at += t < LENGTH(typography) ? strlen(typography[t][0]) : 1;
        is_quoted ^= plain == '"';
        braces += (plain == '{') - (plain == '}');
        if (plain)
            *end++ = plain;
    }
    *end = '\0';
    return trimmed(line);
}

static char *unquoted(char *text)
{
    char *end = text = trimmed(text);
    size_t length = strlen(text);
    bool is_wrapped = length > 1 && strchr("'`", *text) && text[length - 1] == *text;
    for (size_t i = is_wrapped; i < length - is_wrapped; i++)
        if (text[i] != '"')
            *end++ = text[i];
    *end = '\0';
    return text;
}

/* Cuts off the last word, or gives NULL if there is only one. */
static char *last_word(char *text)
{
    char *space = strrchr(text, ' ');
    if (space && text_equal(space, " %")) {
        memmove(space, "%", sizeof "%");
        space = strrchr(text, ' ');
    }
    if (!space)
        return NULL;
    *space = '\0';
    return space + 1;
}

static bool starts_number(const char *word)
{
    word += strspn(word, "+-.");
    return isdigit((unsigned char)*word);
}

static bool lacks_part(const Assumption *it, Error *error)
{
    return REFUSE(error, it, "a part is missing; write '%s'", kinds[it->kind].example);
}

/* Without the marks that group its digits. A comma may be a decimal point, so it is refused. */
static bool plain_digits(const Assumption *it, char *word, Error *error)
{
    if (strchr(word, ','))
        return REFUSE(error, it, "the comma in '%s' is ambiguous; write a number as 1000 or 0.5",
                      word);
    char *end = word;
    for (const char *at = word; *at; at++)
        if (at == word || !strchr("_'", *at) || !isxdigit((unsigned char)at[1]))
            *end++ = *at;
    *end = '\0';
    return true;
}

static bool read_count(Assumption *it, char *word, Error *error)
{
    if (!plain_digits(it, word, error))
        return false;
    if (*word != '0' && text_ends(word, ".000"))
        return REFUSE(error, it, "the point in '%s' is ambiguous; write a number as 1000 or 1",
                      word);
    char *end;
    it->figure = strtod(word, &end);
    return (end > word && !*end && it->figure >= 0 && it->figure <= MOST_COUNT) ||
           REFUSE(error, it, "'%s' is no number from 0 to %g; write '%s'", word, MOST_COUNT,
                  kinds[it->kind].example);
}

static bool read_probability(Assumption *it, char *word, Error *error)
{
    it->figure = strcasecmp(word, "always") == 0;
    if (it->figure > 0 || strcasecmp(word, "never") == 0)
        return true;
    if (!plain_digits(it, word, error))
        return false;
    char *end;
    it->figure = strtod(word, &end);
    if (end > word && *end == '/')
        it->figure /= strtod(end + 1, &end);
    else if (end > word && *end == '%' && end++)
        it->figure /= 100;
    return (end > word && !*end && it->figure >= 0 && it->figure <= 1) ||
           REFUSE(error, it,
                  "'%s' is no probability; write one from 0 to 1, or 5%%, 1/20, never or always",
                  word);
}

static bool read_value(Assumption *it, char *word, Error *error)
{
    static const char *const words[] = {"true", ".true.", "false", ".false.", "null", "nullptr"};
    for (int w = 0; w < LENGTH(words); w++) {
        it->value = w < 2;
        if (strcasecmp(word, words[w]) == 0)
            return true;
    }
    if (!starts_number(word)) {
        it->function = unquoted(word + (*word == '&'));
        it->value = 1;
        return true;
    }
    if (!plain_digits(it, word, error))
        return false;
    char *end;
    long double number = strtold(word, &end);
    if (end == word || *end || !(fabsl(number) <= UINT64_MAX) || number != floorl(number))
        return REFUSE(error, it,
                      "'%s' is no whole number of 64 bits; write one, or true, false or null",
                      word);
    it->value = (Wide)number;
    return true;
}

/* Cuts a colon and digits off the end; 0 if there are none. */
static int cut_number(char *text)
{
    char *colon = strrchr(text, ':');
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
    int number = digits && digits < 10 && !colon[digits + 1] ? (int)strtol(colon + 1, NULL, 10) : 0;
    if (number)
        *colon = '\0';
    return number;
}

static bool read_place(Assumption *it, char *text, Error *error)
{
    text = unquoted(text);
    for (char *slash = text; (slash = strchr(slash, '\\'));)
        *slash = '/';
    int last = cut_number(text), first = last ? cut_number(text) : 0;
    it->place = (Location){text, first ? first : last};
    it->column = !first ? 0 : last < MOST_COLUMN ? last : MOST_COLUMN;
    return (last && *text) ||
           REFUSE(error, it, "'%s' is no FILE:LINE; write '%s'", text, kinds[it->kind].example);
}

/* A name, and perhaps a count after it. */
static bool read_counted_name(Assumption *it, char *text, Error *error)
{
    const char *space = strrchr(text, ' ');
    char *count = space && starts_number(space + 1) ? last_word(text) : NULL;
    it->name = unquoted(text);
    it->figure = 1;
    return *it->name ? !count || read_count(it, count, error) : lacks_part(it, error);
}

static bool read_target(Assumption *it, char *text, Error *error)
{
    char *end = text;
    while ((end = strchr(end, ':')) && !isdigit((unsigned char)*++end))
        continue;
    end = strchr(end ? end : text, ' ');
    if (!end)
        return lacks_part(it, error);
    *end = '\0';
    return read_place(it, text, error) && read_counted_name(it, trimmed(end + 1), error) &&
           (it->figure > 0 ||
            REFUSE(error, it, "%s", "a target's weight is above 0; leave the line out instead"));
}

static bool read_cost(Arena *arena, Assumption *it, char *text, Error *error)
{
    char *end = text;
    for (int depth = 0, quotes = 0; *end && (*end != ' ' || depth > 0 || quotes % 2); end++) {
        depth += (*end == '(') - (*end == ')');
        quotes += *end == '"';
    }
    if (!*end)
        return lacks_part(it, error);
    *end = '\0';
    it->name = unquoted(text);
    const char *fault = cost_formula_read(arena, end + 1, &it->cost);
    return !fault || REFUSE(error, it, "cannot read the cost '%s': %s; write '%s'",
                            trimmed(end + 1), fault, kinds[it->kind].example);
}

static bool read_subject(Arena *arena, Assumption *it, char *text, Error *error)
{
    if (it->kind == ASSUME_ROOT)
        return read_counted_name(it, text, error);
    if (it->kind == ASSUME_TARGET)
        return read_target(it, text, error);
    if (it->kind == ASSUME_COST)
        return read_cost(arena, it, text, error);
    if (it->kind == ASSUME_NEVER)
        return *(it->name = unquoted(text)) || lacks_part(it, error);
    char *equals = it->kind == ASSUME_VALUE ? strrchr(text, '=') : NULL;
    if (equals && !strchr(equals, ':'))
        *equals = ' ';
    char *figure = last_word(text);
    if (!figure)
        return lacks_part(it, error);
    if (it->kind == ASSUME_VALUE)
        return (*(it->name = unquoted(text)) || lacks_part(it, error)) &&
               read_value(it, figure, error);
    return read_place(it, text, error) &&
           (it->kind == ASSUME_LOOP ? read_count : read_probability)(it, figure, error);
}

static bool read_statement(Arena *arena, Assumption *it, char *line, Error *error)
{
    for (const char *at = line; *at; at++)
        if (iscntrl((unsigned char)*at))
            return REFUSE(error, it,
                          "the line holds the control character %#x; save it as plain text", *at);
    char *rest = line + strcspn(line, " ");
    if (*rest)
        *rest++ = '\0';
    Nearest nearest = {.wanted = line};
    for (it->kind = 0; it->kind < ASSUME_KINDS; it->kind++) {
        if (strcasecmp(line, kinds[it->kind].keyword) == 0)
            return read_subject(arena, it, trimmed(rest), error);
        nearest_offer(&nearest, kinds[it->kind].keyword, kinds[it->kind].example);
    }
    return REFUSE(
        error, it,
        "'%.80s' is no keyword; the nearest statement is '%s', and a comment starts with #", line,
        nearest.best);
}

static bool read_file(Arena *arena, const char *path, Assumptions *all, Error *error)
{
    const size_t most = (size_t)MOST_ASSUMPTIONS_MIB << 20;
    look_note(LOOK_CONTENT, path);
    FILE *stream = fopen(path, "rb");
    char *text = NEW(arena, char, most + 2);
    size_t size = stream ? fread(text, 1, most + 1, stream) : 0;
    int cause = !stream || ferror(stream) ? errno : 0;
    if (stream)
        fclose(stream);
    if (cause)
        return FAIL(error, "%s: cannot read: %s; check the path", path, strerror(cause));
    if (size > most)
        return FAIL(error, "%s: an assumptions file may have %d MiB; check the path, or split it",
                    path, MOST_ASSUMPTIONS_MIB);
    if (strlen(text) != size)
        return FAIL(error, "%s:1: this is UTF-16 or a binary file; save it as text in UTF-8", path);

    for (int number = 1; *text; number++) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        text = end + (text_starts(end, "\r\n") ? 2 : *end != '\0');
        *end = '\0';
        if (!*(line = cleaned(line)))
            continue;
        Assumption it = {.origin = arena_printf(arena, "%s:%d", path, number)};
        if (all->count == MOST_ASSUMPTIONS)
            return REFUSE(error, &it, "there are over %d statements; keep those that matter most",
                          MOST_ASSUMPTIONS);
        if (!read_statement(arena, &it, line, error))
            return false;
        PUSH(arena, *all, it);
    }
    return true;
}

bool assumptions_read(Arena *arena, Strings paths, Assumptions *assumptions, Error *error)
{
    *assumptions = (Assumptions){0};
    for (int i = 0; i < paths.count; i++)
        if (!read_file(arena, paths.at[i], assumptions, error))
            return false;
    return true;
}
