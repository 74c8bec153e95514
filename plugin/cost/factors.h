/* A figure as a product, each of whose factors is one thing in the source. */
#pragma once

#include "analysis/loop_sites.h"
#include "estimate/grounds.h"

typedef enum {
#define FACTOR(id, name) FACTOR_##id,
#include "cost/factors.def"
#undef FACTOR
    FACTOR_KINDS
} FactorKind;

/* A routine and its share of something. -1 stands for what is outside the program. */
typedef struct {
    int routine;
    double share;
} Part;

typedef struct {
    FactorKind kind;
    double value;
    Evidence evidence;
    int routine; /* that holds it */
    Location place;

    int count;                /* of tests, sites or callers */
    int edge;                 /* of a branch or of tests: the way that the chief test goes */
    int reached;              /* of the same: the block that they lead to */
    const BranchSite *branch; /* that the chief test is part of, or NULL */
    bool holds;               /* whether that condition does */
    int loop;                 /* of a loop; for work, the one whose pass it is, or -1 */
    const LoopSite *site;     /* of a loop, or NULL */
    bool is_endless;
    int arc;            /* of a call */
    VECTOR(Part) parts; /* the other callers, by their shares of all calls, greatest first */
    double library;     /* of work: the share that library calls do */
} ChainFactor;

typedef VECTOR(ChainFactor) ChainFactors;

/* A routine's loops and conditions. */
typedef struct {
    const ProgramProfile *program;
    int routine;
    BranchSites branches;
    LoopSites loops;
    const LoopGround *grounds;
} Outline;

/* Each is made when first asked for. Set `arena` and `program`, and zero the rest. */
typedef struct {
    Arena *arena;
    const ProgramProfile *program;
    SourceText text;
    const Outline **of; /* by routine */
} Outlines;

const Outline *outline_of(Outlines *outlines, int routine);

/* Each adds the branches and loops that lead from one call of the routine to the runs of a block,
 * of a loop's body, or to the calls of an arc. What is asked for must run. */
void factors_to_block(Arena *arena, const Outline *outline, int block, ChainFactors *factors);
void factors_to_body(Arena *arena, const Outline *outline, int loop, ChainFactors *factors);
void factors_to_arc(Arena *arena, const Outline *outline, int arc, ChainFactors *factors);

/* A test's edge as a factor, whose value is its probability. */
ChainFactor edge_factor(const Outline *outline, int edge);

double factors_product(ChainFactors factors);
