#include "format/counts.h"

#include "base/map.h"
#include "base/text.h"
#include "format/counts_traces.h"
#include "format/inputs.h"
#include "format/json_lists.h"

#include <stdlib.h>

#define REMEDY                                                                                     \
    "run a program built with $(staticprof flags --instrument edges), with STATICPROF_OUT naming " \
    "the directory for its counts"

bool read_identity(Arena *arena, const Lines *lines, const json_t *value, Identity *identity)
{
    const char *fields[4];
    for (int i = 0; i < LENGTH(fields); i++)
        fields[i] = json_string_value(json_array_get(value, i));
    if (!fields[0] || !fields[1] || !fields[2] != !fields[3])
        return lines_damaged(lines, "a function is not named");
    *identity = (Identity){
        .symbol = arena_string(arena, fields[0]),
        .checksum = strtoull(fields[1], NULL, 16),
        .hash = strchr(fields[1], '.') ? strtoull(strchr(fields[1], '.') + 1, NULL, 16) : 0,
        .source = fields[2] ? percent_decode(arena, fields[2]) : NULL,
        .output = fields[3] ? percent_decode(arena, fields[3]) : NULL,
    };
    return true;
}

/* Each call has two letters of the plan, which bounds their number. */
static bool read_outline(Arena *arena, const json_t *blocks, int64_t wires, Outline *outline)
{
    Arena scratch = {0};
    bool sound = true;
    int count = (int)json_array_size(blocks);
    for (int b = 0; sound && b < count; b++) {
        Row row = row_of_array(&scratch, json_array_get(blocks, b), &sound);
        BlockOutline block = {.hash = (uint32_t)row_take(&row, 0, UINT32_MAX)};
        block.calls = (int)row_take(&row, 0, wires / 2);
        block.ends_in_call = row_take(&row, 0, block.calls > 0);
        wires -= 2 * (int64_t)block.calls;
        PUSH(arena, outline->blocks, block);
        while (row_has_more(&row)) {
            PUSH(arena, outline->edges, (Edge){b, (int)row_take(&row, 1, count) - 1});
            PUSH(arena, outline->kinds, (uint8_t)row_take(&row, 0, KIND_COUNT - 1));
        }
    }
    arena_free(&scratch);
    return sound;
}

static bool read_function(Arena *arena, const Lines *lines, Counts *counts)
{
    FunctionCounts function = {.path = lines->path};
    json_t *name, *numbers;
    if (!lines_unpack(lines, "{so ss so}", "function", &name, "plan", &function.plan, "counts",
                      &numbers) ||
        !read_identity(arena, lines, name, &function.function))
        return false;
    function.plan = arena_string(arena, function.plan);
    if (!read_outline(arena, json_object_get(lines->record, "blocks"),
                      (int64_t)strlen(function.plan), &function.outline))
        return lines_damaged(lines, "a block is malformed");
    function.count = (int)json_array_size(numbers);
    function.counts = NEW(arena, int64_t, function.count);
    for (int i = 0; i < function.count; i++) {
        const json_t *number = json_array_get(numbers, i);
        function.counts[i] = json_integer_value(number);
        if (!json_is_integer(number) || function.counts[i] < 0)
            return lines_damaged(lines, "a count is not a whole number");
    }
    PUSH(arena, counts->functions, function);
    return true;
}

static bool read_target(Arena *arena, const Lines *lines, Counts *counts)
{
    TargetCount target = {0};
    json_t *caller, *callee;
    json_int_t count;
    if (!lines_unpack(lines, "{so si so sI}", "caller", &caller, "call", &target.call, "callee",
                      &callee, "count", &count) ||
        !read_identity(arena, lines, caller, &target.caller) ||
        (!json_is_null(callee) && !read_identity(arena, lines, callee, &target.callee)))
        return false;
    target.count = count;
    PUSH(arena, counts->targets, target);
    return (count >= 0 && target.call >= 0) || lines_damaged(lines, "a number is negative");
}

/* Libraries that a program without counters loads may each write a file. */
static bool starts_run(Arena *arena, const json_t *header, Map *processes)
{
    const json_t *process = json_object_get(header, "process");
    return !json_is_true(json_object_get(header, "forked")) &&
           (!process || ++*map_slot(arena, processes, NULL, json_integer_value(process)) == 0);
}

static bool read_process(Arena *arena, Arena *scratch, Lines *lines, Map *processes, Counts *counts)
{
    TraceReader traces = {.arena = arena, .scratch = scratch, .lines = lines, .counts = counts};
    if (!lines_header(lines, COUNTS_FORMAT, COUNTS_VERSION, "a counts file"))
        return false;
    counts->runs += starts_run(arena, lines->record, processes);
    for (int records = 0; lines_next(lines); records++) {
        const json_t *end = json_object_get(lines->record, "end");
        if (end) {
            counts->dropped |= json_integer_value(json_object_get(lines->record, "dropped")) != 0;
            return json_integer_value(end) == records || lines_damaged(lines, "lines are missing");
        }
        bool sound = json_object_get(lines->record, "caller") ? read_target(arena, lines, counts)
                     : json_object_get(lines->record, "function")
                         ? read_function(arena, lines, counts)
                         : read_trace(&traces, records + 1);
        if (!sound)
            break;
    }
    return false;
}

bool counts_read(Arena *arena, Strings paths, Counts *counts, Error *error)
{
    Strings files;
    Map processes = {0};
    *counts = (Counts){0};
    bool sound = inputs_expand(arena, paths, COUNTS_SUFFIX, REMEDY, &files, error);
    for (int i = 0; sound && i < files.count; i++) {
        Arena scratch = {0};
        Lines lines = {.path = files.at[i], .remedy = REMEDY, .error = error};
        sound = file_read(&scratch, files.at[i], &lines.rest, error);
        for (bool more = true; sound && more; more = lines_remain(&lines))
            sound = read_process(arena, &scratch, &lines, &processes, counts);
        lines_close(&lines);
        arena_free(&scratch);
    }
    return sound;
}
