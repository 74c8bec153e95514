/* The note that says when most of a report's total hangs on a guess. */
#pragma once

#include "cost/inclusive.h"
#include "view/table.h"

/* The weightiest few, as factor_row has them, each with the "share" of all work that is at stake.
 */
json_t *guesses_make(const ProgramProfile *program, const Costs *costs);

void guesses_write(FILE *out, const json_t *guesses);
