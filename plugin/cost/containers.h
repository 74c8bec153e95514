/* Looks up the standard containers and algorithms of containers.def. */
#pragma once

#include "base/text.h"
#include "ir/program.h"

enum {
    FAMILY_VECTOR = 1 << 0,
    FAMILY_STRING = 1 << 1,
    FAMILY_DEQUE = 1 << 2,
    FAMILY_LIST = 1 << 3,
    FAMILY_ORDERED = 1 << 4,
    FAMILY_HASHED = 1 << 5,
    FAMILY_HEAP = 1 << 6,
    FAMILY_ADAPTOR = 1 << 7,
    FAMILY_ALGORITHM = 1 << 8, /* a function that is no member */
    FAMILY_STREAM = 1 << 9,
    FAMILY_REGEX = 1 << 10,
};

typedef enum {
    SHAPE_CONSTANT,
    SHAPE_LOGARITHM,
    SHAPE_SEARCH, /* linear, but it may stop early */
    SHAPE_LINEAR,
    SHAPE_SORTING,
} Shape;

/* What the cost grows with. */
typedef enum {
    SUBJECT_SELF,   /* the container that is the first argument */
    SUBJECT_SECOND, /* that which is the second */
    SUBJECT_GIVEN,  /* the container, count, string or range that the other arguments give */
    SUBJECT_TAIL,   /* the container, unless the position is its end */
    SUBJECT_MIDDLE, /* the same, unless it is either end */
    SUBJECT_PART,   /* the container from a position, or as much as a count allows */
    SUBJECT_RANGE,  /* from the first argument to the second */
    SUBJECT_JOINED, /* the strings that it does not take over */
} Subject;

/* What becomes of a size. */
typedef enum {
    SIZE_KEEPS = 0,
    SIZE_SHRINKS = 1 << 0,
    SIZE_GROWS = 1 << 1,
    SIZE_RESETS = 1 << 2,
} SizeEffect;

/* A call takes `fixed` instructions, and `each` more for each unit of its shape. */
typedef struct {
    int families;
    Shape shape;
    Subject subject;
    SizeEffect effect;
    double fixed, each;
    const char *names;
} StatedCost;

typedef struct {
    const StatedCost *cost; /* NULL if the standard is not taken to say */
    int family;             /* 0 unless it has a cost */
    const char *own;        /* its name without its class */
    const char *owner;
    const char *parameters; /* their types, from the opening bracket */
} StandardFunction;

typedef struct {
    Arena *arena;
    const Program *program;
    Map numbers; /* from a symbol */
    VECTOR(const StandardFunction *) found;
} Containers;

/* What a call within a routine calls. It has empty names unless it is of namespace std. */
const StandardFunction *containers_find(Containers *containers, int routine, const Node *call);

/* The offset in its container of the field of libstdc++ that gives the size; or -1. */
int container_size_offset(const Node *place);
