/* Each event has a run of its own. Together they would take turns at the processor's few counters,
 * and a short run would miss some. */
#include "tune/perf_stat.h"

#include "base/text.h"
#include "base/words.h"

#include <math.h>
#include <stdlib.h>

#define INSTRUCTIONS "instructions"
#define CPU_TIME "task-clock" /* in milliseconds */

/* A comma between slashes is part of one event, as in cpu/event=0x3c,umask=0/. */
static Strings split_events(Arena *arena, const char *list)
{
    Strings names = {0};
    for (const char *start = list; *(start += strspn(start, ", "));) {
        const char *end = start;
        for (bool within = false; *end && (within || !strchr(", ", *end)); end++)
            within ^= *end == '/';
        const char *name = arena_printf(arena, "%.*s", (int)(end - start), start);
        if (text_find(name, names.at, names.count) < 0)
            PUSH(arena, names, name);
        start = end;
    }
    return names;
}

/* A line is COUNT;UNIT;EVENT;... and a hybrid processor has one for each kind of core. */
static double read_count(Arena *arena, const char *report, const char *event)
{
    const char *name = arena_printf(arena, "%.*s", (int)strcspn(event, ":"), event);
    double sum = NAN;
    for (char *rest = arena_string(arena, report); rest;) {
        char *line = strsep(&rest, "\n"), *count = strsep(&line, ";"), *end;
        strsep(&line, ";");
        const char *shown = strsep(&line, ";");
        if (strchr(count, ','))
            *strchr(count, ',') = '.';
        double value = strtod(count, &end);
        if (shown && strstr(shown, name) && end != count)
            sum = isnan(sum) ? value : sum + value;
    }
    return sum;
}

static Outcome run_perf(Arena *arena, const char *events, Strings command, const char *directory,
                        double timeout)
{
    Strings words = {0};
    words_split(arena, "perf stat -x ';' -e", &words);
    PUSH(arena, words, events);
    PUSH(arena, words, "--");
    for (int i = 0; i < command.count; i++)
        PUSH(arena, words, command.at[i]);
    return process_run(arena, words, directory, timeout);
}

static Outcome probe(Arena *arena, const char *event, double timeout)
{
    return run_perf(arena, event, (Strings){(const char *[]){"true"}, 1, 1}, ".", timeout);
}

static bool is_counted(Arena *arena, const Outcome *outcome, const char *event)
{
    return !outcome->failure && !isnan(read_count(arena, outcome->errors.at, event));
}

bool events_probe(Arena *arena, const char *list, double timeout, Events *events, Error *error)
{
    if (!command_exists("perf"))
        return FAIL(error, "perf is not on PATH; install it, or give counters with --counters");
    Outcome outcome = probe(arena, CPU_TIME, timeout);
    if (!is_counted(arena, &outcome, CPU_TIME))
        return FAIL(error, "perf stat counts nothing here; set kernel.perf_event_paranoid to 2 or "
                           "less, or give counters with --counters");
    outcome = probe(arena, INSTRUCTIONS, timeout);
    *events = (Events){.unit = is_counted(arena, &outcome, INSTRUCTIONS) ? INSTRUCTIONS : CPU_TIME};
    Strings names = split_events(arena, list);
    for (const char **name = names.at; name < names.at + names.count; name++) {
        outcome = probe(arena, *name, timeout);
        if (strstr(outcome.errors.at, "syntax error"))
            return FAIL(error, "perf knows no event '%s'; 'perf list' names those that it does",
                        *name);
        if (!is_counted(arena, &outcome, *name))
            PUSH(arena, events->missing, *name);
        else if (!text_equal(*name, events->unit))
            PUSH(arena, events->counted, *name);
    }
    return events->counted.count ||
           FAIL(error,
                "of '%s', this machine counts nothing to set against %s; add an event such "
                "as page-faults",
                list, events->unit);
}

bool events_count(Arena *arena, const Events *events, const Trial *trial, double *rates,
                  Error *error)
{
    for (int e = 0; e < events->counted.count; e++) {
        const char *event = events->counted.at[e];
        Outcome outcome = run_perf(arena, arena_printf(arena, "%s,%s", events->unit, event),
                                   trial_command(arena, trial, trial->baseline),
                                   trial->benchmark->directory, trial->timeout);
        rates[e] = (text_equal(events->unit, CPU_TIME) ? 1e3 : 1e6) *
                   read_count(arena, outcome.errors.at, event) /
                   read_count(arena, outcome.errors.at, events->unit);
        if (outcome.failure || !isfinite(rates[e]))
            return FAIL(error, "%s: perf stat did not count %s (%s); leave it out of --events",
                        trial->benchmark->name, event,
                        outcome.failure ? outcome.failure : "no counter was free");
    }
    return true;
}
