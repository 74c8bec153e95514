#include "cli/tune/steps.h"
#include "tune/plans.h"
#include "view/speedup_plot.h"
#include "view/terminal.h"
#include "view/tuning.h"

#include <strings.h>

typedef struct {
    Examination plan;
    Method drawn;
    int program; /* to draw */
} Request;

static bool draw(Arena *arena, const char *path, const Evaluation *evaluation,
                 const Request *request, Error *error)
{
    const Experiment *experiment = evaluation->experiment;
    const TimedProgram *subject = &experiment->subjects.at[request->program];
    Output output;
    if (!output_open(arena, &output, path, error))
        return false;
    speedup_plot(output.stream,
                 arena_printf(arena, "Speedup of %s, predicted without it (method: %s)",
                              subject->name, method_names[request->drawn]),
                 experiment->sequences, subject,
                 evaluation_speedups(arena, evaluation, request->drawn, request->program));
    return output_close(&output, error);
}

static Status read_methods(Arena *arena, const Arguments *arguments, Request *request, Error *error)
{
    Strings names = argument_list(arena, arguments, "method");
    request->drawn = DEFAULT_METHOD;
    for (int i = 0; i < METHOD_COUNT; i++)
        request->plan.methods[i] = !names.count || i == METHOD_AVERAGE;
    for (int i = 0; i < names.count; i++) {
        Arguments one = {.names = {(const char *[]){"method"}, 1, 1},
                         .values = {names.at + i, 1, 1}};
        int method = 0;
        if (!argument_choice(&one, "method", method_names, METHOD_COUNT, &method, error))
            return STATUS_BAD_USAGE;
        request->plan.methods[method] = true;
        request->drawn = method;
    }
    int learner = LEARNER_RIDGE;
    if (!argument_choice(arguments, "learner", learner_names, LEARNER_COUNT, &learner, error))
        return STATUS_BAD_USAGE;
    request->plan.learner = learner;
    return STATUS_OK;
}

static bool add_test(Arena *arena, const char *path, Experiment *experiment, Error *error)
{
    Experiment test;
    int known = experiment->subjects.count, known_groups = experiment_group_count(experiment);
    if (!tables_load(arena, (Strings){&path, 1, 1}, &test, error))
        return false;
    if (!test.subjects.count)
        return FAIL(error, "%s: there are no programs to test on; measure some", path);
    if (!experiment_append(arena, experiment, &test, error))
        return FAIL(error, "%s: %s", path, error->message);
    experiment->machine = test.machine;
    const int *groups = experiment_groups(arena, experiment);
    int seen = known;
    while (seen < experiment->subjects.count && groups[seen] >= known_groups)
        seen++;
    if (seen < experiment->subjects.count)
        warning_print(
            "%s: %s, or one of its group, is also learnt from, so the scores are too high", path,
            printable(arena, experiment->subjects.at[seen].name));
    return true;
}

static Status read_experiment(Arena *arena, const Arguments *arguments, Experiment *experiment,
                              Examination *plan, Error *error)
{
    const char *counters = argument_text(arguments, "counters");
    const char *test = argument_text(arguments, "test"), *rival = argument_text(arguments, "rival");
    if (!argument_tables(arena, arguments, experiment, error) ||
        !experiment_suits(experiment, METHOD_AVERAGE, error))
        return STATUS_BAD_INPUT;
    plan->first_scored = test ? experiment->subjects.count : 0;
    if ((test && !add_test(arena, test, experiment, error)) ||
        (counters && !counters_import(arena, counters, experiment, error)) ||
        (rival && (plan->rival = experiment_find_sequence(experiment, rival, error)) < 0))
        return STATUS_BAD_INPUT;
    if (!argument_text(arguments, "method")) {
        plan->methods[METHOD_COUNTERS] = experiment->counter_names.count;
        plan->methods[METHOD_WORK] = experiment_has_work(experiment);
    }
    if (plan->methods[METHOD_COUNTERS] && !experiment->counter_names.count)
        return USAGE(
            error,
            "the table has no counters; give them with --counters FILE, or measure with --perf");
    return status_of(!plan->methods[METHOD_WORK] ||
                     experiment_suits(experiment, METHOD_WORK, error));
}

Status tune_evaluate(Arena *arena, const Arguments *arguments, Error *error)
{
    Request request = {.plan.rival = -1};
    Status status = read_methods(arena, arguments, &request, error);
    if (status != STATUS_OK)
        return status;
    const char *name = argument_text(arguments, "program"),
               *plot = argument_text(arguments, "plot");
    if (name && !plot)
        return USAGE(error, "--program chooses what to draw, so it needs --plot FILE");
    Experiment experiment;
    if ((status = read_experiment(arena, arguments, &experiment, &request.plan, error)) !=
        STATUS_OK)
        return status;
    const TimedProgram *subjects = experiment.subjects.at;
    for (request.program = request.plan.first_scored;
         name && strcasecmp(subjects[request.program].name, name) != 0;)
        if (++request.program == experiment.subjects.count)
            return status_of(FAIL(error, "the table has no program '%s'; name one such as %s", name,
                                  subjects[request.plan.first_scored].name));

    Evaluation evaluation = evaluate(arena, &experiment, request.plan);
    Output output;
    if ((plot && !draw(arena, plot, &evaluation, &request, error)) ||
        !argument_output(arena, arguments, &output, error))
        return STATUS_BAD_INPUT;
    if (argument_text(arguments, "json"))
        evaluation_write_json(output.stream, &evaluation);
    else
        evaluation_write(output.stream, &evaluation,
                         argument_text(arguments, "per-program") ? method_names[request.drawn]
                                                                 : NULL);
    return status_of(output_close(&output, error));
}
