#include "view/contexts.h"
#include "cli/load.h"
#include "cli/traces.h"

#define DEFAULT_TOP 30

static Status run(Arena *arena, const Arguments *arguments, Error *error)
{
    bool json = argument_text(arguments, "json");
    ContextOptions options = {
        .functions = argument_list(arena, arguments, "function"),
        .top = json ? 0 : DEFAULT_TOP,
        .own = argument_text(arguments, "own"),
    };
    if (!argument_count(arguments, "top", &options.top, error))
        return STATUS_BAD_USAGE;

    ProgramProfile program;
    Status status = load_costed(arena, arguments, &program, error);
    if (status != STATUS_OK)
        return status;
    Output output;
    if (!traces_require(&program, program_has_contexts(&program), "contexts",
                        argument_text(arguments, "event"), &options.event, error) ||
        !argument_output(arena, arguments, &output, error))
        return STATUS_BAD_INPUT;
    if (json)
        json_write(output.stream, contexts_make(&program, &options));
    else
        contexts_write(output.stream, &program, &options);
    return status_of(output_close(&output, error));
}

const Command contexts_command = {
    .name = "contexts",
    .operands = "INPUT...",
    .summary = "show the calling context tree",
    .description =
        "Shows each function under each chain of callers, the costliest first. A recursive call\n"
        "is folded onto its ancestor, and 'other' stands for the callees that are left out. With\n"
        "--counts from a build with '--instrument contexts' the calls are measured.\n\n" INPUT_HELP,
    .options =
        (const Option[]){
            {"top", "N",
             "show N contexts, or if 0 all, to 5,000 estimated (default: 30; --json: 0)"},
            {"function", "GLOB", "show only the contexts of these functions"},
            {"own", NULL,
             "charge the functions of system headers, such as std::, to their callers"},
            OPTION_EVENT,
            COST_OPTIONS,
            PROFILE_OPTIONS,
            OPTION_JSON,
            OPTION_OUTPUT,
            {0},
        },
    .run = run,
};
