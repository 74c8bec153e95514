/* Reads what `perf script` prints of a perf.data file, given PERF_SCRIPT_OPTIONS. */
#pragma once

#include "base/error.h"
#include "profile/namesakes.h"
#include "profile/recording.h"

#include <stdio.h>

#define PERF_SCRIPT_OPTIONS                                                                        \
    "--fields", "pid,period,event,ip,sym,symoff,dso", "--no-demangle", "--no-inline"

typedef struct {
    const char *path;      /* of the perf.data file */
    const Namesakes *ours; /* only the lines of these functions are looked up */
    const char *build_ids; /* what `perf buildid-list` prints */
    const char *cache;     /* where perf keeps copies of executables, or NULL */
} PerfSource;

/* Adds the samples of the recording's event, which is the first that any file has. */
bool perf_read(Arena *arena, FILE *stream, PerfSource source, Recording *recording, Error *error);
