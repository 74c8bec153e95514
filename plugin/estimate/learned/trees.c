#include "estimate/learned/trees.h"

#include <math.h>

#define ABREAST 8
#define UNROLLED(i, count) _Pragma("GCC unroll 8") for (int i = 0; i < count; i++)
#define INTERPOLATIONS 3

/* Hashes are spread evenly, so a few interpolations come within a step or two of the word. */
static float word_score(const Head *head, const Feature *feature)
{
    const WordScore *words = head->words;
    int64_t last = head->word_count - 1, at = 0;
    if (last < 0)
        return 0;
    for (int i = 0; i < INTERPOLATIONS; i++) {
        at += ((int64_t)feature->hash - words[at].hash) * last / UINT32_MAX;
        at = at < 0 ? 0 : at > last ? last : at;
    }
    while (at > 0 && words[at].hash > feature->hash)
        at--;
    while (at < last && words[at].hash < feature->hash)
        at++;
    return words[at].hash == feature->hash ? words[at].score * feature->value : 0;
}

/* A bag in the last column of a damaged model has room to spare. */
static float *make_columns(Arena *arena, const Head *head)
{
    return NEW(arena, float, head->column_count + BAG_COLUMNS);
}

float *head_columns(Arena *arena, const Head *head, const Features *features)
{
    float *columns = make_columns(arena, head);
    for (const Feature *feature = features->list.at;
         feature < features->list.at + features->list.count; feature++) {
        int column = map_find(&head->columns, NULL, feature_key(feature));
        if (column >= 0 && !feature->word) {
            columns[column] = isnan(feature->value) ? INFINITY : feature->value;
        } else if (column >= 0) {
            float score = word_score(head, feature), *bag = &columns[column];
            bag[BAG_SUM] += score;
            bag[BAG_LEAST] = score < bag[BAG_LEAST] ? score : bag[BAG_LEAST];
            bag[BAG_GREATEST] = score > bag[BAG_GREATEST] ? score : bag[BAG_GREATEST];
        }
    }
    return columns;
}

static const TreeNode *child(const TreeNode *node, const float *columns)
{
    return node + node->below + (columns[node->column] >= node->threshold);
}

void head_prepare(Arena *arena, Head *head, int node_count)
{
    Arena scratch = {0};
    Split *splits = NEW(arena, Split, node_count);
    int *heights = NEW(&scratch, int, node_count), *depths = NEW(arena, int, head->tree_count);
    for (int i = node_count - 1; i >= 0; i--) {
        const TreeNode *node = &head->nodes[i];
        const int *children = &heights[i + node->below];
        splits[i] = (Split){node->column, node->below, node->below ? node->threshold : NAN};
        if (node->below)
            heights[i] = 1 + (children[0] > children[1] ? children[0] : children[1]);
    }
    for (int t = 0; t < head->tree_count; t++)
        depths[t] = heights[head->roots[t]];
    head->splits = splits;
    head->depths = depths;
    arena_free(&scratch);
}

/* Each step of a walk waits for the one before, so several trees are walked abreast, in registers.
 * Their number of steps is known beforehand, so no branch depends on the columns. */
double head_predict(const Head *head, const float *columns)
{
    const Split *splits = head->splits;
    double sum = head->base;
    for (int first = 0; first < head->tree_count; first += ABREAST) {
        int count = head->tree_count - first, depth = 0;
        size_t at[ABREAST];
        UNROLLED (t, ABREAST) {
            int tree = first + (t < count ? t : 0);
            at[t] = head->roots[tree];
            depth = head->depths[tree] > depth ? head->depths[tree] : depth;
        }
        for (; depth > 0; depth--)
            UNROLLED (t, ABREAST)
                at[t] += splits[at[t]].below +
                         (size_t)(columns[splits[at[t]].column] >= splits[at[t]].threshold);
        UNROLLED (t, ABREAST)
            if (t < count)
                sum += head->nodes[at[t]].value;
    }
    return sum;
}

double *head_credit(Arena *arena, const Head *head, const Features *features)
{
    const float *columns = head_columns(arena, head, features);
    float *parts = make_columns(arena, head);
    for (int t = 0; t < head->tree_count; t++)
        for (const TreeNode *node = &head->nodes[head->roots[t]]; node->below;
             node = child(node, columns))
            parts[node->column] += child(node, columns)->value - node->value;

    double *credit = NEW(arena, double, features->list.count);
    int *strongest = arena_ints(arena, head->column_count, -1);
    for (int i = 0; i < features->list.count; i++) {
        const Feature *feature = &features->list.at[i];
        int column = map_find(&head->columns, NULL, feature_key(feature));
        if (column < 0)
            continue;
        int *best = &strongest[column];
        if (*best >= 0 && feature->word &&
            fabsf(word_score(head, feature)) <= fabsf(word_score(head, &features->list.at[*best])))
            continue;
        if (*best >= 0)
            credit[*best] = 0;
        credit[ *best = i] =
            parts[column] +
            (feature->word ? parts[column + BAG_LEAST] + parts[column + BAG_GREATEST] : 0);
    }
    return credit;
}
