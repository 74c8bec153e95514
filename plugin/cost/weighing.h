/* Ranks the differences between two builds by how much they matter to a measured profile. */
#pragma once

#include "cost/difference.h"

/* `program` is the new build's profile, and `after` its ledger. The slower still come first. */
void differences_weigh(Arena *arena, Differences *differences, const Ledger *after,
                       const ProgramProfile *program);
