/* Blocks are matched by their hashes: first those whose hash is unique in both versions, then their
 * neighbours, then the rest in order. A matched branch keeps its odds. A matched block also keeps
 * its count, unless it has moved into or out of a loop, or the passes of its loop are now proved
 * by a test that is new. Compare Ayupov, Panchenko and Pupyrev (2024), on stale profiles in BOLT.
 */
#include "profile/carry.h"

#include "analysis/analysis.h"
#include "ir/checksum.h"
#include "profile/measured.h"
#include "profile/partial.h"

#include <math.h>

#define ROUNDS 2

/* One older version of a routine, with the counts of all its runs. */
typedef struct {
    const Outline *outline;
    Function fn; /* with no statements but calls */
    Wiring wiring;
    int64_t *totals;
} Version;

typedef struct {
    const ProgramProfile *measured, *estimate;
    Version *versions; /* by routine */
} Carrier;

static bool lacks_counts(const RoutineProfile *routine)
{
    return !(routine->invocations > 0) && routine->fn->linkage != LINK_EXTERNAL;
}

bool profile_has_gaps(const ProgramProfile *measured)
{
    for (int r = 0; r < measured->routines.count; r++)
        if (measured->routines.at[r].stale)
            return true;
    for (const Arc *arc = measured->arcs.at; arc < measured->arcs.at + measured->arcs.count; arc++)
        if (arc->count > 0 && lacks_counts(&measured->routines.at[arc->callee]))
            return true;
    return false;
}

static Version version_make(Arena *arena, const Outline *outline)
{
    int blocks = outline->blocks.count;
    VECTOR(Node) nodes = {0};
    Function fn = {
        .cfg = graph_make(arena, blocks, outline->edges.at, outline->edges.count),
        .kinds = outline->kinds.at,
        .first_statement = NEW(arena, int, blocks + 1),
    };
    for (int b = 0; b < blocks; b++) {
        for (int c = 0; c < outline->blocks.at[b].calls; c++)
            PUSH(arena, nodes, (Node){.op = OP_CALL});
        if (!outline->blocks.at[b].ends_in_call)
            PUSH(arena, nodes, (Node){.op = OP_LABEL});
        fn.first_statement[b + 1] = nodes.count;
    }
    fn.nodes = nodes.at;
    fn.node_count = nodes.count;
    function_index(arena, &fn);
    Wiring wiring = counters_wire(arena, &fn);
    return (Version){outline, fn, wiring, NEW(arena, int64_t, wiring.wires.count)};
}

/* Of several older versions, the one that was called most is taken. */
static Version *find_versions(Arena *arena, const ProgramProfile *measured, const Counts *counts)
{
    const int *routines = measured_name(arena, measured->code, counts);
    VECTOR(Version) all = {0};
    Ints owners = {0};
    Map index = {0};
    for (int i = 0; i < counts->functions.count; i++) {
        const FunctionCounts *old = &counts->functions.at[i];
        int r = routines[i];
        if (r < 0 || !measured->routines.at[r].stale || !old->outline.blocks.count)
            continue;
        int *slot = map_slot(arena, &index, old->function.symbol,
                             (int64_t)(old->function.checksum ^ old->function.hash ^ (uint64_t)r));
        if (*slot < 0) {
            *slot = all.count;
            PUSH(arena, all, version_make(arena, &old->outline));
            PUSH(arena, owners, r);
        }
        Version *version = &all.at[*slot];
        counters_solve(&version->wiring, old->plan, old->counts, old->count, version->totals);
    }
    Version *chosen = NEW(arena, Version, measured->routines.count);
    for (int i = 0; i < all.count; i++) {
        Version *best = &chosen[owners.at[i]];
        if (all.at[i].totals[ENTRY_WIRE] > (best->outline ? best->totals[ENTRY_WIRE] : 0))
            *best = all.at[i];
    }
    return chosen;
}

typedef struct {
    Arena *arena;
    const Function *fn;
    const Version *old;
    uint32_t *hashes;
    int *match;     /* by block: the old one, or -1 */
    bool *is_taken; /* by old block */
    Ints pending;   /* matched, but their neighbours are not */
} Matching;

static void pair(Matching *in, int block, int old)
{
    if (in->match[block] >= 0 || in->is_taken[old] ||
        in->hashes[block] != in->old->outline->blocks.at[old].hash)
        return;
    in->match[block] = old;
    in->is_taken[old] = true;
    PUSH(in->arena, in->pending, block);
}

