#include "tune/timings.h"

#include "base/text.h"
#include "tune/plans.h"
#include "tune/records.h"

#include <limits.h>

#define FORMAT "staticprof-timings"
#define VERSION 1
#define DIGITS 7

static json_t *features_json(const GraphFeatures *features)
{
    json_t *blocks = json_array();
    for (int b = 0; b < features->block_count; b++) {
        json_t *counts = json_array();
        for (int f = 0; f < FEATURE_COUNT; f++)
            json_array_append_new(counts, json_integer(features->vectors[b].count[f]));
        json_array_append_new(blocks, counts);
    }
    json_t *record = json_pack("{so so so so}", "blocks", blocks, "share",
                               json_reals(features->share, features->block_count), "milepost",
                               json_reals(features->milepost.value, MILEPOST_COUNT), "loops",
                               json_reals(features->traits, TRAIT_COUNT));
    for (Relation relation = 0; relation < RELATION_COUNT; relation++) {
        const Graph *graph = &features->graphs[relation];
        json_t *edges = json_array();
        for (int e = 0; e < graph->edge_count; e++)
            json_array_append_new(
                edges, json_pack("[ii]", graph->edges[e].from + 1, graph->edges[e].to + 1));
        json_object_set_new(record, relation_names[relation], edges);
    }
    if (features->work) {
        json_t *shares = json_object();
        for (WorkKind kind = 0; kind < WORK_COUNT; kind++)
            json_object_set_new(shares, work_names[kind], json_real(features->work->share[kind]));
        json_object_set_new(record, "work", shares);
    }
    return record;
}

/* Why it failed, or the number of runs and the least time of each half. */
static json_t *timing_json(const Timing *timing)
{
    return timing->failure ? json_path(timing->failure)
                           : json_pack("[iff]", timing->runs, timing->least[0], timing->least[1]);
}

void timings_write(FILE *out, const Experiment *experiment)
{
    json_t *names = json_array();
    for (int c = 0; c < experiment->counter_names.count; c++)
        json_array_append_new(names, json_path(experiment->counter_names.at[c]));
    json_put_line(out,
                  json_pack("{ss si so si si so ss*}", "format", FORMAT, "version", VERSION,
                            "machine", json_path(experiment->machine), "sequences",
                            experiment->sequences.count, "programs", experiment->subjects.count,
                            "counters", names, "at",
                            experiment->at == AT_SSA ? NULL : snapshot_names[experiment->at]),
                  DIGITS);
    for (int s = 0; s < experiment->sequences.count; s++) {
        const Sequence *sequence = &experiment->sequences.at[s];
        json_put_line(out,
                      json_pack("{so so}", "compiler", json_path(sequence->compiler), "flags",
                                json_path(sequence->flags)),
                      DIGITS);
    }
    for (int p = 0; p < experiment->subjects.count; p++) {
        const TimedProgram *subject = &experiment->subjects.at[p];
        json_t *timings = json_array();
        for (int s = 0; s < experiment->sequences.count; s++)
            json_array_append_new(timings, timing_json(&subject->timings[s]));
        json_put_line(
            out,
            json_pack("{so so* so so so}", "program", json_path(subject->name), "group",
                      subject->group && *subject->group ? json_path(subject->group) : NULL,
                      "portrait", features_json(&subject->features), "counters",
                      json_reals(subject->counters, experiment->counter_names.count), "timings",
                      timings),
            DIGITS);
    }
}

static bool read_work(Arena *arena, const json_t *shares, GraphFeatures *features)
{
    Work *work = shares ? NEW(arena, Work, 1) : NULL;
    features->work = work;
    for (WorkKind kind = 0; work && kind < WORK_COUNT; kind++) {
        const json_t *share = json_object_get(shares, work_names[kind]);
        work->share[kind] = json_number_value(share);
        if (!json_is_number(share) || work->share[kind] < 0 || work->share[kind] > 1)
            return false;
    }
    return true;
}

static bool read_features(Arena *arena, const json_t *record, GraphFeatures *features)
{
    const json_t *blocks = json_object_get(record, "blocks");
    int count = features->block_count = (int)json_array_size(blocks);
    features->vectors = NEW(arena, BlockVector, count);
    features->share = NEW(arena, double, count);
    bool sound = json_get_reals(json_object_get(record, "share"), features->share, count) &&
                 json_get_reals(json_object_get(record, "milepost"), features->milepost.value,
                                MILEPOST_COUNT) &&
                 json_get_reals(json_object_get(record, "loops"), features->traits, TRAIT_COUNT) &&
                 read_work(arena, json_object_get(record, "work"), features);
    for (int b = 0; sound && b < count; b++) {
        double counts[FEATURE_COUNT];
        sound = json_get_reals(json_array_get(blocks, b), counts, FEATURE_COUNT) &&
                features->share[b] >= 0 && features->share[b] <= 1;
        for (int f = 0; sound && f < FEATURE_COUNT; f++) {
            sound = counts[f] >= 0 && counts[f] <= INT_MAX;
            features->vectors[b].count[f] = sound ? (int)counts[f] : 0;
        }
    }
    for (Relation relation = 0; sound && relation < RELATION_COUNT; relation++)
        sound = json_get_graph(arena, json_object_get(record, relation_names[relation]), count,
                               &features->graphs[relation]);
    return sound;
}

