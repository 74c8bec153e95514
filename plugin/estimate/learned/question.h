/* The test of an `if`, put the same way however it was written. */
#pragma once

#include "estimate/shape.h"
#include "ir/values.h"

/* Whether `left op right`. The model predicts the edge that is taken if so: the one that stays in
 * a loop, or else that of ==, < or >. Against a constant, <= and > become < and >=. */
typedef struct {
    int edge;
    Op op;
    const Node *left, *right;
    bool is_constant; /* the right one */
    int64_t constant;
} Question;

Question question_of(const Shape *shape, int block);

/* The question that holds when a comparison, which is a statement or a test, gives `outcome`. */
Question question_from(const Function *fn, Op op, const Node *left, const Node *right,
                       bool outcome);

/* The question that holds along an edge of an `if`. */
Question question_along(const Function *fn, int edge);

/* Whether a question against a constant holds for a value. */
bool question_holds(const Question *question, int64_t value);

/* The operator and the kind of right operand, such as "==0", "<small" or "!=variable". */
const char *question_relation(Arena *arena, const Question *question);

/* What a value is made from: its origin, but the place itself for a load. */
const Node *value_source(const Function *fn, const Node *node);

/* The form of a value down to `depth` operations, without names: "&(.(*),k)". */
const char *value_form(Arena *arena, const Function *fn, const Node *node, int depth);

/* Whether two values are computed alike, supposing that memory has not changed. */
bool values_alike(const Function *fn, const Node *a, const Node *b);
