/* Where the values of a program come from: its input, its options, or a count that it keeps. This
 * follows arithmetic as well as copies, so it says what a value may depend on, and proves nothing.
 */
#pragma once

#include "analysis/analysis.h"

typedef enum {
    ORIGIN_INPUT,  /* what was read, or how much */
    ORIGIN_NUMBER, /* a number that text spelt, or the size of a file */
    ORIGIN_LENGTH, /* that of a string */
    ORIGIN_TALLY,  /* something that the program counted up */
    ORIGIN_OPTION, /* the command line or the environment */
    ORIGIN_COUNT
} Origin;

#define NEAREST 6

/* For each Origin, NEAREST bits, of which one is lost at each store, call or return. */
typedef uint32_t OriginSet;

typedef struct {
    OriginSet *nodes;      /* by statement */
    OriginSet *parameters; /* these two by position: what is passed, */
    OriginSet *written;    /* and what the function writes through it */
    OriginSet result;
    uint8_t *gives;    /* by call: a LibraryGift */
    bool *is_optional; /* by block: it runs only to act on an option */
} RoutineOrigins;

typedef struct {
    const ProgramAnalysis *analysis;
    RoutineOrigins *routines;
    OriginSet *locations;
} Origins;

const Origins *origins_find(Arena *arena, const ProgramAnalysis *analysis);

OriginSet origins_of(const Origins *origins, int routine, const Node *value);

/* From 0, if the value does not come from there, to NEAREST. */
static inline int origin_nearness(OriginSet set, Origin origin)
{
    return __builtin_popcount(set >> origin * NEAREST & ((1u << NEAREST) - 1));
}
