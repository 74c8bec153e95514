#include "format/hotness.h"
#include "fuzz.h"

/* What is read can be matched, and is the same once written and read again. */
static bool try_input(Arena *arena, Bytes bytes, Error *error)
{
    HotnessFile file, again;
    if (!hotness_parse(arena, INPUT, bytes, &file, error))
        return false;
    int changed;
    hotness_match(arena, file.functions, &sample_program(arena)->program->units.at[0], &changed);

    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    hotness_write(out, file.functions, "learned");
    fclose(out);
    if (!hotness_parse(arena, INPUT, (Bytes){text, size}, &again, error) ||
        strcmp(file.digest, again.digest) != 0)
        abort();
    free(text);
    return true;
}
