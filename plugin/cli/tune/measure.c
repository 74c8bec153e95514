#include "base/text.h"
#include "cli/installed.h"
#include "cli/load.h"
#include "cli/shard.h"
#include "cli/tune/steps.h"
#include "tune/campaign.h"
#include "tune/defaults.h"
#include "tune/machine.h"
#include "tune/plans.h"
#include "tune/timings.h"
#include "view/terminal.h"

#include <unistd.h>

#define DEFAULT_WORK "staticprof-tune"
#define DEFAULT_REPEATS 6
#define DEFAULT_TIMEOUT 60
#define DEFAULT_TOLERANCE 1e-6
#define FAILURES_SHOWN 5

static bool describe(Arena *arena, const Campaign *campaign, const char *gcc,
                     const Benchmark *benchmark, GraphFeatures *features, Error *error)
{
    const char *plugin = installed_directory(arena, "staticprof.so", error);
    Strings inputs;
    if (!plugin || !campaign_units(arena, campaign, benchmark, gcc,
                                   path_join(arena, plugin, "staticprof.so"), &inputs, error))
        return false;
    Strings patterns = {0};
    if (benchmark->function)
        PUSH(arena, patterns, benchmark->function);
    return graph_features_load(arena, &(Arguments){0}, inputs, campaign->at, patterns, features,
                               error) == STATUS_OK ||
           FAIL(error, "%s: %s", benchmark->name, error->message);
}

/* A terminal's line is rewritten at each step. A log gets only the steps that `matter`. */
static void show_progress(const char *doing, int done, int total, const char *name, bool matters)
{
    Arena arena = {0};
    bool terminal = isatty(STDERR_FILENO);
    if (terminal || matters)
        fprintf(stderr, "%s%s %d/%d %s%s", terminal ? "\r\033[K" : "", doing, done, total,
                printable(&arena, name), terminal && done < total ? "" : "\n");
    arena_free(&arena);
}

static void show_binaries(int builds, int binaries)
{
    fprintf(stderr, "%d builds gave %d distinct binaries\n", builds, binaries);
}

static void show_summary(Arena *arena, const Experiment *experiment)
{
    int failures = 0;
    for (int p = 0; p < experiment->subjects.count; p++) {
        const TimedProgram *subject = &experiment->subjects.at[p];
        for (int s = 0; s < experiment->sequences.count; s++) {
            const Sequence *sequence = &experiment->sequences.at[s];
            if (subject->timings[s].failure && failures++ < FAILURES_SHOWN)
                fprintf(
                    stderr, "%s\n",
                    printable(arena, arena_printf(arena, "%s failed under %s (%s)", subject->name,
                                                  sequence_command(arena, sequence),
                                                  subject->timings[s].failure)));
        }
    }
    fprintf(stderr, "programs: %d, sequences: %d, failures: %d\n", experiment->subjects.count,
            experiment->sequences.count, failures);
    Noise noise = experiment_noise(experiment);
    if (noise.count)
        fprintf(stderr,
                "noise: identical binaries differ by %s (median) and %s (95th percentile)\n",
                format_share(arena, noise.median), format_share(arena, noise.high));
}

/* The file that an option names, or else the built-in one, unpacked where the user can copy it. */
static const char *choose_file(Arena *arena, const Arguments *arguments, const Campaign *campaign,
                               const char *option, const char *built_in, Error *error)
{
    const char *path = argument_text(arguments, option);
    const char *defaults = path_join(arena, campaign->work, "defaults");
    if (path)
        return path;
    return defaults_unpack(defaults, error) ? path_join(arena, defaults, built_in) : NULL;
}

static bool time_suite(Arena *arena, const Arguments *arguments, const Campaign *campaign,
                       Suite suite, Experiment *experiment, Error *error)
{
    const char *space = choose_file(arena, arguments, campaign, "space", DEFAULT_SPACE, error);
    Strings warnings = {0};
    if (!space ||
        !space_read(arena, space, machine_cores(), &experiment->sequences, &warnings, error))
        return false;
    warnings_show(arena, &warnings);
    Strings missing = campaign_drop_missing(arena, campaign, &experiment->sequences);
    for (int i = 0; i < missing.count; i++)
        fprintf(stderr, "staticprof: warning: leaving out the sequences of %s\n",
                printable(arena, missing.at[i]));
    if (experiment->sequences.count < 2)
        return FAIL(error, "%s: only the baseline is left; install the other compilers", space);
    experiment->machine = machine_name(arena, experiment->sequences);
    return campaign_run(arena, campaign, suite, experiment, error);
}

