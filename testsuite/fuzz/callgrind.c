#include "format/callgrind.h"
#include "fuzz.h"
#include "recorded.h"

static bool try_input(Arena *arena, Bytes bytes, Error *error)
{
    Recording recording = {0};
    return file_read(arena, INPUT, &bytes, error) &&
           callgrind_read(arena, INPUT, bytes, &(Map){0}, &recording, error) &&
           show_recording(arena, &recording, error);
}
