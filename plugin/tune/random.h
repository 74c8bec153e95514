/* Seeded choices that are the same on every machine. */
#pragma once

#include "base/arena.h"
#include "base/hash.h"

static inline int random_draw(uint64_t *state, int limit)
{
    return (int)(hash_number(hash_number(HASH_SEED, ++*state), 0) % (uint64_t)limit);
}

/* The numbers below `count`, in a random order. */
static inline int *random_order(Arena *arena, uint64_t seed, int count)
{
    int *order = NEW(arena, int, count);
    uint64_t state = hash_number(HASH_SEED, seed);
    for (int i = 0; i < count; i++) {
        int other = random_draw(&state, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}
