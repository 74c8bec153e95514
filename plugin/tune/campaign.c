/* Everything is built first. Then each round runs every distinct binary once, in a new order, so
 * that a slow spell of the machine falls on all sequences alike. */
#include "tune/campaign.h"

#include "base/text.h"
#include "base/words.h"
#include "tune/journal.h"
#include "tune/random.h"
#include "tune/trial.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Trial trial;
    Journal journal;
    const Step **builds; /* by sequence */
    VECTOR(uint64_t) binaries;
} Entrant;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

bool campaign_open(Arena *arena, const char *work, Campaign *campaign, Error *error)
{
    if (!file_make_directory(work, error))
        return false;
    char *absolute = realpath(work, NULL);
    campaign->work = arena_string(arena, absolute ? absolute : work);
    free(absolute);
    campaign->scratch = mkdtemp(arena_printf(arena, "%s/scratch-XXXXXX", campaign->work));
    return campaign->scratch ||
           FAIL(error, "%s: cannot write: %s; choose another --work", work, strerror(errno));
}

void campaign_close(const Campaign *campaign)
{
    nftw(campaign->scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* A name can hold anything, so only a tame form of it goes into a path. */
static const char *folder_of(Arena *arena, const Benchmark *benchmark)
{
    char *folder = percent_encode(arena, benchmark->name);
    for (char *slash; (slash = strchr(folder, '/'));)
        *slash = '%';
    return folder;
}

bool campaign_units(Arena *arena, const Campaign *campaign, const Benchmark *benchmark,
                    const char *gcc, const char *plugin, Strings *inputs, Error *error)
{
    *inputs = (Strings){0};
    words_split(arena, benchmark->units, inputs);
    for (int i = 0; i < inputs->count; i++)
        inputs->at[i] = path_join(arena, benchmark->directory, inputs->at[i]);
    if (inputs->count)
        return true;
    PUSH(arena, *inputs,
         arena_printf(arena, "%s/%s.units", campaign->scratch, folder_of(arena, benchmark)));
    const char *flags[] = {"-O2", arena_printf(arena, "-fplugin=%s", plugin),
                           "-fplugin-arg-staticprof-optimized"};
    Sequence sequence = {
        gcc, words_join(arena, (Strings){flags, LENGTH(flags) - (campaign->at == AT_SSA), 0})};
    return benchmark_compile(arena, benchmark, benchmark->sources, &sequence, inputs->at[0],
                             campaign->timeout, &(Strings){0}, error);
}

Strings campaign_drop_missing(Arena *arena, const Campaign *campaign, Sequences *sequences)
{
    Map works = {0};
    Strings missing = {0};
    *map_slot(arena, &works, sequences->at[BASELINE].compiler, 0) = true;
    int kept = 0;
    for (int s = 0; s < sequences->count; s++) {
        Sequence sequence = sequences->at[s];
        int *verdict = map_slot(arena, &works, sequence.compiler, 0);
        if (*verdict < 0) {
            const char *why =
                sequence_probe(arena, &sequence, campaign->scratch, campaign->timeout);
            if (why)
                PUSH(arena, missing, arena_printf(arena, "%s (%s)", sequence.compiler, why));
            *verdict = !why;
        }
        if (*verdict)
            sequences->at[kept++] = sequence;
    }
    sequences->count = kept;
    return missing;
}

/* By sequence, a hash of its flags and its compiler's version. */
static uint64_t *hash_sequences(Arena *arena, Sequences sequences)
{
    uint64_t *hashes = NEW(arena, uint64_t, sequences.count), version = 0;
    for (int s = 0; s < sequences.count; s++) {
        const char *compiler = sequences.at[s].compiler;
        if (s == 0 || !text_equal(compiler, sequences.at[s - 1].compiler))
            version =
                hash_string(hash_string(HASH_SEED, compiler), compiler_version(arena, compiler));
        hashes[s] = hash_string(version, sequences.at[s].flags);
    }
    return hashes;
}

/* The baseline is built anew at each start. Its hash stands for the sources and their headers. */
static uint64_t build_key(const Trial *trial, uint64_t sequence)
{
    return hash_string(hash_number(trial->baseline, sequence), trial->benchmark->flags);
}

static uint64_t run_key(const Trial *trial, uint64_t binary)
{
    return hash_string(hash_number(HASH_SEED, binary), trial->benchmark->arguments);
}

static bool enter(Arena *arena, const Campaign *campaign, const Benchmark *benchmark,
                  const Sequence *baseline, Entrant *entrant, Error *error)
{
    const char *folder = folder_of(arena, benchmark);
    entrant->trial = (Trial){
        .benchmark = benchmark,
        .directory = arena_printf(arena, "%s/%s.runs", campaign->work, folder),
        .scratch = arena_printf(arena, "%s/%s.objects", campaign->scratch, folder),
        .timeout = campaign->timeout,
        .tolerance = campaign->tolerance,
    };
    return trial_begin(arena, &entrant->trial, baseline, error) &&
           journal_open(arena, path_join(arena, entrant->trial.directory, "journal.jsonl"),
                        campaign->retry, &entrant->journal, error);
}

static bool build(Arena *arena, Entrant *entrant, const Sequence *sequence, uint64_t hash,
                  const Step **built, Error *error)
{
    const Trial *trial = &entrant->trial;
    uint64_t key = build_key(trial, hash);
    const Step *step = *built = journal_step(arena, &entrant->journal, key);
    Arena scratch = {0};
    bool recorded = true;
    if (!step->timing.failure && access(trial_binary_path(&scratch, trial, step->binary), X_OK)) {
        Event event = {0};
        event.failure = trial_build(&scratch, trial, sequence, &event.binary);
        recorded = journal_record(arena, &entrant->journal, key, event, error);
    }
    arena_free(&scratch);

    bool known = step->timing.failure;
    for (int b = 0; b < entrant->binaries.count; b++)
        known |= entrant->binaries.at[b] == step->binary;
    if (!known)
        PUSH(arena, entrant->binaries, step->binary);
    return recorded;
}

static bool run_round(Arena *arena, Entrant *entrant, int round, Error *error)
{
    Arena scratch = {0};
    const int *order = random_order(arena, round, entrant->binaries.count);
    bool recorded = true;
    for (int i = 0; recorded && i < entrant->binaries.count; i++) {
        uint64_t binary = entrant->binaries.at[order[i]], key = run_key(&entrant->trial, binary);
        const Timing *timing = &journal_step(arena, &entrant->journal, key)->timing;
        if (timing->failure || timing->runs > round)
            continue;
        Event event = {0};
        event.failure = trial_run(&scratch, &entrant->trial, binary, &event.seconds);
        event.seconds = event.failure ? 0 : event.seconds;
        recorded = journal_record(arena, &entrant->journal, key, event, error);
        arena_free(&scratch);
    }
    return recorded;
}

static const Timing *timing_of(Arena *arena, Entrant *entrant, int sequence)
{
    const Step *step = entrant->builds[sequence];
    if (!step->timing.failure)
        step = journal_step(arena, &entrant->journal, run_key(&entrant->trial, step->binary));
    return &step->timing;
}

static bool check_baseline(Arena *arena, Entrant *entrant, Error *error)
{
    const char *failure = timing_of(arena, entrant, BASELINE)->failure;
    return !failure || FAIL(error,
                            "%s: the baseline does not repeat itself (%s); make the program print "
                            "the same each time, then add --retry",
                            entrant->trial.benchmark->name, failure);
}

static bool count_events(Arena *arena, const Events *events, const Entrant *entrants,
                         Experiment *experiment, Error *error)
{
    for (int e = 0; e < events->counted.count; e++)
        PUSH(arena, experiment->counter_names, events->counted.at[e]);
    for (int p = 0; p < experiment->subjects.count; p++) {
        double *rates = experiment->subjects.at[p].counters =
            NEW(arena, double, events->counted.count);
        if (!events_count(arena, events, &entrants[p].trial, rates, error))
            return false;
    }
    return true;
}

bool campaign_run(Arena *arena, const Campaign *campaign, Suite suite, Experiment *experiment,
                  Error *error)
{
    Sequences sequences = experiment->sequences;
    Entrant *entrants = NEW(arena, Entrant, suite.count);
    for (int p = 0; p < suite.count; p++)
        if (!enter(arena, campaign, &suite.at[p], &sequences.at[BASELINE], &entrants[p], error))
            return false;

    if (campaign->events.unit &&
        !count_events(arena, &campaign->events, entrants, experiment, error))
        return false;

    const uint64_t *hashes = hash_sequences(arena, sequences);
    int binaries = 0, builds = suite.count * sequences.count;
    for (int p = 0; p < suite.count; p++) {
        Entrant *entrant = &entrants[p];
        entrant->builds = NEW(arena, const Step *, sequences.count);
        for (int s = 0; s < sequences.count; s++) {
            if (!build(arena, entrant, &sequences.at[s], hashes[s], &entrant->builds[s], error))
                return false;
            campaign->show_progress("built", p * sequences.count + s + 1, builds, suite.at[p].name,
                                    s == sequences.count - 1);
        }
        binaries += entrant->binaries.count;
    }
    campaign->show_binaries(builds, binaries);

    for (int round = 0, done = 0; round < campaign->repeats; round++) {
        for (int p = 0; p < suite.count; p++) {
            if (!run_round(arena, &entrants[p], round, error) ||
                !check_baseline(arena, &entrants[p], error))
                return false;
            done += entrants[p].binaries.count;
            campaign->show_progress("ran", done, binaries * campaign->repeats, suite.at[p].name,
                                    p == suite.count - 1);
        }
    }
    for (int p = 0; p < suite.count; p++) {
        Timing *timings = experiment->subjects.at[p].timings = NEW(arena, Timing, sequences.count);
        for (int s = 0; s < sequences.count; s++)
            timings[s] = *timing_of(arena, &entrants[p], s);
    }
    return true;
}
