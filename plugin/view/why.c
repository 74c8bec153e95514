#include "view/why.h"

#include "base/heap.h"
#include "base/text.h"
#include "cost/hot_nest.h"
#include "cost/uncalled.h"
#include "view/calls.h"
#include "view/factor_text.h"
#include "view/report.h"
#include "view/terminal.h"

#include <math.h>

typedef struct {
    Arena *arena;
    const ProgramProfile *program;
    Chains chains;
    Suggester suggester;
    PossibleCalls possible;
} Teller;

static const char *cause_text(Teller *in, const Uncalled *uncalled)
{
    Arena *arena = in->arena;
    Outlines *outlines = &in->chains.outlines;
    const char *name = routine_name(arena, in->program, uncalled->routine);
    bool is_counted =
        routine_evidence(&in->program->routines.at[uncalled->routine]) == EVIDENCE_COUNTED;
    switch (uncalled->cause) {
    case CAUSE_STALE:
        return arena_printf(
            arena, "The counts of %s are from another version of it; run this build again", name);
    case CAUSE_STATED:
        return arena_printf(arena, "Your assumptions say that %s never runs", name);
    case CAUSE_BRANCH:
        return arena_printf(
            arena, "In %s, %s %s %s (%s)", name, test_text(outlines, &uncalled->branch),
            is_two_way(in->program, &uncalled->branch) ? "is never" : "never goes to",
            outcome_text(outlines, &uncalled->branch), evidence_names[uncalled->branch.evidence]);
    case CAUSE_EXCEPTION:
        return arena_printf(arena,
                            "In %s, only an exception or a longjmp leads to the call, and %s", name,
                            is_counted ? "none did" : "those are taken not to happen");
    case CAUSE_SITE:
        return arena_printf(arena,
                            is_counted ? "%s ran, but did not make the call"
                                       : "%s runs, but is taken not to make the call",
                            name);
    case CAUSE_ESCAPED:
        return arena_printf(
            arena,
            is_counted
                ? "%s can be called through a pointer or by a library, but was not"
                : "%s may be called through a pointer or by a library, but no such call is known; "
                  "if it is an entry point, give it with --root",
            name);
    default:
        return arena_printf(arena,
                            is_counted ? "Nothing in the inputs calls %s"
                                       : "No function that a root leads to calls %s; if it is an "
                                         "entry point, give it with --root",
                            name);
    }
}

static json_t *place_value(const Teller *in, int r, Location place)
{
    const RoutineProfile *routine = &in->program->routines.at[r];
    return json_pack("{so so so si}", "name", json_text(routine->fn->name), "symbol",
                     json_text(routine->fn->symbol), "file",
                     json_path(display_path(in->arena, in->program, routine, place.file)), "line",
                     place.line);
}

static json_t *uncalled_value(Teller *in, int r)
{
    static const char *const causes[] = {
#define CAUSE(id, name) name,
#include "cost/uncalled.def"
#undef CAUSE
    };
    Uncalled uncalled = uncalled_find(in->arena, &in->chains.outlines, &in->possible, r);
    const Function *fn = in->program->routines.at[uncalled.routine].fn;
    json_t *calls = json_array();
    Location place = {fn->files[0], fn->line};
    for (const Link *link = uncalled.links.at; link < uncalled.links.at + uncalled.links.count;
         link++) {
        const Function *caller = in->program->routines.at[link->caller].fn;
        json_t *call =
            place_value(in, link->caller, statement_location(caller, caller->calls[link->call]));
        json_object_set_new(call, "callee",
                            json_text(in->program->routines.at[link->callee].fn->name));
        json_array_append_new(calls, call);
    }
    bool is_branch = uncalled.cause == CAUSE_BRANCH;
    json_t *value = place_value(in, uncalled.routine, is_branch ? uncalled.branch.place : place);
    json_object_update_new(value,
                           json_pack("{ss so ss? so}", "cause", causes[uncalled.cause], "text",
                                     json_text(cause_text(in, &uncalled)), "evidence",
                                     is_branch ? evidence_names[uncalled.branch.evidence] : NULL,
                                     "calls", calls));
    return value;
}

