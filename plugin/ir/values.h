/* How a value or a test is written, looking through the copies and conversions of SSA form. This
 * describes, and proves nothing: analysis/evolution.h knows what values are. */
#pragma once

#include "ir/integer.h"

/* How many definitions any of these follows. */
#define VALUE_DEPTH 12

/* What `node` is a copy, a conversion or a __builtin_expect of. */
const Node *value_origin(const Function *fn, const Node *node);

/* The variable or dereference that a field or an element is part of. */
const Node *place_root(const Function *fn, const Node *place);

/* The integer that `node` is a copy of, as it was written; false if it is none. */
bool value_literal(const Function *fn, const Node *node, int64_t *value);

/* What `node` is made from by adding or subtracting literals; NULL if it is one itself. */
const Node *value_base(const Function *fn, const Node *node);

/* The __builtin_expect that `node` is a copy of, or NULL. */
const Node *value_expect(const Function *fn, const Node *node, int64_t *expected);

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

/* The variable, or the pointer value, that a place or a pointer lies within. */
const Node *root_of(const Function *fn, const Node *node);

/* Whether a call is of a C++ constructor, which makes its first argument. */
bool call_constructs(const Function *fn, const Node *call);

/* Whether a store fills a whole object with zeroes, for which the IR has no value. */
bool store_clears(const Function *fn, const Node *store);
