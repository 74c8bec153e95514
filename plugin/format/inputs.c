#include "format/inputs.h"

#include "base/hash.h"
#include "base/text.h"
#include "format/embed.h"
#include "format/unit.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <sys/stat.h>

/* What build systems leave behind when they try the compiler. Each has a main of its own. */
static bool is_probe(const FTSENT *entry)
{
    static const char *const directories[] = {"CompilerId*",   "CMakeTmp",        "CMakeScratch",
                                              "meson-private", "_CMakeLTOTest-*", ".git"};
    static const char *const files[] = {"conftest[.-]*", "*-conftest[.-]*", "*CompilerId[.-]*",
                                        "*CompilerABI[.-]*"};
    bool is_directory = entry->fts_info == FTS_D;
    const char *const *patterns = is_directory ? directories : files;
    for (int i = 0; i < (is_directory ? LENGTH(directories) : LENGTH(files)); i++)
        if (entry->fts_level > 0 && fnmatch(patterns[i], entry->fts_name, 0) == 0)
            return true;
    return false;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool expand(Arena *arena, const char *path, const char *suffix, Strings *found, Error *error)
{
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!tree)
        return FAIL(error, "%s: cannot read: %s; check the path", path, strerror(errno));
    bool sound = true;
    for (FTSENT *entry; sound && (entry = fts_read(tree));) {
        int kind = entry->fts_info;
        bool wanted = entry->fts_level == 0 || text_ends(entry->fts_name, suffix);
        if (is_probe(entry))
            fts_set(tree, entry, FTS_SKIP);
        else if (kind == FTS_DNR || kind == FTS_ERR || (kind == FTS_NS && wanted))
            sound = FAIL(error, "%s: cannot read: %s; check the path", entry->fts_path,
                         strerror(entry->fts_errno));
        else if (wanted && kind != FTS_D && kind != FTS_DP && kind != FTS_DC)
            PUSH(arena, *found, arena_string(arena, entry->fts_path));
    }
    fts_close(tree);
    return sound;
}

bool inputs_expand(Arena *arena, Strings paths, const char *suffix, const char *remedy,
                   Strings *files, Error *error)
{
    Map seen = {0};
    *files = (Strings){0};
    for (int i = 0; i < paths.count; i++) {
        Strings found = {0};
        if (!expand(arena, paths.at[i], suffix, &found, error))
            return false;
        if (!found.count)
            return FAIL(error, "%s: holds no %s files; %s", paths.at[i], suffix, remedy);
        for (int f = 0; f < found.count; f++) {
            struct stat status;
            int *slot = stat(found.at[f], &status) != 0
                            ? &(int){-1}
                            : map_slot(arena, &seen, NULL,
                                       (int64_t)hash_number(status.st_dev << 40, status.st_ino));
            if (++*slot == 0)
                PUSH(arena, *files, found.at[f]);
        }
    }
    return true;
}

static bool read_file(Arena *arena, UnitReader *reader, const char *path, Error *error)
{
    Arena scratch = {0};
    Bytes bytes;
    bool sound = file_read(&scratch, path, &bytes, error) &&
                 (!embed_is_binary(bytes) || embed_extract(&scratch, path, bytes, &bytes, error)) &&
                 unit_read(arena, reader, path, bytes, error);
    arena_free(&scratch);
    return sound;
}

/* Libtool compiles each source twice, with and without -fPIC. Inline functions are left out,
 * because the reader keeps only their first copies. */
static uint64_t unit_digest(const Unit *unit)
{
    uint64_t digest = HASH_SEED;
    for (int f = 0; f < unit->functions.count; f++) {
        const Function *fn = &unit->functions.at[f];
        if (fn->linkage != LINK_COMDAT && fn->linkage != LINK_EXTERNAL)
            digest = hash_number(hash_string(digest, fn->symbol), fn->checksum);
    }
    return digest;
}

static bool defines_global(const Unit *unit)
{
    for (int f = 0; f < unit->functions.count; f++)
        if (unit->functions.at[f].linkage == LINK_GLOBAL)
            return true;
    return false;
}

bool inputs_read_units(Arena *arena, Strings paths, Units *units, Error *error)
{
    Strings files;
    if (!inputs_expand(arena, paths, UNIT_SUFFIX,
                       "rebuild with CC=\"gcc $(staticprof flags)\", from clean, and with --embed "
                       "if you use ccache",
                       &files, error))
        return false;
    UnitReader reader = {0};
    for (int i = 0; i < files.count; i++)
        if (!read_file(arena, &reader, files.at[i], error))
            return false;

    Map seen = {0};
    *units = (Units){0};
    for (int u = 0; u < reader.units.count; u++) {
        const Unit *unit = &reader.units.at[u];
        const char *source = path_join(arena, unit->directory, unit->source);
        if (!defines_global(unit) ||
            ++*map_slot(arena, &seen, source, (int64_t)unit_digest(unit)) == 0)
            PUSH(arena, *units, *unit);
    }
    return true;
}
