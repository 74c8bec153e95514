/* Where code leads in the end: to a return, to a call that never returns, or to cold code. */
#pragma once

#include "estimate/shape.h"

/* By block, a Fate. */
uint8_t *block_fates(Arena *arena, const Shape *shape);

/* By block, a Warmth: what the source says of it, or of everything that follows it. */
uint8_t *block_warmth(Arena *arena, const Shape *shape);

/* Sets each routine's fate, finding the functions that never return though not declared so. */
void program_infer_fates(Program *program);
