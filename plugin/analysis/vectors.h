/* What the members of libstdc++'s std::vector do to its size. A vector begins with two pointers,
 * its start and its finish, which the analysis reads as any other memory. Only the members that
 * change them are too long to follow, so those are described here. */
#pragma once

#include "analysis/value_flow.h"

typedef enum {
    VECTOR_NO_MEMBER,
    VECTOR_KEEPS,
    VECTOR_EMPTY,   /* it is made so */
    VECTOR_COUNTED, /* it gets the size that the next argument is, */
    VECTOR_LISTED,  /* or that of an initializer list, */
    VECTOR_COPIED,  /* or that of another vector */
    VECTOR_PUSHES,
    VECTOR_POPS,
    VECTOR_CHANGES, /* in some other way */
} VectorChange;

typedef struct {
    uint8_t change;
    bool starts_anew;  /* the other members are supposed to leave the elements where they are */
    bool takes_others; /* it may move from a vector that it is given */
    int element;       /* its size in bytes */
} VectorMember;

typedef struct {
    const VectorMember *members; /* by routine */
    /* By routine: a bit for each parameter through which it may resize a vector, or that it keeps
     */
    const uint64_t *resized;
    Reference start; /* some vector's, as a place; its node is NULL if there is none */
} Vectors;

Vectors vectors_find(Arena *arena, const ValueFlow *flow);

/* The edge by which push_back finds its vector full, or -1. Its test starts with the finish. */
int vector_full_edge(const Function *fn, int block);

bool is_vector_start(const Node *place);
bool is_vector_finish(const Node *place);

static inline bool is_vector_end(const Node *place)
{
    return is_vector_start(place) || is_vector_finish(place);
}
