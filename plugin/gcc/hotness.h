/* Optimises each function as a hotness file says. */
#pragma once

#include "gcc/import.h"

extern "C" {
#include "gcc/settings.h"
}

/* Must run before GCC's early optimisations. */
bool hotness_apply(Arena *arena, const Settings *settings, const Unit *unit, const Origin *origins,
                   Error *error);

/* Adds the pass that groups cold functions. With -flto it runs in the link. */
void hotness_register_grouping(const char *plugin);
