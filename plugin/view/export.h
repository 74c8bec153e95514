/* The formats of `staticprof export`. Each file of view/exports, NAME.c, defines NAME_export. */
#pragma once

#include "base/file.h"
#include "view/dataset.h"
#include "view/report.h"
#include "view/scale.h"

typedef enum {
    GRAPH_CALLS,
    GRAPH_CFG,
    GRAPH_COUNT
} GraphKind;

typedef enum {
    LINKER_LLD,
    LINKER_GOLD,
    LINKER_BFD,
    LINKER_COUNT
} Linker;

typedef struct {
    const ProgramProfile *program;
    const ProgramProfile
        *measured;     /* the same program with --counts, for a labelled format; or NULL */
    Strings functions; /* globs, or none for all */
    const char *path;  /* what -o names, or NULL */

    /* The options that only some formats take */
    Scale *scale;
    ReportKind by;
    GraphKind graph;
    Linker linker;
    int top;          /* 0 for all, and -1 if it was not given */
    int event;        /* of the program's traces, or -1 */
    int cold_percent; /* -1 if it was not given */
    bool own;
} ExportRequest;

typedef struct {
    const char *name, *description;
    const char *options[4]; /* which of scale, by, graph, linker, top, event, cold and own */
    const char *needs[2];   /* an option that it cannot do without, and how to give it */
    bool shows_work;        /* so it follows --cost */
    bool labelled;          /* --counts adds labels to the estimate, and does not replace it */
    bool ends_with_edge;    /* see Dataset */
    bool by_function; /* it needs each function's own guesses, and no roots, counts or costs */
    /* A format has one of these: it is a stream, it makes its own files, or it is a set of graphs.
     */
    void (*write)(FILE *out, const ExportRequest *request);
    bool (*save)(const ExportRequest *request, Error *error);
    bool (*save_graphs)(const Dataset *dataset, const char *path, Error *error);
} Export;
