#include "view/explain.h"

#include "base/text.h"
#include "view/expression.h"
#include "view/factor_text.h"
#include "view/report.h"
#include "view/terminal.h"

static const char *squeezed(Arena *arena, const char *text)
{
    char *kept = NEW(arena, char, strlen(text) + 1), *end = kept;
    for (; *text; text++)
        if (*text != ' ')
            *end++ = *text;
    return kept;
}

/* The compiled test has lost the source's macros, enumerators and shape, so the first on each line
 * also quotes that. */
static void quote_source(Outlines *outlines, int r, json_t *branches)
{
    const RoutineProfile *routine = &outlines->program->routines.at[r];
    Map quoted = {0};
    size_t i;
    json_t *branch;
    json_array_foreach (branches, i, branch) {
        int block = (int)row_number(branch, "block") - 1;
        Location place = branch_location(routine->fn, block);
        const char *written = written_test(outlines, r, place),
                   *compiled = condition_text(outlines->arena, outlines->program, routine, block);
        bool is_new =
            written && ++*map_slot(outlines->arena, &quoted, place.file, place.line) == 0 &&
            !strstr(squeezed(outlines->arena, written), squeezed(outlines->arena, compiled));
        json_object_set_new(branch, "written", json_text(is_new ? written : NULL));
    }
}

json_t *explain_make(const ProgramProfile *program, const Estimator *estimator, const char *pattern)
{
    Arena arena = {0};
    json_t *functions = json_array();
    Outlines outlines = {&arena, program, .text = {&arena}};
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        const Function *fn = routine->fn;
        if (!function_matches(fn, pattern))
            continue;
        Arena scratch = {0};
        json_t *branches =
            routine_branches(program, routine, reasons_find(&scratch, program, routine, estimator));
        arena_free(&scratch);
        quote_source(&outlines, r, branches);
        json_array_append_new(
            functions, json_pack("{so so so si sf so so}", "name", json_text(fn->name), "symbol",
                                 json_text(fn->symbol), "file",
                                 json_path(display_path(&arena, program, routine, fn->files[0])),
                                 "line", fn->line, "invocations", routine->invocations, "marks",
                                 routine_marks(routine), "branches", branches));
    }
    arena_free(&arena);
    return json_pack("{ss si ss so}", "format", "staticprof-explanation", "version", 1, "estimator",
                     program->estimator, "functions", functions);
}

static void write_way(Arena *arena, FILE *out, const json_t *way)
{
    fprintf(out, "  %7s  %s", format_share(arena, row_number(way, "probability")),
            row_text(arena, way, "label"));
    if (row_number(way, "line") > 0)
        fprintf(out, ", to line %.0f", row_number(way, "line"));
    if (json_is_string(json_object_get(way, "reason")))
        fprintf(out, ": %s", row_text(arena, way, "reason"));
    fputc('\n', out);
}

static void write_branch(Arena *arena, FILE *out, const json_t *branch, const Estimator *estimator)
{
    const json_t *ways = json_object_get(branch, "ways");
    const json_t *reasons = json_object_get(branch, "reasons");
    fprintf(out, "\n%s: %s    [block %.0f, frequency %s]\n", row_place(arena, branch, "file"),
            row_text(arena, branch, "text"), row_number(branch, "block"),
            format_count(arena, row_number(branch, "frequency")));
    if (json_is_string(json_object_get(branch, "written")))
        fprintf(out, "           in the source: %s\n", row_text(arena, branch, "written"));
    if (estimator->kind == ESTIMATOR_MEASURED && row_number(branch, "frequency") == 0) {
        fputs("           never reached\n", out);
        return;
    }
    size_t guessed = 0;
    for (size_t i = 0; i < json_array_size(ways); i++) {
        write_way(arena, out, json_array_get(ways, i));
        guessed += json_is_null(json_object_get(json_array_get(ways, i), "fact"));
    }

    double before = 0.5;
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        const json_t *reason = json_array_get(reasons, i);
        double after = row_number(reason, "probability");
        /* Only the heuristics have names that a reader can look up. */
        const char *name = estimator->kind == ESTIMATOR_LEARNED
                               ? ""
                               : arena_printf(arena, "%-12s", row_text(arena, reason, "name"));
        fprintf(out, "           %svotes %-5s  %6s -> %6s  %s\n", name,
                row_text(arena, reason, "favours"), format_share(arena, before),
                format_share(arena, after), row_text(arena, reason, "text"));
        before = after;
    }
    if (estimator->kind == ESTIMATOR_HEURISTIC && guessed > 1 && !json_array_size(reasons) &&
        json_array_size(ways) == 2)
        fputs("           no heuristic applies\n", out);
}

void explain_write(FILE *out, const ProgramProfile *program, const Estimator *estimator,
                   const char *pattern)
{
    json_t *explanation = explain_make(program, estimator, pattern);
    const json_t *functions = json_object_get(explanation, "functions");
    bool has_branches = false;
    for (size_t f = 0; f < json_array_size(functions); f++) {
        Arena arena = {0};
        const json_t *function = json_array_get(functions, f);
        const json_t *branches = json_object_get(function, "branches");
        double calls = row_number(function, "invocations");
        fprintf(out, "%s%s (%s): %s call%s, %s", f ? "\n\n" : "",
                short_name(&arena, row_text(&arena, function, "name"), USUAL_NAME_WIDTH),
                row_place(&arena, function, "file"), format_count(&arena, calls),
                calls == 1 ? "" : "s", format_origin(&arena, program));
        has_branches |= json_array_size(branches) > 0;
        row_write_marks(out, function);
        fputs(json_array_size(branches) ? "\n" : "\nIt has no branches.\n", out);
        for (size_t b = 0; b < json_array_size(branches); b++)
            write_branch(&arena, out, json_array_get(branches, b), estimator);
        arena_free(&arena);
    }
    if (estimator->kind == ESTIMATOR_LEARNED && has_branches)
        fputs("\nEach vote moves the chance of true, by how such code went in the programs that "
              "the model learned from.\n",
              out);
    json_decref(explanation);
}
