/* What a statement does to a place that is being read. Only analysis/memory.c asks. */
#pragma once

#include "analysis/evolution.h"

#define MOST_STORES 32 /* of one place, looked at to tell where it changes */

typedef enum {
    EFFECT_NONE,
    EFFECT_DOUBTFUL, /* it could write there, but a loop's bound is supposed to stay put */
    EFFECT_WRITES,
} EffectKind;

typedef struct {
    EffectKind kind;
    const Expression *value; /* what it writes, if that is known */
} Effect;

typedef struct {
    const Evolution *evolution;
    Access access;
    const Atom *base;     /* what the address is a constant offset from, or NULL */
    int block, statement; /* where it is read */
    int *fuel;
    int call_depth;
    int loop; /* the innermost one around the read that stores to the place, or -1 */
} Read;

static inline bool is_variable(const Atom *atom)
{
    return atom && atom->kind == ATOM_ADDRESS;
}

static inline int64_t store_key(const MemoryLocation *location, const Node *root)
{
    return location ? (intptr_t)location : (intptr_t)root;
}

/* Of the stores in loops to a place of this kind; or -1. */
static inline int first_store(const Read *read)
{
    return map_find(&read->evolution->memo->last_store, NULL,
                    store_key(read->access.location, read->base ? read->base->node : NULL));
}

/* The variable, or the pointer value, that a place or a pointer lies within. */
const Node *root_of(const Function *fn, const Node *node);

Effect statement_effect(const Read *read, const Node *node, bool wants_value);

/* memory_read, with the fuel and the depth of the read that needs it. */
const Expression *read_at(const Evolution *evolution, const Access *access, int block,
                          int statement, int *fuel, int call_depth);