/* The old edge that an edge of a matched block stands for, or -1. */
static int old_edge(const Matching *in, int edge)
{
    const Graph *cfg = &in->fn->cfg, *before = &in->old->fn.cfg;
    int block = cfg->edges[edge].from, old = in->match[block];
    if (old < 0 || graph_out_degree(cfg, block) != graph_out_degree(before, old))
        return -1;
    if (in->fn->kinds[edge] == KIND_TRUE || in->fn->kinds[edge] == KIND_FALSE)
        return block_edge(&in->old->fn, old, in->fn->kinds[edge]);
    int like = before->first_out[old] + edge - cfg->first_out[block];
    return in->old->fn.kinds[like] == in->fn->kinds[edge] ? like : -1;
}

static void pair_neighbours(Matching *in)
{
    const Graph *cfg = &in->fn->cfg, *before = &in->old->fn.cfg;
    while (in->pending.count) {
        int block = in->pending.at[--in->pending.count], old = in->match[block];
        FOR_OUT (e, cfg, block)
            if (old_edge(in, e) >= 0)
                pair(in, cfg->edges[e].to, before->edges[old_edge(in, e)].to);
        if (graph_in_degree(cfg, block) == 1 && graph_in_degree(before, old) == 1)
            pair(in, cfg->edges[cfg->in[cfg->first_in[block]]].from,
                 before->edges[before->in[before->first_in[old]]].from);
    }
}

/* Pairs in order the unmatched blocks of a hash, if both versions have equally many and at most
 * `most`. */
static void pair_alike(Matching *in, int most)
{
    Map first = {0}, now = {0}, then = {0};
    int blocks = in->fn->cfg.node_count, *next = NEW(in->arena, int, in->old->fn.cfg.node_count);
    for (int old = in->old->fn.cfg.node_count - 1; old >= 0; old--) {
        if (in->is_taken[old])
            continue;
        uint32_t hash = in->old->outline->blocks.at[old].hash;
        int *slot = map_slot(in->arena, &first, NULL, hash);
        next[old] = *slot;
        *slot = old;
        ++*map_slot(in->arena, &then, NULL, hash);
    }
    for (int b = 0; b < blocks; b++)
        if (in->match[b] < 0)
            ++*map_slot(in->arena, &now, NULL, in->hashes[b]);
    for (int b = 0; b < blocks; b++) {
        int others = map_find(&now, NULL, in->hashes[b]);
        if (in->match[b] >= 0 || others >= most || others != map_find(&then, NULL, in->hashes[b]))
            continue;
        int *slot = map_slot(in->arena, &first, NULL, in->hashes[b]);
        pair(in, b, *slot);
        *slot = next[*slot];
    }
    pair_neighbours(in);
}

static Matching match_blocks(Arena *arena, const Function *fn, const Version *old)
{
    Matching in = {.arena = arena,
                   .fn = fn,
                   .old = old,
                   .hashes = NEW(arena, uint32_t, fn->cfg.node_count),
                   .match = arena_ints(arena, fn->cfg.node_count, -1),
                   .is_taken = NEW(arena, bool, old->fn.cfg.node_count)};
    for (int b = 0; b < fn->cfg.node_count; b++)
        in.hashes[b] = block_hash(fn, b);
    pair(&in, 0, 0);
    pair_alike(&in, 1);
    pair_alike(&in, fn->cfg.node_count);
    return in;
}

/* By loop: its passes, or those of one around it, no longer follow from the old counts. */
static const bool *loops_retimed(const Matching *in, const Loops *loops, const Profile *estimate)
{
    bool *is_retimed = NEW(in->arena, bool, loops->count);
    for (int e = 0; e < in->fn->cfg.edge_count; e++) {
        Edge edge = in->fn->cfg.edges[e];
        int loop = loops->of[edge.from];
        if (loop >= 0 && in->match[edge.from] < 0 && !loop_contains(loops, loop, edge.to) &&
            estimate->probability[e] > 0 && edge_evidence(estimate, e) >= EVIDENCE_PROVED)
            is_retimed[loop] = true;
    }
    for (int l = loops->count - 1; l >= 0; l--)
        is_retimed[l] |= loops->at[l].parent >= 0 && is_retimed[loops->at[l].parent];
    return is_retimed;
}

static double *carry_odds(const Matching *in, const Profile *then, const Profile *estimate)
{
    double *probability = COPY(in->arena, estimate->probability, in->fn->cfg.edge_count);
    for (int e = 0; e < in->fn->cfg.edge_count; e++)
        if (old_edge(in, e) >= 0 && then->block[in->match[in->fn->cfg.edges[e].from]] > 0)
            probability[e] = then->probability[old_edge(in, e)];
    return probability;
}

