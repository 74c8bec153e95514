#include "view/why.h"
#include "analysis/roots.h"
#include "cli/load.h"

#define DEFAULT_TOP 3

static Status run(Arena *arena, const Arguments *arguments, Error *error)
{
    bool json = argument_text(arguments, "json");
    WhyOptions options = {.top = json ? 0 : DEFAULT_TOP};
    if (!argument_count(arguments, "top", &options.top, error))
        return STATUS_BAD_USAGE;
    Estimator estimator;
    ProgramProfile program;
    CostChoice cost;
    Status status = load_cost_choice(arguments, false, &cost, error);
    if (status == STATUS_OK)
        status = load_for_function(arena, arguments, "why", &estimator, &program, error);
    if (status == STATUS_OK)
        status = load_costs(arena, &cost, &program, error);
    if (status != STATUS_OK)
        return status;

    Strings names = argument_list(arena, arguments, "root");
    const double *named = names.count ? roots_choose(arena, program.analysis, names, error) : NULL;
    Output output;
    if ((names.count && !named) || !argument_output(arena, arguments, &output, error))
        return STATUS_BAD_INPUT;
    options.pattern = arguments->operands.at[0];
    options.roots = roots_evidence(arena, &program, named);
    if (json)
        json_write(output.stream, why_make(&program, &options));
    else
        why_write(output.stream, &program, &options);
    return status_of(output_close(&output, error));
}

const Command why_command = {
    .name = "why",
    .operands = "FUNCTION INPUT...",
    .summary = "show the chain of calls and loops that makes a function hot",
    .description =
        "Shows the factors that multiply to the calls of FUNCTION, a name or a glob, and then to "
        "its\n"
        "own work, as 'report' gives them. Each is marked counted, stated, proved, supposed or\n"
        "guessed. If the function has no calls, it shows why not.\n\n" INPUT_HELP,
    .options =
        (const Option[]){
            {"top", "N", "show N of the functions that match, or all if 0 (default: 3; --json: 0)"},
            COST_OPTIONS,
            PROFILE_OPTIONS,
            OPTION_JSON,
            OPTION_OUTPUT,
            {0},
        },
    .run = run,
};
