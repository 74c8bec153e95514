/* The factors of a figure, in the words of the source. */
#pragma once

#include "cost/suggestions.h"

#include <jansson.h>

#define SLIGHT_FACTOR 0.005 /* one that is this near to 1 is not worth words */

/* {"kind", "factor", "evidence", "name", "symbol", "file", "line", "text", "assumption"}, with the
 * "callee" of a call and the "callers" that a factor adds. `name` is the function that holds it. */
json_t *factor_row(const Suggester *suggester, const ChainFactor *factor);

/* "if (n > 0)", as it was written if the source is at hand. */
const char *test_text(Outlines *outlines, const ChainFactor *branch);

/* The one statement on a line that tests something, as far as its parentheses; or NULL. */
const char *written_test(Outlines *outlines, int routine, Location place);

/* "true", "false" or "case 3". */
const char *outcome_text(Outlines *outlines, const ChainFactor *branch);

/* Whether those are of an `if`. */
bool is_two_way(const ProgramProfile *program, const ChainFactor *branch);

const char *routine_name(Arena *arena, const ProgramProfile *program, int routine);
