/* What `staticprof tune predict` and `evaluate` print, as text or as JSON. */
#pragma once

#include "tune/advice.h"
#include "tune/evaluation.h"

#include <stdio.h>

void advice_write(FILE *out, const Advice *advice, bool as_json);

/* With a line for each program under the method `listed`, unless that is NULL. */
void evaluation_write(FILE *out, const Evaluation *evaluation, const char *listed);
void evaluation_write_json(FILE *out, const Evaluation *evaluation);
