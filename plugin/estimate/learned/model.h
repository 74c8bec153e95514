/* Boosted trees, and the word scores that they read. The arrays lie in the model file itself. */
#pragma once

#include "base/map.h"
#include "base/vector.h"
#include "estimate/correction/network.h"
#include "ir/profile.h"

typedef enum {
    HEAD_BRANCH, /* the log-odds of one side of an `if` */
    HEAD_STAY,   /* the logarithm of how often a loop's exit is passed before it is taken */
    HEAD_WAY,    /* the logarithm of the weight of one way of a switch or a computed goto */
    HEAD_COUNT
} HeadKind;

/* A bag of words has three columns: the sum of their scores, the least and the greatest. */
enum {
    BAG_SUM,
    BAG_LEAST,
    BAG_GREATEST,
    BAG_COLUMNS
};

typedef struct {
    uint16_t column;
    uint16_t below;  /* how far on the child for values below the threshold is, or 0 in a leaf; */
    float threshold; /* the other child follows it */
    float value;     /* of a leaf, or the mean of the leaves beneath */
} TreeNode;

/* A node as it is walked. No value reaches a leaf's threshold, so a leaf is its own child. */
typedef struct {
    uint16_t column, below;
    float threshold;
} Split;

typedef struct {
    uint32_t hash;
    float score;
} WordScore;

typedef struct {
    float base;
    Strings names; /* of the columns that have one */
    Map columns;   /* from a column_key; a bag has the first of its three */
    int column_count;
    const uint32_t *roots;
    int tree_count;
    const TreeNode *nodes;
    const Split *splits;    /* by node */
    const int *depths;      /* by tree */
    const WordScore *words; /* sorted by hash */
    int word_count;
} Head;

typedef struct {
    Head heads[HEAD_COUNT];
    Network network;
    const ShareRanges *ranges; /* NULL without a network */
    double recursion_gain;     /* the most that one level of a recursion may call the next */
    const char *warning;       /* of columns that it will not be given, or NULL */
} Model;
