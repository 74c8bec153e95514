#include "estimate/estimate.h"

#include "base/text.h"
#include "estimate/calls.h"
#include "estimate/frequencies.h"
#include "estimate/heuristics.h"
#include "estimate/targets.h"

#include <math.h>

const char *const estimator_names[ESTIMATOR_COUNT] = {
#define ESTIMATOR(id, name, description) name,
#include "estimate/estimators.def"
#undef ESTIMATOR
};

const char *const estimator_descriptions[ESTIMATOR_COUNT] = {
#define ESTIMATOR(id, name, description) description,
#include "estimate/estimators.def"
#undef ESTIMATOR
};

bool estimator_find(const char *name, int count, EstimatorKind *kind, Error *error)
{
    int found = text_find(name, estimator_names, count);
    if (found >= 0) {
        *kind = found;
        return true;
    }
    Arena arena = {0};
    error_set(error, "unknown estimator '%s'; choose from %s", name,
              text_join(&arena, estimator_names, count, ", "));
    arena_free(&arena);
    return false;
}

static void guess(const Shape *shape, int block, const Estimator *estimator, double *weight)
{
    const Function *fn = shape->fn;
    if (estimator->kind == ESTIMATOR_WU_LARUS || estimator->kind == ESTIMATOR_HEURISTIC) {
        heuristics_weigh(shape, block, weight);
        return;
    }
    FOR_OUT (e, &fn->cfg, block)
        weight[e] = estimator->kind == ESTIMATOR_GCC && fn->gcc_guess ? fn->gcc_guess[e] : 1;
}

/* The open edges share what the facts left, in proportion to their guessed weights. */
static void close_block(const Shape *shape, int block, const Estimator *estimator, Odds *odds,
                        double *weight)
{
    const Graph *cfg = &shape->fn->cfg;
    double left = 1, total = 0;
    int open = 0;
    FOR_OUT (e, cfg, block) {
        open += odds->probability[e] == OPEN;
        left -= fmax(odds->probability[e], 0);
    }
    if (open > 1)
        guess(shape, block, estimator, weight);
    FOR_OUT (e, cfg, block)
        if (odds->probability[e] == OPEN)
            total += weight[e];
    FOR_OUT (e, cfg, block)
        if (odds->probability[e] == OPEN)
            odds->probability[e] = fmax(left, 0) * (total > 0 ? weight[e] / total : 1.0 / open);
}

Odds estimate_odds(Arena *arena, const Shape *shape, const Estimator *estimator)
{
    const Function *fn = shape->fn;
    bool uses_facts = estimator->kind != ESTIMATOR_WU_LARUS && estimator->kind != ESTIMATOR_GCC;
    Odds odds = odds_start(arena, fn);
    double *weight = NEW(arena, double, fn->cfg.edge_count);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        if (uses_facts)
            facts_apply(shape, b, &odds);
        close_block(shape, b, estimator, &odds, weight);
    }
    return odds;
}

void estimate_routines(Arena *arena, Program *program, const Estimator *estimator)
{
    program->estimator = estimator_names[estimator->kind];
    program->runs = 1;
    for (int r = 0; r < program->routines.count; r++) {
        Arena scratch = {0};
        Routine *routine = &program->routines.at[r];
        Shape shape = shape_analyze(&scratch, program, routine);
        Odds odds = estimate_odds(&scratch, &shape, estimator);
        routine->profile = frequencies_solve(arena, routine->fn, &odds);
        arena_free(&scratch);
    }
}

void estimate_program(Arena *arena, Program *program, const Estimator *estimator)
{
    estimate_routines(arena, program, estimator);
    program->arcs = targets_find(arena, program, estimator->kind != ESTIMATOR_WU_LARUS);
    calls_solve(program);
}
