/* The rules that every analysis relies on, checked for functions that come from a file. */
#pragma once

#include "ir/function.h"

/* Returns the rule that is broken, or NULL. The CFG and the blocks' ranges must be sound. */
const char *function_verify(const Function *fn);
