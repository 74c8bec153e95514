/* The flow equations of graph/flow.h, for one graph whose weights keep changing, and their
 * transpose. The order of elimination is planned once. A pivot is found by subtraction, so this is
 * for searching, and flow_solve for the answer. */
#pragma once

#include "graph/graph.h"

typedef struct Factors Factors;

/* NULL if the graph is so tangled that a solution would cost far more than a pass over it. */
Factors *factors_plan(Arena *arena, const Graph *graph, const Components *components);

/* `weight` is by edge. */
void factors_update(Factors *factors, const double *weight);

/* Turns each node's source into its flow. */
void factors_forward(const Factors *factors, double *values);

/* Turns what a visit of each node earns into what it and all later visits earn. */
void factors_backward(const Factors *factors, double *values);
