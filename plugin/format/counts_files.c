#include "format/counts_files.h"

#include "base/hash.h"
#include "base/looks.h"
#include "base/text.h"
#include "format/callgrind.h"
#include "format/counts.h"
#include "format/inputs.h"

#include <sys/stat.h>

#define REMEDY                                                                                     \
    "run a program built with $(staticprof flags --instrument edges), with STATICPROF_OUT naming " \
    "the directory for its counts; or give .gcda files, Callgrind's output or perf.data"

/* Where a file belongs, or NULL. In a directory, perf.data.old and our own exports are left alone.
 */
static Strings *list_for(CountsFiles *files, const char *path, bool is_named)
{
    look_note(LOOK_START, path);
    if (text_ends(path, COUNTS_SUFFIX))
        return &files->own;
    if (text_ends(path, ".gcda"))
        return &files->gcda;
    char start[128] = "";
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (file) {
        start[fread(start, 1, sizeof start - 1, file)] = '\0';
        fclose(file);
    }
    if (text_starts(start, "PERFILE2") && (is_named || !text_ends(path, ".old")))
        return &files->perf;
    if (callgrind_is_start(start) && (is_named || strstr(start, "creator: callgrind")))
        return &files->callgrind;
    return is_named ? &files->own : NULL;
}

static bool is_new(Arena *arena, Map *seen, const char *path)
{
    struct stat status;
    return stat(path, &status) != 0 ||
           ++*map_slot(arena, seen, NULL,
                       (int64_t)hash_number(status.st_dev << 40, status.st_ino)) == 0;
}

static bool add_path(Arena *arena, const char *path, Map *seen, CountsFiles *files, Error *error)
{
    struct stat status;
    look_note(LOOK_START, path);
    bool is_named = stat(path, &status) != 0 || !S_ISDIR(status.st_mode), has_own = false;
    Strings found = {0};
    if (is_named && text_ends(path, ".gcno"))
        path = arena_printf(arena, "%.*sda", (int)strlen(path) - 2, path);
    if (!inputs_walk(arena, path, "", &found, error))
        return false;
    for (int i = 0; i < found.count; i++)
        has_own |= text_ends(found.at[i], COUNTS_SUFFIX);
    const char *passed_over = NULL;
    bool has_any = false;
    for (int i = 0; i < found.count; i++) {
        Strings *list = list_for(files, found.at[i], is_named);
        has_any |= list != NULL;
        if (list && has_own && list != &files->own)
            passed_over = found.at[i];
        else if (list && is_new(arena, seen, found.at[i]))
            PUSH(arena, *list, found.at[i]);
    }
    if (passed_over)
        PUSH(
            arena, files->warnings,
            arena_printf(arena,
                         "%s: only its .counts files are taken; to add another tool's, such as %s, "
                         "name them in --counts",
                         path, passed_over));
    return has_any || FAIL(error, "%s: holds no " COUNTS_SUFFIX " files; " REMEDY, path);
}

bool counts_files_find(Arena *arena, Strings paths, CountsFiles *files, Error *error)
{
    Map seen = {0};
    *files = (CountsFiles){0};
    for (int i = 0; i < paths.count; i++)
        if (!add_path(arena, paths.at[i], &seen, files, error))
            return false;
    if (files->gcda.count || files->perf.count)
        look_note(LOOK_ELSE, "");
    return true;
}
