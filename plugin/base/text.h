/* Small operations on strings of any bytes. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <string.h>

/* Either may be NULL, which equals nothing. */
static inline bool text_equal(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static inline bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix);
size_t text_common_suffix(const char *a, const char *b);

/* The index of `text` among `count` strings, or -1. */
int text_find(const char *text, const char *const *choices, int count);
char *text_join(Arena *arena, const char *const *items, int count, const char *separator);

/* Whether a list of words, with spaces between them, holds one. */
bool text_lists(const char *words, const char *word, size_t length);

static inline bool word_is_among(const char *word, const char *words)
{
    return text_lists(words, word, strlen(word));
}

/* Writes '%' and every byte outside printable ASCII as %XX. */
char *percent_encode(Arena *arena, const char *text);
char *percent_decode(Arena *arena, const char *text);
