/* Whether the compiler must suppose that two arrays overlap. */
#pragma once

#include "features/accesses.h"

bool accesses_may_overlap(const FunctionAnalysis *analysis, const MemoryAccess *a,
                          const MemoryAccess *b);

/* What the source calls the array that an access lies in, or NULL. */
const char *access_array_name(const MemoryAccess *access);
