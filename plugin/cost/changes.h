/* Which sizes a routine's statements make greater or smaller, or start afresh. */
#pragma once

#include "cost/extents.h"

#define MOST_PASSED_CHANGES 8 /* that a routine tells its callers of */

typedef struct {
    const Extent *extent; /* a container or a string */
    SizeEffect effect;
    int block;
    bool empties; /* it leaves the size 0 */
} Change;

typedef VECTOR(Change) Changes;

/* Those of one call. `known` is by routine: what changes_of_inputs gave, so far. */
void changes_add_call(const Sizer *sizer, const Changes *known, const Node *call, Changes *changes);

/* That of a store. From C++20, GCC turns a container's default constructor into a store of zeroes.
 */
void changes_add_store(const Sizer *sizer, const Node *store, Changes *changes);

/* Those that a caller can see. */
Changes changes_of_inputs(const Sizer *sizer, Changes changes);

/* SIZE_ bits. */
int changes_in_loop(const Sizer *sizer, Changes changes, const Extent *extent, int loop);

/* Whether the size is 0 whenever the loop is entered. */
bool changes_start_empty(const Sizer *sizer, Changes changes, const Extent *extent, int loop);

/* What routines do to counts and links, by the stores that they and their callees make. */
typedef struct {
    Arena *arena;
    const ProgramAnalysis *analysis;
    const Graph *calls; /* routine r is node r */
    Map numbers;        /* from a location */
    VECTOR(uint8_t *) effects;
} Stores;

/* SIZE_ bits for a variable or a field, which may be NULL, as the routine may be -1. */
int stores_of_routine(Stores *stores, const MemoryLocation *location, int routine);
int stores_in_loop(Stores *stores, const Sizer *sizer, const MemoryLocation *location, int loop);
