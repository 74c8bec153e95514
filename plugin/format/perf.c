/* A sample is a line "PID PERIOD EVENT: FRAME". One with a stack has its frames on the lines that
 * follow, innermost first and each after a tab. A frame is "ADDRESS SYMBOL+0xOFFSET (OBJECT)". */
#include "format/perf.h"

#include "base/text.h"
#include "format/debug_lines.h"

#include <math.h>
#include <stdlib.h>

/* Samples only give proportions. These turn them into instructions, as on a typical processor. */
#define PER_NANOSECOND 5
#define PER_CYCLE 1.5

typedef struct {
    Arena *arena, *scratch;
    PerfSource source;
    Recording *recording;
    Map object_index, processes;
    VECTOR(DebugLines *) objects; /* NULL for one that cannot be read */
    Map frames;                   /* from a frame's text and whether it is a caller's, to a line */
    VECTOR(bool) is_named;        /* by recorded line: its function has one of our names */
    const char *other_event;

    /* The sample being read */
    double work; /* 0 if it is left out */
    int process;
    int inner;      /* the function of the frame before, or -1 */
    bool is_placed; /* a frame with one of our names has been met */
} Reader;

static const char *build_id_of(const Reader *in, const char *object)
{
    const char *ids = in->source.build_ids;
    const char *end = strstr(ids, arena_printf(in->scratch, " %s\n", object)), *start = end;
    while (start && start > ids && start[-1] != '\n')
        start--;
    return end ? arena_printf(in->scratch, "%.*s", (int)strcspn(start, " "), start) : NULL;
}

/* An executable that was rebuilt since the run may still be in perf's cache. */
static DebugLines *object_lines(Reader *in, const char *object)
{
    int known = map_find(&in->object_index, object, 0);
    if (known >= 0)
        return in->objects.at[known];
    const char *id = build_id_of(in, object);
    DebugLines *lines = debug_lines_open(in->scratch, object, id);
    if (!lines && id && strlen(id) > 2 && in->source.cache)
        lines = debug_lines_open(
            in->scratch,
            arena_printf(in->scratch, "%s/.build-id/%.2s/%s/elf", in->source.cache, id, id + 2),
            id);
    *map_slot(in->scratch, &in->object_index, arena_string(in->scratch, object), 0) =
        in->objects.count;
    PUSH(in->scratch, in->objects, lines);
    return lines;
}

/* Returns the recorded line, or -1 if the text is no frame. A caller's address is that after its
 * call. */
static int find_frame(Reader *in, char *text, bool is_caller)
{
    char *symbol, *object = strstr(text, " (");
    CodeAddress code = {.address = strtoull(text, &symbol, 16)};
    if (symbol == text || !object || object < symbol || !text_ends(object, ")"))
        return -1;
    symbol += strspn(symbol, " ");
    *object = '\0';
    object += 2;
    object[strlen(object) - 1] = '\0';
    char *offset = strrchr(symbol, '+');
    if (offset) {
        *offset = '\0';
        code.offset = (int64_t)(strtoull(offset + 1, NULL, 16) & INT32_MAX) - is_caller;
        code.address -= is_caller;
        code.symbol = symbol;
    }
    bool is_named = namesakes_look_up(in->source.ours, code.symbol).routine >= 0;
    DebugLines *lines = is_named || !is_system_library(object) ? object_lines(in, object) : NULL;
    DebugLine start = {0}, line = lines ? debug_lines_find(lines, code, &start) : start;
    RecordedFunction function = {object, code.symbol, start.file, start.line};
    int at = recording_line(in->arena, in->recording,
                            recording_function(in->arena, in->recording, function), line.file,
                            line.line);
    while (in->is_named.count <= at)
        PUSH(in->scratch, in->is_named, false);
    in->is_named.at[at] = is_named;
    return at;
}

static bool read_frame(Reader *in, char *text)
{
    bool is_caller = in->inner >= 0;
    if (!(in->work > 0))
        return true;
    text += strspn(text, " \t");
    int at = map_find(&in->frames, text, is_caller);
    if (at < 0) {
        const char *key = arena_string(in->scratch, text);
        *map_slot(in->scratch, &in->frames, key, is_caller) = at = find_frame(in, text, is_caller);
    }
    if (at < 0)
        return false;
    RecordedLine *line = &in->recording->lines.at[at];
    if (!is_caller)
        line->work += in->work;
    else if (in->is_named.at[at] && !in->is_placed)
        line->library += in->work;
    else if (in->is_named.at[at])
        recording_add_call(in->arena, in->recording, (RecordedCall){at, in->inner, in->work});
    if (in->is_named.at[at] && !in->is_placed)
        in->recording->runs += ++*map_slot(in->scratch, &in->processes, NULL, in->process) == 0;
    in->is_placed |= in->is_named.at[at];
    in->inner = line->function;
    return true;
}

/* Takes "cycles" from "cycles:u:" and from "cpu_core/cycles/:". */
static const char *event_name(char *event)
{
    char *slash = strchr(event, '/');
    event = slash ? slash + 1 : event;
    event[strcspn(event, ":/")] = '\0';
    return event;
}

static double instructions_per(const char *event)
{
    return text_ends(event, "-clock")      ? PER_NANOSECOND
           : strstr(event, "instructions") ? 1
                                           : PER_CYCLE;
}

static bool read_sample(Reader *in, char *text)
{
    char *period, *event;
    in->process = (int)(strtol(text, &period, 10) & INT32_MAX);
    double count = strtod(period, &event);
    event += strspn(event, " ");
    char *frame = event + strcspn(event, " ");
    if (period == text || frame == event || frame[-1] != ':' || !(count >= 0 && count < 1e19))
        return false;
    frame[-1] = '\0';
    const char *name = event_name(event);
    Recording *recording = in->recording;
    if (!recording->event)
        recording->event = arena_string(in->arena, name);
    bool is_taken = text_equal(name, recording->event);
    if (!is_taken && !in->other_event)
        in->other_event = arena_string(in->scratch, name);
    recording->samples += is_taken;
    in->work = is_taken ? fmax(count, 1) * instructions_per(name) : 0;
    in->inner = -1;
    in->is_placed = false;
    return !frame[strspn(frame, " ")] || read_frame(in, frame);
}

bool perf_read(Arena *arena, FILE *stream, PerfSource source, Recording *recording, Error *error)
{
    Arena scratch = {0};
    Reader in = {.arena = arena, .scratch = &scratch, .source = source, .recording = recording};
    recording->path = recording->path ? recording->path : source.path;
    char *line = NULL;
    size_t size = 0;
    bool sound = true;
    for (long number = 1; sound && getline(&line, &size, stream) >= 0; number++) {
        line[strcspn(line, "\n")] = '\0';
        sound = !*line || *line == '#' ||
                (*line == '\t' ? read_frame(&in, line) : read_sample(&in, line)) ||
                FAIL(error,
                     "%s: line %ld of what perf script prints is no sample; record with "
                     "perf record -e cpu-clock",
                     source.path, number);
    }
    free(line);
    if (in.other_event)
        PUSH(arena, recording->warnings,
             arena_printf(arena, "%s: only the samples of %s are taken, and not those of %s",
                          source.path, recording->event, in.other_event));
    for (int i = 0; i < in.objects.count; i++)
        debug_lines_close(in.objects.at[i]);
    arena_free(&scratch);
    return sound;
}
