#include "base/file.h"

#include "base/looks.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Processes in different containers can share a directory and a process id. */
#define TEMPORARY_NAMES 1000
#define SUFFIX_BYTES 48
#define DESCRIPTORS "/proc/self/fd/"

bool file_read(Arena *arena, const char *path, Bytes *bytes, Error *error)
{
    look_note(LOOK_CONTENT, path);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return FAIL(error, "%s: cannot read: %s; check the path", path, strerror(errno));

    struct stat status;
    uint64_t size = 0, capacity = 4096;
    if (fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode))
        capacity = (uint64_t)status.st_size + 1;
    char *text = "";
    for (; capacity <= MOST_INPUT_BYTES; capacity *= 2) {
        text = memcpy(NEW(arena, char, capacity), text, size);
        if ((size += fread(text + size, 1, capacity - size, stream)) < capacity)
            break;
    }

    int cause = ferror(stream) ? errno : 0;
    fclose(stream);
    *bytes = (Bytes){text, size};
    if (capacity > MOST_INPUT_BYTES)
        return FAIL(error, "%s: the file reaches the limit of %d GiB; strip it, or give its parts",
                    path, MOST_INPUT_GIB);
    return !cause || FAIL(error, "%s: cannot read: %s; check the path", path, strerror(cause));
}

bool file_make_directory(const char *path, Error *error)
{
    Arena arena = {0};
    char *prefix = arena_printf(&arena, "%s/", path);
    int cause = 0;
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        cause = mkdir(prefix, 0777) == 0 || errno == EEXIST ? 0 : errno;
        *slash = '/';
    }
    if (!cause && access(prefix, F_OK) != 0)
        cause = errno;
    arena_free(&arena);
    return !cause || FAIL(error, "%s: cannot make the directory: %s; choose a writable place", path,
                          strerror(cause));
}

static bool cannot_write(const Output *output, int cause, Error *error)
{
    return FAIL(error, "%s: cannot write: %s; %s", output->path, strerror(cause),
                cause == ENOSPC || cause == EDQUOT ? "free some space" : "choose a writable place");
}

/* Links a nameless file under a free temporary name, or else opens a new one there. */
static bool claim_temporary(Output *output)
{
    char own[sizeof DESCRIPTORS + SUFFIX_BYTES];
    snprintf(own, sizeof own, DESCRIPTORS "%d", output->nameless ? fileno(output->stream) : 0);
    char *suffix = output->temporary + (path_base(output->path) - output->path);
    for (int i = 0; i < TEMPORARY_NAMES; i++) {
        snprintf(suffix, SUFFIX_BYTES, ".staticprof-%d-%d.tmp", (int)getpid(), i);
        if (output->nameless
                ? linkat(AT_FDCWD, own, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0
                : (output->stream = fopen(output->temporary, "wbx")) != NULL)
            return true;
        if (errno != EEXIST)
            break;
    }
    output->temporary = NULL;
    return false;
}

bool output_open(Arena *arena, Output *output, const char *path, Error *error)
{
    if (!path) {
        *output = (Output){.stream = stdout, .path = "standard output"};
        return true;
    }

    look_note(LOOK_ELSE, path);
    *output = (Output){.path = path};
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        output->stream = fopen(path, "wb");
        return output->stream || cannot_write(output, errno, error);
    }

    /* A nameless file vanishes if the process is killed, but not every file system has them. */
    size_t directory = path_base(path) - path;
    output->temporary = memcpy(NEW(arena, char, directory + SUFFIX_BYTES), path, directory);
    output->temporary[directory] = '.';
    int descriptor = access(DESCRIPTORS, X_OK) == 0
                         ? open(output->temporary, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                         : -1;
    output->nameless = descriptor >= 0 && (output->stream = fdopen(descriptor, "wb"));
    return output->nameless || claim_temporary(output) || cannot_write(output, errno, error);
}

bool output_close(Output *output, Error *error)
{
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    bool named = !output->nameless || (written && claim_temporary(output));
    if (output->stream != stdout)
        written = fclose(output->stream) == 0 && written;
    if (written && named && (!output->temporary || rename(output->temporary, output->path) == 0))
        return true;

    int cause = errno;
    if (named && output->temporary)
        unlink(output->temporary);
    return cannot_write(output, cause, error);
}

bool file_write(const char *path, Bytes bytes, Error *error)
{
    Arena arena = {0};
    Output output;
    bool written = output_open(&arena, &output, path, error);
    if (written) {
        fwrite(bytes.at, 1, bytes.size, output.stream);
        written = output_close(&output, error);
    }
    arena_free(&arena);
    return written;
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_join(Arena *arena, const char *directory, const char *path)
{
    char *whole = *path == '/' || !*directory ? arena_string(arena, path)
                                              : arena_printf(arena, "%s/%s", directory, path);
    char *joined = NEW(arena, char, strlen(whole) + 2), *end = joined, *rest;
    if (*whole == '/')
        *end++ = '/';

    char *floor = end; /* what a ".." cannot take back */
    for (char *step = strtok_r(whole, "/", &rest); step; step = strtok_r(NULL, "/", &rest)) {
        bool up = strcmp(step, "..") == 0;
        if (up && end > floor) {
            for (end--; end > floor && end[-1] != '/';)
                end--;
        } else if (strcmp(step, ".") != 0 && !(up && *joined == '/')) {
            end = stpcpy(stpcpy(end, step), "/");
            floor = up ? end : floor;
        }
    }
    if (end == joined)
        *end++ = '.';
    else if (end > joined + 1)
        end--;
    *end = '\0';
    return joined;
}
