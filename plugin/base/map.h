/* A hash table from a string and a number to an index. A zeroed Map is empty. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct MapEntry MapEntry;

typedef struct {
    MapEntry *entries;
    int count, capacity;
} Map;

/* Returns the value, or -1. `text` may be NULL, for a key that is only a number. */
int map_find(const Map *map, const char *text, int64_t number);

/* Returns where the value is kept, until the next insertion; a new key holds -1.
 * The map keeps `text` itself, not a copy. */
int *map_slot(Arena *arena, Map *map, const char *text, int64_t number);

static inline int64_t map_pair(int first, int second)
{
    return (int64_t)((uint64_t)(uint32_t)first << 32 | (uint32_t)second);
}
