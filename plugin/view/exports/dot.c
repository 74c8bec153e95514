/* The call graph, or the CFGs of some functions, for Graphviz. */
#include "view/export.h"

#include "base/heap.h"
#include "base/text.h"
#include "view/basis.h"
#include "view/calls.h"
#include "view/expression.h"
#include "view/terminal.h"

#include <math.h>

#define DEFAULT_TOP 40 /* more functions than this make a picture that nobody can read */
#define NAME_WIDTH 48

/* Within a label, Graphviz expands \N and its kin, and HTML's entities. */
static const char *escaped(Arena *arena, const char *text)
{
    text = printable(arena, text);
    char *result = NEW(arena, char, sizeof "&amp;" * strlen(text) + 1), *end = result;
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            *end++ = '\\';
        end = *text == '&' ? stpcpy(end, "&amp;") : mempcpy(end, text, 1);
    }
    return result;
}

/* From 0 to 1. The root keeps what is merely warm apart from what is cold. */
static double heat(double value, double most)
{
    return most > 0 ? sqrt(fmin(value / most, 1)) : 0;
}

/* White to orange, as hue, saturation and value. */
static const char *fill(Arena *arena, double hotness)
{
    return arena_printf(arena, "fillcolor=\"0.07 %.2f 1\"", 0.7 * hotness);
}

static const char *stroke(Arena *arena, double hotness)
{
    return arena_printf(arena, "penwidth=%.1f", 0.8 + 3 * hotness);
}

static void put_block(Arena *arena, FILE *out, const ProgramProfile *program, int r, int block,
                      double hotness)
{
    const RoutineProfile *routine = &program->routines.at[r];
    fprintf(out, "    f%d_%d [label=\"block %d", r, block + 1, block + 1);
    int line = block_location(routine->fn, block).line;
    if (line)
        fprintf(out, ", line %d", line);
    fprintf(out, "\\n%s per call", format_count(arena, routine->profile.block[block]));
    if (block_ways(routine->fn, block) > 1)
        fprintf(out, "\\n%s", escaped(arena, branch_text(arena, program, routine, block)));
    fprintf(out, "\", %s];\n", fill(arena, hotness));
}

static void put_cfg(FILE *out, const ProgramProfile *program, int r)
{
    Arena arena = {0};
    const Function *fn = program->routines.at[r].fn;
    const Profile *profile = &program->routines.at[r].profile;
    double most = 0;
    for (int b = 0; b < fn->cfg.node_count; b++)
        most = fmax(most, profile->block[b]);

    fprintf(out, "  subgraph cluster_%d {\n    label=\"%s%s\";\n", r,
            escaped(&arena, short_name(&arena, fn->name, NAME_WIDTH)),
            basis_mark(&arena, &program->routines.at[r]));
    for (int b = 0; b < fn->cfg.node_count; b++)
        put_block(&arena, out, program, r, b, heat(profile->block[b], most));
    for (int e = 0; e < fn->cfg.edge_count; e++) {
        Edge edge = fn->cfg.edges[e];
        bool known = profile->block[edge.from] > 0 || !program_is_measured(program);
        fprintf(out, "    f%d_%d -> f%d_%d [%s", r, edge.from + 1, r, edge.to + 1,
                stroke(&arena, heat(profile->edge[e], most)));
        if (!edge_is_ordinary(fn, e))
            fputs(", style=dashed", out);
        else if (block_ways(fn, edge.from) > 1)
            fprintf(out, ", label=\" %s\\n %s\"", escaped(&arena, edge_text(&arena, fn, e)),
                    known ? format_share(&arena, profile->probability[e]) : "");
        fputs("];\n", out);
    }
    fputs("  }\n", out);
    arena_free(&arena);
}

