#include "profile/scores.h"

#include "base/heap.h"
#include "ir/statements.h"

#include <math.h>

/* Values that the equations make equal can differ in their last digits. */
#define TIE 1e-9

const char *const item_names[ITEM_COUNT] = {"local_blocks", "local_edges", "blocks",
                                            "edges",        "calls",       "functions"};

/* Sets each item's chance of being among the top `size`. `order` is descending. */
static void membership(const double *values, const int *order, int count, int size, double *chance)
{
    double least = values[order[size - 1]];
    int above = size - 1, end = size;
    while (above > 0 && values[order[above - 1]] <= least * (1 + TIE))
        above--;
    while (end < count && values[order[end]] >= least * (1 - TIE))
        end++;
    for (int i = 0; i < count; i++)
        chance[order[i]] = i < above ? 1 : i < end ? (double)(size - above) / (end - above) : 0;
}

bool wall_scores(const double *real, const double *estimated, int count, Overlap cuts[CUT_COUNT])
{
    Arena arena = {0};
    const int *real_order = rank_descending(&arena, real, count);
    const int *estimated_order = rank_descending(&arena, estimated, count);
    double *in_real = NEW(&arena, double, count), *in_estimated = NEW(&arena, double, count);
    bool ran = count > 0 && real[real_order[0]] > 0;
    for (int cut = 0; ran && cut < CUT_COUNT; cut++) {
        int size = (int)(((int64_t)count * (cut + 1) + 9) / 10);
        membership(real, real_order, count, size, in_real);
        membership(estimated, estimated_order, count, size, in_estimated);
        double best = 0;
        Overlap sum = {0};
        for (int i = 0; i < count; i++) {
            best += in_real[i] * real[i];
            sum.unweighted += in_real[i] * in_estimated[i];
            sum.weighted += in_estimated[i] * real[i];
            sum.strict += in_real[i] * in_estimated[i] * real[i];
        }
        cuts[cut] = (Overlap){sum.unweighted / size, sum.weighted / best, sum.strict / best};
    }
    arena_free(&arena);
    return ran;
}

HotSpotScores hot_spot_scores(const double *real, const double *estimated, int count)
{
    double real_total = 0, estimated_total = 0;
    for (int i = 0; i < count; i++) {
        real_total += real[i];
        estimated_total += estimated[i];
    }
    if (real_total == 0)
        return (HotSpotScores){NAN, NAN, NAN, NAN};

    Arena arena = {0};
    const int *real_order = rank_descending(&arena, real, count);
    const int *order = rank_descending(&arena, estimated, count);
    double *shown = NEW(&arena, double, count), *first = NEW(&arena, double, count);
    int size = count < FIRST_SCREEN ? count : FIRST_SCREEN;
    membership(estimated, order, count, size, shown);
    membership(estimated, order, count, 1, first);
    HotSpotScores scores = {0};
    double best = 0;
    for (int i = 0; i < count; i++) {
        best += i < size ? real[real_order[i]] : 0;
        scores.top_ten += shown[i] * real[i];
        scores.overlap += fmin(real[i] / real_total,
                               estimated_total > 0 ? estimated[i] / estimated_total : 1.0 / count);
        if (real[i] >= real[real_order[0]] * (1 - TIE)) {
            scores.hottest = fmax(scores.hottest, shown[i]);
            scores.hottest_first += first[i];
        }
    }
    scores.top_ten /= best;
    arena_free(&arena);
    return scores;
}

double *scored_work(Arena *arena, const ProgramProfile *program, const bool *chosen)
{
    double *work = NEW(arena, double, program->routines.count);
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        for (int b = 0; chosen[r] && b < routine->fn->cfg.node_count; b++)
            work[r] += routine->invocations * routine->profile.block[b] *
                       block_instructions(routine->fn, b);
    }
    return work;
}

double *scored_sizes(Arena *arena, const ProgramProfile *program, const bool *chosen)
{
    double *sizes = NEW(arena, double, program->routines.count);
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        for (int b = 0; chosen[r] && routine->invocations > 0 && b < routine->fn->cfg.node_count;
             b++)
            sizes[r] += block_instructions(routine->fn, b);
    }
    return sizes;
}

typedef VECTOR(double) Values;

static void add_items(Arena *arena, Values *values, const RoutineProfile *routine, ItemKind kind)
{
    const Function *fn = routine->fn;
    const Profile *profile = &routine->profile;
    const double one = 1;
    const struct {
        const double *at;
        int count;
    } items[ITEM_COUNT] = {
        {profile->block, fn->cfg.node_count}, {profile->edge, fn->cfg.edge_count},
        {profile->block, fn->cfg.node_count}, {profile->edge, fn->cfg.edge_count},
        {profile->call, fn->call_count},      {&one, 1},
    };
    for (int i = 0; i < items[kind].count; i++)
        PUSH(arena, *values, items[kind].at[i] * (kind < ITEM_BLOCKS ? 1 : routine->invocations));
}

