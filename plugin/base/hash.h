/* 64-bit hashes. They are stored in files, so they must not vary with the host or the version. */
#pragma once

#include <stdint.h>

#define HASH_SEED UINT64_C(0xcbf29ce484222325)

static inline uint64_t hash_number(uint64_t hash, uint64_t number)
{
    hash = (hash ^ number) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}

/* FNV-1a, with a last mix that separates one string from the next. */
static inline uint64_t hash_string(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return hash_number(hash, 0);
}
