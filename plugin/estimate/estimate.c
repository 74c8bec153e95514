#include "estimate/estimate.h"

#include "base/text.h"
#include "estimate/arguments.h"
#include "estimate/calls.h"
#include "estimate/frequencies.h"
#include "estimate/heuristics.h"
#include "estimate/learned/predict.h"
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

/* What decides the edges that no fact does. */
typedef struct {
    const Estimator *estimator; /* NULL if the weights are given */
    const double *given;        /* by edge, or NULL for equal weights */
    Scene scene;                /* for `learned`; made when first needed */
} Guesser;

static void guess(Arena *arena, const Shape *shape, int block, Guesser *guesser, double *weight)
{
    EstimatorKind kind = guesser->estimator ? guesser->estimator->kind : ESTIMATOR_UNIFORM;
    if (kind == ESTIMATOR_WU_LARUS || kind == ESTIMATOR_HEURISTIC) {
        heuristics_weigh(shape, block, weight);
    } else if (kind == ESTIMATOR_LEARNED) {
        if (!guesser->scene.shape)
            guesser->scene = scene_make(arena, shape);
        learned_weigh(&guesser->scene, guesser->estimator->model, block, weight);
    } else {
        FOR_OUT (e, &shape->fn->cfg, block)
            weight[e] = guesser->given ? guesser->given[e] : 1;
    }
}

/* The open edges share what the facts left, in proportion to their guessed weights. */
static Odds decide_odds(Arena *arena, const Shape *shape, bool uses_facts, Guesser guesser)
{
    const Graph *cfg = &shape->fn->cfg;
    Odds odds = odds_start(arena, shape->fn);
    double *weight = NEW(arena, double, cfg->edge_count), *probability = odds.probability;
    for (int b = 0; b < cfg->node_count; b++) {
        if (uses_facts)
            facts_apply(shape, b, &odds);
        double left = 1, total = 0;
        int open = 0;
        FOR_OUT (e, cfg, b) {
            open += probability[e] == OPEN;
            left -= fmax(probability[e], 0);
        }
        if (open > 1)
            guess(arena, shape, b, &guesser, weight);
        FOR_OUT (e, cfg, b)
            total += probability[e] == OPEN ? weight[e] : 0;
        FOR_OUT (e, cfg, b)
            if (probability[e] == OPEN)
                probability[e] = fmax(left, 0) * (total > 0 ? weight[e] / total : 1.0 / open);
    }
    return odds;
}

static bool uses_facts(const Estimator *estimator)
{
    return estimator->kind != ESTIMATOR_WU_LARUS && estimator->kind != ESTIMATOR_GCC;
}

Odds estimate_odds(Arena *arena, const Shape *shape, const Estimator *estimator)
{
    const double *given = estimator->kind == ESTIMATOR_GCC ? shape->fn->gcc_guess : NULL;
    return decide_odds(arena, shape, uses_facts(estimator),
                       (Guesser){.estimator = estimator, .given = given});
}

Odds estimate_odds_again(Arena *arena, const Shape *shape, const double *guesses)
{
    return decide_odds(arena, shape, true, (Guesser){.given = guesses});
}

void estimate_routines(Arena *arena, Program *program, const Estimator *estimator)
{
    program->estimator = estimator_names[estimator->kind];
    program->runs = 1;
    if (estimator->kind == ESTIMATOR_LEARNED && !program->survey)
        program->survey = survey_make(arena, program, estimator->model);
    for (int r = 0; r < program->routines.count; r++) {
        Arena scratch = {0};
        Routine *routine = &program->routines.at[r];
        Shape shape = shape_analyze(&scratch, program, routine);
        Odds odds = estimate_odds(&scratch, &shape, estimator);
        routine->profile = frequencies_solve(arena, routine->fn, &odds);
        arena_free(&scratch);
    }
}

/* The paper knows only direct calls. */
static Arcs find_shares(Arena *arena, const Program *program, const Estimator *estimator)
{
    if (estimator->kind == ESTIMATOR_WU_LARUS)
        return targets_direct(arena, program);
    Arena scratch = {0};
    Supply supply = program->survey ? program->survey->supply : supply_find(&scratch, program);
    supply.program = program;
    Arcs shares = targets_find(arena, &supply);
    arena_free(&scratch);
    return shares;
}

void estimate_program(Arena *arena, Program *program, const Estimator *estimator)
{
    double gain =
        estimator->kind == ESTIMATOR_LEARNED ? estimator->model->recursion_gain : RECURSION_GAIN;
    estimate_routines(arena, program, estimator);
    Arcs shares = find_shares(arena, program, estimator);
    program->arcs = (Arcs){COPY(arena, shares.at, shares.count), shares.count, shares.count};
    calls_solve(program, shares, gain);
    if (uses_facts(estimator)) {
        arguments_bind(arena, program, shares);
        calls_solve(program, shares, gain);
    }
}
