/* The formats of `staticprof export`. Each file of view/exports, NAME.c, defines NAME_export. */
#pragma once

#include "base/file.h"
#include "ir/program.h"

typedef struct {
    const Program *program;
    const Program *measured; /* the same program with --counts, for a labelled format; or NULL */
    const char *function;    /* a glob, or NULL for all */
    const char *path;        /* what -o names, or NULL */
} ExportRequest;

typedef struct {
    const char *name, *description;
    bool labelled; /* --counts adds labels to the estimate, and does not replace it */
    /* A format has one of these: it is a stream, or it makes its own files. */
    void (*write)(FILE *out, const ExportRequest *request);
    bool (*save)(const ExportRequest *request, Error *error);
} Export;
