/* Finds the comments and the literals of a source file, so that any stretch can be coloured. */
#pragma once

#include "ir/unit.h"

/* Neither is left in the text of a line. */
#define SYNTAX_COMMENT '\t'
#define SYNTAX_LITERAL '\f'

typedef enum {
    SYNTAX_C, /* or C++ */
    SYNTAX_FORTRAN,
    SYNTAX_FIXED_FORTRAN,
} Syntax;

/* That of a file that the unit mentions. */
Syntax syntax_of(const Unit *unit, const char *path);

/* Each line as source_line_text has it, with a mark before and after each comment or literal, or
 * the part of one that lies on the line. */
const char **syntax_mark(Arena *arena, Strings lines, Syntax syntax);
