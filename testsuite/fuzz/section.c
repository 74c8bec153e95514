#include "format/embed.h"
#include "fuzz.h"

static bool try_input(Arena *arena, Bytes bytes, Error *error)
{
    return !embed_is_binary(bytes) || embed_extract(arena, INPUT, bytes, &bytes, error);
}
