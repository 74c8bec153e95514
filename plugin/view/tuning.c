#include "view/tuning.h"

#include "base/text.h"
#include "view/table.h"
#include "view/terminal.h"

#include <math.h>

static json_t *number_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *overlap_json(const OverlapSite *overlap)
{
    if (!overlap)
        return json_null();
    json_t *arrays = json_array();
    for (int i = 0; i < overlap->arrays.count; i++)
        json_array_append_new(arrays, json_text(overlap->arrays.at[i]));
    return json_pack("{so so si so}", "function", json_text(overlap->function), "file",
                     json_path(overlap->place.file), "line", overlap->place.line, "arrays", arrays);
}

static json_t *advice_json(Arena *arena, const Advice *advice)
{
    const Experiment *experiment = advice->experiment;
    json_t *rows = json_array();
    for (int i = 0; i < advice->picks.count; i++) {
        const Suggestion *pick = &advice->picks.at[i];
        json_array_append_new(
            rows, json_pack("{so so so so so si}", "compiler", json_text(pick->sequence->compiler),
                            "flags", json_text(pick->sequence->flags), "speedup",
                            number_or_null(pick->forecast.speedup), "low",
                            number_or_null(pick->forecast.low), "high",
                            number_or_null(pick->forecast.high), "miscompiled", pick->miscompiled));
    }
    return json_pack(
        "{ss si ss so si so so sb sb so so}", "format", "staticprof-picks", "version", 1, "method",
        method_names[advice->method], "machine", json_text(experiment->machine), "programs",
        experiment->subjects.count, "baseline",
        json_text(sequence_command(arena, &experiment->sequences.at[BASELINE])), "similar",
        advice->similar ? json_text(advice->similar->name) : json_null(), "by_average",
        advice->by_average, "threads_withheld", advice->withholds_threads, "restrict",
        overlap_json(advice->overlap), "picks", rows);
}

static void write_pick(Arena *arena, FILE *out, const json_t *pick)
{
    fprintf(out, "%s %s  # %.2fx", row_text(arena, pick, "compiler"),
            row_text(arena, pick, "flags"), row_number(pick, "speedup"));
    if (json_is_null(json_object_get(pick, "low")))
        fputs(" (no estimate)", out);
    else
        fprintf(out, " (%.2f to %.2f)", row_number(pick, "low"), row_number(pick, "high"));
    if (row_number(pick, "miscompiled") > 0)
        fprintf(out, "; check the output: it was wrong for %g of the programs",
                row_number(pick, "miscompiled"));
    putc('\n', out);
}

static void write_overlap(Arena *arena, FILE *out, const json_t *row, const OverlapSite *overlap)
{
    Strings names = overlap->arrays;
    fprintf(
        out,
        "# For all the compiler knows, %s may overlap in %s (%s).\n"
        "# If they never do, restrict on their pointers would help; add it, and predict again.\n",
        names.count > 1
            ? printable(arena, arena_printf(arena, "%s and %s",
                                            text_join(arena, names.at, names.count - 1, ", "),
                                            names.at[names.count - 1]))
            : "the arrays",
        printable(arena, brief_name(arena, overlap->function)), row_place(arena, row, "file"));
}

/* Everything but the commands is a comment, so a whole line can be pasted. */
static void write_picks(Arena *arena, FILE *out, const json_t *result, const Advice *advice)
{
    if (advice->similar)
        fprintf(
            out,
            "# Try these in order. Speedups are over '%s', predicted from %g programs on\n# %s.\n"
            "# The most similar is %s.\n",
            row_text(arena, result, "baseline"), row_number(result, "programs"),
            row_text(arena, result, "machine"), row_text(arena, result, "similar"));
    else
        fprintf(
            out,
            "# No similar program is among the %g that were timed, so expect no gain over '%s'.\n"
            "# These are only guesses. To learn from code like yours, see 'staticprof tune "
            "--help'.\n",
            row_number(result, "programs"), row_text(arena, result, "baseline"));
    if (advice->by_average)
        fputs(
            "# In cross-validation no model beat the best average sequences, so these are those.\n",
            out);
    size_t index;
    const json_t *pick;
    json_array_foreach (json_object_get(result, "picks"), index, pick)
        write_pick(arena, out, pick);
    if (!advice->picks.count)
        fputs("# No sequence is expected to be as fast as that baseline.\n", out);
    if (advice->withholds_threads)
        fputs("# Sequences with threads are left out, since they were timed on another machine.\n",
              out);
    if (advice->overlap)
        write_overlap(arena, out, json_object_get(result, "restrict"), advice->overlap);
}

