/* What scripts/train learns from: the features of each branch that ran and that no fact decides,
 * with what it did.
 *
 * It is JSON Lines: a header, a line for each branch or way of a switch, and {"columns": names}.
 * "kind" is branch, exit (a branch that can leave a loop) or way, and the ways of one switch share
 * a "block". "runs" and "taken" say how often it ran and went this way, and "gcc" is GCC's
 * probability. "numbers" repeats a column and its value, and an absent one is 0. "words" repeats a
 * column, a hash and a sign. */
#include "view/export.h"

#include "estimate/estimate.h"
#include "estimate/learned/describe.h"
#include "format/json.h"

typedef struct {
    Arena *arena;
    FILE *out;
    Map numbers; /* of the columns */
    json_t *columns;
    int blocks; /* written so far */
} Writer;

static int column_number(Writer *writer, Arena *scratch, const Feature *feature)
{
    const char *name = feature_column(scratch, feature);
    int number = map_find(&writer->numbers, name, 0);
    if (number < 0) {
        number = (int)json_array_size(writer->columns);
        *map_slot(writer->arena, &writer->numbers, arena_string(writer->arena, name), 0) = number;
        json_array_append_new(writer->columns, json_string(name));
    }
    return number;
}

static void write_features(Writer *writer, const Features *features, bool words)
{
    const char *separator = "";
    for (const Feature *feature = features->list.at;
         feature < features->list.at + features->list.count; feature++) {
        if ((feature->word != NULL) != words)
            continue;
        fputs(separator, writer->out);
        separator = ",";
        json_put_integer(writer->out, column_number(writer, features->arena, feature));
        if (words)
            fprintf(writer->out, ",%u", feature->hash);
        fprintf(writer->out, ",%.9g", feature->value);
    }
}

static void write_sample(Writer *writer, const FunctionContext *context, const RoutineProfile *real,
                         int edge, double runs)
{
    const Function *fn = context->fn;
    int block = fn->cfg.edges[edge].from;
    bool is_way = block_is_multiway(fn, block);
    Arena scratch = {0};
    Features features =
        is_way ? describe_way(&scratch, context, edge) : describe_branch(&scratch, context, block);
    fprintf(writer->out,
            "{\"kind\":\"%s\",\"block\":%d,\"runs\":%.0f,\"taken\":%.0f,\"gcc\":%g,\"numbers\":[",
            is_way                                              ? "way"
            : staying_edge(&context->analysis->cfg, block) >= 0 ? "exit"
                                                                : "branch",
            writer->blocks, runs * real->invocations, real->profile.edge[edge] * real->invocations,
            fn->gcc_guess ? fn->gcc_guess[edge] : 0.5);
    write_features(writer, &features, false);
    fputs("],\"words\":[", writer->out);
    write_features(writer, &features, true);
    fputs("]}\n", writer->out);
    arena_free(&scratch);
}

static void write_routine(Writer *writer, const ProgramProfile *program, int r,
                          const RoutineProfile *real)
{
    Arena scratch = {0};
    const Function *fn = real->fn;
    const FunctionAnalysis *analysis = &program->analysis->functions[r];
    FunctionContext context = context_make(&scratch, analysis, program->summary);
    BranchProbabilities decided = probabilities_start(&scratch, fn);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        facts_apply(analysis, b, (Facts){.are_used = true, .doubt = DOUBT}, &decided);
        double runs = 0;
        int open = 0;
        FOR_OUT (e, &fn->cfg, b) {
            open += decided.probability[e] == OPEN;
            runs += decided.probability[e] == OPEN ? real->profile.edge[e] : 0;
        }
        if (open < 2 || runs == 0)
            continue;
        if (block_ending(fn, b, OP_IF))
            write_sample(writer, &context, real, canonical_of(analysis, b).edge, runs);
        FOR_OUT (e, &fn->cfg, b)
            if (decided.probability[e] == OPEN && block_is_multiway(fn, b))
                write_sample(writer, &context, real, e, runs);
        writer->blocks++;
    }
    arena_free(&scratch);
}

static bool save_samples(const ExportRequest *request, Error *error)
{
    if (!request->program->summary)
        return FAIL(error, "--format samples describes branches as the learned estimator sees "
                           "them; leave out --estimator");
    Arena arena = {0};
    Output output;
    bool saved = output_open(&arena, &output, request->path, error);
    if (saved) {
        const ProgramProfile *program = request->program;
        Writer writer = {.arena = &arena, .out = output.stream, .columns = json_array()};
        fputs("{\"format\":\"staticprof-samples\",\"version\":1}\n", writer.out);
        for (int r = 0; r < program->routines.count; r++) {
            const RoutineProfile *real = &request->measured->routines.at[r];
            if (real->invocations > 0 && routine_is_counted(real) &&
                function_is_chosen(real->fn, request->functions))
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
