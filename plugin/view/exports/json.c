/* The whole profile, a function a line. docs/formats.md describes it. */
#include "view/export.h"

#include "analysis/analysis.h"
#include "features/block_vector.h"
#include "format/json.h"
#include "view/formula.h"

static json_t *blocks_of(const RoutineProfile *routine)
{
    const Function *fn = routine->fn;
    json_t *blocks = json_array();
    for (int b = 0; b < fn->cfg.node_count; b++) {
        BlockVector features = block_vector(fn, b);
        json_t *counts = json_array();
        for (int i = 0; i < FEATURE_COUNT; i++)
            json_array_append_new(counts, json_integer(features.count[i]));
        json_array_append_new(blocks, json_pack("{si si sf so}", "id", b + 1, "line",
                                                block_location(fn, b).line, "frequency",
                                                routine->profile.block[b], "features", counts));
    }
    return blocks;
}

static json_t *edges_of(const RoutineProfile *routine)
{
    const Function *fn = routine->fn;
    json_t *edges = json_array();
    for (int e = 0; e < fn->cfg.edge_count; e++)
        json_array_append_new(
            edges,
            json_pack("{si si ss sf sf ss}", "from", fn->cfg.edges[e].from + 1, "to",
                      fn->cfg.edges[e].to + 1, "kind", edge_kind_names[fn->kinds[e]], "probability",
                      routine->profile.probability[e], "frequency", routine->profile.edge[e],
                      "evidence", evidence_names[edge_evidence(&routine->profile, e)]));
    return edges;
}

static json_t *loops_of(const FunctionAnalysis *analysis)
{
    Arena arena = {0};
    const Loops *loops = &analysis->cfg.loops;
    json_t *rows = json_array();
    for (int b = 0; b < analysis->fn->cfg.node_count; b++) {
        if (!loops_is_head(loops, b))
            continue;
        int loop = loops->of[b];
        json_t *tests = json_array();
        for (int test = analysis->tests.first_exit[loop]; test >= 0;
             test = analysis->tests.at[test].next_exit)
            json_array_append_new(
                tests,
                json_pack("{si si}", "block", test + 1, "stays_to",
                          edge_target(analysis->fn, staying_edge(&analysis->cfg, test)) + 1));
        json_t *latches = json_array();
        FOR_IN (e, &analysis->fn->cfg, b)
            if (loop_contains(loops, loop, analysis->fn->cfg.edges[e].from))
                json_array_append_new(latches, json_integer(analysis->fn->cfg.edges[e].from + 1));
        json_array_append_new(
            rows, json_pack("{si si so so so}", "head", b + 1, "depth", loops->at[loop].depth,
                            "latches", latches, "tests", tests, "trips",
                            json_text(formula_text(&arena, loop_formula(&analysis->tests, loop)))));
    }
    arena_free(&arena);
    return rows;
}

/* `arc` is the routine's first, and is moved past its last. */
static json_t *calls_of(const ProgramProfile *program, int r, const Arc **arc)
{
    const RoutineProfile *routine = &program->routines.at[r];
    const Function *fn = routine->fn;
    const Arc *end = program->arcs.at + program->arcs.count;
    json_t *calls = json_array();
    for (int c = 0; c < fn->call_count; c++) {
        const Node *call = &fn->nodes[fn->calls[c]];
        json_t *targets = json_array();
        for (; *arc < end && (*arc)->caller == r && (*arc)->call == c; ++*arc)
            json_array_append_new(
                targets, json_pack("{so si sf}", "symbol",
                                   json_text(program->routines.at[(*arc)->callee].fn->symbol),
                                   "function", (*arc)->callee, "count", (*arc)->count));
        const char *callee = routine->callees[c] < 0
                                 ? call_symbol(fn, call)
                                 : program->routines.at[routine->callees[c]].fn->symbol;
        json_array_append_new(calls,
                              json_pack("{si so si sf so}", "block", call->block + 1, "callee",
                                        json_text(callee), "line", call->line, "frequency",
                                        routine->profile.call[c], "targets", targets));
    }
    return calls;
}

static json_t *function_of(const ProgramProfile *program, int r, const Arc **arc)
{
    const RoutineProfile *routine = &program->routines.at[r];
    const Function *fn = routine->fn;
    static const char *const unreached[] = {NULL, "exceptional", "escaped"};
    const Unit *unit = &program->code->units.at[routine->unit];
    return json_pack(
        "{so so so si si so so sf sb sb sb sb sb ss? ss? so so so so}", "name", json_text(fn->name),
        "symbol", json_text(fn->symbol), "file", json_path(fn->files[0]), "line", fn->line, "id", r,
        "unit", json_path(unit->source), "directory", json_path(unit->directory), "invocations",
        routine->invocations, "capped", routine->profile.capped, "damped", routine->damped,
        "approximate", routine->profile.approximate, "stale", routine->stale, "carried",
        routine->basis == BASIS_CARRIED, "basis", basis_names[routine->basis], "unreached",
        unreached[routine->unreached], "blocks", blocks_of(routine), "edges", edges_of(routine),
        "loops", loops_of(&program->analysis->functions[r]), "calls", calls_of(program, r, arc));
}

static void write_json(FILE *out, const ExportRequest *request)
{
    const ProgramProfile *program = request->program;
    fprintf(out,
            "{\"format\": \"staticprof-profile\", \"version\": 1, \"estimator\": \"%s\", "
            "\"runs\": %d, \"functions\": [",
            program->estimator, program->runs);
    const char *separator = "\n";
    const Arc *arc = program->arcs.at;
    for (int r = 0; r < program->routines.count; r++) {
        if (!function_is_chosen(program->routines.at[r].fn, request->functions))
            continue;
        while (arc < program->arcs.at + program->arcs.count && arc->caller < r)
            arc++;
        fputs(separator, out);
        json_put(out, function_of(program, r, &arc));
        separator = ",\n";
    }
    fputs("\n]}\n", out);
}

const Export json_export = {
    .name = "json",
    .description = "every function, block, edge and call",
    .write = write_json,
};
