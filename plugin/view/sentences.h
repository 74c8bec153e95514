/* Puts a reason into words, by its line in sentences.def. */
#pragma once

#include "estimate/learned/features.h"

/* What the user's code calls the things that a sentence may speak of. Pairs of operands are left
 * and right; pairs of sides are the one that the model calls "this", and the other. */
typedef struct {
    const char *test, *function, *guard;
    const char *operands[2], *sources[2];
    const char *compares, *rare;
    const char *sides[2], *outcomes[2], *callees[2];
    bool ends_loop;
} Wording;

/* `feature` is one of the model's, or stands for any other line of the table by its group and its
 * name. NULL if there is no such line, or it cannot be read. */
const char *sentence_of(Arena *arena, const Feature *feature, const Wording *words);
