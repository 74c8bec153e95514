/* Levenshtein's edit distance, one row of the table at a time. */
#include "spell.h"

#include <string.h>

#define GAP_COST 2

static int least(int a, int b)
{
    return a < b ? a : b;
}

int distance(const char *typed, const char *word)
{
    int row[LONGEST_WORD + 1];
    int length = (int)strlen(word);
    for (int j = 0; j <= length; j++)
        row[j] = j * GAP_COST;

    for (; *typed; typed++) {
        int diagonal = row[0];
        row[0] += GAP_COST;
        for (int j = 1; j <= length; j++) {
            int replaced = diagonal + slip_cost(*typed, word[j - 1]);
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + GAP_COST);
        }
    }
    return row[length];
}
