/* Lists of words, quoted as in a shell. Nothing in them is ever expanded. */
#pragma once

#include "base/vector.h"

#include <stdbool.h>

/* Appends the words of `text`. False if a quote is left open. */
bool words_split(Arena *arena, const char *text, Strings *words);

/* Text that words_split, or a shell, turns back into these words. */
char *words_join(Arena *arena, Strings words);
