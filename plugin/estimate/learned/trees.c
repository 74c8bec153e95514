#include "estimate/learned/trees.h"

#include <math.h>

static float word_score(const Head *head, const Clue *clue)
{
    int low = 0;
    for (int end = head->word_count; low < end;) {
        int middle = low + (end - low) / 2;
        if (head->words[middle].hash < clue->hash)
            low = middle + 1;
        else
            end = middle;
    }
    return low < head->word_count && head->words[low].hash == clue->hash
               ? head->words[low].score * clue->value
               : 0;
}

/* A bag in the last column of a damaged model has room to spare. */
static float *make_columns(Arena *arena, const Head *head)
{
    return NEW(arena, float, head->column_count + BAG_COLUMNS);
}

float *head_columns(Arena *arena, const Head *head, const Clues *clues)
{
    float *columns = make_columns(arena, head);
    for (const Clue *clue = clues->list.at; clue < clues->list.at + clues->list.count; clue++) {
        int column = map_find(&head->columns, clue_column(arena, clue), 0);
        if (column >= 0 && !clue->word) {
            columns[column] = clue->value;
        } else if (column >= 0) {
            float score = word_score(head, clue), *bag = &columns[column];
            bag[BAG_SUM] += score;
            bag[BAG_LEAST] = fminf(bag[BAG_LEAST], score);
            bag[BAG_GREATEST] = fmaxf(bag[BAG_GREATEST], score);
        }
    }
    return columns;
}

static const TreeNode *child(const TreeNode *node, const float *columns)
{
    return node + node->below + !(columns[node->column] < node->threshold);
}

double head_predict(const Head *head, const float *columns)
{
    double sum = head->base;
    for (int t = 0; t < head->tree_count; t++) {
        const TreeNode *node = &head->nodes[head->roots[t]];
        while (node->below)
            node = child(node, columns);
        sum += node->value;
    }
    return sum;
}

double *head_credit(Arena *arena, const Head *head, const Clues *clues)
{
    const float *columns = head_columns(arena, head, clues);
    float *parts = make_columns(arena, head);
    for (int t = 0; t < head->tree_count; t++)
        for (const TreeNode *node = &head->nodes[head->roots[t]]; node->below;
             node = child(node, columns))
            parts[node->column] += child(node, columns)->value - node->value;

    double *credit = NEW(arena, double, clues->list.count);
    int *strongest = arena_ints(arena, head->column_count, -1);
    for (int i = 0; i < clues->list.count; i++) {
        const Clue *clue = &clues->list.at[i];
        int column = map_find(&head->columns, clue_column(arena, clue), 0);
        if (column < 0)
            continue;
        int *best = &strongest[column];
        if (*best >= 0 && clue->word &&
            fabsf(word_score(head, clue)) <= fabsf(word_score(head, &clues->list.at[*best])))
            continue;
        if (*best >= 0)
            credit[*best] = 0;
        credit[ *best = i] =
            parts[column] +
            (clue->word ? parts[column + BAG_LEAST] + parts[column + BAG_GREATEST] : 0);
    }
    return credit;
}
