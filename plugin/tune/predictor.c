#include "tune/predictor.h"

#include "base/text.h"
#include "tune/records.h"
#include "tune/timings.h"

#define FORMAT "staticprof-speedups"
#define VERSION 2 /* 1 has no margin */
#define DIGITS 9

void predictor_write(FILE *out, const Predictor *predictor, const Experiment *experiment)
{
    json_put_line(out,
                  json_pack("{ss si ss ss si sf sf}", "format", FORMAT, "version", VERSION,
                            "method", method_names[predictor->method], "learner",
                            learner_names[predictor->learner], "setting", predictor->setting,
                            "sharpness", predictor->sharpness, "margin", predictor->margin),
                  DIGITS);
    timings_write(out, experiment);
    int width = experiment->sequences.count;
    json_put_line(out, json_pack("{so}", "offset", json_reals(predictor->fit.offset, width)),
                  DIGITS);
    for (int p = 0; p < experiment->subjects.count; p++)
        json_put_line(out,
                      json_pack("{so so}", "weights",
                                json_reals(matrix_row(predictor->fit.weights, p), width), "errors",
                                json_reals(matrix_row(predictor->errors, p), width)),
                      DIGITS);
}

static bool read_header(Lines *lines, Predictor *predictor)
{
    const char *method, *learner;
    if (!lines_header(lines, FORMAT, VERSION, "a model of speedups") ||
        !lines_unpack(lines, "{ss ss si sF s?F}", "method", &method, "learner", &learner, "setting",
                      &predictor->setting, "sharpness", &predictor->sharpness, "margin",
                      &predictor->margin))
        return false;
    int method_index = text_find(method, method_names, STATIC_METHODS);
    int learner_index = text_find(learner, learner_names, LEARNER_COUNT);
    if (method_index < 0 || learner_index < 0 || predictor->sharpness < 0)
        return lines_damaged(lines, "an unknown method or learner");
    predictor->method = method_index;
    predictor->learner = learner_index;
    return true;
}

static bool read_row(const Lines *lines, const char *key, double *values, int count)
{
    return json_get_reals(json_object_get(lines->record, key), values, count) ||
           lines_damaged(lines, key);
}

bool predictor_read(Arena *arena, Lines *lines, Predictor *predictor, Experiment *experiment)
{
    *predictor = (Predictor){0};
    if (!read_header(lines, predictor) || !timings_read(arena, lines, experiment))
        return false;
    if (predictor->setting < 0 ||
        predictor->setting >= method_settings(experiment, predictor->method))
        return lines_damaged(lines, "an unknown setting");
    if (!experiment->subjects.count ||
        (predictor->method == METHOD_WORK && !experiment_has_work(experiment)))
        return lines_damaged(lines, "the programs' descriptions");
    predictor->programs = experiment_programs(arena, experiment);
    int count = experiment->subjects.count, width = experiment->sequences.count;
    predictor->fit = (Fit){NEW(arena, double, width), matrix_make(arena, count, width)};
    predictor->known = experiment_shares(arena, experiment);
    predictor->errors = matrix_make(arena, count, width);
    bool sound = lines_next(lines) && read_row(lines, "offset", predictor->fit.offset, width);
    for (int p = 0; sound && p < count; p++)
        sound = lines_next(lines) &&
                read_row(lines, "weights", matrix_row(predictor->fit.weights, p), width) &&
                read_row(lines, "errors", matrix_row(predictor->errors, p), width);
    return sound;
}
