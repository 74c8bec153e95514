/* Integer expressions: polynomials whose variables, the atoms, are what cannot be taken apart.
 *
 * An expression stands for a whole number, not for a bit pattern. Where the machine may wrap, it
 * says so with an atom, so it is exact for every input unless it is marked as supposed.
 *
 * Expressions never change. Their size is limited: a function that would pass the limit, or that
 * is given NULL, gives NULL, which means unknown. */
#pragma once

#include "analysis/value_flow.h"
#include "ir/integer.h"

#define MOST_FACTORS 4
#define MOST_TERMS 8
#define MOST_ATOMS 96 /* in one expression, counting those within atoms */

typedef struct Expression Expression;
typedef struct Recurrence Recurrence;

typedef enum {
    ATOM_VALUE,     /* whatever `node` last gave */
    ATOM_PARAMETER, /* `number` is its position */
    ATOM_ADDRESS,   /* of the variable `node` */
    /* What an address holds: at the function's entry if `number` is AT_ENTRY, or else after the
     * last thing that may have written there. A second operand is what it would hold, unless a call
     * that only might have changed it did so. */
    ATOM_LOAD,
    ATOM_LENGTH,    /* of the string at an address */
    ATOM_PHI,       /* a variable of loop `number`, at the start of a pass */
    ATOM_COUNTER,   /* the passes that loop `number` has finished since it was entered */
    ATOM_WRAP,      /* its operand, cut to its type */
    ATOM_OPERATION, /* `op` on two operands; a comparison has one, and compares it with 0 */
    ATOM_SELECT,    /* the second operand if the first is not 0, or else the third */
    ATOM_LOGARITHM, /* of its operand, to the base `number` and rounded up; only in formulas */
} AtomKind;

#define AT_ENTRY (-1)

typedef struct {
    uint8_t kind, op;
    IntegerType type; /* which bounds its value */
    int number;
    int block; /* where it takes a new value, apart from its operands' doing so; or -1 */
    int size;  /* in atoms */
    const Expression *operands[3];
    const Function *fn; /* these two give it a name; a load's node is its place */
    const Node *node;
    const MemoryLocation *location; /* of a load or an address; may be NULL */
    Recurrence *recurrence;         /* of a PHI: see evolution_recurrence */
    uint64_t hash;                  /* equal for equal atoms alone */
} Atom;

typedef struct {
    Wide coefficient;
    int degree;
    const Atom *factors[MOST_FACTORS]; /* sorted by hash */
} Term;

/* What an expression rests on, if it is not proved. */
enum {
    PREMISE_SUPPOSED = 1 << 0, /* that nothing wraps, or that memory is as it seems */
    PREMISE_STATED = 1 << 1,   /* a value of an assumptions file */
};

typedef uint8_t Premises;

struct Expression {
    Wide constant;
    const Term *terms; /* in a fixed order */
    int count, size;
    uint64_t hash; /* of the terms */
    Premises premises;
};

const Expression *expression_constant(Arena *arena, Wide value);

/* `identity` tells the atom from others with the same kind, number, type and operands. */
const Expression *expression_atom(Arena *arena, Atom atom, uint64_t identity);

/* An atom that is part of another expression. */
const Expression *expression_of(Arena *arena, const Atom *atom);

/* Whether it is made only of parameters, and of memory as the function finds it. */
bool atom_is_input(const Atom *atom);

/* a + factor * b */
const Expression *expression_add(Arena *arena, const Expression *a, Wide factor,
                                 const Expression *b);
const Expression *expression_offset(Arena *arena, const Expression *a, Wide offset);
const Expression *expression_scale(Arena *arena, const Expression *a, Wide factor);
const Expression *expression_multiply(Arena *arena, const Expression *a, const Expression *b);

/* Division, remainder, least, greatest or a bitwise operation, on values of `type`. */
const Expression *expression_operate(Arena *arena, Op op, IntegerType type, const Expression *a,
                                     const Expression *b);

/* 1 if `difference op 0`, or else 0. */
const Expression *expression_compare(Arena *arena, Op op, const Expression *difference);
const Expression *expression_select(Arena *arena, IntegerType type, const Expression *condition,
                                    const Expression *if_true, const Expression *if_false);
const Expression *expression_wrap(Arena *arena, IntegerType type, const Expression *a);
const Expression *expression_length(Arena *arena, const Expression *address);
const Expression *expression_suppose(Arena *arena, const Expression *a);
const Expression *expression_resting(Arena *arena, const Expression *a, Premises premises);

/* An expression with the same low bits, and no wrapping at that width or above. */
const Expression *expression_modulo(Arena *arena, const Expression *a, int bits);

/* The same, supposing that nothing wraps. A value that is cut to less than an int is meant to. */
const Expression *expression_unwrap(Arena *arena, const Expression *a);

/* Sets what takes an atom's place, which may be NULL, or returns false to keep the atom and look
 * at its operands. */
typedef bool Replacer(void *context, const Atom *atom, const Expression **replacement);
const Expression *expression_substitute(Arena *arena, const Expression *a, Replacer *replace,
                                        void *context);

typedef enum {
    VISIT_OPERANDS,
    VISIT_NEXT,
    VISIT_STOP,
} Visit;

/* Returns whether the visitor stopped. */
typedef Visit Visitor(void *context, const Atom *atom);
bool expression_visit(const Expression *a, Visitor *visit, void *context);

/* What expression_operate gives for two numbers; false if that is undefined. */
bool operation_fold(Op op, IntegerType type, Wide a, Wide b, Wide *result);

/* The pointer or the variable that an address lies in, or NULL. */
const Term *address_base(const Expression *address);

static inline bool expression_is_constant(const Expression *a)
{
    return a && a->count == 0;
}

/* Whether the two differ by a constant. */
static inline bool expressions_alike(const Expression *a, const Expression *b)
{
    return a && b && a->hash == b->hash;
}

static inline bool expressions_equal(const Expression *a, const Expression *b)
{
    return expressions_alike(a, b) && a->constant == b->constant;
}

/* The atom that the expression is, but for its constant; or NULL. */
static inline const Atom *expression_base(const Expression *a)
{
    return a && a->count == 1 && a->terms->degree == 1 && a->terms->coefficient == 1
               ? a->terms->factors[0]
               : NULL;
}
