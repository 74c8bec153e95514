/* What scripts/train learns from: the clues of each branch that ran and that no fact decides, with
 * what it did. docs/learning.md describes the format. */
#include "view/export.h"

#include "estimate/estimate.h"
#include "estimate/learned/describe.h"
#include "estimate/learned/ranges.h"
#include "format/json.h"

typedef struct {
    Arena *arena;
    FILE *out;
    Map numbers; /* of the columns */
    json_t *columns;
    int blocks; /* written so far */
} Writer;

static int column_number(Writer *writer, Arena *scratch, const Clue *clue)
{
    const char *name = clue_column(scratch, clue);
    int number = map_find(&writer->numbers, name, 0);
    if (number < 0) {
        number = (int)json_array_size(writer->columns);
        *map_slot(writer->arena, &writer->numbers, arena_string(writer->arena, name), 0) = number;
        json_array_append_new(writer->columns, json_string(name));
    }
    return number;
}

static void write_clues(Writer *writer, const Clues *clues, bool words)
{
    const char *separator = "";
    for (const Clue *clue = clues->list.at; clue < clues->list.at + clues->list.count; clue++) {
        if ((clue->word != NULL) != words)
            continue;
        fputs(separator, writer->out);
        separator = ",";
        json_put_integer(writer->out, column_number(writer, clues->arena, clue));
        if (words)
            fprintf(writer->out, ",%u", clue->hash);
        fprintf(writer->out, ",%.9g", clue->value);
    }
}

static void write_sample(Writer *writer, const Scene *scene, const Routine *real, int edge,
                         double runs)
{
    const Function *fn = scene->fn;
    int block = fn->cfg.edges[edge].from;
    bool is_way = block_is_multiway(fn, block);
    Arena scratch = {0};
    Clues clues =
        is_way ? describe_way(&scratch, scene, edge) : describe_branch(&scratch, scene, block);
    fprintf(writer->out,
            "{\"kind\":\"%s\",\"block\":%d,\"runs\":%.0f,\"taken\":%.0f,\"gcc\":%g,\"numbers\":[",
            is_way                                   ? "way"
            : staying_edge(scene->shape, block) >= 0 ? "exit"
                                                     : "branch",
            writer->blocks, runs * real->invocations, real->profile.edge[edge] * real->invocations,
            fn->gcc_guess ? fn->gcc_guess[edge] : 0.5);
    write_clues(writer, &clues, false);
    fputs("],\"words\":[", writer->out);
    write_clues(writer, &clues, true);
    fputs("]}\n", writer->out);
    arena_free(&scratch);
}

static void write_routine(Writer *writer, const Program *program, int r, const Routine *real)
{
    Arena scratch = {0};
    const Function *fn = real->fn;
    Shape shape = shape_analyze(&scratch, program, &program->routines.at[r]);
    Scene scene = scene_make(&scratch, &shape);
    Odds odds = odds_start(&scratch, fn);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        facts_apply(&shape, b, &odds);
        double runs = 0;
        int open = 0;
        FOR_OUT (e, &fn->cfg, b) {
            open += odds.probability[e] == OPEN;
            runs += odds.probability[e] == OPEN ? real->profile.edge[e] : 0;
        }
        if (open < 2 || runs == 0)
            continue;
        if (block_ending(fn, b, OP_IF) && range_probability(&scene, b) < 0)
            write_sample(writer, &scene, real, question_of(&shape, b).edge, runs);
        FOR_OUT (e, &fn->cfg, b)
            if (odds.probability[e] == OPEN && block_is_multiway(fn, b))
                write_sample(writer, &scene, real, e, runs);
        writer->blocks++;
    }
    arena_free(&scratch);
}

static bool save_samples(const ExportRequest *request, Error *error)
{
    if (!request->program->survey)
        return FAIL(error, "--format samples describes branches as the learned estimator sees "
                           "them; leave out --estimator");
    Arena arena = {0};
    Output output;
    bool saved = output_open(&arena, &output, request->path, error);
    if (saved) {
        const Program *program = request->program;
        Writer writer = {.arena = &arena, .out = output.stream, .columns = json_array()};
        fputs("{\"format\":\"staticprof-samples\",\"version\":1}\n", writer.out);
        for (int r = 0; r < program->routines.count; r++) {
            const Routine *real = &request->measured->routines.at[r];
            if (real->invocations > 0 && function_matches(real->fn, request->function))
                write_routine(&writer, program, r, real);
        }
        json_put(writer.out, json_pack("{so}", "columns", writer.columns));
        fputc('\n', writer.out);
        saved = output_close(&output, error);
    }
    arena_free(&arena);
    return saved;
}

const Export samples_export = {
    .name = "samples",
    .description = "each branch's features and real counts, for training a model",
    .needs = {"counts", "--counts PATH, from a build with 'staticprof flags --instrument edges'"},
    .labelled = true,
    .save = save_samples,
};
