/* What the fuzzers share. Each runs in a directory of its own, beside a copy of the samples. */
#pragma once

#include "analysis/roots.h"
#include "cost/costing.h"
#include "estimate/estimate.h"
#include "format/inputs.h"
#include "format/model.h"
#include "ir/link.h"
#include "view/contexts.h"
#include "view/explain.h"
#include "view/paths.h"
#include "view/report.h"

#include <assert.h>
#include <stdlib.h>

#define UNUSED __attribute__((unused))
#define INPUT "input"
#define SAMPLE_UNIT "samples/traces-1/sample.sprof"

/* Reads INPUT, whose contents are also given, and uses what it read. */
static bool try_input(Arena *arena, Bytes bytes, Error *error);

/* A refusal must name the file. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Error error = {0};
    Bytes bytes = {arena_copy(&arena, data, size, 1), size};
    FILE *file = fopen(INPUT, "wb");
    fwrite(data, 1, size, file);
    fclose(file);
    if (!try_input(&arena, bytes, &error) && !strstr(error.message, INPUT)) {
        fprintf(stderr, "the message names no file: %s\n", error.message);
        abort();
    }
    arena_free(&arena);
    return 0;
}

static inline Strings one_path(Arena *arena, const char *path)
{
    Strings paths = {0};
    PUSH(arena, paths, path);
    return paths;
}

static inline const ProgramAnalysis *link_and_analyze(Arena *arena, Units units)
{
    Program *program = NEW(arena, Program, 1);
    *program = program_link(arena, units);
    return program_analyze(arena, program);
}

/* Read once, since parsing it would take most of the time. */
static inline const ProgramAnalysis *sample_program(Arena *arena)
{
    static Arena lasting;
    static Units units;
    if (!units.count &&
        !inputs_read_units(&lasting, one_path(&lasting, SAMPLE_UNIT), &units, &(Error){0}))
        abort();
    return link_and_analyze(arena, units);
}

static inline void show_views(const ProgramProfile *program)
{

    FILE *out = tmpfile();
    for (ReportKind by = 0; by < BY_COUNT; by++)
        report_write(out, program, &(ReportOptions){.by = by});
    paths_write(out, program,
                &(PathOptions){.top = 20, .event = -1, .machine = &default_processor});
    contexts_write(out, program, &(ContextOptions){.top = 20, .event = -1});
    fclose(out);
}

static inline void estimate_and_show(Arena *arena, const ProgramAnalysis *analysis,
                                     const Estimator *estimator)
{
    const double *entries = roots_choose(arena, analysis, (Strings){0}, &(Error){0});
    if (!entries)
        return;
    ProgramProfile program = estimate_program(arena, analysis, entries, estimator);
    show_views(&program);
    ProgramProfile costed = program_costed(arena, &program, COST_MACHINE, NULL);
    show_views(&costed);
    json_decref(explain_make(&program, estimator, "*"));
}
