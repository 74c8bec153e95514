#include "view/syntax.h"

#include "analysis/source_text.h"
#include "base/text.h"
#include "view/sources.h"

#include <ctype.h>
#include <strings.h>

#define LONGEST_DELIMITER 16 /* of a raw string */

/* A comment or a literal that has begun. */
typedef struct {
    char mark;                          /* 0 for none */
    char closer[LONGEST_DELIMITER + 3]; /* "" if the end of the line closes it */
    bool has_escapes, spans_lines;
} Stretch;

Syntax syntax_of(const Unit *unit, const char *path)
{
    if (!unit_is_fortran(unit))
        return SYNTAX_C;
    const char *dot = strrchr(path, '.');
    bool is_fixed = dot && (!strcasecmp(dot, ".f") || !strcasecmp(dot, ".for"));
    return is_fixed ? SYNTAX_FIXED_FORTRAN : SYNTAX_FORTRAN;
}

/* Each returns the length of the token at `at`, and sets `stretch` if that opens one. */
static size_t fortran_token(const char *at, bool starts_fixed_line, Stretch *stretch)
{
    if (*at == '!' || (starts_fixed_line && strchr("cC*", *at)))
        *stretch = (Stretch){.mark = SYNTAX_COMMENT};
    else if (*at == '"' || *at == '\'')
        *stretch = (Stretch){SYNTAX_LITERAL, .closer = {*at}};
    return 1;
}

static size_t c_token(const char *at, Stretch *stretch)
{
    size_t word = source_word_length(at);
    if (isdigit((unsigned char)*at)) /* 1'000 */
        while (at[word] == '\'' && isalnum((unsigned char)at[word + 1]))
            word += 1 + source_word_length(at + word + 1);
    if (word && at[word] == '"' && text_lists("R LR uR UR u8R", at, word)) {
        size_t length = strcspn(at + word + 1, "( ");
        if (length <= LONGEST_DELIMITER && at[word + 1 + length] == '(') {
            *stretch = (Stretch){SYNTAX_LITERAL, ")", .spans_lines = true};
            *(char *)mempcpy(stretch->closer + 1, at + word + 1, length) = '"';
            return word + length + 2;
        }
    }
    if (text_starts(at, "/*") || text_starts(at, "//")) {
        *stretch = at[1] == '*' ? (Stretch){SYNTAX_COMMENT, "*/", .spans_lines = true}
                                : (Stretch){.mark = SYNTAX_COMMENT};
        return 2;
    }
    if (*at == '"' || *at == '\'')
        *stretch = (Stretch){SYNTAX_LITERAL, {*at}, .has_escapes = true};
    return word ? word : 1;
}

/* `stretch` is what is open before the line, and then after it. */
static const char *mark_line(Arena *arena, const char *line, Syntax syntax, Stretch *stretch)
{
    char *marked = NEW(arena, char, 2 * strlen(line) + 4), *end = marked;
    if (stretch->mark)
        *end++ = stretch->mark;
    for (const char *at = line; *at;) {
        if (!stretch->mark) {
            size_t length =
                syntax == SYNTAX_C
                    ? c_token(at, stretch)
                    : fortran_token(at, syntax == SYNTAX_FIXED_FORTRAN && at == line, stretch);
            if (stretch->mark)
                *end++ = stretch->mark;
            end = mempcpy(end, at, length);
            at += length;
        } else if (*stretch->closer && text_starts(at, stretch->closer)) {
            end = stpcpy(end, stretch->closer);
            at += strlen(stretch->closer);
            *end++ = stretch->mark;
            stretch->mark = 0;
        } else {
            if (stretch->has_escapes && *at == '\\' && at[1])
                *end++ = *at++;
            *end++ = *at++;
        }
    }
    *end = stretch->mark;
    if (!stretch->spans_lines && !(syntax == SYNTAX_C && text_ends(line, "\\")))
        stretch->mark = 0;
    return marked;
}

const char **syntax_mark(Arena *arena, Strings lines, Syntax syntax)
{
    const char **marked = NEW(arena, const char *, lines.count);
    Stretch stretch = {0};
    for (int i = 0; i < lines.count; i++) {
        Arena scratch = {0};
        marked[i] = mark_line(arena, source_line_text(&scratch, lines.at[i]), syntax, &stretch);
        arena_free(&scratch);
    }
    return marked;
}
