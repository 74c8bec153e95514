/* A call, a test or a store runs as often as its statement, unless it was duplicated. Other
 * instructions move more freely, and are trusted less. Two kinds of move mislead by a whole trip
 * count, and are looked for: out of a loop, and into a vector or an unrolled body. */
#include "cost/witnesses.h"

#include "analysis/analysis.h"
#include "graph/flow.h"

#include <math.h>
#include <stdlib.h>

#define FIXED_WEIGHT 4 /* of an instruction that cannot be run on speculation; others have 1 */
#define LOOP_TEST_WEIGHT 0.9 /* its first run is dropped where it is known to hold */

/* A loop of the source, within one frame; or a recursion that became one. */
typedef struct {
    int parent;
    int depth; /* the deepest that its code lies in the machine's loops */
} SourceLoop;

typedef struct {
    Arena *arena;
    const Bodies *bodies;
    const LinkedBody *body;
    int *depth; /* by block */
    VECTOR(SourceLoop) loops;
    int *first_loop; /* by frame: where its routine's loops start in `loops` */
    int *around;     /* by frame: the loop that all of it is in, or -1 */
} Finder;

/* A witness, and the block of the source that it is from. */
typedef struct {
    int64_t source;
    const MachineRun *run;
    const Node *statement;
} Candidate;

static const Loops *loops_of(const Finder *in, int frame)
{
    return &in->bodies->program->analysis->functions[in->body->frames[frame].routine].cfg.loops;
}

static int site_loop(const Finder *in, int site)
{
    int frame = in->body->code->sites.at[site].frame;
    const Node *statement = site_statement(in->body, site);
    int loop = statement ? loops_of(in, frame)->of[statement->block] : -1;
    return loop < 0 ? in->around[frame] : in->first_loop[frame] + loop;
}

static int *machine_depths(Arena *arena, const Graph *cfg)
{
    int *depth = NEW(arena, int, cfg->node_count);
    Search search = graph_search(arena, cfg);
    Dominators dominators = dominators_find(arena, cfg, &search);
    Loops loops = loops_find(arena, cfg, &search, &dominators);
    Components components = graph_components(arena, cfg);
    for (int b = 0; b < cfg->node_count; b++) {
        int c = components.of[b];
        depth[b] = loops.of[b] >= 0 ? loops_depth(&loops, b)
                                    : components.first[c + 1] - components.first[c] > 1;
    }
    return depth;
}

static void find_loops(Finder *in)
{
    const MachineBody *code = in->body->code;
    for (int f = 0; f < code->frames.count; f++) {
        in->first_loop[f] = in->loops.count;
        in->around[f] = f ? site_loop(in, code->frames.at[f].site) : -1;
        if (in->body->frames[f].repeats > 1) {
            PUSH(in->arena, in->loops, (SourceLoop){in->around[f], 0});
            in->around[f] = in->first_loop[f]++;
        }
        for (int l = 0; in->body->frames[f].routine >= 0 && l < loops_of(in, f)->count; l++) {
            int parent = loops_of(in, f)->at[l].parent;
            PUSH(in->arena, in->loops,
                 (SourceLoop){parent < 0 ? in->around[f] : in->first_loop[f] + parent, 0});
        }
    }
    in->depth = in->loops.count ? machine_depths(in->arena, &code->cfg) : NULL;
    for (const MachineRun *run = code->runs.at; run < code->runs.at + code->runs.count; run++) {
        int loop = run->copies ? site_loop(in, run->site) : -1;
        if (loop >= 0 && in->loops.at[loop].depth < in->depth[run->block])
            in->loops.at[loop].depth = in->depth[run->block];
    }
}

/* Whether it lies outside the machine's loop for its source's, or there is no such loop. */
static bool has_left_loop(const Finder *in, const MachineRun *run)
{
    int loop = site_loop(in, run->site);
    if (loop < 0)
        return false;
    const SourceLoop *source = &in->loops.at[loop];
    return in->depth[run->block] < source->depth ||
           source->depth <= (source->parent < 0 ? 0 : in->loops.at[source->parent].depth);
}

