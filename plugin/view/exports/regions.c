/* What the learned estimator's network is trained on: each loop and function as it is described,
 * with its real work.
 *
 * It is JSON Lines. The header names the "columns". Each other line has its "function"'s number and
 * "doubt", its "estimated" and "real" work, and "numbers", one for each column. */
#include "view/export.h"

#include "estimate/correction/correction.h"
#include "format/json.h"

static void write_region(FILE *out, const RegionSample *sample)
{
    fprintf(out, "{\"function\":%d,\"estimated\":%.6g,\"real\":%.0f,\"doubt\":%.3f,\"numbers\":[",
            sample->routine, sample->estimated, sample->real, sample->doubt);
    for (int column = 0; column < REGION_COLUMNS; column++) {
        if (column)
            fputc(',', out);
        if (sample->row->at[column] == 0)
            fputc('0', out);
        else
            fprintf(out, "%.4g", sample->row->at[column]);
    }
    fputs("]}\n", out);
}

static bool save_regions(const ExportRequest *request, Error *error)
{
    if (!request->program->summary)
        return FAIL(error, "--format regions describes loops as the learned estimator sees them; "
                           "leave out --estimator");
    Arena arena = {0};
    Output output;
    bool saved = output_open(&arena, &output, request->path, error);
    if (saved) {
        json_t *columns = json_array();
        for (int column = 0; column < REGION_COLUMNS; column++)
            json_array_append_new(columns, json_string(region_column_names[column]));
        json_put(output.stream, json_pack("{ss si so}", "format", "staticprof-regions", "version",
                                          1, "columns", columns));
        fputc('\n', output.stream);
        RegionSamples samples = correction_samples(&arena, request->program, request->measured);
        for (int i = 0; i < samples.count; i++)
            write_region(output.stream, &samples.at[i]);
        saved = output_close(&output, error);
    }
    arena_free(&arena);
    return saved;
}

const Export regions_export = {
    .name = "regions",
    .description = "each loop's and function's features and real work, for training",
    .needs = {"counts", "--counts PATH, from a build with 'staticprof flags --instrument edges'"},
    .labelled = true,
    .save = save_regions,
};
