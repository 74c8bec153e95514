#pragma once

#include "gcc/gcc.h"

/* Whether `running` is the compiler that the plugin was built for. If not, this says so, and the
 * plugin must touch nothing of GCC's: it may be missing, or laid out otherwise. */
bool version_check(const plugin_gcc_version *built_for, const plugin_gcc_version *running);
