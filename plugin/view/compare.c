#include "view/compare.h"

#include "base/heap.h"
#include "cost/work.h"
#include "profile/scores.h"
#include "view/compare_traces.h"
#include "view/expression.h"
#include "view/table.h"
#include "view/terminal.h"

#include <math.h>

static const char *const variants[] = {"weighted", "unweighted", "strict"};

static json_t *real_or_null(double value)
{
    return isnan(value) ? json_null() : json_real(value);
}

/* {item: {variant: [a score for each cut]}} */
static json_t *wall_of(const Scores *scores)
{
    json_t *wall = json_object();
    for (int kind = 0; kind < ITEM_COUNT; kind++) {
        json_t *item = json_object();
        for (int v = 0; v < LENGTH(variants); v++) {
            json_t *cuts = json_array();
            for (const Overlap *cut = scores->wall[kind]; cut < scores->wall[kind] + CUT_COUNT;
                 cut++) {
                double values[] = {cut->weighted, cut->unweighted, cut->strict};
                json_array_append_new(cuts, real_or_null(values[v]));
            }
            json_object_set_new(item, variants[v], cuts);
        }
        json_object_set_new(wall, item_names[kind], item);
    }
    return wall;
}

static json_t *estimator_row(const char *name, const ProgramProfile *estimate,
                             const ProgramProfile *real, const bool *chosen)
{
    Scores scores = scores_compute(estimate, real, chosen);
    return json_pack("{ss so so so so so}", "name", name, "miss_per_site",
                     real_or_null(scores.miss.per_site), "miss_per_run",
                     real_or_null(scores.miss.per_run), "brier_per_site",
                     real_or_null(scores.brier.per_site), "brier_per_run",
                     real_or_null(scores.brier.per_run), "wall", wall_of(&scores));
}

static json_t *hot_spot_row(const char *name, const double *real, const double *estimated,
                            int count)
{
    HotSpotScores scores = hot_spot_scores(real, estimated, count);
    return json_pack("{ss so so so so}", "name", name, "top_ten", real_or_null(scores.top_ten),
                     "overlap", real_or_null(scores.overlap), "hottest",
                     real_or_null(scores.hottest), "hottest_first",
                     real_or_null(scores.hottest_first));
}

static json_t *hot_spot_rows(Arena *arena, const Comparison *comparison, const bool *chosen)
{
    const double *real = scored_work(arena, comparison->real, chosen);
    int count = comparison->real->routines.count;
    json_t *rows = json_array();
    for (int i = 0; i < comparison->estimate_count; i++) {
        const ProgramProfile *estimate = &comparison->estimates[i];
        json_array_append_new(rows, hot_spot_row(estimate->estimator, real,
                                                 scored_work(arena, estimate, chosen), count));
    }
    const double *sizes = scored_sizes(arena, &comparison->estimates[comparison->studied], chosen);
    json_array_append_new(rows, hot_spot_row("size", real, sizes, count));
    return rows;
}

static json_t *heuristic_rows(const ProgramProfile *real, Sites sites)
{
    HeuristicScore scores[HEURISTIC_COUNT];
    heuristics_score(real, sites, scores);
    json_t *rows = json_array();
    for (int h = 0; h < HEURISTIC_COUNT; h++)
        json_array_append_new(
            rows,
            json_pack("{ss so so so so sf}", "name", heuristic_info[h].name, "coverage_per_site",
                      real_or_null(scores[h].coverage.per_site), "coverage_per_run",
                      real_or_null(scores[h].coverage.per_run), "hits_per_site",
                      real_or_null(scores[h].hits.per_site), "hits_per_run",
                      real_or_null(scores[h].hits.per_run), "assumed", heuristic_info[h].rate));
    return rows;
}

