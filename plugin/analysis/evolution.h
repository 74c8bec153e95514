/* Scalar evolution: each integer or pointer as an expression in the function's parameters, in what
 * memory holds, and in the variables of its loops. Those variables are chains of recurrences
 * (Bachmann, Wang and Zima 1994), as in GCC and LLVM.
 *
 * What follows from SSA form alone is proved. What passes through memory or comes back from a call
 * is supposed. A value is worked out when it is first asked for, and then kept.
 * evolution.c follows values, phis.c PHIs, memory.c loads and translation.c calls; each needs the
 * others. */
#pragma once

#include "analysis/cfg_info.h"
#include "analysis/expression.h"
#include "analysis/library.h"
#include "analysis/stated.h"
#include "analysis/vectors.h"
#include "analysis/writes.h"

typedef struct Evolution Evolution;
typedef struct Memo Memo;

/* What the evolutions of a program's routines share. */
typedef struct {
    Arena *arena; /* for the expressions */
    const ValueFlow *flow;
    const Library *library;
    const Stated *stated;
    const WriteSet *writes;
    Vectors vectors;
    Evolution *routines;
    int64_t *sizes; /* by location, for sizes.c */
    int depth;      /* of the questions in progress */
} Evolutions;

struct Evolution {
    Evolutions *all;
    int routine;
    const Function *fn;
    const CfgInfo *cfg;
    const Expression **values; /* by node, so far */
    Memo *memo;
};

struct Memo {
    Map numbers; /* from the hash of a question to its answer */
    VECTOR(const Expression *) answers;
    bool has_stores; /* the next two are made */
    Map last_store;  /* from what a store writes, or a stepping call is given, to the last such */
    int *earlier_store; /* by node: the one before it, or -1 */
};

/* A place in memory, as it is asked about. */
typedef struct {
    const Expression *address;
    const MemoryLocation *location; /* may be NULL */
    IntegerType type;
    const Function *fn; /* these two only name it */
    const Node *place;
} Access;

/* How a loop's variable changes. Any of these may be NULL. */
struct Recurrence {
    const Expression *start, *next; /* at the first pass, and at the one after this */
    const Expression *step;         /* next less the variable, if the loop does not change that */
    const Expression *closed;       /* with a step: the variable in terms of loop counters */
    bool is_autonomous;             /* `next` depends on nothing else that the loop changes */
    bool is_known;                  /* the above have been worked out */
    Access access;                  /* of a variable in memory; else its address is NULL */
    const Expression *variable;
};

/* `cfgs` is by routine. */
Evolutions *evolutions_make(Arena *arena, const ValueFlow *flow, const Library *library,
                            const Stated *stated, const CfgInfo *const *cfgs);

/* The value of an integer or a pointer of at most 64 bits, and NULL for any other node. */
const Expression *evolution_value(const Evolution *evolution, const Node *node);

/* 1 where an `if` goes its true way, or the value of a switch. NULL for other blocks. */
const Expression *evolution_test(const Evolution *evolution, int block);

const Expression *evolution_address(const Evolution *evolution, const Node *place);

/* Whether the value is the same whatever the input, by proof or by supposition. */
bool evolution_constant(const Evolution *evolution, const Node *node, int64_t *value);

/* `phi` is an ATOM_PHI. */
const Recurrence *evolution_recurrence(const Evolution *evolution, const Atom *phi);

/* Puts each variable that has a step in terms of loop counters. */
const Expression *evolution_expand(const Evolution *evolution, const Expression *a);

/* Whether the value can change from one pass of a loop to the next. */
bool evolution_varies(const Evolution *evolution, const Expression *a, int loop);

/* What one pass of a loop adds to a value, supposing that nothing wraps and that inner loops stand
 * still. NULL if that changes from pass to pass, or is unknown. */
const Expression *evolution_stride(const Evolution *evolution, const Expression *a, int loop);

/* An expression of a callee in its caller's terms, just before the call; NULL unless it is made of
 * parameters and of memory at the callee's entry. The call may be one that calls back. */
const Expression *evolution_translate(const Evolution *caller, const Node *call,
                                      const Expression *a);

/* memory.c: what a place holds before a statement, which may be one past the last of its block. */
const Expression *memory_read(const Evolution *evolution, const Access *access, int block,
                              int statement);

/* The same just before a statement that uses it. A vector that seems empty there has more likely
 * been filled in a way that was not seen, so its finish is unknown. */
const Expression *memory_used(const Evolution *evolution, const Access *access, const Node *user);

/* The size in bytes of a vector, if a block tests whether that is full; or NULL. */
const Expression *vector_bytes_tested(const Evolution *evolution, int block);

/* The stated value of a place, or NULL. */
const Expression *memory_stated(const Evolution *evolution, const Access *access);

/* The value of a parameter at the entry. `named` is a node of it. */
const Expression *evolution_parameter(const Evolution *evolution, const Node *named,
                                      IntegerType type);

/* A stated value as a type holds it, or NULL if it is of another kind. */
const Expression *evolution_stated(const Evolution *evolution, StatedValue stated, StatedKind kind,
                                   IntegerType type);

/* A new ATOM_PHI of a loop, for a PHI statement or for a place in memory. */
const Expression *evolution_variable(const Evolution *evolution, int loop, const Node *phi,
                                     const Access *access);

/* The value of a PHI, or NULL. */
const Expression *evolution_merged(const Evolution *evolution, const Node *phi);

/* The answer kept for a question, which is `fresh` if there was none. */
const Expression *evolution_remembered(const Evolution *evolution, uint64_t question,
                                       const Expression *fresh);

/* Whether a call that RETURNS_CHUNK is the first, and not one that asks for more. */
bool evolution_gives_chunk(const Evolution *evolution, const Node *call);

/* A node's value as another type holds it. */
const Expression *evolution_converted(const Evolution *evolution, const Node *from, IntegerType to);

/* The only statement by which the function returns, or NULL. */
const Node *evolution_return(const Evolution *evolution);

/* Guards against questions that go too deep: if this is true, evolution_leave must follow. */
bool evolution_enter(const Evolution *evolution);

static inline void evolution_leave(const Evolution *evolution)
{
    evolution->all->depth--;
}

static inline const Routine *evolution_routine(const Evolution *evolution)
{
    return &evolution->all->flow->program->routines.at[evolution->routine];
}