void advice_write(FILE *out, const Advice *advice, bool as_json)
{
    Arena arena = {0};
    json_t *result = advice_json(&arena, advice);
    if (as_json)
        json_write(out, json_incref(result));
    else
        write_picks(&arena, out, result, advice);
    json_decref(result);
    arena_free(&arena);
}

static json_t *interval_json(Interval interval)
{
    return json_pack("{sf sf sf}", "mean", interval.mean, "low", interval.low, "high",
                     interval.high);
}

static json_t *command_json(Arena *arena, const Experiment *experiment, int sequence)
{
    return sequence < 0 ? json_null()
                        : json_text(sequence_command(arena, &experiment->sequences.at[sequence]));
}

static json_t *results_json(Arena *arena, const Evaluation *evaluation, const Result *results)
{
    const Experiment *experiment = evaluation->experiment;
    json_t *rows = json_array();
    for (int p = evaluation->plan.first_scored; p < experiment->subjects.count; p++) {
        const TimedProgram *subject = &experiment->subjects.at[p];
        const Result *result = &results[p];
        Forecast forecast =
            result->forecasts ? result->forecasts[result->pick] : (Forecast){NAN, NAN, NAN};
        json_array_append_new(
            rows,
            json_pack(
                "{so so so so so so so so so so}", "program", json_text(subject->name), "group",
                json_text(subject_group(subject)), "first", number_or_null(result->first), "five",
                number_or_null(result->five), "pick", command_json(arena, experiment, result->pick),
                "speedup",
                number_or_null(result->pick < 0 ? NAN : subject_speedup(subject, result->pick)),
                "best_speedup", number_or_null(subject_best(subject, experiment->sequences.count)),
                "predicted", number_or_null(forecast.speedup), "low", number_or_null(forecast.low),
                "high", number_or_null(forecast.high)));
    }
    return rows;
}

static json_t *evaluation_json(Arena *arena, const Evaluation *evaluation)
{
    const Experiment *experiment = evaluation->experiment;
    json_t *rows = json_array();
    for (int i = 0; i < evaluation->scores.count; i++) {
        const MethodScore *score = &evaluation->scores.at[i];
        json_array_append_new(
            rows, json_pack("{ss so so so so so}", "method", score->name, "first",
                            interval_json(score->first), "five", interval_json(score->five), "gain",
                            interval_json(score->gain), "within", number_or_null(score->within),
                            "programs", results_json(arena, evaluation, score->results)));
    }
    Noise noise = evaluation->noise;
    return json_pack(
        "{ss si so si si si si si ss sf so so so so so}", "format", "staticprof-evaluation",
        "version", 1, "machine", json_text(experiment->machine), "programs",
        experiment->subjects.count - evaluation->plan.first_scored, "groups", evaluation->groups,
        "folds", evaluation->folds, "only_learnt_from", evaluation->plan.first_scored, "sequences",
        experiment->sequences.count, "learner", learner_names[evaluation->plan.learner],
        "best_speedup", evaluation->best_speedup, "noise",
        noise.count ? json_pack("{sf sf}", "median", noise.median, "high", noise.high)
                    : json_null(),
        "baseline", command_json(arena, experiment, BASELINE), "hindsight",
        command_json(arena, experiment, evaluation->hindsight), "rival",
        command_json(arena, experiment, evaluation->plan.rival), "methods", rows);
}

