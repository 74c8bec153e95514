#include "view/contexts.h"

#include "cost/cost.h"
#include "paths/own_contexts.h"
#include "view/basis.h"
#include "view/terminal.h"

#include <limits.h>
#include <math.h>

#define NAME_WIDTH 72
#define DEEPEST_INDENT 32
#define BEFORE_FOLDING (4 * ALL_CONTEXTS) /* since most of them may be in system headers */

Contexts contexts_chosen(Arena *arena, const ProgramProfile *program, const ContextOptions *options)
{
    bool counted = program_has_contexts(program);
    ContextRequest request = {
        .budget = options->top ? options->top
                  : counted    ? INT_MAX
                               : ALL_CONTEXTS,
        .wanted =
            options->functions.count ? routines_matching(arena, program, options->functions) : NULL,
        .event = options->event,
    };
    ContextRequest first = request;
    if (options->own)
        first.budget = counted ? INT_MAX : (int)fmax(request.budget, BEFORE_FOLDING);
    Contexts contexts = counted ? contexts_measure(arena, program, &first)
                                : contexts_estimate(arena, program, &first);
    if (options->own)
        contexts = contexts_cut(arena, contexts_fold_system(arena, program, contexts), &request);
    if (options->event < 0)
        contexts_hold_inlined(program, &contexts);
    return contexts;
}

const char *context_name(const ProgramProfile *program, const Context *context)
{
    return context->routine == OTHER ? "other" : program->routines.at[context->routine].fn->name;
}

static double total_of(const Contexts *contexts)
{
    double total = 0;
    for (int i = 0; i < contexts->count; i++)
        total += contexts->at[i].self;
    return total;
}

static json_t *context_row(const ProgramProfile *program, const Context *context, double total)
{
    bool other = context->routine == OTHER;
    json_t *row = json_pack(
        "{so sf sf sf sf sb sb}", "symbol",
        json_text(other ? NULL : program->routines.at[context->routine].fn->symbol), "count",
        context->count, "cost", context->self, "self", fmin(context->self / fmax(total, 1e-300), 1),
        "inclusive", fmin(context->inclusive / fmax(total, 1e-300), 1), "other", other, "recursive",
        context->recursive);
    if (!other)
        json_object_set_new(row, "function_id", json_integer(context->routine));
    if (!other && program->routines.at[context->routine].basis != BASIS_WHOLE)
        json_object_set_new(row, "basis",
                            json_string(basis_names[program->routines.at[context->routine].basis]));
    if (context->depths.count)
        json_object_update_new(row, json_pack("{sf so}", "deepest", context->deepest, "depths",
                                              histogram_json(&context->depths)));
    row_set_events(row, program, &context->events);
    return row;
}

static json_t *header(const ProgramProfile *program, const ContextOptions *options, double total)
{
    json_t *result =
        traces_header(program, "staticprof-contexts", program_has_contexts(program), false);
    json_object_update_new(
        result, json_pack("{ss ss sf}", "cost", cost_names[cost_kind(program)], "unit",
                          options->event < 0 ? cost_unit(program)
                                             : program->traces->events.at[options->event].name,
                          "total", total));
    return result;
}

static bool is_wanted(const ProgramProfile *program, const Context *context, Strings patterns)
{
    return context->routine == OTHER
               ? !patterns.count
               : function_is_chosen(program->routines.at[context->routine].fn, patterns);
}

json_t *contexts_make(const ProgramProfile *program, const ContextOptions *options)
{
    Arena arena = {0};
    Contexts contexts = contexts_chosen(&arena, program, options);
    double total = total_of(&contexts);
    json_t *rows = json_array(), *stack = json_array();
    for (const Context *context = contexts.at; context < contexts.at + contexts.count; context++) {
        while (json_array_size(stack) > (size_t)context->depth)
            json_array_remove(stack, json_array_size(stack) - 1);
        json_array_append_new(stack, json_text(context_name(program, context)));
        if (!is_wanted(program, context, options->functions))
            continue;
        json_t *row = json_pack("{so}", "stack", json_copy(stack));
        json_object_update_new(row, context_row(program, context, total));
        json_array_append_new(rows, row);
    }
    json_decref(stack);
    json_t *result = header(program, options, total);
    json_object_set_new(result, "contexts", rows);
    arena_free(&arena);
    return result;
}

static const char *indented(Arena *arena, const ProgramProfile *program, const Context *context)
{
    const char *name =
        printable(arena, short_name(arena, context_name(program, context), NAME_WIDTH));
    const char *note = context->deepest > 0
                           ? arena_printf(arena, " [recursive, to depth %.0f]", context->deepest)
                       : context->recursive ? " [recursive]"
                                            : "";
    if (context->routine != OTHER)
        note = arena_printf(arena, "%s%s", note,
                            basis_mark(arena, &program->routines.at[context->routine]));
    return context->depth <= DEEPEST_INDENT
               ? arena_printf(arena, "%*s%s%s", 2 * context->depth, "", name, note)
               : arena_printf(arena, "%*s(%d) %s%s", 2 * DEEPEST_INDENT, "", context->depth, name,
                              note);
}

static void write_depths(FILE *out, const json_t *rows)
{
    static const Column columns[] = {
        {"deepest", "deepest", CELL_COUNT},
        {"name", "function", CELL_NAME},
        {"text", "depth: recursive calls", CELL_TEXT},
        {0},
    };
    if (json_array_size(rows)) {
        fputs("\nThe depths that recursion reached\n", out);
        table_write(out, columns, rows);
    }
}

void contexts_write(FILE *out, const ProgramProfile *program, const ContextOptions *options)
{
    static const Column columns[] = {
        {"inclusive", "inclusive", CELL_SHARE},
        {"self", "self", CELL_SHARE},
        {"count", "calls", CELL_COUNT},
        {"context", "context", CELL_TEXT},
        {0},
    };
    Arena arena = {0};
    Contexts contexts = contexts_chosen(&arena, program, options);
    double total = total_of(&contexts);
    json_t *result = header(program, options, total), *rows = json_array(), *deep = json_array();
    for (const Context *context = contexts.at; context < contexts.at + contexts.count; context++) {
        bool is_leaf =
            context + 1 == contexts.at + contexts.count || context[1].depth <= context->depth;
        if (options->functions.count && context->routine == OTHER && is_leaf)
            continue;
        json_t *row = context_row(program, context, total);
        json_object_set_new(row, "context", json_text(indented(&arena, program, context)));
        json_array_append_new(rows, row);
        if (context->depths.count)
            json_array_append_new(
                deep, json_pack("{sf so ss}", "deepest", context->deepest, "name",
                                json_text(context_name(program, context)), "text",
                                histogram_text(&arena, json_object_get(row, "depths"))));
    }
    fprintf(out, "%s %s, %s\n\n", format_count(&arena, total), row_text(&arena, result, "unit"),
            traces_origin(&arena, program, result));
    if (json_array_size(rows))
        events_table_write(out, result, columns, rows);
    else
        fputs("No contexts.\n", out);
    write_depths(out, deep);
    json_decref(deep);
    json_decref(rows);
    json_decref(result);
    arena_free(&arena);
}
