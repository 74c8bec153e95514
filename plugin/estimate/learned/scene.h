/* One function, measured once so that each of its branches can be described in constant time. */
#pragma once

#include "estimate/learned/clues.h"
#include "estimate/learned/survey.h"

/* What some blocks hold. */
typedef struct {
    int blocks, instructions, calls, stores, loops, returns, messages;
    int height;   /* the deepest nest of loops, callees' included */
    double owned; /* the most code that is reached only through one callee */
    double work;  /* of the costliest callee */
} Region;

typedef struct {
    Region body;
    int exits;
    int64_t length; /* of the shortest array that a variable of its head indexes, or 0 */
} LoopScene;

typedef struct {
    const Shape *shape;
    const Function *fn;
    const Survey *survey;
    const Summary *summary;
    int routine;
    Region *dominated; /* by block: it and all that it dominates */
    LoopScene *loops;
    int *uses; /* by node */
} Scene;

Scene scene_make(Arena *arena, const Shape *shape);

/* The summary of what a call names, or NULL. */
const Summary *callee_summary(const Scene *scene, const Node *call);

/* Whether control can enter the edge's target in no other way, but by going round a loop. */
bool edge_owns_target(const Scene *scene, int edge);

/* The parts of a description, each in a file of its own. `relation` is the setting of words. */
void describe_operand(Clues *clues, const Scene *scene, const Node *operand, int block,
                      const char *relation, bool is_left);
void describe_names(Clues *clues, const Scene *scene, const Question *question);
void describe_values(Clues *clues, const Scene *scene, const Question *question,
                     const char *relation);
void describe_side(Clues *clues, const Scene *scene, int edge, const Question *question);
void describe_loop(Clues *clues, const Scene *scene, int block);
void describe_history(Clues *clues, const Scene *scene, int block, const Question *question,
                      const char *relation);