static void observe_count(Sightings *out, int r, int wire, double count)
{
    Summand *term = NEW(out->arena, Summand, 1);
    *term = (Summand){r, wire, 1};
    PUSH(out->arena, out->observations, (Observation){term, 1, round(count), SEEN_EXACTLY, 1});
}

static void observe_blocks(const Carrier *carrier, Partial *partial, int r, Sightings *out)
{
    Arena arena = {0};
    const Version *old = &carrier->versions[r];
    const RoutineProfile *guess = &carrier->estimate->routines.at[r];
    RoutineProfile then = {.fn = &old->fn};
    double *flow = NEW(&arena, double, old->wiring.wires.count);
    for (int w = 0; w < old->wiring.wires.count; w++)
        flow[w] = (double)old->totals[w];
    routine_set_flow(&arena, &then, &old->wiring, flow);

    Matching in = match_blocks(&arena, guess->fn, old);
    const Circulation *now =
        partial_circulation(partial, r, carry_odds(&in, &then.profile, &guess->profile));
    const Loops *loops = &carrier->estimate->analysis->functions[r].cfg.loops;
    const bool *is_retimed = loops_retimed(&in, loops, &guess->profile);
    Search search = graph_search(&arena, &old->fn.cfg);
    Dominators tree = dominators_find(&arena, &old->fn.cfg, &search);
    Loops old_loops = loops_find(&arena, &old->fn.cfg, &search, &tree);
    for (int b = 0; b < guess->fn->cfg.node_count; b++) {
        int wire = now->of_block[b];
        if (loops->of[b] >= 0 && is_retimed[loops->of[b]]) {
            if (loops_is_head(loops, b))
                observe_count(out, r, wire,
                              then.invocations * now->flow[wire] / now->flow[ENTRY_WIRE]);
        } else if (in.match[b] >= 0 &&
                   loops_depth(loops, b) == loops_depth(&old_loops, in.match[b])) {
            observe_count(out, r, wire, then.invocations * then.profile.block[in.match[b]]);
        }
    }
    arena_free(&arena);
}

/* Whether all its calls can be told from its callers' counts. */
static bool *find_named_only(Arena *arena, const ProgramProfile *estimate)
{
    int count = estimate->routines.count;
    Graph graph = arcs_graph(arena, count, estimate->arcs);
    Components components = graph_components(arena, &graph);
    bool *is_named = NEW(arena, bool, count);
    for (int r = 0; r < count; r++)
        is_named[r] = graph_in_degree(&graph, r) && !(estimate->routines.at[r].entries > 0) &&
                      !estimate->analysis->flow.is_addressed[r] &&
                      !component_is_cyclic(&graph, &components, components.of[r]);
    return is_named;
}

static void observe(void *evidence, Partial *partial, Sightings *out)
{
    const Carrier *carrier = evidence;
    const bool *is_named = find_named_only(out->arena, carrier->estimate);
    for (int r = 0; r < carrier->measured->routines.count; r++) {
        const Version *old = &carrier->versions[r];
        out->routines[r].is_stale = carrier->measured->routines.at[r].stale;
        if (!old->outline)
            continue;
        out->routines[r].basis = BASIS_CARRIED;
        out->routines[r].calls_are = is_named[r] ? CALLS_THEN : CALLS_EXACT;
        out->routines[r].calls = (double)old->totals[ENTRY_WIRE];
        observe_blocks(carrier, partial, r, out);
    }
}

ProgramProfile profile_carry(Arena *arena, const ProgramProfile *measured, const Counts *counts,
                             const ProgramProfile *estimate)
{
    Arena scratch = {0};
    int count = measured->routines.count;
    ProgramProfile start = program_profile_copy(&scratch, estimate);
    bool *is_settled = NEW(&scratch, bool, count);
    for (int r = 0; r < count; r++) {
        const RoutineProfile *routine = &measured->routines.at[r];
        is_settled[r] = !routine->stale && !lacks_counts(routine);
        start.routines.at[r].entries *= routine->stale; /* any other root would have counts */
    }
    Carrier carrier = {measured, &start, find_versions(&scratch, measured, counts)};
    Observer observer = {observe, &carrier, ROUNDS, WEIGHING_OF_COUNTS, false, 0};
    ProgramProfile program =
        partial_profile(arena, &start, measured->runs, measured, is_settled, &observer);
    for (int r = 0; r < count; r++)
        if (!(program.routines.at[r].invocations > 0) && !program.routines.at[r].stale)
            program.routines.at[r] = measured->routines.at[r];
    program.warnings = measured->warnings;
    program.traces = measured->traces;
    arena_free(&scratch);
    return program;
}
