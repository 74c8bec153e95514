/* Expressions as text, in the source's own names: "n*m", "g->rows - 1", "log2(n + 1)". */
#pragma once

#include "analysis/expression.h"

/* The parameter of an OpenMP region. Its fields are the source's variables, and are shown as those.
 */
#define OPENMP_DATA ".omp_data_i"

/* In a taskloop, two fields without names come first: the ends of its range. */
static inline const char *openmp_variable(const char *field, Wide offset)
{
    return field ? field : offset ? "end" : "start";
}

const char *formula_text(Arena *arena, const Expression *a);
const char *atom_text(Arena *arena, const Atom *atom);

/* The same, but a value is told from others of its variable by the number of its statement. */
const char *formula_numbered(Arena *arena, const Expression *a);

/* "i_7", or "_7" for a value that no variable takes. */
const char *statement_name(Arena *arena, const Function *fn, const Node *node);

const char *wide_text(Arena *arena, Wide value);
