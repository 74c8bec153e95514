/* Why a function has its calls and its work, as factors that multiply to each. */
#pragma once

#include "cost/factors.h"
#include "cost/inclusive.h"
#include "ir/call_graph.h"

/* The best chain of calls to every routine. */
typedef struct {
    Outlines outlines;
    Costs costs;
    CallGraph calls;
    Graph arcs;     /* as arcs_graph has it */
    int *last_edge; /* by node of `calls`: that of its chain, or -1 */
    Search tree;    /* of those edges */
    const Evidence *roots, *arc_evidence;
} Chains;

/* `program` has its costs, and `roots` is from roots_evidence. */
Chains chains_find(Arena *arena, const ProgramProfile *program, const Evidence *roots);

/* They multiply to the invocations of the routine, which must have some. */
ChainFactors chain_factors(Arena *arena, Chains *chains, int routine);

/* What those rest on, all together. */
Evidence chains_evidence(const Chains *chains, int routine);
