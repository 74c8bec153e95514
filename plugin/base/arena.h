/* Memory that is handed out piecemeal and freed all at once. */
#pragma once

#include <stddef.h>

typedef struct Chunk Chunk;

/* A zeroed Arena is empty and ready. */
typedef struct {
    Chunk *chunks;
    char *next, *end;
} Arena;

/* Returns zeroed memory. Running out of it ends the process, as it does in GCC. */
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
char *arena_string(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
int *arena_ints(Arena *arena, int count, int value);

void out_of_memory(void) __attribute__((noreturn));

/* Takes over all that `other` holds, and leaves it empty. */
void arena_adopt(Arena *arena, Arena *other);

/* Frees everything, and leaves the arena ready for reuse. */
void arena_free(Arena *arena);

#define NEW(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))
#define COPY(arena, items, count)                                                                  \
    ((__typeof__(*(items)) *)arena_copy(arena, items, count, sizeof(__typeof__(*(items)))))
#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
