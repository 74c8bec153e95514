/* A function, as a CFG of statements in SSA form: a small copy of GIMPLE that keeps what estimates
 * and features need. The plugin builds it, the unit file stores it, and every analysis reads it. */
#pragma once

#include "graph/graph.h"

#include <stdint.h>

typedef enum {
#define OP(id, spelling, kind, fields, added, operands) OP_##id,
#include "ir/ops.def"
#undef OP
    OP_COUNT
} Op;

enum {
    HAS_TYPE = 1 << 0,
    HAS_FLAGS = 1 << 1,
    HAS_LINE = 1 << 2,
    HAS_NAME = 1 << 3,
    HAS_KEY = 1 << 4,
    HAS_NUMBER = 1 << 5,
    HAS_SIZE = 1 << 6,
    HAS_EXTRA = 1 << 7,
};

typedef enum {
    CLASS_VALUE,
    CLASS_PLACE,
    CLASS_MARKER, /* a statement that does no work */
    CLASS_MOVE,
    CLASS_UNARY,
    CLASS_ARITHMETIC,
    CLASS_BITWISE,
    CLASS_EXTREME,
    CLASS_COMPARISON,
    CLASS_OTHER,
    CLASS_CONTROL,
} OpClass;

typedef struct {
    const char *spelling;
    OpClass kind;
    int fields;
    int added; /* those of the fields that version 1 of the unit file lacks */
    int operands;
} OpInfo;

extern const OpInfo op_info[OP_COUNT];

/* Unit files store the values of the next five enumerations: add to them at the end. */
typedef enum {
    TY_VOID,
    TY_BOOL,
    TY_SIGNED,
    TY_UNSIGNED,
    TY_ENUM,
    TY_REAL,
    TY_POINTER,
    TY_CODE, /* a pointer to a function */
    TY_AGGREGATE,
    TY_VECTOR,
    TY_COUNT
} Type;

/* How an integer or a pointer behaves. */
enum {
    TYPE_IS_UNSIGNED = 1 << 0,
    TYPE_WRAPS = 1 << 1,        /* overflow is defined */
    TYPE_SIGN_UNKNOWN = 1 << 2, /* an enumeration in a unit file of version 1 */
};

enum {

    NODE_PARAMETER = 1 << 0, /* a local that is a parameter, whose position is its number */
    NODE_WRITES = 1 << 1,    /* asm, or a call whose result goes to memory */
    NODE_NORETURN = 1 << 2,
    NODE_COLD = 1 << 3,
    NODE_HOT = 1 << 4,
    NODE_PURE = 1 << 5,
    NODE_MALLOC = 1 << 6,
    NODE_BUILTIN = 1 << 7,
    NODE_RETURNS_TWICE = 1 << 8,
    NODE_SYSTEM = 1 << 9, /* a callee, a test or a field from a system header */
    /* An address at a known offset; a global that is read-only; a local that holds its number */
    NODE_CONSTANT = 1 << 10,
    NODE_VOLATILE = 1 << 11, /* a place; a goto that is `asm goto` */
    NODE_NOTHROW = 1 << 12,
    NODE_STATIC = 1 << 13, /* a global that is local to its unit */
};

typedef enum {
    HINT_UNLIKELY, /* [[unlikely]], or a cold label */
    HINT_LIKELY,
    HINT_GOTO, /* these three only record what the source said */
    HINT_CONTINUE,
    HINT_EARLY_RETURN,
    HINT_COUNT
} Hint;

typedef enum {
    KIND_TRUE,
    KIND_FALSE,
    KIND_CASE,
    KIND_COMPUTED,
    KIND_FALLTHROUGH,
    KIND_EH,
    KIND_ABNORMAL,
    KIND_COUNT
} EdgeKind;

extern const char *const edge_kind_names[KIND_COUNT];

/* A statement, or an operand that is not the result of one. See ops.def. */
typedef struct {
    uint8_t op, type;
    uint8_t behaviour; /* TYPE_ bits */
    uint8_t column;    /* 0 if unknown, and at most 255 */
    uint16_t bits;     /* the width of a scalar type */
    uint16_t flags;
    uint16_t file; /* an index into the function's `files` */
    int line;      /* 0 if unknown */
    int block;     /* -1 unless it is a statement */
    uint32_t size; /* of a place, in bytes; 0 if unknown */
    int extra;     /* one more than the index of a node, or 0 */
    int operand_count;
    int *operands; /* indices of nodes */
    const char *name, *key;
    int64_t number; /* for a call, its index in the function's `calls` */
} Node;

/* A range of values of a switch, and the edge that it takes. */
typedef struct {
    int edge;
    int64_t low, high;
} Case;

typedef enum {
    LINK_LOCAL,
    LINK_EXTERNAL, /* a body that is only for inlining; the real one is elsewhere */
    LINK_COMDAT,
    LINK_WEAK,
    LINK_GLOBAL,
    LINK_COUNT
} Linkage;

