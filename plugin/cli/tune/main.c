/* staticprof-tune, to which `staticprof tune` hands its arguments. */
#include "base/text.h"
#include "cli/load.h"
#include "cli/tune/steps.h"

static const char *const step_names[] = {"measure", "train", "predict", "evaluate"};
static Status (*const steps[])(Arena *, const Arguments *, Error *) = {tune_measure, tune_train,
                                                                       tune_predict, tune_evaluate};

/* An option's help begins with the steps that take it, unless all do. */
// clang-format off
static const Option options[] = {
    {"suite", "FILE", "measure: the programs, as CSV (default: 40 loop kernels)"},
    {"space", "FILE", "measure: the choices of flags, as CSV (default: the paper's 120 sequences)"},
    {"repeats", "N", "measure: run each binary N times and keep the least (default: 6)"},
    {"timeout", "SECONDS", "measure: the limit for one build or run (default: 60)"},
    {"tolerance", "X", "measure: how far real numbers in the output may differ (default: 1e-6)"},
    {"work", "DIR", "measure: keep binaries and progress there (default: staticprof-tune)"},
    {"retry", NULL, "measure: try again what failed before"},
    {"perf", NULL, "measure: take counters from a run of each program under 'perf stat'"},
    {"events", "LIST", "measure: the same, for these events"},
    {"shard", "I/N", "measure: take only part I of N of the programs, counting from 1"},
    {"import", "FILE", "measure: take the timings from CSV, and run nothing"},
    {"machine", "TEXT", "measure: what the table calls this machine"},
    {"gcc", "COMMAND", "measure: the compiler that the plugin was built for (default: gcc)"},
    {"at", "STAGE", "measure, predict: describe programs at ssa (the default) or optimized"},
    {"counters", "FILE", "measure, evaluate: counters for each program, as CSV"},
    {"baseline", "COMMAND", "measure, train, evaluate: the sequence that speedups are over, as in 'gcc -O2'"},
    {"groups", "FILE", "train, evaluate: programs that are left out together, as CSV"},
    {"method", "NAME", "train, evaluate: how programs are compared; see below"},
    {"learner", "NAME", "train, evaluate: ridge (the default) or svr"},
    {"model", "FILE", "predict: what train wrote (default: trained on the built-in table)"},
    {"function", "GLOB", "predict: look only at these functions"},
    {"counts", "PATH", "predict: counts or samples of a run, to tell where the work is"},
    {"assume", "FILE", "predict: what you know of a run"},
    {"root", "[UNIT:]FUNCTION", "predict: where a run starts"},
    {"compiler", "COMMAND", "predict: offer only this one's flags (default: all that are installed)"},
    {"top", "N", "predict: offer N sets of flags, or all if 0 (default: 5)"},
    {"test", "TABLE", "evaluate: score its programs, having learnt from the other tables"},
    {"rival", "COMMAND", "evaluate: also score this sequence, as in 'gcc -O3 -march=native'"},
    {"per-program", NULL, "evaluate: list each program's first pick"},
    {"plot", "FILE", "evaluate: draw predicted against actual speedup, as SVG"},
    {"program", "NAME", "evaluate: the program to draw (default: the first)"},
    {"json", NULL, "predict, evaluate: write JSON"},
    OPTION_OUTPUT,
    {0},
};
// clang-format on

static void show_methods(void)
{
    puts("\nMethods:");
    for (int i = 0; i < METHOD_COUNT; i++)
        printf("  %-11s %s%s\n", method_names[i], method_descriptions[i],
               i == DEFAULT_METHOD   ? " (the default)"
               : i >= STATIC_METHODS ? " (evaluate only)"
                                     : "");
}

static bool takes(const char *step, const char *name)
{
    const Option *option = options;
    while (!text_equal(option->name, name))
        option++;
    const char *colon = strchr(option->help, ':'), *mention = strstr(option->help, step);
    return !colon || (mention && mention < colon);
}

static Status run(Arena *arena, const Arguments *arguments, Error *error)
{
    const char *name = arguments->operands.count ? arguments->operands.at[0] : NULL;
    int step = text_find(name, step_names, LENGTH(step_names));
    if (step < 0)
        return USAGE(error, "tune needs a step first: measure, train, predict or evaluate");
    for (int i = 0; i < arguments->names.count; i++)
        if (!takes(step_names[step], arguments->names.at[i]))
            return USAGE(error, "%s does not take --%s", name, arguments->names.at[i]);
    Arguments rest = *arguments;
    rest.operands = (Strings){.at = rest.operands.at + 1, .count = rest.operands.count - 1};
    return steps[step](arena, &rest, error);
}

static const Command command = {
    .name = "tune",
    .operands = "measure|train|predict|evaluate ...",
    .description =
        "Learns from timed programs which optimisation flags suit a program that it has not seen.\n"
        "Without a TABLE or a MODEL, it uses the table that is built in.\n\n"
        "Steps:\n"
        "  measure    with -o TABLE, times each program of a suite under each sequence of flags\n"
        "  train      with [TABLE...] -o MODEL, fits a model of the speedups\n"
        "  predict    with INPUT..., prints the best flags for a new program\n"
        "  evaluate   with [TABLE...], scores every method, leaving one group out\n\n" INPUT_HELP,
    .options = options,
    .show_choices = show_methods,
    .run = run,
};

int main(int argc, char **argv)
{
    return (int)command_main(&command, argc, argv);
}
