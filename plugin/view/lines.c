/* Counts lines as gcov does. Blocks are cut into pieces after each call, and a piece belongs to the
 * lowest line on the page that it mentions. A line's count is the flow that enters its pieces from
 * elsewhere, plus the flow round cycles of them: a loop on one line counts each time round. A line
 * that owns no piece counts the runs of those that mention it. */
#include "view/lines.h"

#include "cost/cost.h"
#include "ir/statements.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    LineProfile profile;
    double mentions; /* the runs of the pieces that mention it */
    int last_piece;  /* the latest of those */
    bool owns_piece;
} Line;

typedef struct {
    int block, line;
    double runs;
} Piece;

typedef struct {
    Arena *arena;
    const Function *fn;
    const Profile *profile;
    const RoutineCost *cost; /* or NULL */
    VECTOR(Line) lines;
    Map index; /* from file and line */
    VECTOR(Piece) pieces;
    int *first_piece; /* by block, or -1 */
    int *last_line;   /* by block */
} Counter;

/* Notes that the latest piece mentions a line, and returns the line's index. */
static int mention(Counter *counter, int file, int number)
{
    int *slot = map_slot(counter->arena, &counter->index, NULL, map_pair(file, number));
    if (*slot < 0) {
        *slot = counter->lines.count;
        PUSH(counter->arena, counter->lines, (Line){{file, number, 0, 0}, .last_piece = -1});
    }
    Line *line = &counter->lines.at[*slot];
    Piece *piece = &counter->pieces.at[counter->pieces.count - 1];
    if (line->last_piece != counter->pieces.count - 1)
        line->mentions += piece->runs;
    line->last_piece = counter->pieces.count - 1;

    const LineProfile *owner = piece->line < 0 ? NULL : &counter->lines.at[piece->line].profile;
    if (!owner || owner->file != file || owner->line < number)
        piece->line = *slot;
    return *slot;
}

static void start_piece(Counter *counter, int block, double runs)
{
    if (counter->first_piece[block] < 0)
        counter->first_piece[block] = counter->pieces.count;
    PUSH(counter->arena, counter->pieces, (Piece){block, -1, runs});
}

/* GCC gives the hint for a `continue` the line of whatever came before it. */
static bool has_line(const Node *node)
{
    return node->line > 0 && node->op != OP_PHI &&
           !(node->op == OP_HINT && node->number == HINT_CONTINUE);
}

static bool ends_piece(const Profile *profile, const Node *call)
{
    return profile->returned[call->number] != profile->call[call->number] || gcov_cuts_after(call);
}

/* `line` takes the work that comes before the block's first line. */
static void cut_block(Counter *counter, int block, int line)
{
    const Function *fn = counter->fn;
    double reaching = counter->profile->block[block];
    double weight = counter->cost ? 0 : reaching;
    bool in_piece = counter->first_piece[block] >= 0;
    FOR_STATEMENTS (node, fn, block) {
        if (has_line(node)) {
            if (!in_piece)
                start_piece(counter, block, reaching);
            in_piece = true;
            line = mention(counter, node->file, node->line);
        }
        counter->lines.at[line].profile.work += counter->cost
                                                    ? counter->cost->statement[node - fn->nodes]
                                                    : weight * statement_instructions(node);
        if (node->op == OP_CALL && ends_piece(counter->profile, node)) {
            reaching = counter->profile->returned[node->number];
            in_piece = false;
        }
    }
    counter->lines.at[line].profile.work += weight * block_jumps(fn, block);
    counter->last_line[block] = line;
}

typedef struct {
    VECTOR(Edge) ends;
    VECTOR(double) flow;
} Links;

static void link_within_line(const Counter *counter, Links *links, int from, int to, double flow)
{
    if (to >= 0 && counter->pieces.at[from].line == counter->pieces.at[to].line) {
        PUSH(counter->arena, links->ends, (Edge){from, to});
        PUSH(counter->arena, links->flow, flow);
    }
}

/* The flow between pieces of one line. It passes through blocks that have no line. */
static Links find_links(const Counter *counter, const Search *search)
{
    const Function *fn = counter->fn;
    int *onward = COPY(counter->arena, counter->first_piece, fn->cfg.node_count);
    for (int i = 0; i < search->count; i++) {
        int b = search->postorder[i], next = block_successor(fn, b);
        if (onward[b] < 0 && next >= 0)
            onward[b] = onward[next];
    }

    Links links = {0};
    const Piece *pieces = counter->pieces.at;
    for (int p = 0; p < counter->pieces.count; p++) {
        if (p + 1 < counter->pieces.count && pieces[p + 1].block == pieces[p].block) {
            bool enters = p + 1 == counter->first_piece[0];
            link_within_line(counter, &links, p, p + 1, enters ? 1 : pieces[p + 1].runs);
            continue;
        }
        FOR_OUT (e, &fn->cfg, pieces[p].block)
            link_within_line(counter, &links, p, onward[edge_target(fn, e)],
                             counter->profile->edge[e]);
    }
    return links;
}

