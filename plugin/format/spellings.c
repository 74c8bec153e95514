#include "format/spellings.h"

#include "base/file.h"
#include "base/looks.h"
#include "base/map.h"
#include "base/text.h"

#include <limits.h>
#include <stdlib.h>

typedef struct {
    const char *path; /* as views join it to its unit's directory */
    int file;         /* -1 if it does not exist */
} Spelling;

typedef struct {
    Arena *arena;
    Map by_unit, by_path; /* to one of `spellings` */
    Map files;            /* from a real path to one of `best` */
    VECTOR(Spelling) spellings;
    Strings best;
} Index;

static bool is_better(const char *path, const char *other)
{
    return strlen(path) != strlen(other) ? strlen(path) < strlen(other) : strcmp(path, other) < 0;
}

/* A ".." after a link leads elsewhere than the joined path says; the real one then stands in. */
static Spelling add_spelling(Index *index, const char *directory, const char *name,
                             const char *whole)
{
    Spelling spelling = {path_join(index->arena, directory, name), -1};
    char real[PATH_MAX], joined[PATH_MAX];
    look_note(LOOK_PLACE, whole);
    look_note(LOOK_PLACE, spelling.path);
    if (!realpath(whole, real))
        return spelling;
    const char *key = arena_string(index->arena, real);
    bool sound =
        text_equal(whole, spelling.path) || text_equal(realpath(spelling.path, joined), key);
    const char *path = sound ? spelling.path : key;
    int *file = map_slot(index->arena, &index->files, key, 0);
    if (*file < 0) {
        *file = index->best.count;
        PUSH(index->arena, index->best, path);
    } else if (is_better(path, index->best.at[*file])) {
        index->best.at[*file] = path;
    }
    spelling.file = *file;
    return spelling;
}

static Spelling find_spelling(Index *index, Units units, int unit, const char *name)
{
    int *known = map_slot(index->arena, &index->by_unit, name, unit);
    if (*known < 0) {
        const char *directory = units.at[unit].directory;
        const char *whole =
            *name == '/' ? name : arena_printf(index->arena, "%s/%s", directory, name);
        int *shared = map_slot(index->arena, &index->by_path, whole, 0);
        if (*shared < 0) {
            *shared = index->spellings.count;
            PUSH(index->arena, index->spellings, add_spelling(index, directory, name, whole));
        }
        *known = *shared;
    }
    return index->spellings.at[*known];
}

/* The first round finds every spelling, and the second replaces those that lost. */
void spellings_unify(Arena *arena, Units units)
{
    Arena scratch = {0};
    Index index = {.arena = &scratch};
    for (int round = 0; round < 2; round++) {
        for (int u = 0; u < units.count; u++) {
            for (int f = 0; f < units.at[u].functions.count; f++) {
                const Function *fn = &units.at[u].functions.at[f];
                for (int i = 0; i < fn->file_count; i++) {
                    Spelling used = find_spelling(&index, units, u, fn->files[i]);
                    if (round && used.file >= 0 && !text_equal(used.path, index.best.at[used.file]))
                        fn->files[i] = arena_string(arena, index.best.at[used.file]);
                }
            }
        }
    }
    arena_free(&scratch);
}