static double site_frequency(const Finder *in, int s)
{
    const MachineSite *site = &in->body->code->sites.at[s];
    const RoutineProfile *routine = frame_routine(in->bodies, in->body, site->frame);
    double sum = 0;
    const Node *last = NULL;
    for (int i = site->first; i < site->first + site->count; i++) {
        const Node *node = in->body->statements[i];
        if (node && node->op == OP_CALL)
            sum += routine->profile.call[node->number];
        else if (node && (!last || last->block != node->block))
            sum += routine->profile.block[node->block];
        last = node;
    }
    return fmin(sum * in->body->frames[site->frame].frequency, FLOW_MAX);
}

static int by_source(const void *a, const void *b)
{
    const Candidate *left = a, *right = b;
    if (left->source != right->source)
        return left->source < right->source ? -1 : 1;
    if (left->run->copies != right->run->copies)
        return left->run->copies < right->run->copies ? -1 : 1;
    return (left->run > right->run) - (left->run < right->run);
}

static double stored_bytes(const Function *fn, const Node *node)
{
    return node && node->op == OP_STORE ? node_operand(fn, node, 0)->size : 0;
}

/* How many runs of one source block these do together. Stores are the surest sign, taken over the
 * whole block, since neighbouring ones may have been merged. */
static double group_copies(const Finder *in, const Candidate *group, int count)
{
    const MachineBody *code = in->body->code;
    if (group[count - 1].run->copies == 1 || site_loop(in, group->run->site) < 0)
        return 1;
    const Function *fn =
        frame_routine(in->bodies, in->body, code->sites.at[group->run->site].frame)->fn;
    double emitted = 0, written = 0;
    for (int i = 0; i < count; i++) {
        const MachineSite *site = &code->sites.at[group[i].run->site];
        for (int s = site->first; s < site->first + site->count; s++)
            emitted += group[i].run->copies * stored_bytes(fn, in->body->statements[s]);
    }
    const Candidate *median = &group[count >> 1];
    if (!emitted)
        return median->run->copies;
    FOR_STATEMENTS (node, fn, group->statement->block)
        written += stored_bytes(fn, node);
    return fmax(floor(emitted / fmax(written, 1)), 1);
}

static double weight_of(const Finder *in, const Candidate *candidate, double copies)
{
    const Node *node = candidate->statement;
    int frame = in->body->code->sites.at[candidate->run->site].frame;
    if (node->op == OP_IF && loops_is_head(loops_of(in, frame), node->block))
        return LOOP_TEST_WEIGHT;
    if (node->op == OP_CALL ? !(node->flags & NODE_PURE) : op_info[node->op].kind == CLASS_CONTROL)
        return FIXED_WEIGHT;
    if (copies == 1 && has_left_loop(in, candidate->run))
        return 0;
    return node->op == OP_STORE || node->op == OP_CALL ? FIXED_WEIGHT : 1;
}

/* In a loop that does several passes at once, the counting and the test are still done once. */
static void widen_loop(const Finder *in, Witness *witnesses, int count)
{
    const Graph *cfg = &in->body->code->cfg;
    int block = witnesses->block, wide = 0, narrow = 0;
    bool is_loop = false;
    FOR_OUT (e, cfg, block)
        is_loop |= cfg->edges[e].to == block;
    const Witness *widest = witnesses;
    for (int w = 0; w < count; w++) {
        int op = site_statement(in->body, witnesses[w].site)->op;
        widest = witnesses[w].copies > widest->copies ? &witnesses[w] : widest;
        wide += witnesses[w].copies > 1;
        narrow += witnesses[w].copies == 1 && op != OP_IF && op != OP_ADD && op != OP_SUB;
    }
    for (int w = 0; is_loop && wide > narrow && w < count; w++)
        if (witnesses[w].copies == 1 &&
            site_loop(in, witnesses[w].site) == site_loop(in, widest->site))
            witnesses[w].copies = widest->copies;
}

/* Beside its loop's test, the code of a condition has been made to run on every pass, as `cmov` is.
 */
