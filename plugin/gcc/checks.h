/* What sanitizers, hardening and profiling flags add before the plugin looks. It is left out of the
 * IR, so that such a build has the same loops and values as a plain one. Its machine code counts.
 */
#pragma once

#include "gcc/gcc.h"

/* Whether a statement is a check, or computes something for checks alone. */
bool only_checks(gimple *statement);

/* The arithmetic that a call does while it checks for overflow, or ERROR_MARK. */
tree_code checked_operation(const gcall *call);

/* Whether -finstrument-functions made a call. The address that it passes is never called. */
bool is_profiling_hook(const gcall *call);
