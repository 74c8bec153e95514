/* Why each branch of a function has its probabilities. */
#pragma once

#include "estimate/reasons.h"

#include <jansson.h>

/* An array with an object for each block that chooses between ways:
 *
 *   {"block", "file", "line", "text", "frequency",
 *    "ways": [{"to", "label", "line", "probability", "fact", "reason"}],
 *    "reasons": [{"name", "text", "favours", "probability"}]}
 *
 * A way's reason is its fact as a sentence. One of "reasons" favours the label of a way, and its
 * probability is that of the first way once it and those before it are counted. `reasons` are from
 * reasons_find. */
json_t *routine_branches(const ProgramProfile *program, const RoutineProfile *routine,
                         const BranchReasons *reasons);
