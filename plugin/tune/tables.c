#include "tune/tables.h"

#include "tune/defaults.h"
#include "tune/predictor.h"
#include "tune/timings.h"

/* A file may hold several tables, as `cat` makes of shards. */
static bool read_tables(Arena *arena, const char *path, Bytes bytes, Experiment *experiment,
                        Error *error)
{
    Lines lines = {path, "make one with 'staticprof tune measure'", bytes, .error = error};
    bool sound;
    do
        sound = timings_read(arena, &lines, experiment);
    while (sound && lines_remain(&lines));
    lines_close(&lines);
    return sound;
}

bool tables_load(Arena *arena, Strings paths, Experiment *experiment, Error *error)
{
    *experiment = (Experiment){0};
    if (!paths.count &&
        !read_tables(arena, "the built-in table", default_table(), experiment, error))
        return false;
    for (int i = 0; i < paths.count; i++) {
        Bytes bytes;
        if (!file_read(arena, paths.at[i], &bytes, error) ||
            !read_tables(arena, paths.at[i], bytes, experiment, error))
            return false;
    }
    return true;
}

bool experiment_suits(const Experiment *experiment, Method method, Error *error)
{
    if (experiment_group_count(experiment) < LEAST_GROUPS)
        return FAIL(error, "there are too few programs to learn from; measure at least %d%s",
                    LEAST_GROUPS,
                    experiment->subjects.count < LEAST_GROUPS ? "" : ", in different groups");
    return method != METHOD_WORK || experiment_has_work(experiment) ||
           FAIL(error, "the table is too old for the method 'work'; run its 'tune measure' again, "
                       "which keeps the times");
}

Predictor predictor_learn(Arena *arena, const Experiment *experiment, Method method,
                          Learner learner)
{
    Lesson lesson = lesson_make(arena, experiment);
    Distances distances = program_distances(arena, experiment, experiment->subjects.count, method);
    return predictor_train(arena, &lesson, method, &distances, learner,
                           experiment_programs(arena, experiment));
}

bool predictor_load(Arena *arena, const char *path, Predictor *predictor, Experiment *experiment,
                    Error *error)
{
    if (!path) {
        if (!tables_load(arena, (Strings){0}, experiment, error))
            return false;
        *predictor = predictor_learn(arena, experiment, DEFAULT_METHOD, LEARNER_RIDGE);
        return true;
    }
    *experiment = (Experiment){0};
    Lines lines = {path, "make one with 'staticprof tune train'", .error = error};
    bool sound = file_read(arena, path, &lines.rest, error) &&
                 predictor_read(arena, &lines, predictor, experiment);
    lines_close(&lines);
    return sound;
}
