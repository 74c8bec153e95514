/* A file is a digest of its key and its entry, and then the entry. Only the build that wrote it
 * knows its key, so it needs no version. */
#include "cli/store.h"

#include "base/digest.h"
#include "base/heap.h"
#include "cli/command.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIMIT_NAME "STATICPROF_CACHE_MIB"
#define DEFAULT_MIB 64
#define MOST_MIB 1000000
#define LEAST_BYTES 65536 /* that a file counts for, which keeps the directory short */
#define SUFFIX ".answer"

static uint64_t limit_mib(void)
{
    const char *text = getenv(LIMIT_NAME);
    if (!text || !*text)
        return DEFAULT_MIB;
    char *end;
    long mib = strtol(text, &end, 10);
    if (!*end && mib >= 0 && mib <= MOST_MIB)
        return mib;
    warning_print(LIMIT_NAME " takes a whole number from 0 to %d, not '%s', so the cache is off",
                  MOST_MIB, text);
    return 0;
}

static bool is_own_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

bool store_open(Arena *arena, Store *store)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!(store->most_bytes = limit_mib() << 20))
        return false;
    if (!base || *base != '/') {
        /* Under sudo, HOME may be another user's. */
        if (!home || *home != '/' || !is_own_directory(home))
            return false;
        base = arena_printf(arena, "%s/.cache", home);
    }
    store->directory = arena_printf(arena, "%s/staticprof", base);
    mkdir(base, 0700);
    mkdir(store->directory, 0700);
    return is_own_directory(store->directory);
}

static const char *entry_path(Arena *arena, const Store *store, uint64_t key)
{
    return arena_printf(arena, "%s/%016" PRIx64 SUFFIX, store->directory, key);
}

bool store_get(Arena *arena, const Store *store, uint64_t key, Bytes *entry)
{
    const char *path = entry_path(arena, store, key);
    struct stat status;
    uint64_t digest;
    Bytes file;
    Error ignored;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (uint64_t)status.st_size > store->most_bytes || !file_read(arena, path, &file, &ignored) ||
        file.size < sizeof digest)
        return false;
    memcpy(&digest, file.at, sizeof digest);
    *entry = (Bytes){file.at + sizeof digest, file.size - sizeof digest};
    utimensat(AT_FDCWD, path, NULL, 0);
    return digest == digest_bytes(key, entry->at, entry->size);
}

static uint64_t counted_size(uint64_t size)
{
    return size > LEAST_BYTES ? size : LEAST_BYTES;
}

static void trim(Arena *arena, const Store *store, uint64_t room)
{
    DIR *directory = opendir(store->directory);
    if (!directory)
        return;
    Strings names = {0};
    VECTOR(double) times = {0};
    VECTOR(uint64_t) sizes = {0};
    for (const struct dirent *file; (file = readdir(directory));) {
        struct stat status;
        if (fnmatch("????????????????" SUFFIX, file->d_name, 0) != 0 ||
            fstatat(dirfd(directory), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        PUSH(arena, names, arena_string(arena, file->d_name));
        PUSH(arena, times, (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec);
        PUSH(arena, sizes, counted_size(status.st_size));
    }
    const int *newest = rank_descending(arena, times.at, times.count);
    for (int i = 0; i < names.count; i++)
        if ((room += sizes.at[newest[i]]) > store->most_bytes)
            unlinkat(dirfd(directory), names.at[newest[i]], 0);
    closedir(directory);
}

void store_put(Arena *arena, const Store *store, uint64_t key, Bytes entry)
{
    const char *path = entry_path(arena, store, key);
    uint64_t digest = digest_bytes(key, entry.at, entry.size);
    uint64_t size = counted_size(sizeof digest + entry.size);
    struct rlimit allowed; /* a write past it would end the process */
    Output output;
    Error ignored;
    unlink(path);
    if (size > store->most_bytes || getrlimit(RLIMIT_FSIZE, &allowed) != 0 ||
        size > allowed.rlim_cur)
        return;
    trim(arena, store, size);
    if (!output_open(arena, &output, path, &ignored))
        return;
    fwrite(&digest, sizeof digest, 1, output.stream);
    fwrite(entry.at, 1, entry.size, output.stream);
    output_close(&output, &ignored);
}
