/* Puts a clue of the learned estimator into words. */
#pragma once

#include "estimate/learned/clues.h"

/* `sides` are what to call "this" side and the other. */
const char *clue_text(Arena *arena, const Clue *clue, const char *const sides[2]);
