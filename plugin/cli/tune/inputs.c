/* What the steps read: builds, and tables. */
#include "base/text.h"
#include "cli/load.h"
#include "cli/tune/steps.h"
#include "tune/plans.h"
#include "view/terminal.h"

void warnings_show(Arena *arena, Strings *warnings)
{
    for (int i = 0; i < warnings->count; i++)
        warning_print("%s", printable(arena, warnings->at[i]));
    *warnings = (Strings){0};
}

bool argument_tables(Arena *arena, const Arguments *arguments, Experiment *experiment, Error *error)
{
    const char *groups = argument_text(arguments, "groups");
    Strings warnings = {0};
    bool sound =
        tables_load(arena, arguments->operands, experiment, error) &&
        experiment_set_baseline(arena, experiment, argument_text(arguments, "baseline"), error) &&
        (!groups || groups_import(arena, groups, experiment, &warnings, error));
    warnings_show(arena, &warnings);
    return sound;
}

/* Here --model is one of speedups, which the estimator must not take for its own. */
static Arguments without_model(Arena *arena, const Arguments *arguments)
{
    Arguments rest = {0};
    for (int i = 0; i < arguments->names.count; i++) {
        if (text_equal(arguments->names.at[i], "model"))
            continue;
        PUSH(arena, rest.names, arguments->names.at[i]);
        PUSH(arena, rest.values, arguments->values.at[i]);
    }
    return rest;
}

static Status describe(Arena *arena, Arena *scratch, const Arguments *arguments,
                       const ProgramAnalysis *analysis, Ints chosen, GraphFeatures *features,
                       Error *error)
{
    /* The graphs take an estimator that never changes, so that old tables stay comparable. */
    Estimator estimator = {.kind = ESTIMATOR_HEURISTIC, .only_proved = true};
    ProgramProfile program;
    Status status = load_profile(scratch, &(Arguments){0}, &estimator, analysis, &program, error);
    if (status != STATUS_OK)
        return status;
    *features = graph_features_make(arena, &program, chosen.at, chosen.count);
    if ((status = load_estimator(scratch, arguments, true, &estimator, error)) != STATUS_OK ||
        (status = load_profile(scratch, arguments, &estimator, analysis, &program, error)) !=
            STATUS_OK)
        return status;
    Work work = work_describe(arena, &program, chosen.at, chosen.count);
    features->work = COPY(arena, &work, 1);
    return STATUS_OK;
}

Status graph_features_load(Arena *arena, const Arguments *arguments, Strings inputs, Snapshot at,
                           Strings patterns, GraphFeatures *features, Error *error)
{
    if (at != AT_SSA && argument_text(arguments, "counts"))
        return USAGE(error, "counts describe the code before optimisation, unlike this model");
    Arena scratch = {0};
    Arguments rest = without_model(&scratch, arguments);
    const ProgramAnalysis *analysis;
    Status status = load_program_at(&scratch, &rest, inputs, at, patterns, &analysis, error);
    Ints chosen = {0};
    for (int r = 0; status == STATUS_OK && r < analysis->program->routines.count; r++)
        if (function_is_chosen(analysis->program->routines.at[r].fn, patterns))
            PUSH(&scratch, chosen, r);
    if (status == STATUS_OK && !chosen.count)
        status = status_of(
            FAIL(error, "%s: there are no functions; name a build that has some", inputs.at[0]));
    if (status == STATUS_OK)
        status = describe(arena, &scratch, &rest, analysis, chosen, features, error);
    arena_free(&scratch);
    return status;
}
