/* No counter sees a library call a function back, so such calls seem to come from outside. */
#pragma once

#include "ir/profile.h"

/* Gives them to the calls that handed the function to a library, by how often those ran. */
void callbacks_attribute(Arena *arena, const ProgramAnalysis *analysis, ProgramProfile *program);
