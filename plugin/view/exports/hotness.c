#include "format/hotness.h"
#include "view/export.h"

static void write_hotness(FILE *out, const ExportRequest *request)
{
    Arena arena = {0};
    RatedFunctions functions =
        hotness_rate(&arena, request->program, request->functions, request->cold_percent);
    hotness_write(out, functions, request->program->estimator);
    arena_free(&arena);
}

const Export hotness_export = {
    .name = "hotness",
    .description = "the cold functions, for a smaller build with 'staticprof flags --hotness'",
    .options = {"cold"},
    .write = write_hotness,
};
