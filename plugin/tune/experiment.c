#include "tune/experiment.h"

#include "base/heap.h"
#include "base/nearest.h"
#include "base/text.h"
#include "base/words.h"
#include "format/csv_read.h"

#include <math.h>
#include <strings.h>

const char *sequence_command(Arena *arena, const Sequence *sequence)
{
    return arena_printf(arena, "%s%s%s", sequence->compiler, *sequence->flags ? " " : "",
                        sequence->flags);
}

void timing_add(Timing *timing, double seconds)
{
    double *least = &timing->least[timing->runs % 2];
    *least = timing->runs < 2 ? seconds : fmin(*least, seconds);
    timing->runs++;
}

double timing_seconds(const Timing *timing)
{
    if (timing->failure || !timing->runs)
        return NAN;
    return timing->runs < 2 ? timing->least[0] : fmin(timing->least[0], timing->least[1]);
}

double subject_speedup(const TimedProgram *subject, int sequence)
{
    return timing_seconds(&subject->timings[BASELINE]) /
           timing_seconds(&subject->timings[sequence]);
}

double subject_best(const TimedProgram *subject, int sequence_count)
{
    double best = 1;
    for (int s = 0; s < sequence_count; s++)
        best = fmax(best, subject_speedup(subject, s));
    return best;
}

/* Sequences that give one binary share its runs. */
static bool repeats_earlier(const Timing *timings, int sequence)
{
    for (int s = 0; s < sequence; s++)
        if (timings[s].least[0] == timings[sequence].least[0] &&
            timings[s].least[1] == timings[sequence].least[1])
            return true;
    return false;
}

Noise experiment_noise(const Experiment *experiment)
{
    Arena arena = {0};
    VECTOR(double) gaps = {0};
    for (int p = 0; p < experiment->subjects.count; p++) {
        const Timing *timings = experiment->subjects.at[p].timings;
        for (int s = 0; s < experiment->sequences.count; s++)
            if (timings[s].runs >= 2 && !timings[s].failure && !repeats_earlier(timings, s))
                PUSH(&arena, gaps,
                     fabs(timings[s].least[0] - timings[s].least[1]) / timing_seconds(&timings[s]));
    }
    Noise noise = {gaps.count, NAN, NAN};
    if (gaps.count) {
        const int *order = rank_descending(&arena, gaps.at, gaps.count);
        noise.median = gaps.at[order[gaps.count / 2]];
        noise.high = gaps.at[order[gaps.count / 20]];
    }
    arena_free(&arena);
    return noise;
}

int experiment_find(const Experiment *experiment, const char *name)
{
    for (int p = 0; p < experiment->subjects.count; p++)
        if (strcasecmp(experiment->subjects.at[p].name, name) == 0)
            return p;
    return -1;
}

int experiment_find_sequence(const Experiment *experiment, const char *command, Error *error)
{
    Arena arena = {0};
    Strings words = {0};
    words_split(&arena, command, &words);
    Nearest nearest = {.wanted = words_join(&arena, words)};
    Ints found = {0};
    for (int s = 0; s < experiment->sequences.count; s++) {
        const Sequence *sequence = &experiment->sequences.at[s];
        const char *whole = sequence_command(&arena, sequence);
        nearest_offer(&nearest, *nearest.wanted == '-' ? sequence->flags : whole, whole);
        if (text_equal(whole, nearest.wanted) || text_equal(sequence->flags, nearest.wanted))
            PUSH(&arena, found, s);
    }
    if (!found.count)
        error_set(error, "no sequence is '%s'; name one such as '%s'", command, nearest.best);
    if (found.count > 1)
        error_set(error, "several compilers have the flags '%s'; name one too, as in '%s'", command,
                  sequence_command(&arena, &experiment->sequences.at[found.at[0]]));
    int sequence = found.count == 1 ? found.at[0] : -1;
    arena_free(&arena);
    return sequence;
}

