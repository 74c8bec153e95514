#include "format/runs.h"

#include "base/text.h"
#include "format/inputs.h"

/* Each function that ran, whether its edges or its paths were counted; NULL after the last. */
static const Identity *identity_at(const Counts *counts, int i)
{
    int traced = i - counts->functions.count;
    return traced < 0                      ? &counts->functions.at[i].function
           : traced < counts->traced.count ? &counts->traced.at[traced]
                                           : NULL;
}

bool runs_index(Arena *arena, Strings paths, RunIndex *index, Error *error)
{
    *index = (RunIndex){0};
    Strings files;
    bool sound = inputs_expand(
        arena, paths, COUNTS_SUFFIX,
        "run the instrumented programs first; other tools' counts need --per function", &files,
        error);
    for (int f = 0; sound && f < files.count; f++) {
        Arena scratch = {0};
        Counts counts;
        RunFile file = {files.at[f], 0, -1};
        sound = counts_read(&scratch, (Strings){&files.at[f], 1, 1}, &counts, error);
        const Identity *function;
        for (int i = 0; sound && (function = identity_at(&counts, i)); i++) {
            if (text_equal(function->symbol, "main")) {
                int *last = map_slot(arena, &index->last, NULL, (int64_t)function->checksum);
                file = (RunFile){files.at[f], function->hash, *last};
                *last = f;
                break;
            }
        }
        PUSH(arena, index->files, file);
        arena_free(&scratch);
    }
    return sound;
}

static bool counts_any(const Counts *counts, const Program *program)
{
    const Identity *function;
    for (int i = 0; (function = identity_at(counts, i)); i++) {
        for (int u = 0; u < (function->source ? program->units.count : 1); u++) {
            int routine = program_find(program, u, function->symbol);
            if (routine >= 0 && program->routines.at[routine].fn->checksum == function->checksum)
                return true;
        }
    }
    return false;
}

bool runs_read(Arena *arena, const RunIndex *index, const Program *program, Counts *counts,
               bool *found, Error *error)
{
    Strings paths = {0};
    int main = program_find(program, 0, "main");
    if (main < 0) {
        for (int f = 0; f < index->files.count; f++)
            PUSH(arena, paths, index->files.at[f].path);
    } else {
        const Function *fn = program->routines.at[main].fn;
        for (int f = map_find(&index->last, NULL, (int64_t)fn->checksum); f >= 0;
             f = index->files.at[f].earlier)
            if (!index->files.at[f].hash || !fn->hash || index->files.at[f].hash == fn->hash)
                PUSH(arena, paths, index->files.at[f].path);
    }
    bool sound = counts_read(arena, paths, counts, error);
    *found = sound && counts_any(counts, program);
    return sound;
}