/* An error costs the misses that predicting the other side would have saved. */
static json_t *error_rows(Arena *arena, const ProgramProfile *estimate, Sites sites, int top)
{
    double *costs = NEW(arena, double, sites.count), *guesses = NEW(arena, double, sites.count);
    for (int i = 0; i < sites.count; i++) {
        const Site *site = &sites.at[i];
        guesses[i] = estimate->routines.at[site->routine].profile.probability[site->edge];
        costs[i] = site->runs * (site_miss(site, guesses[i]) - site_miss(site, site->taken));
    }
    const int *order = rank_descending(arena, costs, sites.count);
    json_t *rows = json_array();
    for (int i = 0; i < sites.count && (!top || i < top) && costs[order[i]] > 0; i++) {
        const Site *site = &sites.at[order[i]];
        const RoutineProfile *routine = &estimate->routines.at[site->routine];
        Location place = branch_location(routine->fn, site->block);
        json_array_append_new(
            rows, json_pack("{so so si si so sf sf sf sf}", "name", json_text(routine->fn->name),
                            "file", json_path(display_path(arena, estimate, routine, place.file)),
                            "line", place.line, "block", site->block + 1, "text",
                            json_text(branch_text(arena, estimate, routine, site->block)), "cost",
                            costs[order[i]], "runs", site->runs, "estimated", guesses[order[i]],
                            "measured", site->taken));
    }
    return rows;
}

/* The share of the work in the functions that were asked for, but that counts do not settle. */
static double left_out_share(const Comparison *comparison)
{
    const ProgramProfile *real = comparison->real;
    double all = 0, left_out = 0;
    for (const RoutineProfile *it = real->routines.at;
         it < real->routines.at + real->routines.count; it++) {
        double work = function_is_chosen(it->fn, comparison->functions)
                          ? it->invocations * routine_work(it)
                          : 0;
        all += work;
        left_out += routine_is_counted(it) ? 0 : work;
    }
    return all > 0 ? left_out / all : 0;
}

json_t *compare_make(const Comparison *comparison)
{
    Arena arena = {0};
    const ProgramProfile *real = comparison->real,
                         *studied = &comparison->estimates[comparison->studied];
    bool *chosen = NEW(&arena, bool, real->routines.count);
    for (int r = 0; r < real->routines.count; r++)
        chosen[r] = routine_is_counted(&real->routines.at[r]) &&
                    function_is_chosen(real->routines.at[r].fn, comparison->functions);

    json_t *estimators = json_array();
    for (int i = 0; i < comparison->estimate_count; i++) {
        const ProgramProfile *estimate = &comparison->estimates[i];
        json_array_append_new(estimators,
                              estimator_row(estimate->estimator, estimate, real, chosen));
    }
    json_array_append_new(estimators, estimator_row("random", NULL, real, chosen));
    json_array_append_new(estimators, estimator_row("best", real, real, chosen));

    Sites sites = sites_that_ran(&arena, real, chosen);
    double branch_runs = 0;
    for (int i = 0; i < sites.count; i++)
        branch_runs += sites.at[i].runs;
    json_t *result = json_pack(
        "{ss si si si sf s[iiiii] so so ss so}", "format", "staticprof-comparison", "version", 1,
        "runs", real->runs, "sites", sites.count, "branch_runs", branch_runs, "cuts", 10, 20, 30,
        40, 50, "estimators", estimators, "heuristics", heuristic_rows(real, sites), "studied",
        studied->estimator, "mispredicted", error_rows(&arena, studied, sites, comparison->top));
    json_object_set_new(result, "hot_spots", hot_spot_rows(&arena, comparison, chosen));
    json_object_set_new(result, "left_out", json_real(left_out_share(comparison)));
    compare_add_traces(result, comparison, chosen);
    arena_free(&arena);
    return result;
}

static void write_wall_row(Arena *arena, FILE *out, const json_t *estimator, const char *item)
{
    const json_t *scores = json_object_get(json_object_get(estimator, "wall"), item);
    fprintf(out, "  %-12s", row_text(arena, estimator, "name"));
    for (int v = 0; v < LENGTH(variants); v++) {
        for (int cut = 0; cut < CUT_COUNT; cut++) {
            const json_t *score = json_array_get(json_object_get(scores, variants[v]), cut);
            fprintf(out, "%*s", cut ? 4 : 7,
                    json_is_null(score)
                        ? "-"
                        : arena_printf(arena, "%.0f", 100 * json_real_value(score)));
        }
    }
    fputc('\n', out);
}

