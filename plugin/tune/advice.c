#include "tune/advice.h"

#include "base/text.h"
#include "tune/fallback.h"
#include "tune/machine.h"
#include "tune/process.h"
#include "tune/similar.h"

#include <math.h>

#define MUCH_OVERLAP 0.25 /* of the work */

/* By sequence: whether its compiler is the one wanted or, if that is NULL, is installed. */
static bool *allow_sequences(Arena *arena, Sequences sequences, const char *wanted, Error *error)
{
    bool *allowed = NEW(arena, bool, sequences.count), any = false;
    Map verdicts = {0};
    Strings compilers = {0};
    for (int s = 0; s < sequences.count; s++) {
        const char *compiler = sequences.at[s].compiler;
        int *verdict = map_slot(arena, &verdicts, compiler, 0);
        if (*verdict < 0) {
            *verdict = wanted ? text_equal(compiler, wanted) : command_exists(compiler);
            PUSH(arena, compilers, compiler);
        }
        any |= allowed[s] = *verdict;
    }
    if (!any)
        error_set(error, "the model has no flags for %s; choose --compiler from %s",
                  wanted ? wanted : "a compiler that is installed",
                  text_join(arena, compilers.at, compilers.count, ", "));
    return any ? allowed : NULL;
}

static int count_miscompiled(const Experiment *experiment, int sequence)
{
    int count = 0;
    for (int p = 0; p < experiment->subjects.count; p++)
        count += text_equal(experiment->subjects.at[p].timings[sequence].failure, WRONG_OUTPUT);
    return count;
}

static bool uses_threads(const Sequence *sequence)
{
    return strstr(sequence->flags, "-ftree-parallelize-loops=") ||
           strstr(sequence->flags, "-polly-parallel");
}

static bool compiles_fortran(const Sequence *sequence)
{
    return !strstr(sequence->compiler, "clang");
}

Choices advice_choose(Arena *arena, const Predictor *predictor, const Experiment *experiment,
                      const Distances *distances, int program, const bool *allowed, int count,
                      bool wary)
{
    Choices choices = {.similar = similar_subject(experiment, predictor->programs,
                                                  &experiment->subjects.at[program].features)};
    Predictor used = *predictor;
    Distances seen = *distances;
    if (wary && !choices.similar) {
        used = predictor_averaged(arena, used);
        seen.count = 0;
    }
    choices.forecasts = forecast_all(arena, experiment, &used, &seen, program);
    bool *offered = NEW(arena, bool, experiment->sequences.count);
    for (int s = 0; s < experiment->sequences.count; s++)
        offered[s] = allowed[s] && !(wary && forecast_loses(choices.forecasts[s]));
    choices.picks = predictor_picks(arena, &used, predictor_shares(arena, &used, &seen, program),
                                    offered, count);
    return choices;
}

bool advice_make(Arena *arena, const Predictor *predictor, const Experiment *experiment,
                 const GraphFeatures *features, const char *compiler, int top, Advice *advice,
                 Error *error)
{
    Sequences sequences = experiment->sequences;
    bool *allowed = allow_sequences(arena, sequences, compiler, error);
    if (!allowed)
        return false;
    const Work *work = features->work;
    *advice =
        (Advice){experiment, predictor->method, .by_average = predictor->margin == MARGIN_NEVER};
    bool is_elsewhere = !machine_is_this(experiment->machine);
    for (int s = 0; s < sequences.count; s++) {
        bool is_foreign = allowed[s] && is_elsewhere && uses_threads(&sequences.at[s]);
        advice->withholds_threads |= is_foreign;
        allowed[s] &=
            !is_foreign && (compiler || !work->has_fortran || compiles_fortran(&sequences.at[s]));
    }

    int known = experiment->subjects.count;
    Experiment wider = *experiment;
    wider.subjects.capacity = known;
    PUSH(arena, wider.subjects, (TimedProgram){.name = "", .features = *features});
    Distances distances = program_distances(arena, &wider, known, predictor->method);
    Choices choices = advice_choose(arena, predictor, &wider, &distances, known, allowed,
                                    top ? top : sequences.count, true);
    advice->similar = choices.similar;
    if (advice->similar && work->share[WORK_OVERLAP] >= MUCH_OVERLAP)
        advice->overlap = &work->overlap;
    for (const int *s = choices.picks.at; s < choices.picks.at + choices.picks.count; s++)
        PUSH(arena, advice->picks,
             (Suggestion){&sequences.at[*s],
                          advice->similar ? choices.forecasts[*s] : (Forecast){1, NAN, NAN},
                          count_miscompiled(experiment, *s)});
    return true;
}
