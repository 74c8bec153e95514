/* The looks that a command takes at the file system, on which its answer depends. Whoever reads
 * anything of it notes that here first, or else the cache could give a stale answer. */
#pragma once

typedef enum {
    LOOK_CONTENT,
    LOOK_START,   /* the first LOOK_START_BYTES, if it is a regular file */
    LOOK_LISTING, /* what inputs_walk finds with a suffix */
    LOOK_PLACE,   /* where the path leads */
    LOOK_TIME,    /* when it was modified */
    LOOK_ELSE,    /* a tool is run or a file written, so the answer cannot be kept */
} LookKind;

#define LOOK_START_BYTES 4096

typedef struct {
    LookKind kind;
    const char *path, *suffix;
} Look;

/* Not for the passes of a parallel loop. */
void look_note(LookKind kind, const char *path);
void look_note_listing(const char *path, const char *suffix);

/* NULL ends the watch. */
void looks_watch(void (*watcher)(void *context, Look look), void *context);
