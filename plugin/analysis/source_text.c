#include "analysis/source_text.h"

#include "base/file.h"
#include "base/looks.h"
#include "base/text.h"

#include <ctype.h>
#include <strings.h>
#include <sys/stat.h>

#define MOST_CONDITION_LINES 64

static Strings read_lines(Arena *arena, const char *path)
{
    Strings lines = {0};
    struct stat status;
    Bytes bytes;
    Error ignored;
    look_note(LOOK_CONTENT, path);
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !file_read(arena, path, &bytes, &ignored))
        return lines;
    for (char *rest = (char *)bytes.at; rest;)
        PUSH(arena, lines, strsep(&rest, "\n"));
    return lines;
}

const char *source_line(SourceText *text, const Unit *unit, Location place)
{
    const char *path = path_join(text->arena, unit->directory, place.file);
    int *number = map_slot(text->arena, &text->numbers, path, 0);
    if (*number < 0) {
        *number = text->files.count;
        PUSH(text->arena, text->files, read_lines(text->arena, path));
    }
    Strings lines = text->files.at[*number];
    return place.line > 0 && place.line <= lines.count ? lines.at[place.line - 1] : "";
}

const char *source_from(SourceText *text, const Unit *unit, Location place, int column)
{
    const char *line = source_line(text, unit, place);
    return column > 0 && column < UINT8_MAX ? line + strnlen(line, column - 1) : "";
}

size_t source_word_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

bool source_opens_loop(SourceText *text, const Unit *unit, Location place)
{
    static const char *const keywords[] = {"for", "while", "do"};
    bool is_fortran = unit_is_fortran(unit);
    const char *at = source_line(text, unit, place);
    at += strspn(at, " \t");
    if (text_starts(at, "* "))
        return false;
    while (*at && !(is_fortran ? *at == '!' : text_starts(at, "//") || text_starts(at, "/*"))) {
        size_t length = source_word_length(at);
        for (int k = 0; k < LENGTH(keywords); k++)
            if (length == strlen(keywords[k]) &&
                (is_fortran ? strncasecmp : strncmp)(at, keywords[k], length) == 0)
                return true;
        at += length ? length : 1;
    }
    return false;
}

/* C++ puts the test of an `if` at the keyword, and C at the bracket after it. Others are within
 * their brackets. */
static bool starts_if(const char *line, const char *at)
{
    if (*at != '(')
        return text_starts(at, "if ") || text_starts(at, "if(");
    while (at > line && isspace((unsigned char)at[-1]))
        at--;
    return at - line >= 2 && text_starts(at - 2, "if");
}

Position source_condition_end(SourceText *text, const Unit *unit, Location place, int column)
{
    const char *at = source_from(text, unit, place, column), *line = source_line(text, unit, place);
    if (!*at || unit_is_fortran(unit))
        return (Position){0};
    bool is_inside = !starts_if(line, at);
    int depth = is_inside;
    const char *closer = NULL; /* of the literal or the comment that it is in */
    for (int last = place.line + MOST_CONDITION_LINES; place.line < last;) {
        if (!*at || (!closer && text_starts(at, "//"))) {
            place.line++;
            at = line = source_line(text, unit, place);
        } else if (closer) {
            bool closes = text_starts(at, closer);
            at += closes ? (int)strlen(closer) : 1 + (*at == '\\' && at[1]);
            closer = closes ? NULL : closer;
        } else if ((*at == ';' && is_inside && depth == 1) || (*at == ')' && --depth == 0)) {
            return (Position){place.line, (int)(at - line) + 1};
        } else {
            depth += *at == '(';
            closer = text_starts(at, "/*") ? "*/" : *at == '"' ? "\"" : *at == '\'' ? "'" : NULL;
            at++;
        }
    }
    return (Position){0};
}
