/* The nearest caller that runs holds the cause. If none does, the first that has no caller is it.
 */
#include "cost/uncalled.h"

PossibleCalls possible_calls(Arena *arena, const ProgramProfile *program)
{
    VECTOR(Edge) edges = {0};
    Ints calls = {0};
    const Arc *arc = program->arcs.at, *end = arc + program->arcs.count;
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        for (int c = 0; c < routine->fn->call_count; c++) {
            if (routine->callees[c] >= 0) {
                PUSH(arena, edges, (Edge){r, routine->callees[c]});
                PUSH(arena, calls, c);
            }
        }
        for (; arc < end && arc->caller == r; arc++) {
            if (routine->callees[arc->call] != arc->callee) {
                PUSH(arena, edges, (Edge){r, arc->callee});
                PUSH(arena, calls, arc->call);
            }
        }
    }
    return (PossibleCalls){graph_make(arena, program->routines.count, edges.at, edges.count),
                           calls.at};
}

/* The nearest edge on a way to a block that leaves one that runs, an ordinary one if any is; or -1.
 */
static int untaken_edge(Arena *arena, const RoutineProfile *routine, int block)
{
    const Graph *cfg = &routine->fn->cfg;
    bool *seen = NEW(arena, bool, cfg->node_count);
    Ints blocks = {0};
    PUSH(arena, blocks, block);
    int exceptional = -1;
    for (int i = 0; i < blocks.count; i++) {
        FOR_IN (e, cfg, blocks.at[i]) {
            int from = cfg->edges[e].from;
            if (routine->profile.block[from] > 0 && edge_is_ordinary(routine->fn, e))
                return e;
            if (routine->profile.block[from] > 0)
                exceptional = e;
            else if (!seen[from])
                PUSH(arena, blocks, from);
            seen[from] = true;
        }
    }
    return exceptional;
}

static void find_in_caller(Arena *scratch, Outlines *outlines, Uncalled *uncalled)
{
    const RoutineProfile *caller = &outlines->program->routines.at[uncalled->routine];
    const Function *fn = caller->fn;
    int block = fn->nodes[fn->calls[uncalled->links.at[0].call]].block;
    int edge = caller->profile.block[block] > 0 ? -1 : untaken_edge(scratch, caller, block);
    uncalled->cause = CAUSE_SITE;
    if (edge >= 0 && !edge_is_ordinary(fn, edge)) {
        uncalled->cause = CAUSE_EXCEPTION;
    } else if (edge >= 0 && block_ways(fn, fn->cfg.edges[edge].from) > 1) {
        uncalled->cause = CAUSE_BRANCH;
        uncalled->branch = edge_factor(outline_of(outlines, uncalled->routine), edge);
    }
}

static bool is_ruled_out(const ProgramProfile *program, int r)
{
    return program->analysis->functions[r].stated->never_runs &&
           routine_is_estimated(&program->routines.at[r]);
}

Uncalled uncalled_find(Arena *arena, Outlines *outlines, const PossibleCalls *calls, int r)
{
    const ProgramProfile *program = outlines->program;
    const RoutineProfile *routines = program->routines.at;
    if (routines[r].stale)
        return (Uncalled){CAUSE_STALE, .routine = r};
    if (is_ruled_out(program, r))
        return (Uncalled){CAUSE_STATED, .routine = r};

    Arena scratch = {0};
    Map towards = {0}; /* from a routine, its edge on the way to `r` */
    Ints found = {0};
    PUSH(&scratch, found, r);
    int running = -1, top = -1;
    for (int i = 0; i < found.count && running < 0; i++) {
        int callee = found.at[i];
        if (is_ruled_out(program, callee)) {
            top = callee;
            continue;
        }
        if (top < 0 && (!graph_in_degree(&calls->graph, callee) ||
                        program->analysis->flow.is_addressed[callee]))
            top = callee;
        FOR_IN (e, &calls->graph, callee) {
            int caller = calls->graph.edges[e].from;
            if (caller == r || map_find(&towards, NULL, caller) >= 0)
                continue;
            *map_slot(&scratch, &towards, NULL, caller) = e;
            PUSH(&scratch, found, caller);
            running = running < 0 && routines[caller].invocations > 0 ? caller : running;
        }
    }

    Uncalled uncalled = {.routine = running >= 0 ? running : top >= 0 ? top : r};
    for (int caller = uncalled.routine; caller != r;) {
        int e = map_find(&towards, NULL, caller);
        PUSH(arena, uncalled.links, (Link){caller, calls->call[e], calls->graph.edges[e].to});
        caller = calls->graph.edges[e].to;
    }
    if (running >= 0)
        find_in_caller(&scratch, outlines, &uncalled);
    else if (is_ruled_out(program, uncalled.routine))
        uncalled.cause = CAUSE_STATED;
    else if (routines[uncalled.routine].stale)
        uncalled.cause = CAUSE_STALE;
    else
        uncalled.cause = routines[uncalled.routine].unreached == UNREACHED_ESCAPED ||
                                 program->analysis->flow.is_addressed[uncalled.routine]
                             ? CAUSE_ESCAPED
                             : CAUSE_UNUSED;
    arena_free(&scratch);
    return uncalled;
}