static bool measure(Arena *arena, const Arguments *arguments, const Campaign *campaign, Shard shard,
                    Experiment *experiment, Error *error)
{
    const char *path = choose_file(arena, arguments, campaign, "suite", DEFAULT_SUITE, error);
    const char *gcc = argument_text(arguments, "gcc"), *import = argument_text(arguments, "import");
    const char *counters = argument_text(arguments, "counters");
    Suite suite;
    Strings warnings = {0};
    if (!path || !suite_read(arena, path, &suite, &warnings, error))
        return false;
    warnings_show(arena, &warnings);
    int first = shard_first(shard, suite.count);
    suite = (Suite){.at = suite.at + first, .count = shard_end(shard, suite.count) - first};

    for (int p = 0; p < suite.count; p++) {
        TimedProgram subject = {.name = suite.at[p].name, .group = suite.at[p].group};
        if (!describe(arena, campaign, gcc ? gcc : "gcc", &suite.at[p], &subject.features, error))
            return false;
        PUSH(arena, experiment->subjects, subject);
    }
    if (counters && !counters_import(arena, counters, experiment, error))
        return false;
    if (!import)
        return time_suite(arena, arguments, campaign, suite, experiment, error);
    experiment->machine = "an unnamed machine";
    const char *baseline = argument_text(arguments, "baseline");
    if (!timings_import(arena, import, baseline, experiment, &warnings, error))
        return false;
    warnings_show(arena, &warnings);
    if (!baseline)
        fprintf(stderr, "baseline: %s, as in the first row; --baseline names another\n",
                printable(arena, sequence_command(arena, &experiment->sequences.at[BASELINE])));
    return true;
}

static Status read_events(Arena *arena, const Arguments *arguments, Campaign *campaign,
                          Error *error)
{
    const char *list = argument_text(arguments, "events");
    if (!list && !argument_text(arguments, "perf"))
        return STATUS_OK;
    if (argument_text(arguments, "import") || argument_text(arguments, "counters"))
        return USAGE(
            error,
            "--perf and --events count in a run, so they go with neither --import nor --counters");
    if (!events_probe(arena, list ? list : USUAL_EVENTS, campaign->timeout, &campaign->events,
                      error))
        return STATUS_BAD_INPUT;
    Strings missing = campaign->events.missing;
    if (missing.count)
        warning_print("this machine does not count %s",
                      printable(arena, text_join(arena, missing.at, missing.count, ", ")));
    return STATUS_OK;
}

Status tune_measure(Arena *arena, const Arguments *arguments, Error *error)
{
    Campaign campaign = {
        .repeats = DEFAULT_REPEATS,
        .timeout = DEFAULT_TIMEOUT,
        .tolerance = DEFAULT_TOLERANCE,
        .show_progress = show_progress,
        .show_binaries = show_binaries,
        .retry = argument_text(arguments, "retry"),
    };
    Shard shard;
    if (!argument_snapshot(arguments, &campaign.at, error) ||
        !argument_count(arguments, "repeats", &campaign.repeats, error) ||
        !argument_real(arguments, "timeout", &campaign.timeout, error) ||
        !argument_real(arguments, "tolerance", &campaign.tolerance, error) ||
        !argument_shard(arguments, &shard, error))
        return STATUS_BAD_USAGE;
    if (!campaign.repeats || campaign.timeout == 0)
        return USAGE(error, "--repeats and --timeout must be above 0");
    if (arguments->operands.count)
        return USAGE(error, "measure takes only options; did you mean --suite %s?",
                     arguments->operands.at[0]);
    if (argument_text(arguments, "import") &&
        (shard.count > 1 || argument_text(arguments, "space")))
        return USAGE(error, "--import runs nothing, so it takes neither --shard nor --space");
    if (argument_text(arguments, "baseline") && !argument_text(arguments, "import"))
        return USAGE(error, "--baseline is for --import; a space has a row for its baseline");
    if (!argument_text(arguments, "output"))
        return USAGE(error, "measure needs -o TABLE, or '-o -' for standard output");

    Status status = read_events(arena, arguments, &campaign, error);
    if (status != STATUS_OK)
        return status;

    const char *work = argument_text(arguments, "work");
    const char *machine = argument_text(arguments, "machine");
    if (!campaign_open(arena, work ? work : DEFAULT_WORK, &campaign, error))
        return STATUS_BAD_INPUT;
    Experiment experiment = {.at = campaign.at};
    bool measured = measure(arena, arguments, &campaign, shard, &experiment, error);
    campaign_close(&campaign);
    Output output;
    if (!measured || !argument_output(arena, arguments, &output, error))
        return STATUS_BAD_INPUT;
    experiment.machine = machine ? machine : experiment.machine;
    timings_write(output.stream, &experiment);
    show_summary(arena, &experiment);
    return status_of(output_close(&output, error));
}
