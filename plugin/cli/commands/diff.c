#include "base/text.h"
#include "cli/load.h"
#include "cost/matching.h"
#include "cost/weighing.h"
#include "format/baseline.h"
#include "format/inputs.h"
#include "view/difference.h"
#include "view/table.h"

#include <math.h>
#include <stdlib.h>

#define DEFAULT_TOP 20
#define DEFAULT_SHOWN 0.2

typedef enum {
    AS_TEXT,
    AS_MARKDOWN,
    AS_JSON,
    AS_SARIF
} Format;

static bool read_thresholds(const Arguments *arguments, Thresholds *thresholds, Error *error)
{
    const char *text = argument_text(arguments, "fail-over");
    *thresholds = (Thresholds){DEFAULT_SHOWN, -1};
    if (!text)
        return true;
    char *end;
    thresholds->failing = strtod(text, &end) / 100;
    thresholds->shown = fmin(thresholds->shown, thresholds->failing);
    return (end > text && (!*end || text_equal(end, "%")) && thresholds->failing >= 0 &&
            isfinite(thresholds->failing)) ||
           FAIL(error, "--fail-over takes a percentage from 0 up, such as 50, not '%s'", text);
}

static Status load_builds(Arena *arena, const Arguments *arguments, Ledger *before,
                          ProgramProfile *after, Error *error)
{
    const char **paths = arguments->operands.at;
    bool is_baseline = baseline_is_at(paths[0]);
    Units units;
    if (is_baseline ? !baseline_read(arena, paths[0], before, error)
                    : !inputs_read_units(arena, (Strings){paths, 1, 0}, &units, error))
        return STATUS_BAD_INPUT;
    Status status =
        load_guesses(arena, arguments, (Strings){paths + 1, 1, 0}, (Strings){0}, after, error);
    if (status != STATUS_OK || is_baseline)
        return status;
    ProgramProfile old;
    status = load_older_guesses(arena, arguments, units, after->code, &old, error);
    if (status == STATUS_OK)
        *before = ledger_make(arena, &old, growth_find(arena, &old), ledger_spelling);
    return status;
}

static Differences compare(Arena *arena, const Ledger *before, const ProgramProfile *program,
                           const ProgramProfile *measured, Thresholds thresholds)
{
    Ledger *after = NEW(arena, Ledger, 1);
    *after = ledger_make(arena, program, NULL, ledger_spelling);
    const int *matches = accounts_match(arena, before, after);
    ProgramProfile carried = guesses_carry(arena, program, before, after, matches);
    *after = ledger_make(arena, &carried, growth_find(arena, &carried), ledger_spelling);
    Differences differences = differences_find(arena, before, after, matches, thresholds);
    if (measured)
        differences_weigh(arena, &differences, after, measured);
    return differences;
}

/* The counts are laid on the new build, so those of a changed function are carried over. */
static Status load_weights(Arena *arena, const Arguments *arguments, const ProgramProfile *program,
                           ProgramProfile *measured, Error *error)
{
    Status status = load_profile(arena, arguments, &(Estimator){.kind = ESTIMATOR_MEASURED},
                                 program->analysis, measured, error);
    return status == STATUS_OK
               ? load_costs(arena, &(CostChoice){.kind = COST_MACHINE}, measured, error)
               : status;
}

static bool save(Arena *arena, const Arguments *arguments, Format format, json_t *report,
                 Error *error)
{
    Output output;
    bool is_open = argument_output(arena, arguments, &output, error);
    if (is_open && format <= AS_MARKDOWN)
        (format == AS_TEXT ? difference_write : difference_markdown)(output.stream, report);
    else if (is_open)
        json_write(output.stream,
                   format == AS_JSON ? json_incref(report) : difference_sarif(report));
    json_decref(report);
    return is_open && output_close(&output, error);
}

static Status run(Arena *arena, const Arguments *arguments, Error *error)
{
    static const char *const formats[] = {"text", "markdown", "json", "sarif"};
    int format = argument_text(arguments, "json") ? AS_JSON : AS_TEXT;
    Thresholds thresholds;
    if (!argument_choice(arguments, "format", formats, LENGTH(formats), &format, error) ||
        !read_thresholds(arguments, &thresholds, error))
        return STATUS_BAD_USAGE;
    int top = format <= AS_MARKDOWN ? DEFAULT_TOP : 0;
    if (!argument_count(arguments, "top", &top, error))
        return STATUS_BAD_USAGE;
    if (arguments->operands.count != 2)
        return USAGE(error,
                     "diff takes two inputs: the old build or its baseline, and the new build");
    if (baseline_is_at(arguments->operands.at[1]))
        return USAGE(error, "%s is a baseline, which can only be the first input",
                     arguments->operands.at[1]);

    Ledger before;
    ProgramProfile program;
    Status status = load_builds(arena, arguments, &before, &program, error);
    ProgramProfile *measured =
        argument_text(arguments, "counts") ? NEW(arena, ProgramProfile, 1) : NULL;
    if (status == STATUS_OK && measured)
        status = load_weights(arena, arguments, &program, measured, error);
    if (status != STATUS_OK)
        return status;
    Differences differences = compare(arena, &before, &program, measured, thresholds);
    if (!save(arena, arguments, format, difference_report(differences, top), error))
        return STATUS_BAD_INPUT;
    int failing = 0;
    for (int i = 0; i < differences.count; i++)
        failing += differences.at[i].fails;
    if (failing)
        error_set(error, "%d %s an order, or a cost by more than %g%%", failing,
                  failing > 1 ? "changes raise" : "change raises", 100 * thresholds.failing);
    return failing ? STATUS_SLOWER : STATUS_OK;
}

const Command diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "show which functions a change made slower or cheaper, and why",
    .description = "Compares the order and the cost of one call of each function in two builds, "
                   "and names the\n"
                   "line that causes each change of over 20%. OLD and NEW are INPUTs; OLD may also "
                   "be a file from\n"
                   "'staticprof export --format baseline'.\n\n" INPUT_HELP,
    .options =
        (const Option[]){
            {"fail-over", "PERCENT", "exit with 3 if an order rises, or a cost by more than this"},
            {"format", "NAME", "text (the default), markdown, json or sarif"},
            {"top", "N", "show N changes each way, or all if 0 (default: 20, or all as JSON)"},
            {"counts", "PATH", "rank the changes by their weight in this profile, of either build"},
            OPTION_GUESSER,
            OPTION_ASSUME,
            OPTION_MODEL,
            OPTION_JSON,
            OPTION_OUTPUT,
            {0},
        },
    .run = run,
};
