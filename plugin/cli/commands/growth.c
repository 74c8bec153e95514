#include "view/growth.h"
#include "cli/load.h"
#include "view/table.h"

#define DEFAULT_TOP 20

static Status run(Arena *arena, const Arguments *arguments, Error *error)
{
    enum {
        AS_TEXT,
        AS_JSON,
        AS_SARIF
    };
    static const char *const formats[] = {"text", "json", "sarif"};
    int format = argument_text(arguments, "json") ? AS_JSON : AS_TEXT;
    if (!argument_choice(arguments, "format", formats, LENGTH(formats), &format, error))
        return STATUS_BAD_USAGE;
    GrowthOptions options = {
        .functions = argument_list(arena, arguments, "function"),
        .top = format == AS_TEXT ? DEFAULT_TOP : 0,
        .silenced = argument_list(arena, arguments, "ignore"),
    };
    if (!argument_count(arguments, "top", &options.top, error))
        return STATUS_BAD_USAGE;

    ProgramProfile program;
    Status status =
        load_guesses(arena, arguments, arguments->operands, options.functions, &program, error);
    Output output;
    if (status != STATUS_OK || !argument_output(arena, arguments, &output, error))
        return status != STATUS_OK ? status : STATUS_BAD_INPUT;
    json_t *report = growth_report(&program, growth_find(arena, &program), &options);
    if (format == AS_TEXT)
        growth_write(output.stream, report);
    else
        json_write(output.stream, format == AS_JSON ? json_incref(report) : growth_sarif(report));
    json_decref(report);
    return status_of(output_close(&output, error));
}

const Command growth_command = {
    .name = "growth",
    .operands = "INPUT...",
    .summary = "show how each function's cost grows with the sizes that it is given",
    .description = "Gives the order of one call of each function, callees included. Hidden growth "
                   "comes first:\n"
                   "a loop calls something that walks what the loop walks or builds. For a single "
                   "function it\n"
                   "also gives the formula and its steps.\n\n" INPUT_HELP,
    .options =
        (const Option[]){
            {"format", "NAME", "text (the default), json or sarif"},
            {"top", "N", "show N functions, or all if 0 (default: 20 as text, or else all)"},
            {"ignore", "GLOB", "silence the findings that pass through these functions"},
            OPTION_FUNCTION,
            OPTION_GUESSER,
            OPTION_ASSUME,
            OPTION_MODEL,
            OPTION_JSON,
            OPTION_OUTPUT,
            {0},
        },
    .run = run,
};
