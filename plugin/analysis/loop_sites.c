/* A loop is named by the line of its own test. `for (;;)` and `do` leave no statement, so such a
 * loop is named by the lines between the statement before it and its first. */
#include "analysis/loop_sites.h"

#include "base/text.h"

#include <stdlib.h>

#define MOST_HEADER_LINES 3 /* above a loop's test */
#define MOST_TO_GUARD 4     /* blocks between a loop and the test before it */
#define MOST_BLANK_LINES 40 /* of comments and declarations, above a loop's first statement */

typedef struct {
    Arena *arena;
    SourceText *text;
    const FunctionAnalysis *analysis;
    const Unit *unit;
    LoopSites sites;
    Map busy;    /* the lines that have statements */
    Map claimed; /* those that name a loop by its test */
} Finder;

/* The line of the keyword, where the test is on a later one. */
static int header_line(const Finder *in, Location test)
{
    for (Location at = test; at.line >= test.line - MOST_HEADER_LINES; at.line--) {
        if (at.line < test.line && strchr(source_line(in->text, in->unit, at), '{'))
            break;
        if (source_opens_loop(in->text, in->unit, at))
            return unit_is_fortran(in->unit) ? test.line : at.line;
    }
    return test.line;
}

static void add_tested(Finder *in, const BranchSite *test)
{
    const CfgInfo *cfg = &in->analysis->cfg;
    int loop = cfg->loops.of[test->last], stay = staying_edge(cfg, test->last);
    if (loop < 0 || (stay >= 0 && stay != test->holds))
        return;
    int head = cfg->loops.at[loop].head;
    bool goes_back = cfg->through[edge_target(cfg->fn, test->holds)] == head;
    bool is_first = test->tests.blocks.at[0] == head || post_dominates(cfg, test->last, head) ||
                    runs_on_every_pass(cfg, test->tests.blocks.at[0], loop);
    bool is_written = source_opens_loop(in->text, in->unit, test->place);
    if (stay >= 0 ? !in->analysis->controls[test->last] && !is_written
                  : !is_written || !is_first || graph_in_degree(&cfg->fn->cfg, head) + !head < 3 ||
                        map_find(&in->claimed, test->place.file, test->place.line) >= 0)
        return;
    LoopSite site = {test->place,     test->column, header_line(in, test->place),
                     test->last_line, loop,         test,
                     !goes_back,      stay < 0};
    site.place.line = site.first_line;
    for (int line = site.first_line; line <= test->place.line; line++)
        *map_slot(in->arena, &in->claimed, site.place.file, line) = 1;
    PUSH(in->arena, in->sites, site);
}

/* `first` is the loop's statement with the lowest line. */
static void add_untested(Finder *in, int loop, const Node *first, bool has_top_test)
{
    Location place = node_location(in->analysis->fn, first);
    /* An interpreter dispatches once before the cycle of its computed goto starts. */
    bool is_threaded =
        block_ending(in->analysis->fn, in->analysis->cfg.loops.at[loop].head, OP_GOTO) &&
        *source_line(in->text, in->unit, place);
    LoopSite site = {place, first->column, place.line, place.line, .loop = loop};
    for (Location at = place; at.line > 0 && at.line >= place.line - MOST_BLANK_LINES; at.line--) {
        bool is_claimed = map_find(&in->claimed, at.file, at.line) >= 0;
        if (!is_claimed && source_opens_loop(in->text, in->unit, at)) {
            site.place.line = site.first_line = at.line;
            PUSH(in->arena, in->sites, site);
            return;
        }
        if (at.line < place.line && map_find(&in->busy, at.file, at.line) >= 0 && !is_threaded)
            break;
        site.first_line = at.line;
        site.place.line -= is_claimed;
    }
    if (!has_top_test)
        PUSH(in->arena, in->sites, site);
}

LoopSites loop_sites_find(Arena *arena, SourceText *text, const FunctionAnalysis *analysis,
                          const BranchSites *branches)
{
    const Function *fn = analysis->fn;
    const Loops *loops = &analysis->cfg.loops;
    Finder in = {arena, text, analysis, .unit = analysis_unit(analysis)};
    for (int i = 0; i < branches->all.count; i++)
        add_tested(&in, &branches->all.at[i]);
    bool *has_top_test = NEW(arena, bool, loops->count);
    for (int i = 0; i < in.sites.count; i++)
        has_top_test[in.sites.at[i].loop] |=
            in.sites.at[i].is_top_tested && !in.sites.at[i].is_within;

    const Node **first = NEW(arena, const Node *, loops->count);
    *map_slot(arena, &in.busy, fn->files[0], fn->line) = 1;
    for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++) {
        if (!node->line || node->op == OP_PHI)
            continue;
        *map_slot(arena, &in.busy, fn->files[node->file], node->line) = 1;
        for (int l = loops->of[node->block]; l >= 0; l = loops->at[l].parent)
            if (!first[l] || (node->file == first[l]->file && node->line < first[l]->line))
                first[l] = node;
    }
    /* No source wrote the loop that asks OpenMP for more work. */
    for (const int *c = fn->calls; c < fn->calls + fn->call_count; c++) {
        const char *symbol = call_symbol(fn, &fn->nodes[*c]);
        int loop = loops->of[fn->nodes[*c].block];
        if (symbol && loop >= 0 && text_starts(symbol, "GOMP_loop_") && text_ends(symbol, "_next"))
            first[loop] = NULL;
    }
    for (int l = loops->count - 1; l >= 0; l--)
        if (first[l])
            add_untested(&in, l, first[l], has_top_test[l]);
    return in.sites;
}

