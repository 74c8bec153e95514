/* A line's count is the flow that enters it from other lines, plus that of the back edges within
 * it: a loop on one line counts each time round. */
#include "view/lines.h"

#include "ir/features.h"

#include <stdlib.h>

typedef struct {
    Arena *arena;
    const Routine *routine;
    LineProfiles lines;
    Map index;         /* from file and line */
    int *first, *last; /* by block: the line of its first and last statement, or -1 */
} Counter;

static int line_index(Counter *counter, int file, int line)
{
    int *slot = map_slot(counter->arena, &counter->index, NULL, map_pair(file, line));
    if (*slot < 0) {
        *slot = counter->lines.count;
        PUSH(counter->arena, counter->lines, (LineProfile){.file = file, .line = line});
    }
    return *slot;
}

static bool has_line(const Node *node)
{
    return node->line > 0 && node->op != OP_PHI;
}

/* A block without a line continues that of its first predecessor. */
static void find_block_lines(Counter *counter, const Search *search)
{
    const Function *fn = counter->routine->fn;
    for (int b = 0; b < fn->cfg.node_count; b++) {
        FOR_STATEMENTS (node, fn, b) {
            if (!has_line(node))
                continue;
            counter->last[b] = line_index(counter, node->file, node->line);
            if (counter->first[b] < 0)
                counter->first[b] = counter->last[b];
        }
    }
    for (int i = 0; i < search->count; i++) {
        int b = search->preorder[i];
        if (counter->first[b] < 0)
            counter->first[b] = counter->last[b] = b ? counter->last[search->parent[b]] : 0;
    }
}

static bool block_has_line(const Function *fn, int block)
{
    FOR_STATEMENTS (node, fn, block)
        if (has_line(node))
            return true;
    return false;
}

static void count_block(Counter *counter, int block, int *seen_in)
{
    const Function *fn = counter->routine->fn;
    const Profile *profile = &counter->routine->profile;
    LineProfile *lines = counter->lines.at;
    int line = counter->first[block] < 0 ? 0 : counter->first[block];
    double reaching = profile->block[block];
    seen_in[line] = block;
    FOR_STATEMENTS (node, fn, block) {
        if (has_line(node))
            line = map_find(&counter->index, NULL, map_pair(node->file, node->line));
        if (seen_in[line] != block)
            lines[line].count += reaching;
        seen_in[line] = block;
        lines[line].work += profile->block[block] * statement_instructions(node);
        if (node->op == OP_CALL)
            reaching = profile->returned[node->number];
    }
    lines[line].work += profile->block[block] * block_jumps(fn, block);
}

static bool mentions(const Counter *counter, int block, int line)
{
    const LineProfile *wanted = &counter->lines.at[line];
    FOR_STATEMENTS (node, counter->routine->fn, block)
        if (has_line(node) && node->line == wanted->line && node->file == wanted->file)
            return true;
    return counter->last[block] == line;
}

static int by_place(const void *a, const void *b)
{
    const LineProfile *left = a, *right = b;
    return left->file != right->file ? left->file - right->file : left->line - right->line;
}

LineProfiles routine_lines(Arena *arena, const Routine *routine)
{
    const Function *fn = routine->fn;
    Arena scratch = {0};
    Counter counter = {
        .arena = &scratch,
        .routine = routine,
        .first = arena_ints(&scratch, fn->cfg.node_count, -1),
        .last = arena_ints(&scratch, fn->cfg.node_count, -1),
    };
    line_index(&counter, 0, fn->line);
    Search search = graph_search(&scratch, &fn->cfg);
    find_block_lines(&counter, &search);

    LineProfile *lines = counter.lines.at;
    lines[0].count = 1;
    if (counter.first[0] != 0)
        lines[counter.first[0]].count = 1;
    int *seen_in = arena_ints(&scratch, counter.lines.count, -1);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        count_block(&counter, b, seen_in);
        if (!block_has_line(fn, b))
            continue;
        FOR_IN (e, &fn->cfg, b) {
            int from = fn->cfg.edges[e].from;
            if (search.post[from] <= search.post[b] || !mentions(&counter, from, counter.first[b]))
                lines[counter.first[b]].count += routine->profile.edge[e];
        }
    }

    int count = counter.lines.count;
    LineProfiles result = {COPY(arena, lines, count), count, count};
    qsort(result.at, count, sizeof(LineProfile), by_place);
    arena_free(&scratch);
    return result;
}