/* Adds the scores of the chosen routines from `first` up to `end`, ranked together. */
static bool add_ranking(const ProgramProfile *estimate, const ProgramProfile *real,
                        const bool *chosen, int first, int end, ItemKind kind, Overlap *sums)
{
    Arena arena = {0};
    Values truth = {0}, guess = {0};
    for (int r = first; r < end; r++) {
        if (chosen[r])
            add_items(&arena, &truth, &real->routines.at[r], kind);
        if (chosen[r] && estimate)
            add_items(&arena, &guess, &estimate->routines.at[r], kind);
    }
    Overlap cuts[CUT_COUNT];
    bool ran = wall_scores(truth.at, estimate ? guess.at : NEW(&arena, double, truth.count),
                           truth.count, cuts);
    for (int cut = 0; ran && cut < CUT_COUNT; cut++) {
        sums[cut].unweighted += cuts[cut].unweighted;
        sums[cut].weighted += cuts[cut].weighted;
        sums[cut].strict += cuts[cut].strict;
    }
    arena_free(&arena);
    return ran;
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

static void score_items(const ProgramProfile *estimate, const ProgramProfile *real,
                        const bool *chosen, ItemKind kind, Overlap *cuts)
{
    int rankings = 0, count = real->routines.count;
    if (kind >= ITEM_BLOCKS)
        rankings = add_ranking(estimate, real, chosen, 0, count, kind, cuts);
    for (int r = 0; kind < ITEM_BLOCKS && r < count; r++)
        if (real->routines.at[r].fn->cfg.node_count >= LEAST_LOCAL_SIZE)
            rankings += add_ranking(estimate, real, chosen, r, r + 1, kind, cuts);
    for (Overlap *cut = cuts; cut < cuts + CUT_COUNT; cut++)
        *cut = (Overlap){ratio(cut->unweighted, rankings), ratio(cut->weighted, rankings),
                         ratio(cut->strict, rankings)};
}

Sites sites_that_ran(Arena *arena, const ProgramProfile *real, const bool *chosen)
{
    Sites sites = {0};
    for (int r = 0; r < real->routines.count; r++) {
        const RoutineProfile *routine = &real->routines.at[r];
        for (int b = 0; chosen[r] && b < routine->fn->cfg.node_count; b++) {
            if (!block_ending(routine->fn, b, OP_IF))
                continue;
            int edge = block_edge(routine->fn, b, KIND_TRUE);
            double runs =
                routine->profile.edge[edge] + routine->profile.edge[other_edge(routine->fn, edge)];
            if (runs > 0)
                PUSH(arena, sites,
                     (Site){r, b, edge, runs * routine->invocations,
                            routine->profile.edge[edge] / runs});
        }
    }
    return sites;
}

double site_miss(const Site *site, double probability)
{
    if (fabs(probability - 0.5) < TIE)
        return 0.5;
    return probability > 0.5 ? 1 - site->taken : site->taken;
}

static void add_to_mean(Mean *sum, const Site *site, double value)
{
    sum->per_site += value;
    sum->per_run += value * site->runs;
}

static Mean divide_mean(Mean part, Mean whole)
{
    return (Mean){ratio(part.per_site, whole.per_site), ratio(part.per_run, whole.per_run)};
}

Scores scores_compute(const ProgramProfile *estimate, const ProgramProfile *real,
                      const bool *chosen)
{
    Arena arena = {0};
    Scores scores = {0};
    Mean all = {0};
    Sites sites = sites_that_ran(&arena, real, chosen);
    for (const Site *site = sites.at; site < sites.at + sites.count; site++) {
        double p =
            estimate ? estimate->routines.at[site->routine].profile.probability[site->edge] : 0.5;
        add_to_mean(&all, site, 1);
        add_to_mean(&scores.miss, site, site_miss(site, p));
        add_to_mean(&scores.brier, site,
                    site->taken * (1 - p) * (1 - p) + (1 - site->taken) * p * p);
    }
    scores.miss = divide_mean(scores.miss, all);
    scores.brier = divide_mean(scores.brier, all);
    for (int kind = 0; kind < ITEM_COUNT; kind++)
        score_items(estimate, real, chosen, kind, scores.wall[kind]);
    arena_free(&arena);
    return scores;
}

void heuristics_score(const ProgramProfile *real, Sites sites,
                      HeuristicScore scores[HEURISTIC_COUNT])
{
    Mean all = {0}, voted[HEURISTIC_COUNT] = {0}, hit[HEURISTIC_COUNT] = {0};

    for (const Site *site = sites.at; site < sites.at + sites.count; site++) {
        Votes votes = heuristics_vote(&real->analysis->functions[site->routine], site->block);
        add_to_mean(&all, site, 1);
        for (int h = 0; h < HEURISTIC_COUNT; h++) {
            if (votes.of[h]) {
                add_to_mean(&voted[h], site, 1);
                add_to_mean(&hit[h], site, 1 - site_miss(site, votes.of[h] == VOTE_TRUE));
            }
        }
    }
    for (int h = 0; h < HEURISTIC_COUNT; h++)
        scores[h] = (HeuristicScore){divide_mean(voted[h], all), divide_mean(hit[h], voted[h])};
}
