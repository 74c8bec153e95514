#include "view/paths.h"

#include "base/heap.h"
#include "cost/cycles.h"
#include "cost/work.h"
#include "paths/probes.h"
#include "view/report.h"
#include "view/route.h"
#include "view/terminal.h"

#include <math.h>

typedef struct {
    Arena *arena;
    const ProgramProfile *program;
    const PathOptions *options;
    const bool *chosen;
    NumberingCache numberings;
    double runs, work; /* of the chosen routines' paths */
} Lister;

/* The indices of the greatest keys, leaving out those that are NAN. */
static Ints choose_top(Arena *arena, double *keys, int count, int top)
{
    int candidates = 0;
    for (int i = 0; i < count; i++) {
        candidates += !isnan(keys[i]);
        keys[i] = isnan(keys[i]) ? -INFINITY : keys[i];
    }
    return (Ints){rank_descending(arena, keys, count), top && top < candidates ? top : candidates,
                  0};
}

PathCounts paths_ranked(Arena *arena, NumberingCache *numberings, const ProgramProfile *program,
                        const bool *chosen, int top, int event)
{
    if (!program_has_paths(program))
        return paths_hottest(arena, numberings, program, chosen,
                             top ? (PathBudget){top, INFINITY} : ALL_PATHS);
    const PathCounts *all = &program->traces->paths;
    double *keys = NEW(arena, double, all->count);
    for (int i = 0; i < all->count; i++) {
        const PathCount *path = &all->at[i];
        keys[i] = !chosen[path->name.function] || path->count == 0 ? NAN
                  : event < 0                                      ? path->count
                              : charges_at(&path->events, event);
    }
    Ints order = choose_top(arena, keys, all->count, top);
    PathCounts ranked = {0};
    for (int i = 0; i < order.count; i++)
        PUSH(arena, ranked, all->at[order.at[i]]);
    return ranked;
}

static void find_totals(Lister *in)
{
    const ProgramProfile *program = in->program;
    bool counted = program_has_paths(program);
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        if (!in->chosen[r] || routine->invocations <= 0)
            continue;
        in->work += routine->invocations * routine_work(routine);
        if (!counted)
            in->runs += routine->invocations *
                        paths_per_call(routine, cached_numbering(&in->numberings, r));
    }
    for (int i = 0; counted && i < program->traces->paths.count; i++) {
        const PathCount *path = &program->traces->paths.at[i];
        in->runs += in->chosen[path->name.function] ? fmax(path->count, 0) : 0;
    }
}

static json_t *function_row(Arena *arena, const ProgramProfile *program, int r, Location place)
{
    const RoutineProfile *routine = &program->routines.at[r];
    return json_pack("{so si so so si}", "function", json_text(routine->fn->name), "function_id", r,
                     "symbol", json_text(routine->fn->symbol), "file",
                     json_path(display_path(arena, program, routine, place.file)), "line",
                     place.line);
}

/* A path that stops at a call has no number of its own. */
static json_t *route_row(Arena *arena, const ProgramProfile *program, PathName name,
                         const Route *route)
{
    const Function *fn = program->routines.at[name.function].fn;
    Stops stops = route_stops(arena, fn, route, name.call);
    json_t *blocks = json_array(), *lines = json_array();
    for (int i = 0; i < route->blocks.count; i++)
        json_array_append_new(blocks, json_integer(route->blocks.at[i] + 1));
    for (int i = 0; i < stops.count; i++)
        json_array_append_new(lines, json_integer(stops.at[i].place.line));
    bool is_cut = route->edges.count == route->blocks.count;
    json_t *row =
        function_row(arena, program, name.function,
                     stops.count ? stops.at[0].place : (Location){fn->files[0], fn->line});
    json_object_update_new(
        row, json_pack(
                 "{so so sb so so ss}", "id",
                 name.call < 0 ? json_integer((json_int_t)name.id) : json_null(), "blocks", blocks,
                 "entered", route->entered, "next",
                 is_cut ? json_integer(edge_target(fn, route->edges.at[route->edges.count - 1]) + 1)
                        : json_null(),
                 "lines", lines, "route", route_text(arena, fn, route, name.call)));
    if (name.call >= 0)
        json_object_set_new(row, "call", json_integer(name.call));
    return row;
}

static json_int_t whole_number(double value)
{
    return llround(fmin(value, 1e18));
}

static json_t *path_row(Lister *in, const PathCount *path)
{
    Arena arena = {0};
    const RoutineProfile *routine = &in->program->routines.at[path->name.function];
    Route route = cached_route(&in->numberings, &arena, path->name);
    double work = route_work(routine, &route, path->name.call);
    double instructions = cost_kind(in->program) == COST_MACHINE
                              ? work
                              : route_instructions(routine->fn, &route, path->name.call);
    double cycles =
        route_cycles(in->options->machine, in->program, routine, route.blocks, path->name.call);
    json_t *row = route_row(&arena, in->program, path->name, &route);
    json_t *marks = routine_marks(routine);
    if (path->name.call >= 0)
        json_array_append_new(marks, json_string(path->count < 0 ? "inherited" : "unfinished"));
    double count = fmax(path->count, 0);
    json_object_update_new(row, json_pack("{sf sf sf sI sI so}", "count", path->count, "share",
                                          fmin(count / fmax(in->runs, 1e-300), 1), "work",
                                          fmin(count * work / fmax(in->work, 1e-300), 1),
                                          "instructions", whole_number(instructions), "cycles",
                                          whole_number(cycles), "marks", marks));
    row_set_events(row, in->program, &path->events);
    arena_free(&arena);
    return row;
}

