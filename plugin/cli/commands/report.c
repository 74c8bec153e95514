#include "view/report.h"
#include "cli/load.h"

#define DEFAULT_TOP 20

static Status run(Arena *arena, const Arguments *arguments, Error *error)
{
    bool json = argument_text(arguments, "json");
    int by = BY_FUNCTION;
    ReportOptions options = {
        .function = argument_text(arguments, "function"),
        .top = json ? 0 : DEFAULT_TOP,
    };
    if (!argument_choice(arguments, "by", report_kinds, BY_COUNT, &by, error) ||
        !argument_count(arguments, "top", &options.top, error))
        return STATUS_BAD_USAGE;
    options.by = by;

    Program program;
    Status status = load(arena, arguments, &program, error);
    if (status != STATUS_OK)
        return status;
    Output output;
    if (!argument_output(arena, arguments, &output, error))
        return STATUS_BAD_INPUT;
    if (json)
        json_write(output.stream, report_make(&program, &options));
    else
        report_write(output.stream, &program, &options);
    return status_of(output_close(&output, error));
}

const Command report_command = {
    .name = "report",
    .operands = "INPUT...",
    .summary = "show the costliest functions, loops, lines or calls",
    .description =
        "Links the inputs and shows where the work goes, as shares of all instructions run.\n"
        "'self' is a row's own share; 'inclusive' adds inner loops and callees. A loop's 'passes'\n"
        "are the runs of its first block for one entry. With --counts the profile is measured.\n"
        "\n" INPUT_HELP,
    .options =
        (const Option[]){
            {"by", "KIND", "function (the default), loop, line or call"},
            {"top", "N", "show N rows, or all if 0 (default: 20, or all with --json)"},
            OPTION_FUNCTION,
            PROFILE_OPTIONS,
            OPTION_JSON,
            OPTION_OUTPUT,
            {0},
        },
    .run = run,
};
