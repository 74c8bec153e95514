/* The cache's directory: entries by key, each either whole or absent, within a limit. Nothing here
 * fails aloud, since a command can always do without. */
#pragma once

#include "base/file.h"

#include <stdbool.h>

typedef struct {
    const char *directory;
    uint64_t most_bytes;
} Store;

/* False if the cache is switched off, or has no place that is the user's own. */
bool store_open(Arena *arena, Store *store);

bool store_get(Arena *arena, const Store *store, uint64_t key, Bytes *entry);

/* Makes room by removing the entries that were used longest ago. */
void store_put(Arena *arena, const Store *store, uint64_t key, Bytes entry);
