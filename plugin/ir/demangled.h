/* Takes apart a function's demangled name. A name from C is its own only part. */
#pragma once

#include "base/vector.h"

/* For "int ns::Table<long>::find<char>(char) const": */
typedef struct {
    const char *qualified; /* ns::Table<long>::find<char> */
    const char *plain;     /* ns::Table::find */
    const char *owner;     /* Table, or "" */
    const char *own;       /* find */
} NameParts;

NameParts name_parts(Arena *arena, const char *name);

/* What a person would call a function: "ns", "Table" and "find" for the name above. A lambda or a
 * local class lies within the function that holds it, as in "main" and "{lambda#1}". */
typedef struct {
    Strings words;    /* at least one */
    const char *rest; /* what follows the last: <char>(char) const */
} NameScopes;

NameScopes name_scopes(Arena *arena, const char *name);

/* Its words, as in ns::Table::find. */
const char *name_scoped(Arena *arena, const char *name);

/* Keeps what lies within fewer than `limit` angle brackets, and writes "..." for the rest. */
const char *name_elide(Arena *arena, const char *name, int limit);
