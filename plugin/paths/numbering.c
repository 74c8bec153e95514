#include "paths/numbering.h"

bool block_ends_paths(const Function *fn, int block)
{
    FOR_OUT (e, &fn->cfg, block)
        if (edge_is_on_paths(fn, e))
            return false;
    return true;
}

/* Abnormal edges lead from calls to a dispatcher, and from there to the landings. */
bool edge_is_landing(const Function *fn, int edge)
{
    return !edge_is_on_paths(fn, edge) && !block_ending(fn, fn->cfg.edges[edge].from, OP_CALL);
}

int block_setjmp(const Function *fn, int block)
{
    FOR_STATEMENTS (node, fn, block)
        if (node->op == OP_CALL && (node->flags & NODE_RETURNS_TWICE))
            return (int)node->number;
    return -1;
}

/* In reverse post-order, the edges that do not lead forwards break every cycle, even in an
 * irreducible graph. */
static void cut_cycles(Arena *arena, Numbering *numbering)
{
    const Function *fn = numbering->fn;
    Arena scratch = {0};
    bool *keep = NEW(&scratch, bool, fn->cfg.edge_count);
    for (int e = 0; e < fn->cfg.edge_count; e++)
        keep[e] = edge_is_on_paths(fn, e);
    Graph graph = graph_filter(&scratch, &fn->cfg, keep);
    const int *order = graph_components(&scratch, &graph).nodes;
    numbering->order = arena_copy(arena, order, graph.node_count, sizeof(int));

    int *place = NEW(&scratch, int, graph.node_count);
    for (int i = 0; i < graph.node_count; i++)
        place[order[i]] = i;
    for (int e = 0; e < fn->cfg.edge_count; e++)
        numbering->cut[e] = keep[e] && place[edge_target(fn, e)] <= place[fn->cfg.edges[e].from];
    arena_free(&scratch);
}

/* Gives each edge the number of paths by its earlier siblings, and returns the block's total. */
static uint64_t number_edges(Numbering *numbering, const uint64_t *paths, int block, uint64_t most)
{
    const Function *fn = numbering->fn;
    uint64_t total = block_ends_paths(fn, block);
    uint64_t fair_share = most / (graph_out_degree(&fn->cfg, block) + total);
    FOR_OUT (e, &fn->cfg, block) {
        if (!edge_is_on_paths(fn, e))
            continue;
        numbering->cut[e] |= paths[edge_target(fn, e)] > fair_share;
        numbering->value[e] = total;
        total += numbering->cut[e] ? 1 : paths[edge_target(fn, e)];
    }
    return total;
}

Numbering numbering_make(Arena *arena, const Function *fn)
{
    int n = fn->cfg.node_count;
    Numbering numbering = {
        .fn = fn,
        .cut = NEW(arena, bool, fn->cfg.edge_count),
        .value = NEW(arena, uint64_t, fn->cfg.edge_count),
        .start = NEW(arena, uint64_t, n),
    };
    cut_cycles(arena, &numbering);

    /* Every block may come to be a start, so each has an equal part of the numbers. */
    uint64_t *paths = NEW(arena, uint64_t, n);
    for (int i = n - 1; i >= 0; i--) {
        int b = numbering.order[i];
        paths[b] = number_edges(&numbering, paths, b, MOST_PATHS / (n + 1));
    }

    numbering.count = paths[0];
    for (int b = 0; b < n; b++) {
        bool starts = block_setjmp(fn, b) >= 0;
        FOR_IN (e, &fn->cfg, b)
            starts |= numbering.cut[e] || edge_is_landing(fn, e);
        numbering.start[b] = starts ? numbering.count : NO_START;
        numbering.count += starts ? paths[b] : 0;
    }
    return numbering;
}

/* The edge of the greatest value that is at most `rest`, or -1. */
static int next_edge(const Numbering *numbering, int block, uint64_t rest)
{
    int found = -1;
    FOR_OUT (e, &numbering->fn->cfg, block)
        if (edge_is_on_paths(numbering->fn, e) && numbering->value[e] <= rest)
            found = e;
    return found;
}

Route numbering_route(Arena *arena, const Numbering *numbering, uint64_t id, int call)
{
    const Function *fn = numbering->fn;
    if (id >= numbering->count || call >= fn->call_count)
        return (Route){0};
    int block = fn->cfg.node_count - 1, last = call < 0 ? -1 : fn->nodes[fn->calls[call]].block;
    while (block >= 0 && numbering->start[block] > id)
        block--;
    Route route = {.entered = block < 0};
    uint64_t rest = route.entered ? id : id - numbering->start[block];

    for (block = route.entered ? 0 : block;;) {
        PUSH(arena, route.blocks, block);
        int e = block == last ? -1 : next_edge(numbering, block, rest);
        if (e >= 0) {
            PUSH(arena, route.edges, e);
            rest -= numbering->value[e];
        }
        if (e < 0 || numbering->cut[e])
            return rest == 0 && (call < 0 || block == last) ? route : (Route){0};
        block = edge_target(fn, e);
    }
}
