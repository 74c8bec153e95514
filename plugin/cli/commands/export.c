#include "view/export.h"
#include "cli/load.h"

#define EXPORT(name) extern const Export name##_export;
#include "exports.def"
#undef EXPORT

static const Export *const exports[] = {
#define EXPORT(name) &name##_export,
#include "exports.def"
#undef EXPORT
};

static void show_formats(void)
{
    puts("\nFormats:");
    for (int i = 0; i < LENGTH(exports); i++)
        printf("  %-10s %s\n", exports[i]->name, exports[i]->description);
}

static Status run(Arena *arena, const Arguments *arguments, Error *error)
{
    const char *names[LENGTH(exports)];
    for (int i = 0; i < LENGTH(exports); i++)
        names[i] = exports[i]->name;
    int chosen = -1;
    if (!argument_choice(arguments, "format", names, LENGTH(names), &chosen, error))
        return STATUS_BAD_USAGE;
    const Export *format = chosen < 0 ? &json_export : exports[chosen];

    Program program, *measured = NULL;
    Status status = format->labelled ? load_both(arena, arguments, &program, &measured, error)
                                     : load(arena, arguments, &program, error);
    if (status != STATUS_OK)
        return status;
    ExportRequest request = {
        .program = &program,
        .measured = measured,
        .function = argument_text(arguments, "function"),
        .path = argument_text(arguments, "output"),
    };
    if (format->save)
        return status_of(format->save(&request, error));
    Output output;
    if (!argument_output(arena, arguments, &output, error))
        return STATUS_BAD_INPUT;
    format->write(output.stream, &request);
    return status_of(output_close(&output, error));
}

const Command export_command = {
    .name = "export",
    .operands = "INPUT...",
    .summary = "write the profile for other tools",
    .description = "Links the inputs and writes the whole profile.\n\n" INPUT_HELP,
    .options =
        (const Option[]){
            {"format", "NAME", "one of those below (default: json)"},
            OPTION_FUNCTION,
            PROFILE_OPTIONS,
            OPTION_OUTPUT,
            {0},
        },
    .show_choices = show_formats,
    .run = run,
};
