/* Numbers the acyclic paths of a function (Ball and Larus 1996).
 *
 * A path starts at the entry or after a cut edge, and ends by leaving the function or on a cut
 * edge. Back edges are cut, and so is any edge that would make the numbers too large. The numbers
 * depend on nothing but the CFG, so estimated and measured paths share them, and they are part of
 * the counts format.
 *
 * Abnormal edges are on no path. A longjmp leaves one unfinished, and another starts where it
 * lands. */
#pragma once

#include "base/vector.h"
#include "ir/function.h"

/* Every number is exact as a double, and so in any reader of JSON. */
#define MOST_PATHS (UINT64_C(1) << 53)
#define NO_START UINT64_MAX

/* A path's number is that of its start plus the values of its edges. The entry's start is 0. */
typedef struct {
    const Function *fn;
    uint64_t count;
    bool *cut;       /* by edge */
    uint64_t *value; /* by edge */
    uint64_t *start; /* by block: that of paths that begin there, not at the entry; or NO_START */
    int *order;      /* the blocks, so that edges that are not cut lead forwards */
} Numbering;

Numbering numbering_make(Arena *arena, const Function *fn);

static inline bool edge_is_on_paths(const Function *fn, int edge)
{
    return fn->kinds[edge] != KIND_ABNORMAL;
}

/* Whether no edge leads on from the block. */
bool block_ends_paths(const Function *fn, int block);

/* Whether the edge is where a longjmp or a non-local goto lands. */
bool edge_is_landing(const Function *fn, int edge);

/* The block's first call that may return twice, or -1. */
int block_setjmp(const Function *fn, int block);

typedef struct {
    Ints blocks;
    Ints edges;   /* the one out of each block; the last is a cut edge, or is missing */
    bool entered; /* it starts at the function's entry */
} Route;

/* The path of that number, as far as `call` unless that is -1. No blocks if there is none. */
Route numbering_route(Arena *arena, const Numbering *numbering, uint64_t id, int call);
