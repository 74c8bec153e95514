#include "estimate/learned/features.h"

#include "base/digest.h"
#include "base/text.h"

#include <math.h>

#define MOST_WORDS 6 /* of one text */
#define USUAL_FEATURES 160

/* The C library's answers would depend on the locale. */
static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

void features_begin(Features *features, const char *group)
{
    if (!features->list.capacity) {
        features->list.capacity = USUAL_FEATURES;
        features->list.at = NEW(features->arena, Feature, USUAL_FEATURES);
    }
    features->group = group;
    features->sign = 1;
}

void feature(Features *features, const char *name, double value)
{
    if (value != 0)
        PUSH(features->arena, features->list,
             (Feature){.group = features->group, .name = name, .value = (float)value});
}

void feature_size(Features *features, const char *name, double value)
{
    if (value == 0)
        return;
    feature(features, name, copysign(log2(1 + fmin(fabs(value), 1e30)), value));
    features->list.at[features->list.count - 1].is_size = true;
}

static void add_word(Features *features, const char *bag, const char *setting, const char *whole,
                     const char *word, int length)
{
    uint64_t hash = hash_string(hash_string(HASH_SEED, bag), setting);
    for (int i = 0; i < length; i++)
        hash = hash_number(hash, (unsigned char)word[i] + (is_upper(word[i]) ? 'a' - 'A' : 0));
    PUSH(features->arena, features->list,
         (Feature){"words", bag, word, whole, length, (uint32_t)hash, features->sign, false});
}

void feature_word(Features *features, const char *bag, const char *setting, const char *word)
{
    if (word)
        add_word(features, bag, setting, word, word, (int)strlen(word));
}

void feature_words(Features *features, const char *bag, const char *setting, const char *text)
{
    const char *whole = text;
    for (int count = 0; text && *text && count < MOST_WORDS;) {
        int length = 0;
        while (is_upper(text[length]) && (length == 0 || !is_lower(text[length + 1])))
            length++;
        if (length <= 1)
            while (is_lower(text[length]))
                length++;
        if (length > 1) {
            add_word(features, bag, setting, whole, text, length);
            count++;
        }
        text += length ? length : 1;
    }
}

const char *feature_column(Arena *arena, const Feature *feature)
{
    size_t group = strlen(feature->group), name = strlen(feature->name);
    char *column = NEW(arena, char, group + name + 2);
    memcpy(column, feature->group, group);
    column[group] = '.';
    memcpy(column + group + 1, feature->name, name + 1);
    return column;
}

int64_t column_key(const char *column)
{
    size_t group = strcspn(column, ".");
    return (int64_t)digest_text(digest_bytes(HASH_SEED, column, group),
                                column + group + (column[group] != '\0'));
}

int64_t feature_key(const Feature *feature)
{
    return (int64_t)digest_text(digest_text(HASH_SEED, feature->group), feature->name);
}

double feature_number(const Feature *feature)
{
    return feature->is_size ? copysign(exp2((double)fabsf(feature->value)) - 1, feature->value)
                            : feature->value;
}

bool feature_exists(const char *column)
{
    static const char *const columns[][2] = {
#define COLUMNS(groups, names) {groups, names},
#include "estimate/learned/columns.def"
#undef COLUMNS
    };
    const char *dot = strchr(column, '.');
    for (int i = 0; dot && i < LENGTH(columns); i++)
        if (text_lists(columns[i][0], column, dot - column))
            return text_lists(columns[i][1], dot + 1, strlen(dot + 1));
    return false;
}
