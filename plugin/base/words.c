#include "base/words.h"

#include "base/text.h"

#include <ctype.h>

bool words_split(Arena *arena, const char *text, Strings *words)
{
    char *end = NEW(arena, char, strlen(text) + 1), quote = 0;
    for (;; end++) {
        while (isspace((unsigned char)*text))
            text++;
        if (!*text)
            return !quote;
        PUSH(arena, *words, end);
        for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == quote)
                quote = 0;
            else if (!quote && (*text == '\'' || *text == '"'))
                quote = *text;
            else if (*text == '\\' && text[1] &&
                     (!quote || (quote == '"' && strchr("\"\\", text[1]))))
                *end++ = *++text;
            else
                *end++ = *text;
        }
    }
}

static const char *word_quote(Arena *arena, const char *word)
{
    bool plain = *word;
    for (const char *at = word; *at; at++)
        plain &= isalnum((unsigned char)*at) || strchr("+,-./:=@_%", *at);
    if (plain)
        return word;
    char *quoted = NEW(arena, char, 4 * strlen(word) + 3), *end = stpcpy(quoted, "'");
    for (; *word; word++)
        end = stpcpy(end, *word == '\'' ? "'\\''" : (char[]){*word, '\0'});
    *end = '\'';
    return quoted;
}

char *words_join(Arena *arena, Strings words)
{
    const char **quoted = NEW(arena, const char *, words.count);
    for (int i = 0; i < words.count; i++)
        quoted[i] = word_quote(arena, words.at[i]);
    return text_join(arena, quoted, words.count, " ");
}