static void write_wall(Arena *arena, FILE *out, const json_t *estimators)
{
    fprintf(out, "\nWall's scores, of 100, for the top 10%% to 50%%\n%14s", "");
    for (int v = 0; v < LENGTH(variants); v++)
        fprintf(out, "%23s", variants[v]);
    fputc('\n', out);
    for (int kind = 0; kind < ITEM_COUNT; kind++) {
        char *title = arena_string(arena, item_names[kind]);
        if (strchr(title, '_'))
            *strchr(title, '_') = ' ';
        fprintf(out, "%-14s", title);
        for (int i = 0; i < LENGTH(variants) * CUT_COUNT; i++)
            fprintf(out, "%*d%%", i % CUT_COUNT ? 3 : 6, 10 * (i % CUT_COUNT + 1));
        fputc('\n', out);
        for (size_t e = 0; e < json_array_size(estimators); e++)
            write_wall_row(arena, out, json_array_get(estimators, e), item_names[kind]);
    }
}

void compare_write(FILE *out, const json_t *result)
{
    static const Column hot_spot_columns[] = {
        {"name", "ranked by", CELL_TEXT},
        {"top_ten", "top ten", CELL_SHARE},
        {"overlap", "overlap", CELL_SHARE},
        {"hottest", "hottest in ten", CELL_SHARE},
        {"hottest_first", "hottest first", CELL_SHARE},
        {0},
    };
    static const Column estimator_columns[] = {
        {"name", "estimator", CELL_TEXT},           {"miss_per_site", "miss/site", CELL_SHARE},
        {"miss_per_run", "miss/run", CELL_SHARE},   {"brier_per_site", "Brier/site", CELL_SCORE},
        {"brier_per_run", "Brier/run", CELL_SCORE}, {0},
    };
    static const Column heuristic_columns[] = {
        {"name", "heuristic", CELL_TEXT},
        {"coverage_per_site", "of sites", CELL_SHARE},
        {"coverage_per_run", "of runs", CELL_SHARE},
        {"hits_per_site", "hit/site", CELL_SHARE},
        {"hits_per_run", "hit/run", CELL_SHARE},
        {"assumed", "assumed", CELL_SHARE},
        {0},
    };
    static const Column error_columns[] = {
        {"cost", "needless misses", CELL_COUNT}, {"estimated", "true, estimated", CELL_SHARE},
        {"measured", "measured", CELL_SHARE},    {"file", "source", CELL_PLACE},
        {"text", "branch", CELL_TEXT},           {0},
    };
    Arena arena = {0};
    double runs = row_number(result, "runs");
    if (row_number(result, "left_out") > 0)
        fprintf(out,
                "%s of the work is left out, in functions that these counts do not settle; "
                "'--instrument edges' settles all\n\n",
                format_share(&arena, row_number(result, "left_out")));
    fputs("The functions with the most work of their own, in instructions of the IR\n\n", out);
    table_write(out, hot_spot_columns, json_object_get(result, "hot_spots"));
    fprintf(out, "\n%s two-way branches ran %s times in %.0f run%s\n\n",
            format_count(&arena, row_number(result, "sites")),
            format_count(&arena, row_number(result, "branch_runs")), runs, runs == 1 ? "" : "s");
    table_write(out, estimator_columns, json_object_get(result, "estimators"));
    fputc('\n', out);
    table_write(out, heuristic_columns, json_object_get(result, "heuristics"));
    write_wall(&arena, out, json_object_get(result, "estimators"));
    compare_write_traces(out, result);

    const json_t *errors = json_object_get(result, "mispredicted");
    fprintf(out,
            json_array_size(errors) ? "\nThe costliest branches that %s mispredicts\n"
                                    : "\n%s mispredicts no branch\n",
            row_text(&arena, result, "studied"));
    if (json_array_size(errors))
        table_write(out, error_columns, errors);
    arena_free(&arena);
}
