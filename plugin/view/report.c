#include "view/report.h"

#include "analysis/analysis.h"
#include "base/heap.h"
#include "base/text.h"
#include "cost/trips.h"
#include "cost/work.h"
#include "estimate/correction/ranges.h"
#include "estimate/grounds.h"
#include "paths/counted_costs.h"
#include "view/calls.h"
#include "view/cost_notes.h"
#include "view/guesses.h"
#include "view/handlers.h"
#include "view/lines.h"
#include "view/order.h"
#include "view/sharers.h"
#include "view/terminal.h"

#include <math.h>

const char *const report_kinds[BY_COUNT] = {"function", "loop", "line", "call"};

/* One row, before it is known to be among the top ones. */
typedef struct {
    int routine;
    Location place;
    double count;           /* invocations, entries of a loop, runs of a line or calls */
    double self, inclusive; /* work */
    double passes;          /* of a loop's head */
    int depth;              /* of a loop */
    int loop;
    const char *callee;
    Sharers sharers; /* of a line */
} Item;

typedef struct {
    Arena *arena;
    const ProgramProfile *program;
    Costs costs;
    VECTOR(Item) items;
    bool own;              /* system headers' work goes to their callers */
    Map lines;             /* from path and line to item */
    CallSites calls;       /* those of the current routine */
    const Growth *growths; /* by routine; only for loops */
} Collector;

/* What a call adds to the self cost of the place that makes it. */
static double folded_work(const Collector *in, const CallSite *call)
{
    return in->own ? call->system : 0;
}

static bool is_folded(const Collector *in, int routine)
{
    return in->own && routine >= 0 && in->program->routines.at[routine].fn->flags & FN_SYSTEM;
}

static void collect_function(Collector *in, int r)
{
    const RoutineProfile *routine = &in->program->routines.at[r];
    Item item = {
        .routine = r,
        .place = {routine->fn->files[0], routine->fn->line},
        .count = routine->invocations,
        .self = in->costs.self[r],
        .inclusive = in->costs.inclusive[r],
    };
    item.self += in->own ? in->costs.folded[r] : 0;
    PUSH(in->arena, in->items, item);
}

/* A loop's self cost leaves out its inner loops and its callees. */
static void collect_loops(Collector *in, int r)
{
    const RoutineProfile *routine = &in->program->routines.at[r];
    const Function *fn = routine->fn;
    Arena scratch = {0};
    const CfgInfo *cfg = &in->program->analysis->functions[r].cfg;
    const Loops *loops = &cfg->loops;
    Item *items = NEW(&scratch, Item, loops->count);
    for (int b = 0; b < fn->cfg.node_count; b++)
        if (loops->of[b] >= 0)
            items[loops->of[b]].self +=
                routine->invocations * routine->profile.block[b] * block_work(routine, b);
    for (const CallSite *call = in->calls.at; call < in->calls.at + in->calls.count; call++) {
        if (loops->of[call->block] >= 0) {
            items[loops->of[call->block]].self += folded_work(in, call);
            items[loops->of[call->block]].inclusive += call->work - folded_work(in, call);
        }
    }

    for (int l = 0; l < loops->count; l++) {
        Item *item = &items[l];
        int head = loops->at[l].head;
        double entries = block_arrivals(cfg, &routine->profile, head);
        item->routine = r;
        item->loop = l;
        item->place = loop_location(cfg, l);
        item->count = routine->invocations * entries;
        item->passes = entries > 0 ? routine->profile.block[head] / entries : 0;
        item->depth = loops->at[l].depth;
        item->inclusive += item->self;
        if (loops->at[l].parent >= 0)
            items[loops->at[l].parent].inclusive += item->inclusive;
        PUSH(in->arena, in->items, *item);
    }
    arena_free(&scratch);
}