static json_t *factor_rows(const Teller *in, ChainFactors factors, int first, int end)
{
    json_t *rows = json_array();
    double product = 1;
    for (int i = 0; i < end; i++) {
        product = fmin(product * factors.at[i].value, 1e300);
        if (i < first)
            continue;
        json_t *row = factor_row(&in->suggester, &factors.at[i]);
        json_object_set_new(row, "product", json_real(product));
        json_object_set_new(
            row, "system",
            json_boolean(in->program->routines.at[factors.at[i].routine].fn->flags & FN_SYSTEM));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *function_value(Teller *in, int r)
{
    const RoutineProfile *routine = &in->program->routines.at[r];
    const Costs *costs = &in->chains.costs;
    double total = fmax(costs->total, 1e-300);
    ChainFactors factors =
        routine->invocations > 0 ? chain_factors(in->arena, &in->chains, r) : (ChainFactors){0};
    int calls = factors.count;
    if (calls && own_work(&in->chains, r) > 0)
        nest_factors(in->arena, &in->chains, r, &factors);
    json_t *value = place_value(in, r, (Location){routine->fn->files[0], routine->fn->line});
    json_object_update_new(
        value,
        json_pack("{sf sf sf sf sf so so so so}", "invocations", routine->invocations,
                  cost_unit(in->program), costs->self[r], "self", fmin(costs->self[r] / total, 1),
                  "inclusive", fmin(costs->inclusive[r] / total, 1), "inlined",
                  routine->cost ? routine->cost->elsewhere : 0, "marks", routine_marks(routine),
                  "calls", factor_rows(in, factors, 0, calls), "work",
                  factor_rows(in, factors, calls, factors.count), "uncalled",
                  calls ? json_null() : uncalled_value(in, r)));
    return value;
}

static void start_teller(Teller *in, Arena *arena, const ProgramProfile *program,
                         const Evidence *roots)
{
    *in = (Teller){arena, program, chains_find(arena, program, roots),
                   .possible = possible_calls(arena, program)};
    in->suggester = suggester_make(arena, &in->chains.outlines);
}

json_t *why_make(const ProgramProfile *program, const WhyOptions *options)
{
    Arena arena = {0};
    Teller in;
    start_teller(&in, &arena, program, options->roots);
    Ints matching = {0};
    VECTOR(double) works = {0};
    for (int r = 0; r < program->routines.count; r++) {
        if (function_matches(program->routines.at[r].fn, options->pattern)) {
            PUSH(&arena, matching, r);
            PUSH(&arena, works, own_work(&in.chains, r));
        }
    }
    const int *order = rank_descending(&arena, works.at, works.count);
    json_t *functions = json_array();
    for (int i = 0; i < matching.count && (!options->top || i < options->top); i++)
        json_array_append_new(functions, function_value(&in, matching.at[order[i]]));
    json_t *result = json_pack(
        "{ss si ss si ss sf si so}", "format", "staticprof-why", "version", 1, "estimator",
        program->estimator, "runs", program->runs, "cost", cost_names[cost_kind(program)],
        cost_unit(program), in.chains.costs.total, "omitted",
        matching.count - (int)json_array_size(functions), "functions", functions);
    arena_free(&arena);
    return result;
}

static bool row_is(const json_t *row, const char *key, const char *value)
{
    return text_equal(json_string_value(json_object_get(row, key)), value);
}

static const char *short_place(Arena *arena, const json_t *row)
{
    if (json_is_null(json_object_get(row, "file")))
        return "";
    return path_base(row_place(arena, row, "file"));
}

static bool is_slight(const json_t *row)
{
    return fabs(row_number(row, "factor") - 1) < SLIGHT_FACTOR;
}

static bool is_call(const json_t *row)
{
    return json_object_get(row, "callee");
}

/* Its factor would tell nothing. */
static bool is_plain_call(const json_t *row)
{
    return is_call(row) && is_slight(row) && !row_is(row, "evidence", "supposed") &&
           !row_is(row, "evidence", "stated");
}

/* `figures` is the row that gives them, or NULL. */
static void add_line(Arena *arena, json_t *lines, const json_t *figures, const char *place,
                     const char *text)
{
    json_t *line = json_pack("{ss ss ss ss so so}", "sign", "", "factor", "", "product", "",
                             "evidence", "", "place", json_text(place), "text", json_text(text));
    if (figures)
        json_object_update_new(
            line, json_pack("{ss ss ss ss}", "sign", row_is(figures, "kind", "root") ? "" : "x",
                            "factor", format_count(arena, row_number(figures, "factor")), "product",
                            format_count(arena, row_number(figures, "product")), "evidence",
                            row_text(arena, figures, "evidence")));
    json_array_append_new(lines, line);
}

static void add_result(Arena *arena, json_t *lines, double value, const char *text)
{
    add_line(arena, lines, NULL, "", text);
    json_object_update_new(
        json_array_get(lines, json_array_size(lines) - 1),
        json_pack("{ss ss}", "sign", "=", "product", format_count(arena, value)));
}

/* What a function does stands indented beneath the call of it. Of the calls that system headers
 * merely pass on, only the last in a row is shown. */
static void add_factors(Arena *arena, json_t *lines, const json_t *rows)
{
    int passed = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i), *next = json_array_get(rows, i + 1);
        bool is_heading = is_call(row) || row_is(row, "kind", "root");
        if (is_slight(row) && !is_heading && !row_is(row, "kind", "work") &&
            !row_is(row, "kind", "loop"))
            continue;
        const json_t *figures = is_plain_call(row) ? NULL : row;
        const char *text = arena_printf(arena, "%s%s", is_heading ? "" : "  ",
                                        json_string_value(json_object_get(row, "text")));
        if (!figures && row_is(next, "kind", "sites") && !is_slight(next)) {
            figures = json_array_get(rows, ++i);
            text =
                arena_printf(arena, "%s, here and in %.0f more place%s", text,
                             row_number(next, "count"), row_number(next, "count") == 1 ? "" : "s");
        }
        passed = !figures && json_is_true(json_object_get(row, "system")) ? passed + 1 : 0;
        if (passed > 1) {
            json_array_remove(lines, json_array_size(lines) - 1);
            text = arena_printf(arena, "%s, after %d more in system headers", text, passed - 1);
        }
        add_line(arena, lines, figures, short_place(arena, row), text);
        json_object_set(json_array_get(lines, json_array_size(lines) - 1), "row", (json_t *)row);
    }
}

