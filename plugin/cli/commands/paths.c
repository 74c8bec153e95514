#include "view/paths.h"
#include "cli/load.h"
#include "cli/traces.h"

#define DEFAULT_TOP 20

static Status run(Arena *arena, const Arguments *arguments, Error *error)
{
    bool json = argument_text(arguments, "json");
    CostChoice cost;
    PathOptions options = {
        .functions = argument_list(arena, arguments, "function"),
        .top = json ? 0 : DEFAULT_TOP,
        .machine = &cost.processor,
        .source = argument_text(arguments, "source"),
    };
    if (!argument_count(arguments, "top", &options.top, error))
        return STATUS_BAD_USAGE;

    ProgramProfile program;
    Status status = load_cost_choice(arguments, true, &cost, error);
    if (status == STATUS_OK)
        status = load(arena, arguments, &program, error);
    if (status == STATUS_OK)
        status = load_costs(arena, &cost, &program, error);
    if (status != STATUS_OK)
        return status;
    Output output;
    if (!traces_require(&program, program_has_paths(&program), "paths",
                        argument_text(arguments, "event"), &options.event, error) ||
        !argument_output(arena, arguments, &output, error))
        return STATUS_BAD_INPUT;
    if (json)
        json_write(output.stream, paths_make(arena, &program, &options, &(PathCounts){0}));
    else
        paths_write(output.stream, &program, &options);
    return status_of(output_close(&output, error));
}

const Command paths_command = {
    .name = "paths",
    .operands = "INPUT...",
    .summary = "show the hottest paths through functions",
    .description =
        "Shows the acyclic paths that run most often. 'share' is of all runs of paths, 'work' of\n"
        "all instructions, and the cycles are for one run. With --counts from a build with\n"
        "'--instrument paths' they are measured, and the trips of loops follow; with\n"
        "'paths,contexts', so do the callers' paths against the callees'.\n\n" INPUT_HELP,
    .options =
        (const Option[]){
            {"top", "N", "show N rows, or if 0 all, to 20,000 estimated (default: 20; --json: 0)"},
            {"source", NULL, "also show the source lines of each path"},
            OPTION_EVENT,
            COST_OPTIONS,
            OPTION_FUNCTION,
            PROFILE_OPTIONS,
            OPTION_JSON,
            OPTION_OUTPUT,
            {0},
        },
    .run = run,
};