static bool read_timing(Arena *arena, json_t *value, Timing *timing)
{
    if (json_is_string(value)) {
        timing->failure = percent_decode(arena, json_string_value(value));
        return true;
    }
    return json_unpack(value, "[iFF!]", &timing->runs, &timing->least[0], &timing->least[1]) == 0 &&
           (timing->runs == 0 || timing_seconds(timing) > 0);
}

static bool read_subject(Arena *arena, Lines *lines, Experiment *experiment)
{
    const char *name, *group = "";
    json_t *features, *counters, *timings;
    if (!lines_next(lines) ||
        !lines_unpack(lines, "{ss s?s so so so}", "program", &name, "group", &group, "portrait",
                      &features, "counters", &counters, "timings", &timings))
        return false;
    TimedProgram subject = {
        .name = percent_decode(arena, name),
        .group = percent_decode(arena, group),
        .timings = NEW(arena, Timing, experiment->sequences.count),
        .counters = NEW(arena, double, experiment->counter_names.count),
    };
    if (!read_features(arena, features, &subject.features) ||
        !json_get_reals(counters, subject.counters, experiment->counter_names.count))
        return lines_damaged(lines, "the program's description");
    for (int s = 0; s < experiment->sequences.count; s++)
        if (!read_timing(arena, json_array_get(timings, s), &subject.timings[s]))
            return lines_damaged(lines, "the program's times");
    if (!(timing_seconds(&subject.timings[BASELINE]) > 0))
        return lines_damaged(lines, "the baseline has no time");
    if (experiment_find(experiment, subject.name) >= 0)
        return FAIL(lines->error, "%s:%d: %s was already read; give each table once", lines->path,
                    lines->line, subject.name);
    PUSH(arena, experiment->subjects, subject);
    return true;
}

static bool read_plan(Arena *arena, Lines *lines, Experiment *plan, int *programs)
{
    const char *machine;
    int sequences;
    json_t *names;
    if (!lines_header(lines, FORMAT, VERSION, "a table of timings") ||
        !lines_unpack(lines, "{ss si si so}", "machine", &machine, "sequences", &sequences,
                      "programs", programs, "counters", &names))
        return false;
    const char *at = json_string_value(json_object_get(lines->record, "at"));
    if (at && text_find(at, snapshot_names, AT_COUNT) < 0)
        return lines_damaged(lines, "an unknown snapshot");
    plan->at = at ? text_find(at, snapshot_names, AT_COUNT) : AT_SSA;
    if (sequences < 2 || sequences > MOST_SEQUENCES)
        return lines_damaged(lines, "the number of sequences");
    plan->machine = percent_decode(arena, machine);
    for (size_t c = 0; c < json_array_size(names); c++) {
        const char *name = json_string_value(json_array_get(names, c));
        if (!name)
            return lines_damaged(lines, "the counters' names");
        PUSH(arena, plan->counter_names, percent_decode(arena, name));
    }
    while (plan->sequences.count < sequences) {
        const char *compiler, *flags;
        if (!lines_next(lines) ||
            !lines_unpack(lines, "{ss ss}", "compiler", &compiler, "flags", &flags))
            return false;
        PUSH(arena, plan->sequences,
             (Sequence){percent_decode(arena, compiler), percent_decode(arena, flags)});
    }
    return true;
}

static bool same_plan(const Experiment *a, const Experiment *b)
{
    bool same = a->sequences.count == b->sequences.count &&
                a->counter_names.count == b->counter_names.count;
    for (int s = 0; same && s < a->sequences.count; s++)
        same = text_equal(a->sequences.at[s].compiler, b->sequences.at[s].compiler) &&
               text_equal(a->sequences.at[s].flags, b->sequences.at[s].flags);
    for (int c = 0; same && c < a->counter_names.count; c++)
        same = text_equal(a->counter_names.at[c], b->counter_names.at[c]);
    return same;
}

bool timings_read(Arena *arena, Lines *lines, Experiment *experiment)
{
    Experiment plan = {.machine = ""};
    int programs;
    if (!read_plan(arena, lines, &plan, &programs))
        return false;
    if (!experiment->machine)
        *experiment = plan;
    if (!same_plan(experiment, &plan))
        return FAIL(lines->error,
                    "%s: its sequences or counters are not those of the table before it; measure "
                    "all with one space, on machines with the same compilers and number of cores",
                    lines->path);
    if (experiment->at != plan.at)
        return FAIL(lines->error,
                    "%s: it describes programs at %s, unlike the table before it; measure all with "
                    "one --at",
                    lines->path, snapshot_names[plan.at]);
    if (!strstr(experiment->machine, plan.machine))
        experiment->machine = arena_printf(arena, "%s; %s", experiment->machine, plan.machine);
    for (int p = 0; p < programs; p++)
        if (!read_subject(arena, lines, experiment))
            return false;
    return true;
}
