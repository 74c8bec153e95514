/* The lines of a counts file that hold paths, loops, contexts and events. */
#include "format/counts_traces.h"

#include "base/text.h"

#include <math.h>

static bool read_traced(TraceReader *in, int number)
{
    const json_t *record = in->lines->record;
    Identity identity;
    if (!read_identity(in->arena, in->lines, json_object_get(record, "traced"), &identity))
        return false;
    *map_slot(in->scratch, &in->functions, NULL, number) = in->counts->traced.count;
    PUSH(in->arena, in->counts->traced, identity);
    PUSH(in->arena, in->counts->alone, json_is_true(json_object_get(record, "alone")));
    in->counts->traces_path = in->lines->path;
    return true;
}

/* Turns the number of a line into the index of what it holds. */
static bool resolve(const TraceReader *in, const Map *map, int *reference)
{
    *reference = map_find(map, NULL, *reference);
    return *reference >= 0 || lines_damaged(in->lines, "it refers to a line of another kind");
}

static bool require_natural(const TraceReader *in, double number)
{
    return number >= 0 || lines_damaged(in->lines, "a number is negative");
}

static bool read_histogram(const TraceReader *in, json_t *rows, Histogram *histogram)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        Bucket bucket;
        if (json_unpack(json_array_get(rows, i), "[FFF]", &bucket.least, &bucket.most,
                        &bucket.count) != 0 ||
            bucket.least < 0 || bucket.most < bucket.least || bucket.count < 0)
            return lines_damaged(in->lines, "a histogram is not a list of ranges and counts");
        histogram_add(in->arena, histogram, bucket);
    }
    return true;
}

/* Takes the probes' own cost off the sums. */
static bool read_charges(const TraceReader *in, bool of_path, Charges *charges)
{
    double intervals = 0;
    json_t *sums = NULL;
    if (!lines_unpack(in->lines, "{s?F s?o}", "intervals", &intervals, "sums", &sums) ||
        !require_natural(in, intervals))
        return false;
    if (sums && json_array_size(sums) != (size_t)in->events.count)
        return lines_damaged(in->lines, "the sums do not fit the events");
    for (int i = 0; sums && i < in->events.count; i++) {
        Event *event = &in->counts->traces.events.at[in->events.at[i]];
        double sum = fmax(json_number_value(json_array_get(sums, i)), 0);
        double cost = fmin(intervals * in->probes.at[i], sum);
        *(of_path ? &event->path_cost : &event->context_cost) += cost;
        charges_add(in->arena, charges, in->events.at[i], sum - cost);
    }
    return true;
}

static bool read_path(TraceReader *in, int number)
{
    (void)number;
    PathCount path = {.name.call = -1};
    json_int_t id;
    if (!lines_unpack(in->lines, "{sI si s?i sF}", "path", &id, "of", &path.name.function, "until",
                      &path.name.call, "count", &path.count) ||
        !resolve(in, &in->functions, &path.name.function) ||
        !require_natural(in, path.name.call + 1.0) ||
        (path.name.call < 0 && !require_natural(in, path.count)) ||
        !read_charges(in, true, &path.events))
        return false;
    path.name.id = id;
    PUSH(in->arena, in->counts->traces.paths, path);
    return true;
}

static bool read_pair(TraceReader *in, int number)
{
    (void)number;
    PairCount pair = {.callee.call = -1};
    json_int_t caller, callee;
    if (!lines_unpack(in->lines, "{s[iIiiI] sF}", "pair", &pair.caller.function, &caller,
                      &pair.caller.call, &pair.callee.function, &callee, "count", &pair.count) ||
        !resolve(in, &in->functions, &pair.caller.function) ||
        !resolve(in, &in->functions, &pair.callee.function) ||
        !require_natural(in, fmin(pair.count, pair.caller.call)))
        return false;
    pair.caller.id = caller;
    pair.callee.id = callee;
    PUSH(in->arena, in->counts->traces.pairs, pair);
    return true;
}

