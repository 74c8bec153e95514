/* A quick 64-bit hash of any bytes. It varies with the host's byte order, so no format holds it. */
#pragma once

#include "base/hash.h"

#include <stddef.h>
#include <string.h>

static inline uint64_t digest_bytes(uint64_t hash, const void *bytes, size_t size)
{
    const unsigned char *at = bytes, *end = at + size;
    uint64_t word = 0;
    hash = hash_number(hash, size);
    for (; end - at > (ptrdiff_t)sizeof word; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = hash_number(hash_number(hash, word), 0);
    }
    if (size >= sizeof word)
        memcpy(&word, end - sizeof word, sizeof word);
    else
        while (at < end)
            word = word << 8 | *at++;
    return hash_number(hash_number(hash, word), 0);
}

static inline uint64_t digest_text(uint64_t hash, const char *text)
{
    return digest_bytes(hash, text, strlen(text));
}
