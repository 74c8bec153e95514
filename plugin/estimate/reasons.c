#include "estimate/reasons.h"

#include "base/heap.h"
#include "base/text.h"
#include "estimate/learned/predict.h"
#include "estimate/learned/trees.h"

#include <math.h>

#define SHOWN_FEATURES 4
#define MOST_STEPS 24 /* from block to block, in search of a subject */

static void add_votes(Arena *arena, BranchReasons *reasons, const FunctionAnalysis *analysis,
                      int block)
{
    Votes votes = heuristics_vote(analysis, block);
    double probability = 0.5;
    for (int h = 0; h < HEURISTIC_COUNT; h++) {
        probability = heuristic_fold(probability, h, votes.of[h]);
        if (votes.of[h])
            PUSH(arena, reasons->list,
                 (Reason){REASON_HEURISTIC, votes.of[h] == VOTE_TRUE, probability, .heuristic = h});
    }
}

/* A name is in several bags, whole and word by word, and a test's form is there at three depths. */
static bool say_the_same(const Feature *a, const Feature *b)
{
    if (!a->word || !b->word)
        return false;
    if (text_starts(a->name, "side_") || text_starts(b->name, "side_"))
        return a->whole == b->whole && a->value == b->value && text_starts(a->name, b->name);
    return a->whole == b->whole || (text_starts(a->name, "form") && text_starts(b->name, "form"));
}

/* To a reader those are one reason, so the strongest takes the credit of the rest. */
static void pool_credit(const Features *features, double *credit)
{
    const Feature *list = features->list.at;
    for (int i = 0; i < features->list.count; i++) {
        for (int k = 0; k < i && credit[i] != 0; k++) {
            if (credit[k] == 0 ||
                !(say_the_same(&list[i], &list[k]) || say_the_same(&list[k], &list[i])))
                continue;
            int stronger = fabs(credit[i]) > fabs(credit[k]) ? i : k, weaker = i + k - stronger;
            credit[stronger] += credit[weaker];
            credit[weaker] = 0;
        }
    }
}

static Feature feature_copy(Arena *arena, Feature feature)
{
    if (feature.word) {
        feature.word = arena_printf(arena, "%.*s", feature.length, feature.word);
        feature.whole = arena_string(arena, feature.whole);
    }
    return feature;
}

/* The strongest features, then all the others as one. */
static void add_features(Arena *arena, BranchReasons *reasons, const FunctionContext *context,
                         int block, const Model *model)
{
    Arena scratch = {0};
    Prediction prediction = learned_predict(&scratch, context, model, block);
    const Features *features = &prediction.features;
    double *credit = head_credit(&scratch, &model->heads[HEAD_BRANCH], features);
    pool_credit(features, credit);
    double *strength = NEW(&scratch, double, features->list.count);
    for (int i = 0; i < features->list.count; i++)
        strength[i] = fabs(credit[i]);
    const int *order = rank_descending(&scratch, strength, features->list.count);

    bool is_true = context->fn->kinds[prediction.edge] == KIND_TRUE;
    double sign = is_true ? 1 : -1, log_odds = 0;
    for (int i = 0; i < SHOWN_FEATURES && i < features->list.count && strength[order[i]] > 0; i++) {
        log_odds += credit[order[i]];
        PUSH(arena, reasons->list,
             (Reason){REASON_FEATURE, (credit[order[i]] >= 0) == is_true, logistic(sign * log_odds),
                      .feature = feature_copy(arena, features->list.at[order[i]])});
    }
    double guessed = prediction.log_odds - prediction.lengthening;
    PUSH(arena, reasons->list,
         (Reason){.kind = REASON_OTHER_FEATURES,
                  (guessed >= log_odds) == is_true,
                  logistic(sign * guessed)});
    if (prediction.lengthening > 0)
        PUSH(arena, reasons->list,
             (Reason){REASON_TRIP_COUNT, is_true, logistic(sign * prediction.log_odds),
                      .number = exp(prediction.log_odds)});
    arena_free(&scratch);
}

static int first_callee(const FunctionContext *context, int edge)
{
    const Function *fn = context->fn;
    for (int step = 0; step < MOST_STEPS && edge >= 0 && edge_owns_target(context, edge); step++) {
        int block = edge_target(fn, edge);
        FOR_STATEMENTS (node, fn, block)
            if (node->op == OP_CALL && callee_summary(context, node))
                return (int)(callee_summary(context, node) - context->whole->summaries);
        edge = block_ways(fn, block) == 1 ? block_edge(fn, block, KIND_FALLTHROUGH) : -1;
    }
    return -1;
}

