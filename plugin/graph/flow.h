/* Solves the flow equations of a weighted graph, for blocks and for calls alike:
 *
 *     flow(v) = source(v) + the sum, over edges e from u to v, of flow(u) * weight(e)
 */
#pragma once

#include "graph/graph.h"

/* Flows saturate here, so that the product of two of them is still finite. */
#define FLOW_MAX 1e150

typedef struct {
    const double *weight; /* by edge */
    const double *source; /* by node */
    /* By node, the share of its flow that takes no edge. Given this, a node's weights and its leak
     * sum to 1, and the solver never subtracts. NULL if weights are not probabilities. */
    const double *leak;
    /* How many updates elimination may spend on one component; 0 for the default. */
    double work_limit;
    const Components *components; /* the graph's, or NULL to have them found */
} FlowProblem;

typedef struct {
    double *node;
    bool approximate; /* the work limit was reached */
} Flow;

/* Every cycle must lose some of its flow. One that does not gets FLOW_MAX. */
Flow flow_solve(Arena *arena, const Graph *graph, const FlowProblem *problem);
