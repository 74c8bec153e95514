#include "view/reasons.h"

#include "estimate/heuristics.h"
#include "format/json.h"
#include "view/expression.h"
#include "view/terminal.h"

static void add_reason(json_t *reasons, const char *name, const char *text, const char *favours,
                       double probability)
{
    json_array_append_new(reasons,
                          json_pack("{ss so so sf}", "name", name, "text", json_text(text),
                                    "favours", json_text(favours), "probability", probability));
}

static void add_votes(Arena *arena, json_t *reasons, const Shape *shape, int block)
{
    Votes votes = heuristics_vote(shape, block);
    double probability = 0.5;
    for (int h = 0; h < HEURISTIC_COUNT; h++) {
        if (!votes.of[h])
            continue;
        probability = heuristic_fold(probability, h, votes.of[h]);
        const HeuristicInfo *info = &heuristic_info[h];
        add_reason(reasons, info->name,
                   arena_printf(arena, "%s (hit rate %.2f)", info->prediction, info->rate),
                   votes.of[h] == VOTE_TRUE ? "true" : "false", probability);
    }
}

static json_t *reasons_of(Arena *arena, const Shape *shape, int block, const Estimator *estimator)
{
    json_t *reasons = json_array();
    if (block_ending(shape->fn, block, OP_IF) &&
        (estimator->kind == ESTIMATOR_WU_LARUS || estimator->kind == ESTIMATOR_HEURISTIC))
        add_votes(arena, reasons, shape, block);
    return reasons;
}

static json_t *way_of(Arena *arena, const Shape *shape, int edge, Fact fact)
{
    const Function *fn = shape->fn;
    int to = edge_target(fn, edge);
    return json_pack("{si so si sf so}", "to", to + 1, "label",
                     json_text(edge_text(arena, fn, edge)), "line",
                     block_location(fn, shape->through[to]).line, "probability",
                     shape->routine->profile.probability[edge], "fact",
                     json_text(fact ? fact_descriptions[fact] : NULL));
}

static json_t *branch_of(Arena *arena, const Shape *shape, int block, const Estimator *estimator,
                         const Odds *odds)
{
    const Function *fn = shape->fn;
    json_t *ways = json_array();
    int guessed = 0;
    FOR_OUT (e, &fn->cfg, block) {
        if (!edge_is_ordinary(fn, e))
            continue;
        Fact fact = estimator->kind == ESTIMATOR_MEASURED ? FACT_NONE : odds->fact[e];
        guessed += fact == FACT_NONE;
        json_array_insert_new(ways, fn->kinds[e] == KIND_TRUE ? 0 : json_array_size(ways),
                              way_of(arena, shape, e, fact));
    }
    Location place = branch_location(fn, block);
    return json_pack("{si so si so sf so so}", "block", block + 1, "file",
                     json_path(display_path(arena, shape->program, shape->routine, place.file)),
                     "line", place.line, "text",
                     json_text(branch_text(arena, shape->program, shape->routine, block)),
                     "frequency", shape->routine->profile.block[block], "ways", ways, "reasons",
                     guessed > 1 ? reasons_of(arena, shape, block, estimator) : json_array());
}

json_t *routine_branches(const Program *program, const Routine *routine, const Estimator *estimator)
{
    Arena arena = {0};
    Shape shape = shape_analyze(&arena, program, routine);
    Odds odds = estimate_odds(&arena, &shape, estimator);
    json_t *branches = json_array();
    for (int b = 0; b < routine->fn->cfg.node_count; b++)
        if (block_ways(routine->fn, b) > 1)
            json_array_append_new(branches, branch_of(&arena, &shape, b, estimator, &odds));
    arena_free(&arena);
    return branches;
}
