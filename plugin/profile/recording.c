#include "profile/recording.h"

#include "base/text.h"

static int text_number(Arena *arena, Recording *recording, const char *text)
{
    int found = text ? map_find(&recording->texts, text, 0) : -1;
    if (text && found < 0) {
        found = recording->kept.count;
        PUSH(arena, recording->kept, arena_string(arena, text));
        *map_slot(arena, &recording->texts, recording->kept.at[found], 0) = found;
    }
    return found;
}

const char *recording_text(Arena *arena, Recording *recording, const char *text)
{
    int number = text_number(arena, recording, text);
    return number < 0 ? NULL : recording->kept.at[number];
}

int recording_function(Arena *arena, Recording *recording, RecordedFunction function)
{
    int64_t place = map_pair(text_number(arena, recording, function.object),
                             text_number(arena, recording, function.file));
    const char *name = recording_text(arena, recording, function.name);
    int *slot = map_slot(arena, &recording->function_index, name, place);
    if (*slot < 0) {
        *slot = recording->functions.count;
        PUSH(arena, recording->functions,
             (RecordedFunction){recording_text(arena, recording, function.object), name,
                                recording_text(arena, recording, function.file), function.line});
    }
    return *slot;
}

int recording_line(Arena *arena, Recording *recording, int function, const char *file, int line)
{
    file = line > 0 ? recording_text(arena, recording, file) : NULL;
    line = file ? line : 0;
    int *slot = map_slot(arena, &recording->line_index, file, map_pair(function, line));
    if (*slot < 0) {
        *slot = recording->lines.count;
        PUSH(arena, recording->lines, (RecordedLine){function, file, line, 0, 0});
    }
    return *slot;
}

void recording_add_call(Arena *arena, Recording *recording, RecordedCall call)
{
    int *slot = map_slot(arena, &recording->call_index, NULL, map_pair(call.line, call.callee));
    if (*slot < 0) {
        *slot = recording->calls.count;
        PUSH(arena, recording->calls, call);
    } else {
        recording->calls.at[*slot].count += call.count;
    }
}

bool is_system_library(const char *path)
{
    return path[0] == '[' || text_equal(path, "???") || text_starts(path, "/lib") ||
           text_starts(path, "/usr/lib");
}