static json_t *chain_lines(Arena *arena, const ProgramProfile *program, const json_t *function,
                           double total)
{
    const json_t *work = json_object_get(function, "work");
    const char *name = brief_name(arena, json_string_value(json_object_get(function, "name")));
    double calls = row_number(function, "invocations"),
           self = row_number(function, cost_unit(program));
    json_t *lines = json_array();
    add_factors(arena, lines, json_object_get(function, "calls"));
    add_result(arena, lines, calls,
               arena_printf(arena, "call%s of %s", calls == 1 ? "" : "s", name));
    add_factors(arena, lines, work);
    double own = self > 0 ? self : row_number(function, "inlined");
    if (json_array_size(work))
        add_result(arena, lines, own,
                   arena_printf(arena, "%s, %s of all %s%s", cost_unit(program),
                                format_share(arena, own / total), format_count(arena, total),
                                self > 0 ? "" : ", held by its callers"));
    return lines;
}

static void write_chain(Arena *arena, FILE *out, const ProgramProfile *program,
                        const json_t *function, double total)
{
    static const Column columns[] = {{"sign", "", CELL_TEXT},
                                     {"factor", "factor", CELL_FIGURE},
                                     {"product", "so far", CELL_FIGURE},
                                     {"evidence", "evidence", CELL_TEXT},
                                     {"place", "source", CELL_TEXT},
                                     {"text", "step", CELL_TEXT},
                                     {0}};
    json_t *lines = chain_lines(arena, program, function, total);
    table_write(out, columns, lines);
    json_decref(lines);
}

