/* Whether the compiler must suppose that two arrays overlap. */
#pragma once

#include "analysis/source_text.h"
#include "features/accesses.h"

/* A unit does not record `restrict`, so that is read from the source. */
bool accesses_may_overlap(SourceText *text, const FunctionAnalysis *analysis, const MemoryAccess *a,
                          const MemoryAccess *b);

/* What the source calls the array that an access lies in, or NULL. */
const char *access_array_name(const MemoryAccess *access);
