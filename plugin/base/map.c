/* Open addressing with linear probing, at most half full. */
#include "base/map.h"

#include "base/hash.h"

#include <stdbool.h>
#include <string.h>

struct MapEntry {
    const char *text;
    int64_t number;
    uint32_t hash; /* never 0 in a used entry */
    int value;
};

static MapEntry make_key(const char *text, int64_t number)
{
    uint64_t hash = hash_number(text ? hash_string(HASH_SEED, text) : HASH_SEED, (uint64_t)number);
    return (MapEntry){text, number, (uint32_t)hash | UINT32_C(1) << 31, -1};
}

static bool same_key(const MapEntry *a, const MapEntry *b)
{
    return a->hash == b->hash && a->number == b->number &&
           (a->text == b->text || (a->text && b->text && strcmp(a->text, b->text) == 0));
}

static MapEntry *probe(const Map *map, const MapEntry *key)
{
    uint32_t mask = (uint32_t)map->capacity - 1, i = key->hash & mask;
    while (map->entries[i].hash && !same_key(&map->entries[i], key))
        i = (i + 1) & mask;
    return &map->entries[i];
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 4 : 16;
    map->entries = NEW(arena, MapEntry, map->capacity);
    for (int i = 0; i < old.capacity; i++)
        if (old.entries[i].hash)
            *probe(map, &old.entries[i]) = old.entries[i];
}

int map_find(const Map *map, const char *text, int64_t number)
{
    if (!map->count)
        return -1;
    MapEntry key = make_key(text, number);
    const MapEntry *entry = probe(map, &key);
    return entry->hash ? entry->value : -1;
}

int *map_slot(Arena *arena, Map *map, const char *text, int64_t number)
{
    if (map->count >= map->capacity / 2)
        grow(arena, map);
    MapEntry key = make_key(text, number), *entry = probe(map, &key);
    if (!entry->hash) {
        *entry = key;
        map->count++;
    }
    return &entry->value;
}
