/* A graph with a node for each instruction, variable and constant, after ProGraML (Cummins and
 * others, 2021). docs/features.md gives the rules. */
#pragma once

#include "features/scope.h"
#include "features/vocabulary.h"

typedef enum {
    FLOW_CONTROL,
    FLOW_DATA,
    FLOW_CALL,
    FLOW_COUNT
} FlowKind;

extern const char *const flow_names[FLOW_COUNT];

typedef struct {
    Token token;
    int type;           /* a position in `type_words` */
    int function;       /* an index into the scope's routines, or -1 if they share it */
    int block, line;    /* -1 and 0 for none */
    const char *callee; /* this and `text` may be NULL */
    const char *text;
    double value;
    const Node *statement; /* of an instruction, or NULL */
} InstructionNode;

typedef struct {
    int from, to;
    FlowKind flow;
    int position;
    int user;     /* the instruction at whose runs it is used */
    int cfg_edge; /* of that instruction's function, or -1 */
    double share; /* of those runs, unless `cfg_edge` tells */
} InstructionEdge;

typedef struct {
    VECTOR(InstructionNode) nodes;
    VECTOR(InstructionEdge) edges;
    int **first; /* by function, then by block: its first instruction */
} InstructionGraph;

/* The instructions come first, by function and in order. */
InstructionGraph instruction_graph(Arena *arena, const Scope *scope);