static int nearest_guard(const CfgInfo *cfg, int block)
{
    const Graph *graph = &cfg->fn->cfg;
    const int *parent = cfg->dominators.parent;
    for (int step = 0; step < MOST_STEPS && parent[block] >= 0; step++, block = parent[block])
        if (graph_in_degree(graph, block) == 1 && block_ending(cfg->fn, parent[block], OP_IF))
            return graph->in[graph->first_in[block]];
    return -1;
}

static ReasonSubject plain_subject(const Function *fn, CanonicalCondition condition)
{
    ReasonSubject subject = {condition, .callees = {-1, -1}, .guard = -1};
    for (int i = 0; i < LENGTH(subject.sources); i++) {
        const Node *source = named_source(fn, i ? condition.right : condition.left);
        subject.sources[i] =
            source->op == OP_CALL ? named_source(fn, node_operand(fn, source, 0)) : source;
    }
    return subject;
}

static ReasonSubject learned_subject(Arena *arena, const FunctionContext *context, int block)
{
    ReasonSubject subject = plain_subject(context->fn, described_condition(arena, context, block));
    subject.callees[0] = first_callee(context, subject.condition.edge);
    subject.callees[1] = first_callee(context, other_edge(context->fn, subject.condition.edge));
    subject.guard = nearest_guard(&context->analysis->cfg, block);
    return subject;
}

static void add_correction(Arena *arena, BranchReasons *reasons, const FunctionAnalysis *analysis,
                           int block, const Profile *before, const Profile *after)
{
    int edge = block_edge(analysis->fn, block, KIND_TRUE),
        stay = staying_edge(&analysis->cfg, block);
    double change = after->probability[edge] - before->probability[edge];
    if (fabs(change) > 1e-9)
        PUSH(arena, reasons->list,
             (Reason){stay >= 0 ? REASON_LONGER : REASON_HOTTER, change > 0,
                      after->probability[edge],
                      .number = stay >= 0 && stay != edge ? -change : change});
}

const BranchReasons *reasons_find(Arena *arena, const ProgramProfile *program,
                                  const RoutineProfile *routine, const Estimator *estimator)
{
    const FunctionAnalysis *analysis =
        &program->analysis->functions[routine - program->routines.at];
    const Function *fn = analysis->fn;
    const ProgramProfile *uncorrected = program->uncorrected ? program->uncorrected : program;
    const Profile *profile = &uncorrected->routines.at[routine_number(analysis)].profile;
    EstimatorKind kind = estimator->kind;
    BranchReasons *all = NEW(arena, BranchReasons, fn->cfg.node_count);
    if (kind == ESTIMATOR_MEASURED)
        return all;

    BranchProbabilities unbound = estimate_branches(arena, analysis, estimator, program->summary);
    FunctionContext context = {0};
    if (kind == ESTIMATOR_LEARNED)
        context = context_make(arena, analysis, program->summary);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        if (!block_ending(fn, b, OP_IF))
            continue;
        int edge = block_edge(fn, b, KIND_TRUE);
        double alone = unbound.probability[edge], bound = profile->probability[edge];
        bool is_bound = fabs(bound - alone) > 1e-9;
        bool is_guessed =
            !unbound.fact[edge] && !unbound.fact[other_edge(fn, edge)] &&
            !(is_bound && (profile->evidence[edge] > EVIDENCE_GUESSED || analysis->controls[b]));
        bool is_learned = is_guessed && kind == ESTIMATOR_LEARNED;
        all[b].subject = is_learned ? learned_subject(arena, &context, b)
                                    : plain_subject(fn, canonical_along(fn, edge));
        if (is_learned)
            add_features(arena, &all[b], &context, b, estimator->model);
        else if (is_guessed && (kind == ESTIMATOR_WU_LARUS || kind == ESTIMATOR_HEURISTIC))
            add_votes(arena, &all[b], analysis, b);
        if (is_bound)
            PUSH(arena, all[b].list,
                 (Reason){.kind = REASON_ARGUMENTS, bound > (is_guessed ? alone : 0.5), bound});
        add_correction(arena, &all[b], analysis, b, profile, &routine->profile);
    }
    return all;
}
