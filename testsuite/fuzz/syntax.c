#include "view/syntax.h"
#include "fuzz.h"
#include "view/sources.h"

/* Marks come in pairs, and add nothing else to a line. */
static void check_line(const char *marked, const char *text)
{
    char open = 0;
    for (; *marked; marked++) {
        if (*marked == SYNTAX_COMMENT || *marked == SYNTAX_LITERAL) {
            assert(!open || open == *marked);
            open ^= *marked;
        } else {
            assert(*marked == *text);
            text++;
        }
    }
    assert(!open && !*text);
}

static bool try_input(Arena *arena, Bytes bytes UNUSED, Error *error)
{
    Strings lines = {0};
    if (!source_read(arena, INPUT, &lines, error))
        return false;
    for (Syntax syntax = SYNTAX_C; syntax <= SYNTAX_FIXED_FORTRAN; syntax++) {
        const char **marked = syntax_mark(arena, lines, syntax);
        for (int i = 0; i < lines.count; i++)
            check_line(marked[i], source_line_text(arena, lines.at[i]));
    }
    return true;
}
