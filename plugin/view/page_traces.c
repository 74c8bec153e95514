/* The page's data for its flame graph and its paths. */
#include "view/page_data.h"

#include "cost/cycles.h"
#include "view/contexts.h"
#include "view/paths.h"
#include "view/route.h"

#include <math.h>

#define FLAME_CONTEXTS 5000
#define FUNCTION_PATHS ((PathBudget){.paths = 8, .blocks = 2000})

/* The page unfolds contexts that were not counted from the costs of calls. */
json_t *page_contexts(const ProgramProfile *program, bool own)
{
    if (!program_has_contexts(program))
        return json_null();
    Arena arena = {0};
    Contexts contexts = contexts_chosen(
        &arena, program, &(ContextOptions){.top = FLAME_CONTEXTS, .event = -1, .own = own});
    json_t *rows = json_array();
    for (const Context *context = contexts.at; context < contexts.at + contexts.count; context++)
        json_array_append_new(rows, json_pack("[iiffbf]", context->routine, context->parent,
                                              context->count, context->inclusive,
                                              context->recursive, context->deepest));
    arena_free(&arena);
    return rows;
}

/* The index of the first path of this routine or a later one. */
static int first_path(const PathCounts *paths, int routine)
{
    int low = 0, high = paths->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (paths->at[middle].name.function < routine)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A program of the one routine, so that the cost does not grow with the others. If its paths are
 * estimated it is called once, and so has paths even if nothing reaches it. */
static ProgramProfile routine_alone(Arena *arena, const ProgramProfile *program, int r)
{
    ProgramProfile alone = {0};
    PUSH(arena, alone.routines, program->routines.at[r]);
    if (!program->traces || alone.routines.at[0].invocations > 0)
        alone.routines.at[0].invocations = 1;
    if (program_has_paths(program)) {
        const PathCounts *all = &program->traces->paths;
        Traces *traces = NEW(arena, Traces, 1);
        for (int i = first_path(all, r), end = first_path(all, r + 1); i < end; i++) {
            PUSH(arena, traces->paths, all->at[i]);
            traces->paths.at[traces->paths.count - 1].name.function = 0;
        }
        alone.traces = traces;
    }
    return alone;
}

static json_t *path_row(Arena *arena, PageData *data, const ProgramProfile *program,
                        const RoutineProfile *routine, NumberingCache *numberings, PathName name,
                        double share)
{
    Route route = cached_route(numberings, arena, name);
    Stops stops = route_stops(arena, routine->fn, &route, name.call);
    json_t *edges = json_array(), *lines = json_array();
    for (int i = 0; i < route.edges.count; i++)
        json_array_append_new(edges, json_integer(route.edges.at[i]));
    for (int i = 0; i < stops.count; i++) {
        Location place = stops.at[i].place;
        json_array_append_new(lines, json_integer(file_number(data, routine, place.file)));
        json_array_append_new(lines, json_integer(place.line));
    }
    return json_pack("[Iffiiioo]", name.call < 0 ? (json_int_t)name.id : -1, share,
                     route_cycles(&default_processor, program, routine, route.blocks, name.call),
                     text_number(data, route_text(arena, routine->fn, &route, name.call)),
                     route.blocks.at[0], route.blocks.count, edges, lines);
}

json_t *page_paths(Arena *arena, PageData *data, const ProgramProfile *program, int r)
{
    ProgramProfile alone = routine_alone(arena, program, r);
    Program code = {.routines = {&program->code->routines.at[r], 1, 1}};
    NumberingCache numberings = numbering_cache_make(arena, &code);
    const bool chosen = true;
    double total = 0;
    PathCounts paths;
    if (program_has_paths(&alone)) {
        paths = paths_ranked(arena, &numberings, &alone, &chosen, FUNCTION_PATHS.paths, -1);
        for (int i = 0; i < alone.traces->paths.count; i++)
            total += fmax(alone.traces->paths.at[i].count, 0);
    } else {
        paths = paths_hottest(arena, &numberings, &alone, &chosen, FUNCTION_PATHS);
        total = paths_per_call(alone.routines.at, cached_numbering(&numberings, 0));
    }
    json_t *rows = json_array();
    for (const PathCount *path = paths.at; path < paths.at + paths.count && path->count > 0; path++)
        json_array_append_new(rows, path_row(arena, data, program, &program->routines.at[r],
                                             &numberings, path->name, path->count / total));
    return json_pack("{sb so}", "counted", program_has_paths(&alone), "rows", rows);
}
