/* How far a model's first pick can be trusted over the best average sequence. */
#pragma once

#include "tune/matrix.h"

/* No share exceeds another by this. */
#define MARGIN_NEVER 100

/* By how much the predicted share of a sequence must exceed that of the best average one, to be
 * picked in its place; MARGIN_NEVER unless cross-validation shows a gain. `errors` are those in
 * `shares` when each group is left out, and `groups` is by program. */
double fallback_margin(Matrix shares, Matrix errors, const int *groups);
