#include "view/compare.h"
#include "cli/load.h"
#include "view/table.h"

#define DEFAULT_TOP 10

/* Every estimator that the inputs allow, and `studied` in any case. */
static Status load_estimates(Arena *arena, const Arguments *arguments,
                             const ProgramAnalysis *analysis, Estimator studied,
                             Comparison *comparison, Error *error)
{
    ProgramProfile *estimates = NEW(arena, ProgramProfile, ESTIMATOR_COUNT);
    comparison->estimates = estimates;
    Status status = STATUS_OK;
    for (EstimatorKind kind = 0; status == STATUS_OK && kind < ESTIMATOR_MEASURED; kind++) {
        if (kind == studied.kind)
            comparison->studied = comparison->estimate_count;
        else if (kind == ESTIMATOR_GCC && program_lacks_gcc_guess(analysis->program))
            continue;
        Estimator estimator = studied;
        estimator.kind = kind;
        ProgramProfile *estimate = &estimates[comparison->estimate_count++];

        status = load_profile(arena, arguments, &estimator, analysis, estimate, error);
    }
    return status;
}

static bool has_counted_routine(const ProgramProfile *program)
{
    for (int r = 0; r < program->routines.count; r++)
        if (routine_is_counted(&program->routines.at[r]) && program->routines.at[r].invocations > 0)
            return true;
    return false;
}

static Status run(Arena *arena, const Arguments *arguments, Error *error)
{
    const ProgramAnalysis *analysis;
    ProgramProfile program;
    Comparison comparison = {
        .real = &program,
        .functions = argument_list(arena, arguments, "function"),
        .top = DEFAULT_TOP,
    };
    if (!argument_text(arguments, "counts"))
        return USAGE(error, "compare needs --counts PATH, from a build with "
                            "'staticprof flags --instrument edges'");
    if (!argument_count(arguments, "top", &comparison.top, error))
        return STATUS_BAD_USAGE;
    Estimator studied;
    Status status = load_estimator(arena, arguments, false, &studied, error);
    if (status == STATUS_OK && studied.kind == ESTIMATOR_MEASURED)
        return USAGE(error, "compare scores estimates, so --estimator cannot be 'measured'");

    if (status == STATUS_OK)
        status = load_program(arena, arguments, arguments->operands, comparison.functions,
                              &analysis, error);
    if (status == STATUS_OK)
        status = load_estimates(arena, arguments, analysis, studied, &comparison, error);
    if (status == STATUS_OK)
        status = load_profile(arena, arguments, &(Estimator){.kind = ESTIMATOR_MEASURED}, analysis,
                              &program, error);
    if (status != STATUS_OK)
        return status;
    if (program.origin && !has_counted_routine(&program))
        return status_of(
            FAIL(error,
                 "%s: no function was counted in full, so there is nothing to score against; give "
                 "counts from gcov, or from 'staticprof flags --instrument edges'",
                 argument_text(arguments, "counts")));

    Output output;
    if (!argument_output(arena, arguments, &output, error))
        return STATUS_BAD_INPUT;
    json_t *result = compare_make(&comparison);
    if (argument_text(arguments, "json"))
        json_write(output.stream, json_incref(result));
    else
        compare_write(output.stream, result);
    json_decref(result);
    return status_of(output_close(&output, error));
}

const Command compare_command = {
    .name = "compare",
    .operands = "INPUT... --counts PATH",
    .summary = "score every estimator against real runs",
    .description =
        "Scores each estimator beside GCC's guess and simple baselines. Top ten is the real work\n"
        "of the ten functions ranked first, over that of the true ten. Overlap sums the lesser of\n"
        "each function's estimated and real share.\n"
        "A miss is a run of a two-way branch that goes against the likelier side. Wall's scores\n"
        "tell how well the top items by estimate match those by count. The costliest errors are\n"
        "listed for --estimator. Paths and contexts are scored too, if the runs counted "
        "them.\n\n" INPUT_HELP,
    .options =
        (const Option[]){
            PROFILE_OPTIONS,
            {"function", "GLOB", "score only these functions"},
            {"top", "N", "list N mispredicted branches, or all if 0 (default: 10)"},
            OPTION_JSON,
            OPTION_OUTPUT,
            {0},
        },
    .run = run,
};
