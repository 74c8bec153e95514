/* Training a model, and using one. */
#include "cli/load.h"
#include "cli/tune/steps.h"
#include "tune/advice.h"
#include "tune/predictor.h"
#include "tune/svr.h"
#include "view/tuning.h"

Status tune_train(Arena *arena, const Arguments *arguments, Error *error)
{
    int method = DEFAULT_METHOD, learner = LEARNER_RIDGE;
    if (!argument_choice(arguments, "method", method_names, STATIC_METHODS, &method, error) ||
        !argument_choice(arguments, "learner", learner_names, LEARNER_COUNT, &learner, error))
        return STATUS_BAD_USAGE;
    argument_warn_if_overridden(arguments, "method"); /* only `evaluate` takes several */
    if (!argument_text(arguments, "output"))
        return USAGE(error, "train needs -o MODEL, or '-o -' for standard output");
    Experiment experiment;
    if (!argument_tables(arena, arguments, &experiment, error) ||
        !experiment_suits(&experiment, method, error))
        return STATUS_BAD_INPUT;
    int pairs = experiment.subjects.count * experiment.sequences.count;
    if (learner == LEARNER_SVR && pairs > SVR_MOST_PAIRS)
        fprintf(stderr,
                "staticprof: warning: the SVR learns from a sample of %d of the %d timings\n",
                SVR_MOST_PAIRS, pairs);
    Predictor predictor = predictor_learn(arena, &experiment, method, learner);
    Output output;
    if (!argument_output(arena, arguments, &output, error))
        return STATUS_BAD_INPUT;
    predictor_write(output.stream, &predictor, &experiment);
    return status_of(output_close(&output, error));
}

Status tune_predict(Arena *arena, const Arguments *arguments, Error *error)
{
    int top = PICK_COUNT;
    Snapshot at;
    if (!argument_snapshot(arguments, &at, error) || !argument_count(arguments, "top", &top, error))
        return STATUS_BAD_USAGE;
    Predictor predictor;
    Experiment experiment;
    if (!predictor_load(arena, argument_text(arguments, "model"), &predictor, &experiment, error))
        return STATUS_BAD_INPUT;
    if (argument_text(arguments, "at") && at != experiment.at)
        return USAGE(
            error,
            "the model knows programs at %s; train one on a table from 'tune measure --at %s'",
            snapshot_names[experiment.at], snapshot_names[at]);
    GraphFeatures features;
    Status status =
        graph_features_load(arena, arguments, arguments->operands, experiment.at,
                            argument_list(arena, arguments, "function"), &features, error);
    if (status != STATUS_OK)
        return status;
    Advice advice;
    Output output;
    if (!advice_make(arena, &predictor, &experiment, &features,
                     argument_text(arguments, "compiler"), top, &advice, error) ||
        !argument_output(arena, arguments, &output, error))
        return STATUS_BAD_INPUT;
    advice_write(output.stream, &advice, argument_text(arguments, "json"));
    return status_of(output_close(&output, error));
}
