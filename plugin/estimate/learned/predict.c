/* The mean probability of staying in a loop is ruled by the loops that hardly run, so it would make
 * every loop short. A second model, fitted to the logarithm of trip counts, says how long a loop is
 * if it runs. It has the more say, the surer the branch model is that this one does. */
#include "estimate/learned/predict.h"

#include "estimate/frequencies.h"
#include "estimate/learned/trees.h"

#include <math.h>

#define SUREST 12.0    /* log-odds; no guess is as certain as a fact */
#define STAY_CAUTION 3 /* chosen by cross-validation */

static double predict(Arena *arena, const Head *head, const Features *features)
{
    return fmax(fmin(head_predict(head, head_columns(arena, head, features)), SUREST), -SUREST);
}

Prediction learned_predict(Arena *arena, const FunctionContext *context, const Model *model,
                           int block)
{
    Prediction prediction = {
        .edge = canonical_of(context->analysis, block).edge,
        .features = describe_branch(arena, context, block),
    };
    prediction.log_odds = predict(arena, &model->heads[HEAD_BRANCH], &prediction.features);
    if (prediction.log_odds > 0 && staying_edge(&context->analysis->cfg, block) >= 0) {
        double stays = predict(arena, &model->heads[HEAD_STAY], &prediction.features);
        double say = pow(2 * logistic(prediction.log_odds) - 1, STAY_CAUTION);
        prediction.lengthening = say * fmax(stays - prediction.log_odds, 0);
        prediction.log_odds += prediction.lengthening;
    }
    return prediction;
}

void learned_weigh(const FunctionContext *context, const Model *model, int block, double *weight)
{
    const Function *fn = context->fn;
    int end = main_loop_end(context, block);
    if (end >= 0) {
        weight[end] =
            1.0 / ENDLESS_PASSES / context->main_ends[context->analysis->cfg.loops.of[block]];
        weight[other_edge(fn, end)] = 1 - weight[end];
        return;
    }
    Arena arena = {0};
    if (block_ending(fn, block, OP_IF)) {
        int edge = canonical_of(context->analysis, block).edge;

        weight[edge] = logistic(learned_predict(&arena, context, model, block).log_odds);
        weight[other_edge(fn, edge)] = 1 - weight[edge];
        arena_free(&arena);
        return;
    }
    FOR_OUT (e, &fn->cfg, block) {
        weight[e] = 1;
        if (block_is_multiway(fn, block)) {
            Features features = describe_way(&arena, context, e);
            weight[e] = exp(predict(&arena, &model->heads[HEAD_WAY], &features));
            arena_free(&arena);
        }
    }
}
