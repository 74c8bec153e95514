#include "view/report.h"
#include "analysis/roots.h"
#include "base/text.h"
#include "cli/load.h"
#include "view/page.h"
#include "view/terminal.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_TOP 20
#define PROGRESS_STEP 1000 /* functions */

static void show_progress(int done, int total)
{
    if (total > PROGRESS_STEP && done == total)
        fprintf(stderr, "\r%60s\r", "");
    else if (total > PROGRESS_STEP && done % PROGRESS_STEP == 0)
        fprintf(stderr, "\rstaticprof: %d of %d functions written", done, total);
}

static const char *page_title(Arena *arena, Strings inputs)
{
    char here[PATH_MAX];
    const char *first = path_join(arena, getcwd(here, sizeof here) ? here : "", inputs.at[0]);
    return inputs.count == 1
               ? path_base(first)
               : arena_printf(arena, "%s and %d more", path_base(first), inputs.count - 1);
}

static bool holds_other_data(const char *path)
{
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!stream)
        return false;
    int first = fgetc(stream);
    fclose(stream);
    return first != EOF && first != '<' && !text_ends(path, ".html");
}

static Status run_html(Arena *arena, const Arguments *arguments, const char *path, Error *error)
{
    static const char *const for_text[] = {"by", "json", "output"};
    for (int i = 0; i < LENGTH(for_text); i++)
        if (argument_text(arguments, for_text[i]))
            return USAGE(error, "--html FILE takes no --%s", for_text[i]);
    /* `report --html a.sprof b.sprof` would write over an input. */
    if (holds_other_data(path))
        return USAGE(error, "%s exists and is not a page; --html takes the file to write", path);
    Page page = {
        .functions = argument_list(arena, arguments, "function"),
        .sources = argument_text(arguments, "sources"),
        .own = argument_text(arguments, "own"),
        .progress = isatty(STDERR_FILENO) ? show_progress : NULL,
    };
    if (!argument_count(arguments, "top", &page.top, error))
        return STATUS_BAD_USAGE;

    ProgramProfile program, *measured = NULL;
    CostChoice cost;
    Status status = load_cost_choice(arguments, false, &cost, error);
    if (status == STATUS_OK)
        status = load_estimator(arena, arguments, false, &page.estimator, error);
    if (status == STATUS_OK)
        status = page.estimator.kind == ESTIMATOR_MEASURED
                     ? load(arena, arguments, &program, error)
                     : load_both(arena, arguments, &program, &measured, error);
    if (status == STATUS_OK)
        status = load_costs(arena, &cost, &program, error);
    if (status == STATUS_OK && measured)
        status = load_costs(arena, &cost, measured, error);
    if (status != STATUS_OK)
        return status;
    Strings roots = argument_list(arena, arguments, "root");
    if (roots.count && !(page.named_roots = roots_choose(arena, program.analysis, roots, error)))
        return STATUS_BAD_INPUT;
    page.title = page_title(arena, arguments->operands);
    page.profiles[0] = &program;
    page.profiles[1] = measured;

    Output output;
    if (!output_open(arena, &output, text_equal(path, "-") ? NULL : path, error))
        return STATUS_BAD_INPUT;
    Strings warnings = page_write(arena, output.stream, &page);
    for (int i = 0; i < warnings.count; i++)
        fprintf(stderr, "staticprof: warning: %s\n", printable(arena, warnings.at[i]));
    return status_of(output_close(&output, error));
}

static Status run(Arena *arena, const Arguments *arguments, Error *error)
{
    if (argument_text(arguments, "html"))
        return run_html(arena, arguments, argument_text(arguments, "html"), error);
    if (argument_text(arguments, "output") &&
        text_ends(argument_text(arguments, "output"), ".html"))
        return USAGE(error, "-o writes text; for a page, give --html FILE");
    if (argument_text(arguments, "sources"))
        return USAGE(error, "--sources needs --html FILE");

    bool json = argument_text(arguments, "json");
    int by = BY_FUNCTION;
    ReportOptions options = {
        .functions = argument_list(arena, arguments, "function"),
        .top = json ? 0 : DEFAULT_TOP,
        .own = argument_text(arguments, "own"),
    };
    if (!argument_choice(arguments, "by", report_kinds, BY_COUNT, &by, error) ||
        !argument_count(arguments, "top", &options.top, error))
        return STATUS_BAD_USAGE;
    options.by = by;

    ProgramProfile program;
    Status status = load_costed_part(arena, arguments, by == BY_FUNCTION, &program, error);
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
            {"top", "N", "show N rows, or all if 0 (default: 20, or all with --json or --html)"},
            {"own", NULL,
             "charge the functions of system headers, such as std::, to their callers"},
            COST_OPTIONS,
            {"html", "FILE", "write a page to explore; --counts stand beside the estimate"},
            {"sources", "DIR", "where --html finds sources that have moved since the build"},
            OPTION_FUNCTION,
            PROFILE_OPTIONS,
            OPTION_JSON,
            OPTION_OUTPUT,
            {0},
        },
    .run = run,
};
