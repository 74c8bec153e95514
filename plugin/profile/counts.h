/* What real runs counted, before it is matched to a program. */
#pragma once

#include "base/vector.h"
#include "graph/graph.h"
#include "profile/traces.h"

#include <stdbool.h>
#include <stdint.h>

#define ANOTHER_PROGRAM                                                                            \
    "counts no function of these inputs; give the units of the program that wrote it"

/* Enough to find a function again in a later build. */
typedef struct {
    const char *symbol;
    uint64_t checksum, hash;     /* as in Function */
    const char *source, *output; /* the absolute paths of its unit; NULL unless it is local */
} Identity;

/* What a counts file keeps of a block, for when its function has changed. */
typedef struct {
    uint32_t hash;
    int calls;
    bool ends_in_call;
} BlockOutline;

typedef struct {
    VECTOR(BlockOutline) blocks; /* none in version 1 */
    VECTOR(Edge) edges;
    VECTOR(uint8_t) kinds;
} Outline;

typedef struct {
    Identity function;
    Outline outline;
    const char *plan;
    int64_t *counts;
    int count;
    const char *path; /* of the file, for messages */
} FunctionCounts;

/* How often an indirect call reached one function. */
typedef struct {
    Identity caller, callee; /* the callee's symbol is NULL if it is not instrumented */
    int call;
    int64_t count;
} TargetCount;

typedef struct {
    VECTOR(FunctionCounts) functions;
    VECTOR(TargetCount) targets;
    Traces traces; /* whose functions are indices of `traced` */
    VECTOR(Identity) traced;
    VECTOR(bool) alone;      /* by traced function: only its paths were counted, not its edges */
    const char *traces_path; /* of a file that has some, for messages */
    int runs;                /* processes, not counting forked ones */
    bool dropped;            /* the targets of some indirect calls were not recorded */
} Counts;
