/* Keeps recursions finite. The gain of one is how many calls each of its levels makes of the next.
 */
#pragma once

#include "ir/call_graph.h"

#define GAIN_ITERATIONS 40 /* enough, from a cold start */

/* By node of a call graph. `level` is kept, so that a later search starts near its answer. */
typedef struct {
    double *level, *entering, *again;
} GainSearch;

GainSearch gain_search_make(Arena *arena, const CallGraph *calls);

/* Never less than the true gain of component `c`, and nearer with more iterations. */
double recursion_gain(const CallGraph *calls, int c, const GainSearch *search, int iterations);

/* Multiplies the weights of the calls that close a cycle in the component. */
void recursion_damp(CallGraph *calls, int c, double damping);
