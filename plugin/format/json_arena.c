#include "format/json_arena.h"

#include <jansson.h>
#include <stdlib.h>

static _Thread_local Arena *current;

static void *allocate(size_t size)
{
    return current ? arena_alloc(current, 1, size) : malloc(size);
}

static void release(void *memory)
{
    if (!current)
        free(memory);
}

__attribute__((constructor)) static void install(void)
{
    json_set_alloc_funcs(allocate, release);
}

void json_arena_enter(Arena *arena)
{
    current = arena;
}

void json_arena_leave(void)
{
    current = NULL;
}