const LoopSite *loop_site_at(const FunctionAnalysis *analysis, LoopSites sites, Location place,
                             int column)
{
    const LoopSite *best = NULL;
    int least = 0;
    for (const LoopSite *site = sites.at; site < sites.at + sites.count; site++) {
        if (place.line < site->first_line || place.line > site->last_line ||
            !text_equal(site->place.file, place.file))
            continue;
        int depth = analysis->cfg.loops.at[site->loop].depth;
        int rank = (site->place.line != place.line) << 10 | !site->test << 9 |
                   (column ? abs(site->column - (column < UINT8_MAX ? column : UINT8_MAX))
                           : depth % UINT8_MAX);
        if (!best || rank < least) {
            best = site;
            least = rank;
        }
    }
    return best;
}

const LoopSite *loop_site_of(LoopSites sites, int loop)
{
    for (const LoopSite *site = sites.at; site < sites.at + sites.count; site++)
        if (site->loop == loop && !site->is_within)
            return site;
    return NULL;
}

/* By block. A loop within another of the same head is the cycles that do not pass its end. */
static bool *blocks_inside(Arena *arena, const CfgInfo *cfg, const LoopSite *site)
{
    const Graph *graph = &cfg->fn->cfg;
    bool *inside = NEW(arena, bool, graph->node_count), *keep = NEW(arena, bool, graph->edge_count);
    for (int b = 0; b < graph->node_count; b++)
        inside[b] = loop_contains(&cfg->loops, site->loop, b);
    if (!site->is_within)
        return inside;
    int head = cfg->loops.at[site->loop].head;
    int end = edge_target(cfg->fn, other_edge(cfg->fn, site->test->holds));
    for (int e = 0; e < graph->edge_count; e++)
        keep[e] = inside[graph->edges[e].to] && graph->edges[e].to != end &&
                  (cfg->through[end] == head || graph->edges[e].to != cfg->through[end]);
    Graph cycles = graph_filter(arena, graph, keep);
    Components components = graph_components(arena, &cycles);
    for (int b = 0; b < graph->node_count; b++)
        inside[b] = components.of[b] == components.of[head];
    return inside;
}

StatedLoop loop_site_shape(Arena *arena, const FunctionAnalysis *analysis, LoopSites sites,
                           const LoopSite *site)
{
    const CfgInfo *cfg = &analysis->cfg;
    StatedLoop loop = {.head = cfg->loops.at[site->loop].head,
                       .inside = blocks_inside(arena, cfg, site),
                       .starts_in_body = !site->is_top_tested,
                       .is_within = site->is_within,
                       .test = site->test ? site->test->last : -1};
    if (site->is_top_tested) {
        loop.condition = site->test->tests;
        loop.body = site->test->tests.holding;
        return loop;
    }
    const bool *inner = NULL;
    for (const LoopSite *other = sites.at; other < sites.at + sites.count && !inner; other++)
        if (other->loop == site->loop && other->is_within && !site->is_within)
            inner = blocks_inside(arena, cfg, other);
    FOR_IN (e, &cfg->fn->cfg, loop.head) {
        int from = cfg->fn->cfg.edges[e].from;
        if (loop.inside[from] && !(inner && inner[from]))
            PUSH(arena, loop.body, e);
    }
    return loop;
}

Ints loop_site_guards(Arena *arena, const FunctionAnalysis *analysis, const LoopSite *site)
{
    const Function *fn = analysis->fn;
    const Loops *loops = &analysis->cfg.loops;
    Ints guards = {0};
    bool is_fortran = unit_is_fortran(analysis_unit(analysis));
    if (site->is_top_tested || !(is_fortran || strstr(fn->symbol, "._omp_fn")))
        return guards;
    FOR_IN (way, &fn->cfg, loops->at[site->loop].head) {
        int e = way, from = fn->cfg.edges[e].from;
        for (int steps = 0; steps < MOST_TO_GUARD && block_ways(fn, from) == 1 &&
                            graph_in_degree(&fn->cfg, from) == 1;
             steps++) {
            e = fn->cfg.in[fn->cfg.first_in[from]];
            from = fn->cfg.edges[e].from;
        }
        const Node *test =
            loop_contains(loops, site->loop, from) ? NULL : block_ending(fn, from, OP_IF);
        if (test && (!test->line || (is_fortran && test->line == site->place.line)))
            PUSH(arena, guards, e);
    }
    return guards;
}

double loop_body_runs(const Function *fn, const StatedLoop *loop, const double *edge_frequency)
{
    double entries = loop->head == 0, runs = 0;
    FOR_IN (e, &fn->cfg, loop->head)
        entries += loop->inside[fn->cfg.edges[e].from] ? 0 : edge_frequency[e];
    for (int i = 0; i < loop->body.count; i++)
        runs += edge_frequency[loop->body.at[i]];
    return entries > 0 ? runs / entries + loop->starts_in_body : 0;
}
