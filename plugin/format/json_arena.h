/* Parsing a long list spends much of its time in malloc and free. */
#pragma once

#include "base/arena.h"

/* Between these two, the JSON values that this thread makes lie in `arena`. They need no release,
 * and must not be used afterwards. */
void json_arena_enter(Arena *arena);
void json_arena_leave(void);