static const json_t *greatest_guess(const json_t *function)
{
    const json_t *greatest = NULL, *row;
    double most = 0;
    size_t i;
    for (int part = 0; part < 2; part++) {
        json_array_foreach (json_object_get(function, part ? "work" : "calls"), i, row) {
            double size = fabs(log(row_number(row, "factor")));
            if (json_is_string(json_object_get(row, "assumption")) && size > most &&
                !json_is_true(json_object_get(row, "system"))) {
                most = size;
                greatest = row;
            }
        }
    }
    return greatest;
}

static void write_greatest_guess(Arena *arena, FILE *out, const json_t *function)
{
    const json_t *greatest = greatest_guess(function);
    if (greatest)
        fprintf(out,
                "\nTo correct the greatest guess in your code, edit this line in a file for "
                "--assume:\n  %s\n",
                row_text(arena, greatest, "assumption"));
}

static void write_uncalled(Arena *arena, FILE *out, const json_t *uncalled)
{
    const json_t *call;
    size_t i;
    fprintf(out, "%s: %s.\n", row_place(arena, uncalled, "file"),
            row_text(arena, uncalled, "text"));
    json_array_foreach (json_object_get(uncalled, "calls"), i, call)
        fprintf(out, "%s: %s would call %s\n", row_place(arena, call, "file"),
                brief_name(arena, row_text(arena, call, "name")),
                brief_name(arena, row_text(arena, call, "callee")));
}

void why_write(FILE *out, const ProgramProfile *program, const WhyOptions *options)
{
    Arena arena = {0};
    json_t *result = why_make(program, options);
    const json_t *function;
    size_t f;
    json_array_foreach (json_object_get(result, "functions"), f, function) {
        const json_t *uncalled = json_object_get(function, "uncalled");
        fprintf(out, "%s%s (%s): ", f ? "\n\n" : "",
                short_name(&arena, row_text(&arena, function, "name"), USUAL_NAME_WIDTH),
                row_place(&arena, function, "file"));
        if (json_is_null(uncalled))
            fprintf(out, "%s self, %s inclusive",
                    format_share(&arena, row_number(function, "self")),
                    format_share(&arena, row_number(function, "inclusive")));
        else
            fputs("no calls", out);
        fprintf(out, ", %s", format_origin(&arena, program));
        row_write_marks(out, function);
        fputs("\n\n", out);
        if (json_is_null(uncalled)) {
            write_chain(&arena, out, program, function, row_number(result, cost_unit(program)));
            write_greatest_guess(&arena, out, function);
        } else {
            write_uncalled(&arena, out, uncalled);
        }
    }
    if (row_number(result, "omitted") > 0)
        fprintf(out, "\n... and %s more that match (--top 0 shows all)\n",
                format_count(&arena, row_number(result, "omitted")));
    json_decref(result);
    arena_free(&arena);
}

json_t *why_chains(const ProgramProfile *program, const Evidence *roots, Ints routines)
{
    Arena arena = {0};
    Teller in;
    start_teller(&in, &arena, program, roots);
    json_t *chains = json_array();
    for (int i = 0; i < routines.count; i++) {
        json_t *function = function_value(&in, routines.at[i]);
        json_t *uncalled = json_object_get(function, "uncalled");
        json_array_append_new(
            chains, json_is_null(uncalled)
                        ? json_pack("{so sO*}", "lines",
                                    chain_lines(&arena, program, function, in.chains.costs.total),
                                    "guess", greatest_guess(function))
                        : json_pack("{sO}", "uncalled", uncalled));
        json_decref(function);
    }
    arena_free(&arena);
    return chains;
}