static bool read_loop(TraceReader *in, int number)
{
    (void)number;
    LoopCount loop = {0};
    json_t *trips;
    if (!lines_unpack(in->lines, "{si si so}", "loop", &loop.loop, "of", &loop.function, "trips",
                      &trips) ||
        !resolve(in, &in->functions, &loop.function) || !require_natural(in, loop.loop) ||
        !read_histogram(in, trips, &loop.trips))
        return false;
    PUSH(in->arena, in->counts->traces.loops, loop);
    return true;
}

static bool read_context(TraceReader *in, int number)
{
    ContextCount context = {0};
    json_t *depths = NULL;
    int orphan = false, parent = 0;
    if (!lines_unpack(in->lines, "{si s?i s?b sF s?F s?o}", "context", &context.function, "parent",
                      &parent, "orphan", &orphan, "count", &context.count, "deepest",
                      &context.deepest, "depths", &depths) ||
        !resolve(in, &in->functions, &context.function) || !require_natural(in, context.count) ||
        !read_histogram(in, depths, &context.depths) || !read_charges(in, false, &context.events))
        return false;
    context.parent = parent ? parent : orphan ? LOST_PARENT : NO_PARENT;
    if (parent && !resolve(in, &in->contexts, &context.parent))
        return false;
    *map_slot(in->scratch, &in->contexts, NULL, number) = in->counts->traces.contexts.count;
    PUSH(in->arena, in->counts->traces.contexts, context);
    return true;
}

static void note_problem(const TraceReader *in, const char *problem)
{
    Strings *problems = &in->counts->traces.event_problems;
    if (text_find(problem, problems->at, problems->count) < 0)
        PUSH(in->arena, *problems, problem);
}

static bool read_event(TraceReader *in, int number)
{
    (void)number;
    Traces *traces = &in->counts->traces;
    const char *name;
    double probe;
    int incomplete = false, index = 0;
    if (!lines_unpack(in->lines, "{ss sF s?b}", "event", &name, "probe", &probe, "incomplete",
                      &incomplete) ||
        !require_natural(in, probe))
        return false;
    while (index < traces->events.count && !text_equal(traces->events.at[index].name, name))
        index++;
    if (index == traces->events.count)
        PUSH(in->arena, traces->events, (Event){.name = arena_string(in->arena, name)});
    traces->events.at[index].probe = fmax(traces->events.at[index].probe, probe);
    PUSH(in->scratch, in->events, index);
    PUSH(in->scratch, in->probes, probe);
    if (incomplete)
        note_problem(in, arena_printf(in->arena,
                                      "%s was not counted all the time: a thread could not open "
                                      "it, lost it, or had to share the hardware",
                                      name));
    return true;
}

static bool read_unavailable(TraceReader *in, int number)
{
    (void)number;
    const char *name, *cause;
    if (!lines_unpack(in->lines, "{ss ss}", "unavailable", &name, "cause", &cause))
        return false;
    note_problem(in, arena_printf(in->arena, "%s was not counted: %s", name, cause));
    return true;
}

static bool read_loss(TraceReader *in, int number)
{
    (void)number;
    Traces *traces = &in->counts->traces;
    Loss loss;
    if (!lines_unpack(in->lines, "{ss sF}", "full", &loss.table, "count", &loss.count))
        return false;
    for (int i = 0; i < traces->losses.count; i++) {
        if (text_equal(traces->losses.at[i].table, loss.table)) {
            traces->losses.at[i].count += loss.count;
            return true;
        }
    }
    loss.table = arena_string(in->arena, loss.table);
    PUSH(in->arena, traces->losses, loss);
    return true;
}

bool read_trace(TraceReader *reader, int number)
{
    static const struct {
        const char *key;
        bool (*read)(TraceReader *, int number);
    } kinds[] = {
        {"path", read_path},     {"context", read_context},
        {"traced", read_traced}, {"pair", read_pair},
        {"loop", read_loop},     {"event", read_event},
        {"full", read_loss},     {"unavailable", read_unavailable},
    };
    for (int i = 0; i < LENGTH(kinds); i++)
        if (json_object_get(reader->lines->record, kinds[i].key))
            return kinds[i].read(reader, number);
    return lines_damaged(reader->lines, "a line is of no known kind");
}
