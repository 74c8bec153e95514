#include "analysis/library.h"

#include <fnmatch.h>

#define COST(fixed, each, size) .cost = {fixed, each, size, NULL, 0}
#define FIXED SIZE_NONE, 0, 0, 0
#define VALUE(argument, usual) SIZE_VALUE, argument, 0, usual
#define PRODUCT(argument, other, usual) SIZE_VALUE, argument, other, usual
#define LENGTH_OF(argument, usual) SIZE_LENGTH, argument, 0, usual
#define SHORTER(argument, other, usual) SIZE_SHORTER, argument, other, usual
#define HELD(usual) SIZE_HELD, 0, 0, usual
#define SORTED(argument, usual) SIZE_SORTED, argument, 0, usual
#define SEARCHED(argument, usual) SIZE_SEARCHED, argument, 0, usual
#define FORMATTED(argument) SIZE_FORMATTED, argument, 0, 1
#define STRING "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"
#define CONST_STRING "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"

static const LibraryFunction rows[] = {
#define FUNCTION(text, ...) {.symbol = text, __VA_ARGS__},
#include "analysis/library.def"
#undef FUNCTION
};

Library library_load(Arena *arena)
{
    Library library = {0};
    for (int i = 0; i < LENGTH(rows); i++) {
        if (strchr(rows[i].symbol, '*'))
            PUSH(arena, library.patterns, i);
        else
            *map_slot(arena, &library.exact, rows[i].symbol, 0) = i;
    }
    return library;
}

const LibraryFunction *library_find(const Library *library, const char *symbol)
{
    static const LibraryFunction unlisted;
    int found = map_find(&library->exact, symbol, 0);
    for (int i = 0; found < 0 && i < library->patterns.count; i++) {
        const char *pattern = rows[library->patterns.at[i]].symbol;
        if (*pattern == *symbol && strncmp(pattern, symbol, strcspn(pattern, "*")) == 0 &&
            fnmatch(pattern, symbol, 0) == 0)
            found = library->patterns.at[i];
    }
    return found < 0              ? &unlisted
           : found < LENGTH(rows) ? &rows[found]
                                  : &library->stated.at[found - LENGTH(rows)];
}

void library_state_cost(Arena *arena, Library *library, const char *symbol, LibraryCost cost)
{
    LibraryFunction row = *library_find(library, symbol);
    row.symbol = symbol;
    row.cost = cost;
    *map_slot(arena, &library->exact, symbol, 0) = LENGTH(rows) + library->stated.count;
    PUSH(arena, library->stated, row);
}