/* By routine. With --function, a call graph also has their direct callers and callees. */
static bool *choose_routines(Arena *arena, const ExportRequest *request, const Costs *costs)
{
    const ProgramProfile *program = request->program;
    int count = program->routines.count;
    bool *matches = NEW(arena, bool, count);
    for (int r = 0; r < count; r++)
        matches[r] = function_is_chosen(program->routines.at[r].fn, request->functions);
    bool *chosen = COPY(arena, matches, count);
    for (int a = 0; request->graph == GRAPH_CALLS && a < program->arcs.count; a++) {
        const Arc *arc = &program->arcs.at[a];
        if (arc->count > 0 && (matches[arc->caller] || matches[arc->callee]))
            chosen[arc->caller] = chosen[arc->callee] = true;
    }

    double *keys = COPY(arena, costs->inclusive, count);
    for (int r = 0; r < count; r++)
        keys[r] += matches[r] && request->functions.count ? costs->total + 1 : 0;
    const int *order = rank_descending(arena, keys, count);
    int top = request->top < 0 ? DEFAULT_TOP : request->top;
    for (int i = 0, kept = 0; i < count; i++)
        if (chosen[order[i]] && top && ++kept > top)
            chosen[order[i]] = false;
    return chosen;
}

static void put_functions(Arena *arena, FILE *out, const ProgramProfile *program,
                          const Costs *costs, const bool *chosen)
{
    double most = 0, total = fmax(costs->total, 1e-300);
    for (int r = 0; r < program->routines.count; r++)
        most = fmax(most, costs->self[r]);
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        const char *calls = format_count(arena, routine->invocations);
        if (chosen[r])
            fprintf(out, "  f%d [label=\"%s%s\\n%s self, %s inclusive\\n%s call%s\", %s];\n", r,
                    escaped(arena, short_name(arena, routine->fn->name, NAME_WIDTH)),
                    basis_mark(arena, routine), format_share(arena, costs->self[r] / total),
                    format_share(arena, fmin(costs->inclusive[r] / total, 1)), calls,
                    text_equal(calls, "1") ? "" : "s", fill(arena, heat(costs->self[r], most)));
    }
}

static void put_calls(Arena *arena, FILE *out, const ProgramProfile *program, const Costs *costs,
                      const bool *chosen)
{
    CallPairs pairs = program_call_pairs(arena, program, costs);
    for (const CallPair *pair = pairs.at; pair < pairs.at + pairs.count; pair++)
        if (chosen[pair->caller] && chosen[pair->callee] && pair->count > 0)
            fprintf(out, "  f%d -> f%d [label=\" %s\", %s];\n", pair->caller, pair->callee,
                    format_count(arena, pair->count),
                    stroke(arena, heat(pair->work, costs->total)));
}

static void write_dot(FILE *out, const ExportRequest *request)
{
    const ProgramProfile *program = request->program;
    Arena arena = {0};
    Costs costs = calls_costs(&arena, program);
    const bool *chosen = choose_routines(&arena, request, &costs);
    int shown = 0;
    for (int r = 0; r < program->routines.count; r++)
        shown += chosen[r];

    fprintf(out,
            "digraph staticprof {\n"
            "  graph [fontname=Helvetica, color=gray80, labelloc=t, label=\"%d of %d functions, "
            "%s\"];\n"
            "  node [fontname=Helvetica, fontsize=11, shape=box, style=\"rounded,filled\", "
            "color=gray50];\n"
            "  edge [fontname=Helvetica, fontsize=10, color=gray40];\n",
            shown, program->routines.count, format_origin(&arena, program));
    if (request->graph == GRAPH_CALLS) {
        put_functions(&arena, out, program, &costs, chosen);
        put_calls(&arena, out, program, &costs, chosen);
    } else {
        for (int r = 0; r < program->routines.count; r++)
            if (chosen[r])
                put_cfg(out, program, r);
    }
    fputs("}\n", out);
    arena_free(&arena);
}

const Export dot_export = {
    .name = "dot",
    .description = "the call graph, or the CFG of a --function, for Graphviz",
    .options = {"graph", "top"},
    .shows_work = true,
    .write = write_dot,
};
