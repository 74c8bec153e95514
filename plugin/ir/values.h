/* Reads what a value or a test means, looking through the copies and conversions of SSA form. */
#pragma once

#include "ir/function.h"

/* How many definitions any of these follows. */
#define VALUE_DEPTH 12

/* What `node` is a copy, a conversion or a __builtin_expect of. */
const Node *value_origin(const Function *fn, const Node *node);

/* The variable or dereference that a field or an element is part of. */
const Node *place_root(const Function *fn, const Node *place);

/* base + offset. The base is NULL for a constant, and a variable for an address within it. */
typedef struct {
    const Node *base;
    int64_t offset;
} Affine;

Affine value_affine(const Function *fn, const Node *node);
bool value_constant(const Function *fn, const Node *node, int64_t *value);

/* Multiplies, divides or shifts two constants; false if `op` is another, or the result undefined.
 */
bool value_fold(int op, int64_t a, int64_t b, int64_t *result);

/* The __builtin_expect that `node` is a copy of, or NULL. */
const Node *value_expect(const Function *fn, const Node *node, int64_t *expected);

__extension__ typedef __int128 Wide;

/* The number that `bits` stand for in the type of `typed`. */
Wide value_in_type(const Node *typed, int64_t bits);

/* The test of an `if`, with stored booleans undone: `t = a < b; if (t == 0)` is `a >= b`. */
typedef struct {
    Op op;
    const Node *left, *right;
    const Node *expect; /* a __builtin_expect that bears on it, or NULL */
    bool expected;      /* the outcome that `expect` names */
} Condition;

Condition condition_of(const Function *fn, const Node *test);

Op comparison_negate(Op op);
Op comparison_swap(Op op);
bool comparison_holds(Op op, Wide left, Wide right);
