#include "gcc/outputs.h"

#include "base/hash.h"
#include "features/describe.h"
#include "format/cfg_yaml.h"
#include "format/machine.h"
#include "format/unit.h"
#include "gcc/namesakes.h"

#include <inttypes.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *numbered(Arena *arena, const char *base, int number)
{
    return number > 1 ? arena_printf(arena, "%s~%d", base, number) : base;
}

Outputs outputs_name(Arena *arena, const Settings *settings, const char *directory,
                     const char *base, const char *source)
{
    int number = namesakes_before(arena, source) + 1;
    const char *output = base = numbered(arena, base, number);
    if (settings->out_dir) {
        uint64_t hash = hash_string(hash_string(HASH_SEED, path_join(arena, directory, base)),
                                    path_join(arena, directory, source));
        base = arena_printf(arena, "%s/%.200s-%012" PRIx64, settings->out_dir, path_base(base),
                            hash >> 16);
    }
    return (Outputs){
        .directory = settings->out_dir,
        .base = base,
        .output = output,
        .unit.path = arena_printf(arena, "%s" UNIT_SUFFIX, base),
        .features.path = arena_printf(arena, "%s" CFG_YAML_SUFFIX, base),
    };
}

static bool remove_file(Arena *arena, const char *base, const char *suffix)
{
    const char *path = arena_printf(arena, "%s%s", base, suffix);
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && unlink(path) == 0;
}

/* Any namesakes that the command still has are compiled after this one. */
void outputs_remove(const Outputs *outputs)
{
    Arena arena = {0};
    for (int number = 1;; number++) {
        const char *base = numbered(&arena, outputs->base, number);
        remove_file(&arena, base, CFG_YAML_SUFFIX);
        if (!remove_file(&arena, base, UNIT_SUFFIX) && number > 1)
            break;
    }
    arena_free(&arena);
}

static FILE *open_pending(Pending *file)
{
    FILE *stream = open_memstream(&file->text, &file->size);
    if (!stream)
        out_of_memory();
    __fsetlocking(stream, FSETLOCKING_BYCALLER);
    return stream;
}

static void close_pending(FILE *stream)
{
    if (ferror(stream) || fclose(stream) != 0)
        out_of_memory();
}

void outputs_prepare(Outputs *outputs, const Settings *settings, const ProgramProfile *program)
{
    outputs->stream = open_pending(&outputs->unit);
    outputs->records = unit_write(outputs->stream, program);
    if (settings->features) {
        Arena arena = {0};
        FILE *stream = open_pending(&outputs->features);
        cfg_yaml_write(stream, program, describe_routines(&arena, program, settings->functions));
        close_pending(stream);
        arena_free(&arena);
    }
}

void outputs_add_body(Outputs *outputs, const MachineBody *body)
{
    machine_write(outputs->stream, body);
    outputs->records++;
}

void outputs_add_optimized(Outputs *outputs, const Function *fn)
{
    unit_write_function(outputs->stream, "optimized", fn);
    outputs->records++;
}

void outputs_finish(Outputs *outputs)
{
    unit_write_end(outputs->stream, outputs->records);
    close_pending(outputs->stream);
    outputs->stream = NULL;
}

static bool write_pending(const Pending *file, Error *error)
{
    return !file->text || file_write(file->path, (Bytes){file->text, file->size}, error);
}

bool outputs_write(Outputs *outputs, Error *error)
{
    bool written = (!outputs->directory || file_make_directory(outputs->directory, error)) &&
                   write_pending(&outputs->unit, error) && write_pending(&outputs->features, error);
    if (!written)
        outputs_remove(outputs);
    free(outputs->unit.text);
    free(outputs->features.text);
    outputs->unit.text = outputs->features.text = NULL;
    return written;
}
