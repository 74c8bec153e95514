#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer each allocation is a chunk of its own, so that overruns are seen. */
#ifdef __SANITIZE_ADDRESS__
#define CHUNK_BYTES 4
#else
#define CHUNK_BYTES 32768
#endif
#define ALIGNMENT 8

struct Chunk {
    Chunk *previous;
    char bytes[];
};

void out_of_memory(void)
{
    fputs("staticprof: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

static char *add_chunk(Arena *arena, Chunk *chunk)
{
    if (!chunk)
        out_of_memory();
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        out_of_memory();
    if (bytes >= CHUNK_BYTES / 4)
        return add_chunk(arena, calloc(1, sizeof(Chunk) + bytes));

    bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->next || bytes > (size_t)(arena->end - arena->next)) {
        arena->next = add_chunk(arena, malloc(sizeof(Chunk) + CHUNK_BYTES));
        arena->end = arena->next + CHUNK_BYTES;
    }
    arena->next += bytes;
    return memset(arena->next - bytes, 0, bytes);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_string(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1, 1);
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    char usual[256];
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(usual, sizeof usual, format, args) + 1;
    va_end(args);
    if (size <= sizeof usual)
        return arena_copy(arena, usual, size, 1);

    char *text = NEW(arena, char, size);
    va_start(args, format);
    vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}

int *arena_ints(Arena *arena, int count, int value)
{
    int *items = NEW(arena, int, count);
    for (int i = 0; i < count; i++)
        items[i] = value;
    return items;
}

void arena_adopt(Arena *arena, Arena *other)
{
    while (other->chunks) {
        Chunk *chunk = other->chunks;
        other->chunks = chunk->previous;
        add_chunk(arena, chunk);
    }
    *other = (Arena){0};
}

void arena_free(Arena *arena)
{
    while (arena->chunks) {
        Chunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        free(chunk);
    }
    *arena = (Arena){0};
}
