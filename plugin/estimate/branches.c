#include "estimate/branches.h"

#include "estimate/fitting.h"

#include <math.h>

void weigh_as_given(const void *weights, const FunctionAnalysis *analysis, int block,
                    double *weight)
{
    FOR_OUT (e, &analysis->fn->cfg, block)
        weight[e] = weights ? ((const double *)weights)[e] : 1;
}

/* The open edges share what the facts left, in proportion to their guessed weights. */
BranchProbabilities branches_decide(Arena *arena, const FunctionAnalysis *analysis, Facts facts,
                                    Guesser guesser)
{
    const Graph *cfg = &analysis->fn->cfg;
    BranchProbabilities branches = probabilities_start(arena, analysis->fn);
    double *weight = NEW(arena, double, cfg->edge_count), *probability = branches.probability;
    for (int b = 0; b < cfg->node_count; b++) {
        facts_apply(analysis, b, facts, &branches);
        double left = 1, total = 0;
        int open = 0;
        FOR_OUT (e, cfg, b) {
            open += probability[e] == OPEN;
            left -= fmax(probability[e], 0);
        }
        if (open > 1)
            guesser.weigh(guesser.knowledge, analysis, b, weight);
        FOR_OUT (e, cfg, b)
            total += probability[e] == OPEN ? weight[e] : 0;
        FOR_OUT (e, cfg, b)
            if (probability[e] == OPEN)
                probability[e] = fmax(left, 0) * (total > 0 ? weight[e] / total : 1.0 / open);
    }
    stated_fit(analysis, &branches);
    return branches;
}
