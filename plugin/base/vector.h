/* Arrays that grow inside an arena. A zeroed vector is empty. */
#pragma once

#include "base/arena.h"

#include <string.h>

#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *at;                                                                                  \
        int count, capacity;                                                                       \
    }

typedef VECTOR(int) Ints;
typedef VECTOR(const char *) Strings;

static inline void *vector_grow(Arena *arena, void *items, int *capacity, size_t size)
{
    size_t used = (size_t)*capacity * size;
    *capacity = *capacity ? *capacity * 2 : 4;
    void *grown = arena_alloc(arena, *capacity, size);
    return items ? memcpy(grown, items, used) : grown;
}

/* Appends a value. Pointers into the vector do not survive this. */
#define PUSH(arena, vector, ...)                                                                   \
    do {                                                                                           \
        __typeof__(*(vector).at) pushed = __VA_ARGS__;                                             \
        if ((vector).count == (vector).capacity)                                                   \
            (vector).at = (__typeof__((vector).at))vector_grow(                                    \
                arena, (void *)(vector).at, &(vector).capacity, sizeof(__typeof__(pushed)));       \
        (vector).at[(vector).count++] = pushed;                                                    \
    } while (0)
