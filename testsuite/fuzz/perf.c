#include "format/perf.h"
#include "fuzz.h"
#include "recorded.h"

static bool try_input(Arena *arena, Bytes bytes UNUSED, Error *error)
{
    Recording recording = {0};
    Namesakes ours = namesakes_find(arena, sample_estimate().code);
    FILE *stream = fopen(INPUT, "r");
    bool sound = perf_read(arena, stream, (PerfSource){INPUT, &ours, "", NULL}, &recording, error);
    fclose(stream);
    return sound && (!recording.samples || show_recording(arena, &recording, error));
}
