#include "cli/fingerprint.h"

#include "base/digest.h"
#include "format/inputs.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static uint64_t add_time(uint64_t hash, struct timespec time)
{
    return hash_number(hash_number(hash, time.tv_sec), time.tv_nsec);
}

static uint64_t add_place(uint64_t hash, const char *path)
{
    char real[PATH_MAX];
    return digest_text(hash, realpath(path, real) ? real : "");
}

static uint64_t add_content(uint64_t hash, const char *path, uint64_t most)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return hash_number(hash, errno);
    char block[16 * LOOK_START_BYTES];
    for (size_t size; (size = fread(block, 1, most < sizeof block ? most : sizeof block, stream));
         most -= size)
        hash = digest_bytes(hash, block, size);
    fclose(stream);
    return hash;
}

static uint64_t add_listing(uint64_t hash, Look look)
{
    Arena arena = {0};
    Strings found = {0};
    Error ignored;
    hash = hash_number(hash, inputs_walk(&arena, look.path, look.suffix, &found, &ignored));
    for (int i = 0; i < found.count; i++)
        hash = digest_text(hash, found.at[i]);
    arena_free(&arena);
    return hash;
}

/* Two names of one file are read once, so links count as well as content. */
static uint64_t add_file(uint64_t hash, Look look, const struct stat *status)
{
    hash = hash_number(add_place(hash, look.path), status->st_nlink > 1 ? status->st_ino : 0);
    return add_content(hash, look.path,
                       look.kind == LOOK_START ? LOOK_START_BYTES : MOST_INPUT_BYTES);
}

bool look_fingerprint(Look look, uint64_t *fingerprint)
{
    struct stat status;
    *fingerprint = HASH_SEED;
    if (look.kind == LOOK_ELSE)
        return false;
    if (look.kind == LOOK_PLACE)
        *fingerprint = add_place(HASH_SEED, look.path);
    else if (look.kind == LOOK_LISTING)
        *fingerprint = add_listing(HASH_SEED, look);
    else if (stat(look.path, &status) != 0)
        *fingerprint = hash_number(HASH_SEED, errno);
    else if (look.kind == LOOK_TIME)
        *fingerprint = add_time(HASH_SEED, status.st_mtim);
    else if (!S_ISREG(status.st_mode))
        return look.kind == LOOK_START;
    else if (look.kind == LOOK_CONTENT && (uint64_t)status.st_size >= MOST_INPUT_BYTES)
        return false;
    else
        *fingerprint = add_file(HASH_SEED, look, &status);
    return true;
}

uint64_t file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return add_time(hash_number(hash_number(HASH_SEED, status.st_ino), status.st_size),
                    status.st_ctim);
}
