#include "estimate/learned/clues.h"

#include "base/hash.h"

#include <math.h>

#define MOST_WORDS 6 /* of one text */

/* The C library's answers would depend on the locale. */
static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

void clues_begin(Clues *clues, const char *group)
{
    clues->group = group;
    clues->sign = 1;
}

void clue(Clues *clues, const char *name, double value)
{
    if (value != 0)
        PUSH(clues->arena, clues->list,
             (Clue){.group = clues->group, .name = name, .value = (float)value});
}

void clue_size(Clues *clues, const char *name, double value)
{
    if (value == 0)
        return;
    clue(clues, name, copysign(log2(1 + fmin(fabs(value), 1e30)), value));
    clues->list.at[clues->list.count - 1].is_size = true;
}

static void add_word(Clues *clues, const char *bag, const char *setting, const char *word,
                     int length)
{
    uint64_t hash = hash_string(hash_string(HASH_SEED, bag), setting);
    for (int i = 0; i < length; i++)
        hash = hash_number(hash, (unsigned char)word[i] + (is_upper(word[i]) ? 'a' - 'A' : 0));
    PUSH(clues->arena, clues->list,
         (Clue){"words", bag, word, length, (uint32_t)hash, clues->sign, false});
}

void clue_word(Clues *clues, const char *bag, const char *setting, const char *word)
{
    if (word)
        add_word(clues, bag, setting, word, (int)strlen(word));
}

void clue_words(Clues *clues, const char *bag, const char *setting, const char *text)
{
    for (int count = 0; text && *text && count < MOST_WORDS;) {
        int length = 0;
        while (is_upper(text[length]) && (length == 0 || !is_lower(text[length + 1])))
            length++;
        if (length <= 1)
            while (is_lower(text[length]))
                length++;
        if (length > 1) {
            add_word(clues, bag, setting, text, length);
            count++;
        }
        text += length ? length : 1;
    }
}

const char *clue_column(Arena *arena, const Clue *clue)
{
    size_t group = strlen(clue->group), name = strlen(clue->name);
    char *column = NEW(arena, char, group + name + 2);
    memcpy(column, clue->group, group);
    column[group] = '.';
    memcpy(column + group + 1, clue->name, name + 1);
    return column;
}

double clue_number(const Clue *clue)
{
    return clue->is_size ? copysign(exp2((double)fabsf(clue->value)) - 1, clue->value)
                         : clue->value;
}