static void discount_converted(const Finder *in, Witness *witnesses, int count)
{
    int loop = -1;
    for (int w = 0; w < count; w++)
        loop = witnesses[w].weight == LOOP_TEST_WEIGHT ? site_loop(in, witnesses[w].site) : loop;
    for (Witness *it = witnesses; loop >= 0 && it < witnesses + count; it++) {
        int frame = in->body->code->sites.at[it->site].frame,
            block = site_statement(in->body, it->site)->block;
        const CfgInfo *cfg =
            &in->bodies->program->analysis->functions[in->body->frames[frame].routine].cfg;
        if (it->weight < FIXED_WEIGHT && site_loop(in, it->site) == loop &&
            cfg->loops.of[block] >= 0 && !runs_on_every_pass(cfg, block, cfg->loops.of[block]))
            it->weight = 0;
    }
}

static void add_block(const Finder *in, Candidate *candidates, int count, Witnesses *witnesses)
{
    qsort(candidates, count, sizeof(Candidate), by_source);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && candidates[end].source == candidates[first].source)
            end++;
        double copies = group_copies(in, &candidates[first], end - first);
        for (const Candidate *at = &candidates[first]; at < &candidates[end]; at++)
            PUSH(in->arena, *witnesses,
                 (Witness){at->run->block, at->run->site,
                           at->statement->op == OP_CALL ? at->run->copies : copies,
                           weight_of(in, at, copies)});
    }
    widen_loop(in, &witnesses->at[witnesses->count - count], count);
    discount_converted(in, &witnesses->at[witnesses->count - count], count);
}

/* Whether the call is ever left by an exception or a longjmp. */
static bool throws(const RoutineProfile *routine, const Node *call)
{
    const Profile *profile = &routine->profile;
    bool does = profile->returned[call->number] < profile->call[call->number];
    FOR_OUT (e, &routine->fn->cfg, call->block)
        does |= !edge_is_ordinary(routine->fn, e) && profile->edge[e] > 0;
    return does;
}

/* Cleanups share their sites with the usual path, so only a call can tell whether they run. */
static const bool *find_throws(const Finder *in)
{
    const MachineBody *code = in->body->code;
    bool *found = NEW(in->arena, bool, code->cfg.node_count);
    for (const MachineCall *call = code->calls.at; call < code->calls.at + code->calls.count;
         call++) {
        const MachineSite *site = call->site < 0 ? NULL : &code->sites.at[call->site];
        found[call->block] = false;
        for (int i = 0; site && i < site->count; i++) {
            const Node *node = in->body->statements[site->first + i];
            found[call->block] |= node && node->op == OP_CALL &&
                                  throws(frame_routine(in->bodies, in->body, site->frame), node);
        }
    }
    return found;
}

MachineProblem witnesses_find(Arena *arena, const Bodies *bodies, const LinkedBody *body)
{
    const MachineBody *code = body->code;
    Finder in = {
        .arena = arena,
        .bodies = bodies,
        .body = body,
        .first_loop = NEW(arena, int, body->frame_count),
        .around = NEW(arena, int, body->frame_count),
    };
    find_loops(&in);
    double *frequency = NEW(arena, double, code->sites.count);
    for (int s = 0; s < code->sites.count; s++)
        frequency[s] = site_frequency(&in, s);

    MachineProblem problem = {code, .frequency = frequency, .throws = find_throws(&in),
                              .is_part = body->is_part};
    Candidate *candidates = NEW(arena, Candidate, code->runs.count);
    for (int r = 0, count = 0; r < code->runs.count; r++) {
        const MachineRun *run = &code->runs.at[r];
        const Node *statement = run->copies ? site_statement(body, run->site) : NULL;
        int frame = statement ? code->sites.at[run->site].frame : 0;
        if (statement && body->frames[frame].is_certain)
            candidates[count++] = (Candidate){map_pair(frame, statement->block), run, statement};
        if (count && (r + 1 == code->runs.count || run[1].block != run->block)) {
            add_block(&in, candidates, count, &problem.witnesses);
            count = 0;
        }
    }
    return problem;
}
