#include "estimate/estimate.h"

#include "analysis/reachability.h"
#include "base/parallel.h"
#include "base/text.h"
#include "estimate/bindings.h"
#include "estimate/branches.h"
#include "estimate/calls.h"
#include "estimate/correction/correction.h"
#include "estimate/frequencies.h"
#include "estimate/heuristics.h"
#include "estimate/learned/predict.h"
#include "estimate/once.h"
#include "estimate/shares.h"
#include "estimate/unreached.h"
#include "estimate/wanted.h"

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

static Facts facts_of(const Estimator *estimator)
{
    return (Facts){estimator->kind != ESTIMATOR_WU_LARUS && estimator->kind != ESTIMATOR_GCC,
                   estimator->only_proved, DOUBT};
}

static void weigh_by_heuristics(const void *nothing, const FunctionAnalysis *analysis, int block,
                                double *weight)
{
    (void)nothing;
    heuristics_weigh(analysis, block, weight);
}

typedef struct {
    FunctionContext context;
    const Model *model;
} Learner;

static void weigh_by_model(const void *knowledge, const FunctionAnalysis *analysis, int block,
                           double *weight)
{
    const Learner *learner = knowledge;
    (void)analysis;
    learned_weigh(&learner->context, learner->model, block, weight);
}

BranchProbabilities estimate_branches(Arena *arena, const FunctionAnalysis *analysis,
                                      const Estimator *estimator, const ProgramSummary *summary)
{
    Guesser guesser = {weigh_as_given, NULL};
    Learner learner = {.model = estimator->model};
    if (estimator->kind == ESTIMATOR_GCC) {
        guesser.knowledge = analysis->fn->gcc_guess;
    } else if (estimator->kind == ESTIMATOR_WU_LARUS || estimator->kind == ESTIMATOR_HEURISTIC) {
        guesser.weigh = weigh_by_heuristics;
    } else if (estimator->kind == ESTIMATOR_LEARNED) {
        learner.context = context_make(arena, analysis, summary);
        guesser = (Guesser){weigh_by_model, &learner};
    }
    BranchProbabilities branches = branches_decide(arena, analysis, facts_of(estimator), guesser);
    for (int b = 0; estimator->kind == ESTIMATOR_LEARNED && b < analysis->fn->cfg.node_count; b++) {
        int end = main_loop_end(&learner.context, b);
        if (end >= 0 && !branches.fact[end] && !branches.fact[other_edge(analysis->fn, end)])
            branches.fact[end] = FACT_MAIN_LOOP;
    }
    return branches;
}

typedef struct {
    const ProgramAnalysis *analysis;
    const Estimator *estimator;
    const ProgramSummary *summary;
    const bool *is_wanted;
    Profile *profiles;
} Estimation;

static void estimate_one(Arena *arena, void *context, int r)
{
    const Estimation *all = context;
    if (all->is_wanted && !all->is_wanted[r]) {
        all->profiles[r] = all->summary->summaries[r].first;
        return;
    }
    Arena scratch = {0};
    const FunctionAnalysis *function = &all->analysis->functions[r];
    BranchProbabilities branches =
        estimate_branches(&scratch, function, all->estimator, all->summary);
    all->profiles[r] = frequencies_solve(arena, function->fn, &branches);
    arena_free(&scratch);
}

/* By routine. Given `is_wanted`, the others keep the rough estimate of the summary. */
static Profile *estimate_each(Arena *arena, const ProgramAnalysis *analysis,
                              const Estimator *estimator, const ProgramSummary *summary,
                              const bool *is_wanted)
{
    int count = analysis->program->routines.count;
    Estimation all = {analysis, estimator, summary, is_wanted, NEW(arena, Profile, count)};
    parallel_for(arena, count, estimate_one, &all);
    return all.profiles;
}

/* What the model is told of the whole program rests on the heuristics' guess. */
static const ProgramSummary *summarize(Arena *arena, const ProgramAnalysis *analysis)
{
    Arena scratch = {0};
    CallTargets targets = targets_find(&scratch, analysis, NULL);
    const ProgramSummary *summary = program_summarize(
        arena, origins_find(arena, analysis), shares_find(&scratch, &targets, NULL).arcs,
        estimate_each(arena, analysis, &(Estimator){.kind = ESTIMATOR_HEURISTIC}, NULL, NULL));
    arena_free(&scratch);
    return summary;
}

static ProgramProfile estimate_wanted(Arena *arena, const ProgramAnalysis *analysis,
                                      const Estimator *estimator, const bool *is_wanted)
{
    ProgramProfile program = program_profile_make(arena, analysis->program);
    program.analysis = analysis;
    program.estimator = estimator_names[estimator->kind];
    if (estimator->kind == ESTIMATOR_LEARNED)
        program.summary = summarize(arena, analysis);
    const Profile *profiles = estimate_each(arena, analysis, estimator, program.summary, is_wanted);
    for (int r = 0; r < program.routines.count; r++)
        program.routines.at[r].profile = profiles[r];
    return program;
}

ProgramProfile estimate_routines(Arena *arena, const ProgramAnalysis *analysis,
                                 const Estimator *estimator)
{
    return estimate_wanted(arena, analysis, estimator, NULL);
}

/* A sample of targets is drawn again once it is known how often each site runs, and so is the share
 * of what runs once. */
static ProgramProfile solve(Arena *arena, const ProgramProfile *local, const CallTargets *targets,
                            double gain, Shares *shares)
{
    ProgramProfile program = calls_solve(arena, local, shares->arcs, gain);
    if (!once_apply(arena, &program) && !shares->follow_runs)
        return program;
    if (shares->follow_runs)
        *shares = shares_find(arena, targets, &program);
    return calls_solve(arena, &program, shares->arcs, gain);
}

ProgramProfile estimate_program(Arena *arena, const ProgramAnalysis *analysis,
                                const double *entries, const Estimator *estimator)
{
    /* The paper knows only direct calls. */
    CallTargets targets = estimator->kind == ESTIMATOR_WU_LARUS
                              ? targets_direct(arena, analysis)
                              : targets_find(arena, analysis, entries);
    const bool *is_wanted = estimator->only_running && estimator->kind == ESTIMATOR_LEARNED
                                ? routines_wanted(arena, analysis->program, &targets, entries)
                                : NULL;
    ProgramProfile program = estimate_wanted(arena, analysis, estimator, is_wanted);
    program.only_running = estimator->only_running;
    for (int r = 0; r < program.routines.count; r++)
        program.routines.at[r].entries = entries[r] > 0 ? entries[r] : targets.entries[r];

    double gain =
        estimator->kind == ESTIMATOR_LEARNED ? estimator->model->recursion_gain : RECURSION_GAIN;
    Shares shares = shares_find(arena, &targets, NULL);
    program = solve(arena, &program, &targets, gain, &shares);
    if (facts_of(estimator).are_used) {
        program = bindings_apply(arena, &program, shares.arcs, facts_of(estimator));
        program = solve(arena, &program, &targets, gain, &shares);
    }
    /* The exported functions of a library, once each, are no run that could look right or wrong. */
    if (estimator->kind == ESTIMATOR_LEARNED && estimator->model->network.input_count &&
        (estimator->has_roots || analysis->stated.has_roots ||
         starts_at_main(analysis->program, entries))) {
        program = correction_apply(arena, &program, estimator->model);
        program = solve(arena, &program, &targets, gain, &shares);
    }
    const uint8_t *unreached = unreached_find(arena, &program);
    for (int r = 0; r < program.routines.count; r++)
        program.routines.at[r].unreached = unreached[r];
    return program;
}
