#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

bool text_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

size_t text_common_suffix(const char *a, const char *b)
{
    size_t i = strlen(a), j = strlen(b), length = 0;
    while (i > 0 && j > 0 && a[--i] == b[--j])
        length++;
    return length;
}

int text_find(const char *text, const char *const *choices, int count)
{
    for (int i = 0; i < count; i++)
        if (text_equal(text, choices[i]))
            return i;
    return -1;
}

char *text_join(Arena *arena, const char *const *items, int count, const char *separator)
{
    size_t size = 1;
    for (int i = 0; i < count; i++)
        size += strlen(items[i]) + strlen(separator);
    char *text = NEW(arena, char, size), *end = text;
    for (int i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), items[i]);
    return text;
}

char *percent_encode(Arena *arena, const char *text)
{
    char *encoded = NEW(arena, char, 3 * strlen(text) + 1), *end = encoded;
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte < ' ' || *byte > '~' || *byte == '%')
            end += sprintf(end, "%%%02X", *byte);
        else
            *end++ = (char)*byte;
    }
    return encoded;
}

char *percent_decode(Arena *arena, const char *text)
{
    char *decoded = NEW(arena, char, strlen(text) + 1), *end = decoded;
    while (*text) {
        if (*text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            *end++ = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
            text += 3;
        } else {
            *end++ = *text++;
        }
    }
    return decoded;
}

bool text_lists(const char *words, const char *word, size_t length)
{
    for (size_t own; *words; words += own + (words[own] == ' '))
        if ((own = strcspn(words, " ")) == length && memcmp(words, word, length) == 0)
            return true;
    return false;
}
