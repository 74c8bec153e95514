/* Predicted against actual speedup for one program, as SVG. */
#pragma once

#include "tune/experiment.h"

#include <stdio.h>

/* `predicted` is by sequence. Sequences that failed are left out. */
void speedup_plot(FILE *out, const char *title, Sequences sequences, const TimedProgram *subject,
                  const double *predicted);