static void move_to_front(Arena *arena, void *items, int index, size_t size)
{
    const char *moved = COPY(arena, (char *)items + index * size, size);
    memmove((char *)items + size, items, index * size);
    memcpy(items, moved, size);
}

bool experiment_set_baseline(Arena *arena, Experiment *experiment, const char *command,
                             Error *error)
{
    int sequence = command ? experiment_find_sequence(experiment, command, error) : BASELINE;
    if (sequence < 0)
        return false;
    move_to_front(arena, experiment->sequences.at, sequence, sizeof(Sequence));
    for (int p = 0; p < experiment->subjects.count; p++) {
        TimedProgram *subject = &experiment->subjects.at[p];
        move_to_front(arena, subject->timings, sequence, sizeof(Timing));
        if (!(timing_seconds(&subject->timings[BASELINE]) > 0))
            return FAIL(error,
                        "%s has no time for the baseline, '%s'; add one, name another with "
                        "--baseline, or take the program out of the suite",
                        subject->name,
                        sequence_command(arena, &experiment->sequences.at[BASELINE]));
    }
    return true;
}

bool experiment_has_work(const Experiment *experiment)
{
    for (int p = 0; p < experiment->subjects.count; p++)
        if (!experiment->subjects.at[p].features.work)
            return false;
    return true;
}

Ints experiment_programs(Arena *arena, const Experiment *experiment)
{
    Ints all = {0};
    for (int p = 0; p < experiment->subjects.count; p++)
        PUSH(arena, all, p);
    return all;
}

int *experiment_groups(Arena *arena, const Experiment *experiment)
{
    int *groups = NEW(arena, int, experiment->subjects.count), count = 0;
    Map numbers = {0};
    for (int p = 0; p < experiment->subjects.count; p++) {
        const char *name = subject_group(&experiment->subjects.at[p]);
        int *number = map_slot(arena, &numbers, text_lower(arena, name), 0);
        groups[p] = *number = *number < 0 ? count++ : *number;
    }
    return groups;
}

int experiment_group_count(const Experiment *experiment)
{
    Arena arena = {0};
    const int *groups = experiment_groups(&arena, experiment);
    int count = 0;
    for (int p = 0; p < experiment->subjects.count; p++)
        count += groups[p] == count;
    arena_free(&arena);
    return count;
}

static bool same_counters(Strings a, Strings b)
{
    bool same = a.count == b.count;
    for (int c = 0; same && c < a.count; c++)
        same = text_equal(a.at[c], b.at[c]);
    return same;
}

bool experiment_append(Arena *arena, Experiment *experiment, const Experiment *other, Error *error)
{
    if (experiment->at != other->at)
        return FAIL(
            error,
            "it describes programs at %s, unlike the other tables; measure all with one --at",
            snapshot_names[other->at]);
    Map numbers = {0};
    for (int s = 0; s < experiment->sequences.count; s++)
        *map_slot(arena, &numbers, sequence_command(arena, &experiment->sequences.at[s]), 0) = s;
    int *places = NEW(arena, int, other->sequences.count);
    for (int s = 0; s < other->sequences.count; s++) {
        const char *command = sequence_command(arena, &other->sequences.at[s]);
        if ((places[s] = map_find(&numbers, command, 0)) < 0)
            return FAIL(error,
                        "the other tables have no times for '%s'; measure all with one space",
                        command);
    }
    if (!same_counters(experiment->counter_names, other->counter_names))
        experiment->counter_names = (Strings){0};
    for (int p = 0; p < other->subjects.count; p++) {
        TimedProgram subject = other->subjects.at[p];
        subject.timings = NEW(arena, Timing, experiment->sequences.count);
        for (int s = 0; s < other->sequences.count; s++)
            subject.timings[places[s]] = other->subjects.at[p].timings[s];
        PUSH(arena, experiment->subjects, subject);
    }
    return experiment_set_baseline(arena, experiment, NULL, error);
}
