/* Looks up the functions of library.def. */
#pragma once

#include "base/map.h"
#include "base/vector.h"

#include <stdbool.h>

#define MOST_PASSED 3

/* How often a function calls back each function that it is given. */
typedef enum {
    CALLS_ONCE,
    CALLS_TO_SORT,
    CALLS_TO_SEARCH,
    CALLS_FOR_EACH,
    CALLS_SELDOM,
    CALLS_FIRST_TIME, /* and never again */
} CallbackHabit;

typedef enum {
    RETURNS_ANYTHING,
    RETURNS_ZERO,
    RETURNS_ONE,
    RETURNS_LENGTH, /* of the string that is its first argument */
    /* True the first time, with the ends of a range stored through its last two arguments. Without
     * a range of its own, it gives the second and third values that its caller was passed. */
    RETURNS_CHUNK,
} LibraryResult;

/* What a function brings in from outside the program, in its result or through its pointers. */
typedef enum {
    GIVES_NOTHING,
    GIVES_INPUT,  /* the next piece of a stream, or the next event */
    GIVES_NUMBER, /* one that text spells, or the size of a file */
    GIVES_OPTION,
} LibraryGift;

/* What the work of a call grows with. */
typedef enum {
    SIZE_UNLISTED, /* its cost is not known */
    SIZE_NONE,
    SIZE_VALUE,     /* an argument, or its product with the other */
    SIZE_LENGTH,    /* that of a string */
    SIZE_SHORTER,   /* the lesser of two lengths or values, at which it stops at the latest */
    SIZE_HELD,      /* what an object holds, which no argument states */
    SIZE_SORTED,    /* n log2 n, of an argument n */
    SIZE_SEARCHED,  /* log2 (n + 1) */
    SIZE_FORMATTED, /* the number of arguments after a format */
} LibrarySize;

#define MOST_COST_TERMS 3

/* A call takes `fixed` instructions, and `each` more for each unit of its size. */
typedef struct LibraryCost {
    double fixed, each;
    LibrarySize size;
    int argument, other;
    int usual; /* the size to suppose if it is not known */
    /* A stated cost may be a sum of such terms */
    const struct LibraryCost *next;
    int term; /* counted from 0 */
} LibraryCost;

/* Arguments are counted from 1, and 0 is none. */
typedef struct {
    const char *symbol;
    CallbackHabit calls;
    int items;               /* the argument that counts what is sorted or searched */
    int passes[MOST_PASSED]; /* the arguments that a callback gets, in order */
    LibraryResult returns;
    LibraryGift gives;
    bool only_reads; /* it writes through no argument that is a number's address */
    /* The argument at which a chunk starts; the next is its end. A callback finds the two at the
     * start of the data that it is passed. */
    int range;
    LibraryCost cost;
} LibraryFunction;

typedef struct {
    Map exact;                      /* from a symbol to its row */
    Ints patterns;                  /* the rows whose symbols have a * */
    VECTOR(LibraryFunction) stated; /* rows that are numbered after those of library.def */
} Library;

Library library_load(Arena *arena);

/* Gives a function a cost, and keeps what else is known of it. */
void library_state_cost(Arena *arena, Library *library, const char *symbol, LibraryCost cost);

/* A function that is not listed gets a row of defaults, whose symbol is NULL. */
const LibraryFunction *library_find(const Library *library, const char *symbol);