/* All the instances of a template share its lines. */
static Item *line_item(Collector *in, int r, Location place)
{
    const char *path =
        routine_path(in->arena, in->program, &in->program->routines.at[r], place.file);
    int *slot = map_slot(in->arena, &in->lines, path, place.line);
    if (*slot < 0) {
        *slot = in->items.count;
        PUSH(in->arena, in->items, (Item){.routine = r, .place = place});
    }
    return &in->items.at[*slot];
}

static void collect_lines(Collector *in, int r)
{
    const RoutineProfile *routine = &in->program->routines.at[r];
    Arena scratch = {0};
    LineProfiles lines = routine_lines(&scratch, routine);
    for (const LineProfile *line = lines.at; line < lines.at + lines.count; line++) {
        Item *item = line_item(in, r, (Location){routine->fn->files[line->file], line->line});
        item->count += routine->invocations * line->count;
        item->self += routine->invocations * line->work;
        item->inclusive += routine->invocations * line->work;
        sharers_add(in->arena, &item->sharers, r, routine->invocations * line->count,
                    routine->invocations * line->work);
    }
    for (const CallSite *call = in->calls.at; call < in->calls.at + in->calls.count; call++) {
        Item *item = line_item(in, r, call->place);
        item->self += folded_work(in, call);
        item->inclusive += call->work;
        sharers_add(in->arena, &item->sharers, r, 0, folded_work(in, call));
    }
    arena_free(&scratch);
}

static void collect_calls(Collector *in, int r)
{
    for (const CallSite *call = in->calls.at; call < in->calls.at + in->calls.count; call++) {
        Item item = {.routine = r,
                     .place = call->place,
                     .count = call->count,
                     .inclusive = call->work + call->library,
                     .callee = call->name};
        item.self = (is_folded(in, call->callee) ? call->system : call->self) + call->library;
        item.inclusive = fmax(item.inclusive, item.self); /* even if it closes a cycle */
        PUSH(in->arena, in->items, item);
    }
}

static const struct {
    void (*collect)(Collector *, int routine);
    const char *plural, *count_key;
    bool by_inclusive;
    Column columns[10];
} reports[BY_COUNT] = {
#define SHARES                                                                                     \
    {"self", "self", CELL_SHARE},                                                                  \
    {                                                                                              \
        "inclusive", "inclusive", CELL_SHARE                                                       \
    }
#define PLACE                                                                                      \
    {"file", "source", CELL_PLACE},                                                                \
    {                                                                                              \
        "name", "function", CELL_NAME                                                              \
    }
    {collect_function,
     "functions",
     "invocations",
     false,
     {SHARES, {"invocations", "calls", CELL_COUNT}, PLACE}},
    {collect_loops,
     "loops",
     "entries",
     true,
     {SHARES,
      {"entries", "entries", CELL_COUNT},
      {"passes", "passes", CELL_COUNT},
      {"depth", "depth", CELL_COUNT},
      PLACE,
      {"trips", "trips", CELL_TEXT},
      {"order", "order", CELL_TEXT}}},
    {collect_lines, "lines", "count", false, {SHARES, {"count", "runs", CELL_COUNT}, PLACE}},
    {collect_calls,
     "calls",
     "count",
     true,
     {SHARES,
      {"count", "calls", CELL_COUNT},
      {"file", "source", CELL_PLACE},
      {"name", "function", CELL_MARKED},
      {"callee", "callee", CELL_NAME}}},
};

static const Column ranged_columns[] = {
    SHARES,
    {"invocations", "calls", CELL_COUNT},
    {"file", "source", CELL_PLACE},
    {"name", "function", CELL_MARKED},
    {"range", "likely self", CELL_RANGE},
    {0},
};

static bool has_ranges(const json_t *rows)
{
    for (size_t r = 0; r < json_array_size(rows); r++) {
        const json_t *range = json_object_get(json_array_get(rows, r), "range");
        if (range && !json_equal(json_array_get(range, 0), json_array_get(range, 1)))
            return true;
    }
    return false;
}