enum {
    FN_HIDDEN = 1 << 0,
    FN_CONSTRUCTOR = 1 << 1, /* runs at start-up or exit, without a call */
    FN_COLD = 1 << 2,
    FN_HOT = 1 << 3,
    FN_INLINE = 1 << 4,
    FN_SYSTEM = 1 << 5, /* defined in a system header */
    FN_ARTIFICIAL = 1 << 6,
    FN_KEPT = 1 << 7, /* by an attribute, for callers that the compiler does not see */
};

typedef struct {
    const char *name; /* NULL if it has none */
    uint8_t type, behaviour;
    uint16_t bits;
    uint32_t size;
    bool is_restrict;
} Parameter;

typedef struct {
    const char *name;      /* demangled */
    const char *symbol;    /* as the linker knows it */
    const char *signature; /* its type, spelt as indirect calls spell theirs */
    const char **files;    /* the first holds the definition */
    int file_count, line;
    Linkage linkage;
    unsigned flags;
    uint64_t checksum; /* ir/checksum.h describes both */
    uint64_t hash;
    Parameter *parameters; /* none in a unit file of version 1 */
    int parameter_count;

    Graph cfg;            /* block 0 runs first; entry and exit are left out */
    uint8_t *kinds;       /* by edge, an EdgeKind */
    int *first_statement; /* block b is nodes[first_statement[b]] up to that of block b + 1 */
    Node *nodes;          /* the statements in order, then the other operands */
    int node_count;
    Case *cases; /* sorted by edge */
    int case_count;
    int *calls; /* the nodes that are calls, in order */
    int call_count;
    double *gcc_guess; /* by edge, GCC's own probability; NULL unless instrumented */
} Function;

#define FOR_STATEMENTS(node, fn, block)                                                            \
    for (const Node *node = &(fn)->nodes[(fn)->first_statement[block]],                            \
                    *node##_end = &(fn)->nodes[(fn)->first_statement[(block) + 1]];                \
         node < node##_end; node++)

/* Derives each node's `block`, and the list of calls. */
void function_index(Arena *arena, Function *fn);

/* The block's last statement if that is `op`, or NULL. */
const Node *block_ending(const Function *fn, int block, Op op);

/* The block's first edge of a kind, or -1. */
int block_edge(const Function *fn, int block, EdgeKind kind);

/* The statement before which a path leaves a block, if it stops at `call`, which may be -1. */
int route_block_end(const Function *fn, int block, int call);

/* How many of the block's edges are not exceptional. */
int block_ways(const Function *fn, int block);

/* Where the block's only ordinary edge leads, or -1. */
int block_successor(const Function *fn, int block);

typedef struct {
    const Case *at;
    int count;
} CaseList;

/* The ranges of a switch that take an edge, lowest first. */
CaseList edge_cases(const Function *fn, int edge);

typedef struct {
    const char *file;
    int line;
} Location;

Location node_location(const Function *fn, const Node *node);
/* That of the block's first statement that has one; line 0 if none has. */
Location block_location(const Function *fn, int block);
/* That of the block's last statement that has one, or else the function's. */
Location branch_location(const Function *fn, int block);

/* The block that supplies a PHI's operand, or -1 for the function's entry. */
int phi_source(const Function *fn, const Node *phi, int operand);

/* The symbol that a call names, or NULL if it is indirect. */
const char *call_symbol(const Function *fn, const Node *call);

double node_real(const Node *node);

static inline const Node *node_operand(const Function *fn, const Node *node, int operand)
{
    return &fn->nodes[node->operands[operand]];
}

/* NULL if it has none. */
static inline const Node *node_extra(const Function *fn, const Node *node)
{
    return node->extra ? &fn->nodes[node->extra - 1] : NULL;
}

static inline int statement_count(const Function *fn)
{
    return fn->first_statement[fn->cfg.node_count];
}

static inline int edge_target(const Function *fn, int edge)
{
    return fn->cfg.edges[edge].to;
}

static inline bool edge_is_ordinary(const Function *fn, int edge)
{
    return fn->kinds[edge] != KIND_EH && fn->kinds[edge] != KIND_ABNORMAL;
}

static inline bool op_is_place(int op)
{
    return op_info[op].kind == CLASS_PLACE;
}

static inline bool op_is_comparison(int64_t op)
{
    return op >= 0 && op < OP_COUNT && op_info[op].kind == CLASS_COMPARISON;
}

static inline bool op_is_binary(int op)
{
    return op_info[op].kind == CLASS_ARITHMETIC || op_info[op].kind == CLASS_BITWISE;
}

static inline bool op_does_work(int op)
{
    return op_info[op].kind > CLASS_MARKER;
}

static inline bool type_is_integer(int type)
{
    return type >= TY_BOOL && type <= TY_ENUM;
}

static inline bool type_is_pointer(int type)
{
    return type == TY_POINTER || type == TY_CODE;
}
