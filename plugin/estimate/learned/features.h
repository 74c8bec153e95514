/* What the model is told about one decision. A feature is a named number, which is 0 if absent, or
 * a word in a named bag. Models find their columns by name, so features can be added without
 * breaking one. */
#pragma once

#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *group, *name;
    const char *word;  /* NULL for a number */
    const char *whole; /* the identifier or the message that the word is part of */
    int length;        /* of the word */
    uint32_t hash;     /* of the bag, the word and its setting */
    float value;       /* for a word, 1 or -1: which side it speaks of */
    bool is_size;      /* the value is on the scale of feature_size */
} Feature;

typedef struct {
    Arena *arena;
    const char *group; /* of those being added */
    float sign;        /* of the words being added */
    VECTOR(Feature) list;
} Features;

/* Sets the group of the features that follow. */
void features_begin(Features *features, const char *group);

void feature(Features *features, const char *name, double value);

/* A count or a magnitude, which trees need only in order: sign(x) log2(1 + |x|). */
void feature_size(Features *features, const char *name, double value);

/* A word means different things in different settings, such as "==0" and "<0". NULL adds none. */
void feature_word(Features *features, const char *bag, const char *setting, const char *word);

/* Adds each word of an identifier or a message: "readXMLNode2" has read, xml and node. */
void feature_words(Features *features, const char *bag, const char *setting, const char *text);

/* GROUP.NAME for a number, and words.NAME for a word. */
const char *feature_column(Arena *arena, const Feature *feature);

/* A number that stands for such a name. */
int64_t column_key(const char *column);
int64_t feature_key(const Feature *feature);

/* Whether columns.def lists a column. */
bool feature_exists(const char *column);

/* The number as it was given. */
double feature_number(const Feature *feature);