static void write_interval(FILE *out, const json_t *row, const char *key, const char *format)
{
    const json_t *interval = json_object_get(row, key);
    fprintf(out, format, 100 * row_number(interval, "mean"), 100 * row_number(interval, "low"),
            100 * row_number(interval, "high"));
}

static const char *how_tested(Arena *arena, const Evaluation *evaluation)
{
    if (evaluation->plan.first_scored)
        return arena_printf(arena, "having learnt from %d others", evaluation->plan.first_scored);
    if (evaluation->folds < evaluation->groups)
        return arena_printf(arena, "in %d folds of %d groups", evaluation->folds,
                            evaluation->groups);
    return evaluation->groups < evaluation->experiment->subjects.count
               ? arena_printf(arena, "leaving out each of %d groups", evaluation->groups)
               : "leaving one program out";
}

static void write_scores(Arena *arena, FILE *out, const json_t *result, const char *how)
{
    fprintf(out,
            "%g programs and %g sequences on %s.\nThe best speedup is %.2fx (geometric mean) over "
            "'%s'.\n",
            row_number(result, "programs"), row_number(result, "sequences"),
            row_text(arena, result, "machine"), row_number(result, "best_speedup"),
            row_text(arena, result, "baseline"));
    const json_t *noise = json_object_get(result, "noise");
    if (json_is_object(noise))
        fprintf(out, "Identical binaries differ by %s (median) and %s (95th percentile).\n",
                format_share(arena, row_number(noise, "median")),
                format_share(arena, row_number(noise, "high")));
    fprintf(out,
            "\nPercent of the best speedup, %s (%s), with 95%% intervals:\n\n"
            "%-12s%22s%22s%25s%11s\n",
            how, row_text(arena, result, "learner"), "Method", "First pick", "Best of five",
            "First over hindsight", "In range");
    size_t index;
    const json_t *row;
    json_array_foreach (json_object_get(result, "methods"), index, row) {
        fprintf(out, "%-12s", row_text(arena, row, "method"));
        write_interval(out, row, "first", "%8.1f (%5.1f %5.1f)");
        write_interval(out, row, "five", "%8.1f (%5.1f %5.1f)");
        write_interval(out, row, "gain", "%+11.1f (%+5.1f %+5.1f)");
        if (json_is_number(json_object_get(row, "within")))
            fprintf(out, "%11.1f", 100 * row_number(row, "within"));
        putc('\n', out);
    }
    fprintf(out, "\nHindsight is the best average sequence when no program is left out:\n%s\n",
            row_text(arena, result, "hindsight"));
    if (json_is_string(json_object_get(result, "rival")))
        fprintf(out, "The rival is %s\n", row_text(arena, result, "rival"));
}

static void write_programs(FILE *out, const json_t *method)
{
    static const Column columns[] = {
        {"first", "First", CELL_SHARE},         {"five", "Five", CELL_SHARE},
        {"best_speedup", "Best", CELL_SCORE},   {"speedup", "Real", CELL_SCORE},
        {"predicted", "Predicted", CELL_SCORE}, {"low", "Low", CELL_SCORE},
        {"high", "High", CELL_SCORE},           {"program", "Program", CELL_TEXT},
        {"pick", "First pick", CELL_TEXT},      {0},
    };
    fprintf(out, "\nEach program under %s: shares of the best speedup, then speedups.\n\n",
            json_string_value(json_object_get(method, "method")));
    table_write(out, columns, json_object_get(method, "programs"));
}

void evaluation_write(FILE *out, const Evaluation *evaluation, const char *listed)
{
    Arena arena = {0};
    json_t *result = evaluation_json(&arena, evaluation);
    write_scores(&arena, out, result, how_tested(&arena, evaluation));
    for (int i = 0; i < evaluation->scores.count; i++)
        if (text_equal(evaluation->scores.at[i].name, listed))
            write_programs(out, json_array_get(json_object_get(result, "methods"), i));
    json_decref(result);
    arena_free(&arena);
}

void evaluation_write_json(FILE *out, const Evaluation *evaluation)
{
    Arena arena = {0};
    json_write(out, evaluation_json(&arena, evaluation));
    arena_free(&arena);
}
