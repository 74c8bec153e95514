/* Reading whole files, and writing files that are either complete or absent. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

typedef struct {
    const char *at;
    size_t size;
} Bytes;

/* Of one input, whether it is a file or the units unpacked from one. */
#define MOST_INPUT_GIB 4
#define MOST_INPUT_BYTES ((uint64_t)MOST_INPUT_GIB << 30)

/* The bytes are followed by a NUL, which `size` leaves out. */
bool file_read(Arena *arena, const char *path, Bytes *bytes, Error *error);

/* Makes a directory and its missing parents. */
bool file_make_directory(const char *path, Error *error);

/* Text goes to `stream`, and appears under its name only when output_close succeeds. */
typedef struct {
    FILE *stream;
    const char *path;
    char *temporary; /* NULL for standard output, a device, a pipe or a symbolic link */
    bool nameless;   /* it gets its temporary name only once it is whole */
} Output;

/* A NULL path means standard output. */
bool output_open(Arena *arena, Output *output, const char *path, Error *error);
bool output_close(Output *output, Error *error);

bool file_write(const char *path, Bytes bytes, Error *error);

const char *path_base(const char *path);
/* `path` as seen from `directory`, without "." and ".." steps. Reads no file. */
char *path_join(Arena *arena, const char *directory, const char *path);