static LineProfile *line_of(const Counter *counter, int piece)
{
    return &counter->lines.at[counter->pieces.at[piece].line].profile;
}

/* Takes the greatest common flow off the links of a cycle, and returns it. */
static double cancel_cycle(double *flow, const int *next_link, const int *cycle, int length)
{
    double least = INFINITY;
    for (int i = 0; i < length; i++)
        least = fmin(least, flow[next_link[cycle[i]]]);
    for (int i = 0; i < length; i++)
        flow[next_link[cycle[i]]] -= least;
    return least;
}

/* Follows links that still have flow, until the path meets itself or a dead end. */
static void count_cycles(const Counter *counter, Links links)
{
    int count = counter->pieces.count;
    Graph graph = graph_make(counter->arena, count, links.ends.at, links.ends.count);
    int *next_link = COPY(counter->arena, graph.first_out, count);
    int *path = NEW(counter->arena, int, count), *place = NEW(counter->arena, int, count);
    for (int start = 0; start < count; start++) {
        path[0] = start;
        place[start] = 0;
        for (int length = 1; length > 0;) {
            int from = path[length - 1], link = next_link[from];
            if (link == graph.first_out[from + 1]) {
                length--;
                continue;
            }
            int to = graph.edges[link].to;
            if (!(links.flow.at[link] > 0) || next_link[to] == graph.first_out[to + 1]) {
                next_link[from]++;
            } else if (place[to] < length && path[place[to]] == to) {
                line_of(counter, to)->count +=
                    cancel_cycle(links.flow.at, next_link, &path[place[to]], length - place[to]);
                length = place[to] + 1;
            } else {
                place[to] = length;
                path[length++] = to;
            }
        }
    }
}

static void count_lines(const Counter *counter, const Search *search)
{
    for (int p = 0; p < counter->pieces.count; p++) {
        counter->lines.at[counter->pieces.at[p].line].owns_piece = true;
        line_of(counter, p)->count += counter->pieces.at[p].runs;
    }
    Links links = find_links(counter, search);
    for (int l = 0; l < links.ends.count; l++)
        line_of(counter, links.ends.at[l].to)->count -= links.flow.at[l];
    if (links.ends.count)
        count_cycles(counter, links);
}

static int by_place(const void *a, const void *b)
{
    const LineProfile *left = a, *right = b;
    return left->file != right->file ? left->file - right->file : left->line - right->line;
}

LineProfiles routine_lines(Arena *arena, const RoutineProfile *routine)
{
    const Function *fn = routine->fn;
    Arena scratch = {0};
    Counter counter = {
        .arena = &scratch,
        .fn = fn,
        .profile = &routine->profile,
        .cost = routine->cost,
        .first_piece = arena_ints(&scratch, fn->cfg.node_count, -1),
        .last_line = NEW(&scratch, int, fn->cfg.node_count),
    };
    Search search = graph_search(&scratch, &fn->cfg);
    /* The function's own line joins the first block, unless that can run again within a call. */
    start_piece(&counter, 0, 1);
    if (graph_in_degree(&fn->cfg, 0) > 0)
        counter.first_piece[0] = -1;
    int own_line = mention(&counter, 0, fn->line);
    if (routine->cost)
        counter.lines.at[own_line].profile.work = routine->cost->statement[statement_count(fn)];
    cut_block(&counter, 0, own_line);
    for (int i = 1; i < search.count; i++)
        cut_block(&counter, search.preorder[i],
                  counter.last_line[search.parent[search.preorder[i]]]);
    count_lines(&counter, &search);

    LineProfiles result = {0};
    for (int l = 0; l < counter.lines.count; l++) {
        Line *line = &counter.lines.at[l];
        line->profile.count = line->owns_piece ? fmax(line->profile.count, 0) : line->mentions;
        PUSH(arena, result, line->profile);
    }
    if (result.count)
        qsort(result.at, result.count, sizeof(LineProfile), by_place);
    arena_free(&scratch);
    return result;
}
