/* gcov cuts blocks into pieces after each call, and a piece belongs to the last line on the page
 * that it mentions. A line's count is the flow that enters its pieces from elsewhere, plus the flow
 * round cycles of them. A line that owns no piece counts the runs of those that mention it.
 * view/lines.c counts lines so, from a profile; this goes the other way. */
#include "profile/line_terms.h"

#include "base/heap.h"
#include "base/map.h"
#include "ir/statements.h"

#define MOST_SKIPPED 8 /* blocks without a line, between two pieces */

typedef struct {
    int block, wire, line; /* the last is an index into `lines` */
} Piece;

typedef struct {
    Arena *arena;
    const Circulation *circulation;
    const Function *fn;
    AllLineTerms lines;
    VECTOR(Ints) owned; /* by line: its pieces */
    VECTOR(Piece) pieces;
    int *last_piece; /* by block, or -1 */
    Map index;
} Cutter;

static void mention(Cutter *in, Piece *piece, const Node *node)
{
    int *slot = map_slot(in->arena, &in->index, NULL, map_pair(node->file, node->line));
    if (*slot < 0) {
        *slot = in->lines.count;
        PUSH(in->arena, in->lines, (LineTerms){.file = node->file, .line = node->line});
        PUSH(in->arena, in->owned, (Ints){0});
    }
    Ints *wires = &in->lines.at[*slot].wires;
    if (!wires->count || wires->at[wires->count - 1] != piece->wire)
        PUSH(in->arena, *wires, piece->wire);
    const LineTerms *owner = piece->line < 0 ? NULL : &in->lines.at[piece->line];
    if (!owner || owner->file != node->file || owner->line < node->line)
        piece->line = *slot;
}

static void cut_block(Cutter *in, int block)
{
    bool in_piece = false;
    FOR_STATEMENTS (node, in->fn, block) {
        if (node->line > 0 && node->op != OP_PHI && node->op != OP_HINT) {
            if (!in_piece) {
                in->last_piece[block] = in->pieces.count;
                PUSH(in->arena, in->pieces,
                     (Piece){block, in->circulation->of_statement[node - in->fn->nodes], -1});
            }
            in_piece = true;
            mention(in, &in->pieces.at[in->pieces.count - 1], node);
        }
        in_piece &= node->op != OP_CALL || !gcov_cuts_after(node);
    }
}

/* The line of the piece that an edge comes from, or -1. */
static int line_before(const Cutter *in, int edge)
{
    const Graph *cfg = &in->fn->cfg;
    int block = cfg->edges[edge].from;
    for (int i = 0; i < MOST_SKIPPED && in->last_piece[block] < 0 && graph_in_degree(cfg, block);
         i++)
        block = cfg->edges[cfg->in[cfg->first_in[block]]].from;
    return in->last_piece[block] < 0 ? -1 : in->pieces.at[in->last_piece[block]].line;
}

static bool starts_block(const Cutter *in, int p)
{
    return p == 0 || in->pieces.at[p - 1].block != in->pieces.at[p].block;
}

static void add_ways_in(const Cutter *in, int p, Ints *wires)
{
    Piece piece = in->pieces.at[p];
    int within = 0;
    if (!starts_block(in, p)) {
        if (in->pieces.at[p - 1].line != piece.line)
            PUSH(in->arena, *wires, piece.wire);
        return;
    }
    FOR_IN (e, &in->fn->cfg, piece.block)
        within += line_before(in, e) == piece.line;
    if (!within)
        PUSH(in->arena, *wires, piece.wire);
    FOR_IN (e, &in->fn->cfg, piece.block)
        if (within && line_before(in, e) != piece.line && in->circulation->of_edge[e] >= 0)
            PUSH(in->arena, *wires, in->circulation->of_edge[e]);
}

static bool branches_outside(const Cutter *in, const Loops *loops, int loop, Ints pieces)
{
    for (int i = 0; i < pieces.count; i++) {
        int block = in->pieces.at[pieces.at[i]].block;
        if (in->last_piece[block] == pieces.at[i] && block_ways(in->fn, block) > 1 &&
            !loop_contains(loops, loop, block))
            return true;
    }
    return false;
}

/* A line that holds the head of a loop counts as often as that runs, unless a test on the line can
 * pass the loop by. Then a loop that never leaves the line adds its passes to the ways in. */
static void find_ways_in(const Cutter *in, const Loops *loops, int l)
{
    const Graph *cfg = &in->fn->cfg;
    LineTerms *line = &in->lines.at[l];
    Ints pieces = in->owned.at[l], wires = {0}, heads = {0};
    int head = -1;
    for (int i = 0; i < pieces.count; i++) {
        Piece piece = in->pieces.at[pieces.at[i]];
        add_ways_in(in, pieces.at[i], &wires);
        if (starts_block(in, pieces.at[i]) && loops_is_head(loops, piece.block)) {
            PUSH(in->arena, heads, piece.wire);
            head = piece.block;
        }
    }
    if (pieces.count)
        line->wires = heads.count > 1 ? (Ints){0} : heads.count ? heads : wires;
    if (heads.count != 1 || !branches_outside(in, loops, loops->of[head], pieces))
        return;
    bool is_left = false;
    for (int i = 0; i < pieces.count; i++) {
        int block = in->pieces.at[pieces.at[i]].block;
        Ints ways = {0};
        add_ways_in(in, pieces.at[i], &ways);
        is_left |= ways.count && block != head && loop_contains(loops, loops->of[head], block);
    }
    FOR_IN (e, cfg, head)
        if (!is_left && line_before(in, e) == l && in->circulation->of_edge[e] >= 0 &&
            loop_contains(loops, loops->of[head], cfg->edges[e].from))
            PUSH(in->arena, wires, in->circulation->of_edge[e]);
    line->wires = wires;
}

/* gcov lists a block's ways in the order of their targets. */
static void add_ways(const Cutter *in, int block)
{
    const Graph *cfg = &in->fn->cfg;
    int first = cfg->first_out[block], count = graph_out_degree(cfg, block);
    if (in->last_piece[block] < 0 || block_ways(in->fn, block) < 2)
        return;
    double *keys = NEW(in->arena, double, count);
    FOR_OUT (e, cfg, block)
        keys[e - first] = -cfg->edges[e].to;
    const int *order = rank_descending(in->arena, keys, count);
    Ints *ways = &in->lines.at[in->pieces.at[in->last_piece[block]].line].ways;
    for (int i = 0; i < count; i++)
        if (edge_is_ordinary(in->fn, first + order[i]))
            PUSH(in->arena, *ways, in->circulation->of_edge[first + order[i]]);
}

AllLineTerms line_terms(Arena *arena, const Circulation *circulation, const Loops *loops)
{
    const Function *fn = circulation->fn;
    Cutter in = {.arena = arena,
                 .circulation = circulation,
                 .fn = fn,
                 .last_piece = arena_ints(arena, fn->cfg.node_count, -1)};
    for (int b = 0; b < fn->cfg.node_count; b++)
        cut_block(&in, b);
    for (int p = 0; p < in.pieces.count; p++)
        PUSH(arena, in.owned.at[in.pieces.at[p].line], p);
    for (int l = 0; l < in.lines.count; l++)
        find_ways_in(&in, loops, l);
    for (int b = 0; b < fn->cfg.node_count; b++)
        add_ways(&in, b);
    return in.lines;
}
