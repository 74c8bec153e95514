/* What a statement does to a place that is being read. Only analysis/memory.c asks. */
#pragma once

#include "analysis/evolution.h"
#include "ir/values.h"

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

static inline bool is_data_pointer(const Node *node)
{
    return node->op == OP_ADDRESS || (node->type == TY_POINTER && !op_is_place(node->op));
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

static inline int64_t step_key(const Node *object)
{
    return (intptr_t)object + 1;
}

/* Of the calls in loops that may step the object which holds the place; or -1. */
static inline int first_step(const Read *read)
{
    return read->base
               ? map_find(&read->evolution->memo->last_store, NULL, step_key(read->base->node))
               : -1;
}

/* Whether a value is made before the read. One that a later pass makes may depend on the read. */
bool is_settled(const Read *read, const Node *node, int depth);

/* Whether a place or a pointer plainly lies within the same object as the place that is read. */
bool shares_root(const Read *read, const Node *node);

/* The same for a pointer that is passed or kept. A vector may also be what a getter returns. */
bool leads_to_place(const Read *read, const Node *node);

static inline bool reads_vector_end(const Read *read)
{
    return read->evolution->all->vectors.start.node && is_vector_end(read->access.place);
}

static inline bool reads_vector_finish(const Read *read)
{
    return reads_vector_end(read) && is_vector_finish(read->access.place);
}

/* vector_effects.c. The first two are for a read of a vector's finish. */
Access vector_start_access(const Evolutions *all, const Access *finish);
/* The finish, if a statement leaves the vector so many bytes long. `bytes` may be NULL. */
const Expression *vector_finish_after(const Read *read, const Node *call, const Expression *bytes);
/* For a member that may change the size. */
Effect vector_member_effect(const Read *read, const Node *call, VectorMember member,
                            bool wants_value);

/* What was read from a place, but unknown for the finish of an empty vector. */
const Expression *unless_empty(const Evolution *evolution, const Access *access,
                               const Expression *value);

/* Whether a store or a PHI keeps the vector's address, so that others may fill it. */
bool keeps_vector(const Read *read, const Node *statement);

Effect statement_effect(const Read *read, const Node *node, bool wants_value);

/* memory_read, with the fuel and the depth of the read that needs it. */
const Expression *read_at(const Evolution *evolution, const Access *access, int block,
                          int statement, int *fuel, int call_depth);