/* An entry that exit, longjmp or an exception cut short is in no bucket. */
static json_t *loop_row(const Lister *in, const LoopCount *loop)
{
    Arena arena = {0};
    const RoutineProfile *routine = &in->program->routines.at[loop->function];
    const Function *fn = routine->fn;
    NumberedLoops numbered = probes_loops(&arena, routine->fn);
    int head = numbered.head[loop->loop];
    double entries = head == 0, trips = 0, finished = 0;
    FOR_IN (e, &fn->cfg, head) {
        bool back = loop_contains(&numbered.loops, numbered.loops.of[head], fn->cfg.edges[e].from);
        *(back ? &trips : &entries) += routine->profile.edge[e];
    }
    for (int i = 0; i < loop->trips.count; i++)
        finished += loop->trips.at[i].count;
    Location place = block_location(fn, head);
    json_t *row = function_row(&arena, in->program, loop->function,
                               place.line ? place : branch_location(fn, head));
    json_object_update_new(row, json_pack("{si sf sf sf so}", "head", head + 1, "entries",
                                          round(entries * routine->invocations), "finished",
                                          finished, "mean", entries > 0 ? trips / entries : 0,
                                          "trips", histogram_json(&loop->trips)));
    arena_free(&arena);
    return row;
}

static json_t *loop_rows(const Lister *in)
{
    const Traces *traces = in->program->traces;
    double *keys = NEW(in->arena, double, traces->loops.count);
    for (int i = 0; i < traces->loops.count; i++) {
        const Histogram *trips = &traces->loops.at[i].trips;
        keys[i] = in->chosen[traces->loops.at[i].function] ? 0 : NAN;
        for (const Bucket *bucket = trips->at; bucket < trips->at + trips->count; bucket++)
            keys[i] += bucket->count * (bucket->least + bucket->most) / 2;
    }
    Ints order = choose_top(in->arena, keys, traces->loops.count, in->options->top);
    json_t *rows = json_array();
    for (int i = 0; i < order.count; i++)
        json_array_append_new(rows, loop_row(in, &traces->loops.at[order.at[i]]));
    return rows;
}

static json_t *name_row(Lister *in, PathName name)
{
    Arena arena = {0};
    Route route = cached_route(&in->numberings, &arena, name);
    json_t *row = route_row(&arena, in->program, name, &route);
    arena_free(&arena);
    return row;
}

static json_t *pair_rows(Lister *in)
{
    const Traces *traces = in->program->traces;
    double *keys = NEW(in->arena, double, traces->pairs.count);
    for (int i = 0; i < traces->pairs.count; i++) {
        const PairCount *pair = &traces->pairs.at[i];
        bool chosen = in->chosen[pair->caller.function] || in->chosen[pair->callee.function];
        keys[i] = chosen ? pair->count : NAN;
    }
    Ints order = choose_top(in->arena, keys, traces->pairs.count, in->options->top);
    json_t *rows = json_array();
    for (int i = 0; i < order.count; i++) {
        const PairCount *pair = &traces->pairs.at[order.at[i]];
        json_array_append_new(rows, json_pack("{so so sf}", "caller", name_row(in, pair->caller),
                                              "callee", name_row(in, pair->callee), "count",
                                              pair->count));
    }
    return rows;
}

json_t *paths_make(Arena *arena, const ProgramProfile *program, const PathOptions *options,
                   PathCounts *paths)
{
    Lister in = {arena, program, options, routines_matching(arena, program, options->functions),
                 .numberings = numbering_cache_make(arena, program->code)};
    bool counted = program_has_paths(program);
    find_totals(&in);
    *paths = paths_ranked(arena, &in.numberings, program, in.chosen, options->top, options->event);

    json_t *rows = json_array();
    double share = 0, work = 0;
    for (int i = 0; i < paths->count; i++) {
        json_t *row = path_row(&in, &paths->at[i]);
        share += row_number(row, "share");
        work += row_number(row, "work");
        json_array_append_new(rows, row);
    }
    json_t *result = traces_header(program, "staticprof-paths", counted, true);
    json_object_update_new(
        result, json_pack("{ss sf sf sf so so so}", "cost", cost_names[cost_kind(program)], "total",
                          in.runs, "share", fmin(share, 1), "work", fmin(work, 1), "paths", rows,
                          "loops", counted ? loop_rows(&in) : json_array(), "pairs",
                          counted ? pair_rows(&in) : json_array()));
    return result;
}
