/* The words that the learned estimator makes up for the shapes of values and tests, in English. */
#pragma once

#include "base/arena.h"

/* "a field masked with a constant", from "&(field,k)". A function's name stands for its result. */
const char *form_text(Arena *arena, const char *form);

/* "is below a small constant", from "<small". NULL if it is no such word. */
const char *relation_text(Arena *arena, const char *relation);

/* "makes a call, then stores 0", from "call clear". */
const char *effects_text(Arena *arena, const char *effects);

/* "a pointer", from a result type as a signature spells it. */
const char *result_type_text(const char *type);