json_t *routine_marks(const RoutineProfile *routine)
{
    const char *names[] = {"capped",  "damped",      "approximate", "stale",
                           "inlined", "exceptional", "escaped"};
    bool holds[] = {routine->profile.capped,
                    routine->damped,
                    routine->profile.approximate,
                    routine->stale,
                    routine_is_inlined(routine),
                    routine->unreached == UNREACHED_EXCEPTIONAL,
                    routine->unreached == UNREACHED_ESCAPED};
    json_t *marks = json_array();
    for (int i = 0; i < LENGTH(names); i++)
        if (holds[i])
            json_array_append_new(marks, json_string(names[i]));
    if (routine->basis != BASIS_WHOLE)
        json_array_append_new(marks, json_string(basis_names[routine->basis]));
    return marks;
}

static json_t *item_row(const Collector *in, ReportKind by, const Item *item)
{
    const RoutineProfile *routine =
        &in->program->routines.at[sharers_chief(item->sharers, item->routine)];
    double total = fmax(in->costs.total, 1e-300);
    json_t *row = json_pack(
        "{so so so si sf sf sf sf so}", "name", json_text(routine->fn->name), "symbol",
        json_text(routine->fn->symbol), "file",
        json_path(display_path(in->arena, in->program, &in->program->routines.at[item->routine],
                               item->place.file)),
        "line", item->place.line, reports[by].count_key, item->count, cost_unit(in->program),
        item->self, "self", fmin(item->self / total, 1), "inclusive",
        fmin(item->inclusive / total, 1), "marks", routine_marks(routine));
    if (by == BY_LOOP)
        json_object_update_new(row,
                               json_pack("{sf si}", "passes", item->passes, "depth", item->depth));
    if (by == BY_LOOP)
        json_object_update_new(
            row, loop_formulas(in->arena, in->program, in->growths, item->routine, item->loop));
    ShareRange range;
    if (by == BY_FUNCTION && share_range(in->program, routine, row_number(row, "self"), &range))
        json_object_set_new(row, "range", json_pack("[ff]", range.low, range.high));
    if (by == BY_CALL)
        json_object_set_new(row, "callee", json_text(item->callee));
    sharers_describe(row, in->program, item->sharers, total);
    return row;
}

json_t *report_make(const ProgramProfile *program, const ReportOptions *options)
{
    Arena arena = {0};
    Collector in = {.arena = &arena, .program = program, .costs = counted_costs(&arena, program)};
    in.own = options->own;
    in.growths = options->by == BY_LOOP ? growth_find(&arena, program) : NULL;
    for (int r = 0; r < program->routines.count; r++) {
        if (is_folded(&in, r) ||
            !function_is_chosen(program->routines.at[r].fn, options->functions))
            continue;
        Arena scratch = {0};
        in.calls = routine_call_sites(&scratch, program, &in.costs, r);
        reports[options->by].collect(&in, r);
        arena_free(&scratch);
    }

    /* Among rows that cost nothing, those that run come first. */
    double *keys = NEW(&arena, double, in.items.count);
    for (int i = 0; i < in.items.count; i++) {
        const Item *item = &in.items.at[i];
        keys[i] = reports[options->by].by_inclusive ? item->inclusive : item->self;
        keys[i] = keys[i] > 0 ? keys[i] : -1 / (1 + item->count);
    }
    const int *order = rank_descending(&arena, keys, in.items.count);
    json_t *rows = json_array();
    for (int i = 0; i < in.items.count && (!options->top || i < options->top); i++)
        json_array_append_new(rows, item_row(&in, options->by, &in.items.at[order[i]]));

    json_t *report = json_pack(
        "{ss si ss si sf si so}", "format", "staticprof-report", "version", 1, "estimator",
        program->estimator, "runs", program->runs, cost_unit(program), in.costs.total, "omitted",
        in.items.count - (int)json_array_size(rows), reports[options->by].plural, rows);
    json_object_update_new(report, cost_description(program, in.costs.total));
    json_object_set_new(report, "guesses", guesses_make(program, &in.costs));
    arena_free(&arena);
    return report;
}

