#include "format/machine.h"

#include "format/json_lists.h"

#include <limits.h>

/* An index below `count`, and at least `least`, which may be -1. */
static int take_index(Row *row, int least, int count)
{
    return (int)row_take(row, least + 1, count) - 1;
}

static void read_edges(Arena *arena, Row row, int blocks, MachineBody *body)
{
    int count = (row.left + 2) / 3;
    Edge *ends = NEW(arena, Edge, count);
    body->guess = NEW(arena, int, count);
    for (int e = 0; e < count; e++) {
        ends[e].from = take_index(&row, e ? ends[e - 1].from : 0, blocks);
        ends[e].to = take_index(&row, 0, blocks);
        body->guess[e] = (int)row_take(&row, MACHINE_EXCEPTIONAL, MACHINE_CERTAIN);
    }
    if (*row.sound)
        body->cfg = graph_make(arena, blocks, ends, count);
}

static void read_sites(Arena *arena, Row row, int frames, MachineBody *body)
{
    while (row_has_more(&row)) {
        MachineSite site = {.frame = take_index(&row, 0, frames), .first = body->statements.count};
        site.count = (int)row_take(&row, 0, row.left);
        for (int i = 0; i < site.count; i++)
            PUSH(arena, body->statements, (int)row_take(&row, 0, INT_MAX));
        PUSH(arena, body->sites, site);
    }
}

static void read_frames(Arena *arena, Row row, int functions, MachineBody *body)
{
    while (row_has_more(&row)) {
        int f = body->frames.count;
        MachineFrame frame = {.function = take_index(&row, 0, functions)};
        frame.site = take_index(&row, f ? 0 : -1, f ? body->sites.count : 0);
        PUSH(arena, body->frames, frame);
        *row.sound = *row.sound && frame_parent(body, f) < f;
    }
    *row.sound &= body->frames.count > 0;
}

static void read_runs(Arena *arena, Row row, MachineBody *body)
{
    body->runs.capacity = (row.left + 3) / 4;
    body->runs.at = NEW(arena, MachineRun, body->runs.capacity);
    for (MachineRun run = {0}; row_has_more(&row);) {
        run.block = take_index(&row, run.block, body->cfg.node_count);
        run.site = take_index(&row, -1, body->sites.count);
        run.instructions = (int)row_take(&row, 0, INT_MAX);
        run.copies = (int)row_take(&row, 0, run.site < 0 ? 0 : INT_MAX);
        PUSH(arena, body->runs, run);
    }
}

static void read_calls(Arena *arena, Row row, Strings symbols, MachineBody *body)
{
    for (MachineCall call = {0}; row_has_more(&row);) {
        call.block = take_index(&row, call.block, body->cfg.node_count);
        call.site = take_index(&row, -1, body->sites.count);
        int symbol = take_index(&row, -1, symbols.count);
        call.symbol = symbol < 0 ? NULL : symbols.at[symbol];
        call.flags = (int)row_take(&row, 0, INT_MAX);
        int known = (int)row_take(&row, 0, MACHINE_ARGUMENTS);
        for (int i = 0; i < MACHINE_ARGUMENTS; i++)
            call.arguments[i] = i < known ? row_take(&row, -1, INT64_MAX) : -1;
        PUSH(arena, body->calls, call);
    }
}

bool machine_read(Arena *arena, Arena *scratch, Lines *lines, int functions, MachineBody *body)
{
    List size = {.key = "blocks"}, edges = {.key = "edges"}, frames = {.key = "frames"},
         sites = {.key = "sites"}, runs = {.key = "runs"}, calls = {.key = "calls"},
         symbols = {.key = "symbols", LIST_OF_TEXTS};
    List *lists[] = {&size, &edges, &frames, &sites, &runs, &calls, &symbols};
    if (!lines_next_lists(scratch, lines, lists, LENGTH(lists)))
        return false;
    bool sound = true;
    Row row = list_whole(&size, &sound);
    /* A block has an edge or an instruction, unless it is the only one. */
    int blocks = (int)row_take(&row, 1, 1 + edges.integers.count + runs.integers.count);
    if (sound)
        read_edges(arena, list_whole(&edges, &sound), blocks, body);
    read_sites(arena, list_whole(&sites, &sound), frames.integers.count / 2, body);
    read_frames(arena, list_whole(&frames, &sound), functions, body);
    read_runs(arena, list_whole(&runs, &sound), body);
    read_calls(arena, list_whole(&calls, &sound), symbols.texts, body);
    return sound || lines_damaged(lines, "a number is missing or out of range");
}
