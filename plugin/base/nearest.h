/* Finds the name that a mistyped one is nearest to, by Levenshtein's distance, in which a swap of
 * two neighbours counts as one change. */
#pragma once

/* Set `wanted`, and zero the rest. */
typedef struct {
    const char *wanted;
    const char *best; /* NULL until a name has been offered */
    int distance;
} Nearest;

/* Takes `shown` as the best if `compared` is nearer than any before it. Case does not count. */
void nearest_offer(Nearest *nearest, const char *compared, const char *shown);