static void write_legend(FILE *out, const json_t *rows)
{
    static const char *const legend[][2] = {
        {"capped", "an endless loop was given a finite count"},
        {"damped", "recursive: the depth is a guess"},
        {"approximate", "too tangled to solve exactly"},
        {"stale", "its counts come from another version of it"},
        {"partial", "its calls or lines were counted in part, and the rest is estimated to fit"},
        {"carried", "its unchanged blocks keep their counts, and the rest is estimated"},
        {"sampled", "its share is from samples, and its calls are estimated to fit"},
        {"estimated", "the counts do not show it, so it is estimated from its callers"},
        {"inlined",
         "has no code of its own: its work is in the self of the functions that hold it"},
        {"exceptional", "it runs only after an exception or a longjmp, which are not counted"},
        {"escaped",
         "it may be called through a pointer or by a library, but no such call is known"},
    };
    for (int i = 0; i < LENGTH(legend); i++) {
        bool used = false;
        for (size_t r = 0; r < json_array_size(rows); r++) {
            const json_t *marks = json_object_get(json_array_get(rows, r), "marks");
            for (size_t m = 0; m < json_array_size(marks); m++)
                used |= text_equal(json_string_value(json_array_get(marks, m)), legend[i][0]);
        }
        if (used)
            fprintf(out, "[%s] %s\n", legend[i][0], legend[i][1]);
    }
}

/* Such functions are at the end of the list, where few would look. A virtual function that nothing
 * calls is too common to mention. */
static void note_escaped(Arena *arena, FILE *out, const ProgramProfile *program)
{
    const Function *largest = NULL;
    int count = 0;
    for (int r = 0; r < program->routines.count; r++) {
        const Function *fn = program->routines.at[r].fn;
        if (program->routines.at[r].unreached != UNREACHED_ESCAPED || (fn->flags & FN_SYSTEM) ||
            !program->analysis->flow.is_addressed[r] || strstr(fn->signature, "(this"))
            continue;
        count++;
        largest = largest && largest->node_count >= fn->node_count ? largest : fn;
    }
    if (count)
        fprintf(
            out,
            "No call is known to reach %s%s whose address is taken; --root adds an entry point\n",
            printable(arena, short_name(arena, largest->name, USUAL_NAME_WIDTH)),
            count > 1 ? arena_printf(arena, " or %d more", count - 1) : ",");
}

void report_write(FILE *out, const ProgramProfile *program, const ReportOptions *options)
{
    Arena arena = {0};
    json_t *report = report_make(program, options);
    const char *plural = reports[options->by].plural;
    const json_t *rows = json_object_get(report, plural);
    int omitted = (int)row_number(report, "omitted"), reached = 0;
    for (int r = 0; r < program->routines.count; r++)
        reached += program->routines.at[r].invocations > 0;

    fprintf(out, "%s %s, %s; %s of %s functions run\n\n",
            format_count(&arena, row_number(report, cost_unit(program))), cost_unit(program),
            format_origin(&arena, program), format_count(&arena, reached),
            format_count(&arena, program->routines.count));
    if (json_array_size(rows))
        table_write(out, has_ranges(rows) ? ranged_columns : reports[options->by].columns, rows);
    else
        fprintf(out, "No %s.\n", plural);
    if (omitted)
        fprintf(out, "... and %s more (--top 0 shows all)\n", format_count(&arena, omitted));
    if (has_ranges(rows))
        fputs("In real runs, about four functions in five have a self within their likely range\n",
              out);
    write_legend(out, rows);
    note_escaped(&arena, out, program);
    handlers_note(out, program);
    cost_notes_write(out, program, !options->own);
    guesses_write(out, json_object_get(report, "guesses"));
    json_decref(report);
    arena_free(&arena);
}
