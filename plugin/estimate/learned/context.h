/* One function, measured once so that each of its branches can be described in constant time. */
#pragma once

#include "estimate/learned/features.h"
#include "estimate/learned/summary.h"

/* What some blocks hold. */
typedef struct {
    int blocks, instructions, calls, stores, loops, returns, messages;
    int height;   /* the deepest nest of loops, callees' included */
    int reads;    /* the greatest of its calls' */
    double owned; /* the most code that is reached only through one callee */
    double work;  /* of the costliest callee */
} Region;

typedef struct {
    Region body;
    int exits;
    int64_t length; /* of the shortest array that a variable of its head indexes, or 0 */
} LoopContext;

typedef struct {
    const FunctionAnalysis *analysis;
    const Function *fn;
    const ValueFlow *flow;
    const ProgramSummary *whole;
    const FunctionSummary *summary;
    int routine;
    Region *dominated; /* by block: it and all that it dominates */
    LoopContext *loops;
    int *main_ends; /* by loop: the tests that end it, if it is a main loop; or else 0 */
    int *uses;      /* by node */
} FunctionContext;

FunctionContext context_make(Arena *arena, const FunctionAnalysis *analysis,
                             const ProgramSummary *whole);

/* The summary of what a call names, or NULL. */
const FunctionSummary *callee_summary(const FunctionContext *context, const Node *call);

/* Whether control can enter the edge's target in no other way, but by going round a loop. */
bool edge_owns_target(const FunctionContext *context, int edge);

/* Looks through arithmetic, pointers and subscripts for something with a name. */
const Node *named_source(const Function *fn, const Node *node);

/* main_loop.c: a main loop serves jobs until there are no more. This gives `main_ends`. */
int *main_loops_find(Arena *arena, const FunctionContext *context);

/* The edge by which a block ends a main loop, or -1. */
int main_loop_end(const FunctionContext *context, int block);

/* The walk of a loop's variable along links. `link` is NULL if there is none. */
typedef struct {
    const Node *start, *link;
} Chain;

Chain loop_chain(const FunctionAnalysis *analysis, int loop);

/* The parts of a description, each in a file of its own. `relation` is the setting of words. */
void describe_operand(Features *features, const FunctionContext *context, const Node *operand,
                      int block, const char *relation, bool is_left);
void describe_origins(Features *features, OriginSet set);
void describe_names(Features *features, const FunctionContext *context,
                    const CanonicalCondition *condition);
void describe_values(Features *features, const FunctionContext *context,
                     const CanonicalCondition *condition, const char *relation);
void describe_flag(Features *features, const FunctionContext *context,
                   const CanonicalCondition *condition);
void describe_side(Features *features, const FunctionContext *context, int edge,
                   const CanonicalCondition *condition);
void describe_loop(Features *features, const FunctionContext *context, int block);
void describe_history(Features *features, const FunctionContext *context, int block,
                      const CanonicalCondition *condition, const char *relation);
