/* Every way to a block passes its dominators, so its frequency is the product of the ratios between
 * each and the next. Those in loops that are over by then are passed by. A ratio is put down to the
 * tests between the two that can turn control away, and at the head of a loop to its count. */
#include "cost/factors.h"

#include "cost/trips.h"

#include <math.h>

#define EXACT 1e-12 /* a ratio this near to 1 is no factor */

/* Tests in a row that each pass more than this are one factor. A guess tells less. */
#define MILD 0.9
#define MILD_GUESS 0.7

const Outline *outline_of(Outlines *outlines, int r)
{
    Arena *arena = outlines->text.arena = outlines->arena;
    const ProgramProfile *program = outlines->program;
    if (!outlines->of)
        outlines->of = NEW(arena, const Outline *, program->routines.count);
    if (!outlines->of[r]) {
        const FunctionAnalysis *analysis = &program->analysis->functions[r];
        Outline *outline = NEW(arena, Outline, 1);
        *outline = (Outline){program, r, branch_sites_find(arena, &outlines->text, analysis),
                             .grounds = loop_grounds(arena, program, r)};
        outline->loops = loop_sites_find(arena, &outlines->text, analysis, &outline->branches);
        outlines->of[r] = outline;
    }
    return outlines->of[r];
}

typedef struct {
    Arena *arena, *scratch;
    const Outline *outline;
    const RoutineProfile *routine;
    const CfgInfo *cfg;
    ChainFactors *factors;
    int block;    /* the last that the factors account for; -1 at the start */
    double runs;  /* their product */
    bool is_mild; /* the last of them is */
    int *region;  /* by block: the last block that it was found to lead to, or -1 */
} Walk;

static const CfgInfo *cfg_of(const Outline *outline)
{
    return &outline->program->analysis->functions[outline->routine].cfg;
}

static bool has_edge(Ints edges, int edge)
{
    for (int i = 0; i < edges.count; i++)
        if (edges.at[i] == edge)
            return true;
    return false;
}

ChainFactor edge_factor(const Outline *outline, int edge)
{
    const RoutineProfile *routine = &outline->program->routines.at[outline->routine];
    const Function *fn = routine->fn;
    int block = fn->cfg.edges[edge].from, number = outline->branches.of[block];
    ChainFactor factor = {
        FACTOR_BRANCH,    routine->profile.probability[edge], way_evidence(routine, edge),
        outline->routine, branch_location(fn, block),         .count = 1,
        .edge = edge,     .reached = edge_target(fn, edge)};
    if (number < 0 || !block_ending(fn, block, OP_IF) || !edge_is_ordinary(fn, edge))
        return factor;
    /* Where this edge only leads to the condition's next test, the other one settles it. */
    const BranchSite *site = &outline->branches.all.at[number];
    int other = other_edge(fn, edge);
    bool holds = has_edge(site->tests.holding, edge) || has_edge(site->tests.failing, other);
    if (holds || has_edge(site->tests.failing, edge) || has_edge(site->tests.holding, other)) {
        factor.branch = site;
        factor.holds = holds;
        factor.place = site->place;
    }
    return factor;
}

/* The blocks on the ways from the last one to `next`, without that. */
static Ints blocks_before(Walk *walk, int next)
{
    const Graph *graph = &walk->cfg->fn->cfg;
    Ints blocks = {0};
    for (int i = -1; i < blocks.count; i++) {
        int b = i < 0 ? next : blocks.at[i];
        FOR_IN (e, graph, b) {
            int from = graph->edges[e].from;
            if (b != walk->block && walk->region[from] != next &&
                walk->routine->profile.block[from] > 0 &&
                !dominates(&walk->cfg->dominators, next, from)) {
                walk->region[from] = next;
                PUSH(walk->scratch, blocks, from);
            }
        }
    }
    return blocks;
}

/* The flow that a block turns away from `next`. Sets `kept` to its heaviest edge that does not. */
static double flow_lost(const Walk *walk, int block, int next, int *kept)
{
    const Function *fn = walk->routine->fn;
    const double *flow = walk->routine->profile.edge;
    double lost = 0;
    *kept = -1;
    FOR_OUT (e, &fn->cfg, block) {
        int to = edge_target(fn, e);
        if (to != next && (walk->region[to] != next || to == walk->block))
            lost += flow[e];
        else if (*kept < 0 || flow[e] > flow[*kept])
            *kept = e;
    }
    return lost;
}

/* The tests between the last block and `next` that can lead elsewhere. */
static ChainFactor tests_before(Walk *walk, int next, double ratio)
{
    const Outline *outline = walk->outline;
    const Function *fn = walk->routine->fn;
    ChainFactor chief = {FACTOR_TESTS, .routine = outline->routine, .edge = -1,
                         .place = branch_location(fn, walk->block < 0 ? next : walk->block)};
    Evidence evidence = routine_evidence(walk->routine);
    Ints blocks = blocks_before(walk, next);
    Map counted = {0};
    double most = 0;
    for (const int *b = blocks.at; b < blocks.at + blocks.count; b++) {
        int kept, site = outline->branches.of[*b];
        double lost = flow_lost(walk, *b, next, &kept);
        if (kept >= 0 && (!post_dominates(walk->cfg, next, *b) || lost > 0 || ratio > 1))
            evidence = evidence_join(evidence, way_evidence(walk->routine, kept));
        if (!(lost > 0) || kept < 0 || block_ways(fn, *b) < 2)
            continue;
        map_slot(walk->scratch, &counted, NULL, site >= 0 ? site : -1 - *b);
        if (lost > most) {
            most = lost;
            chief = edge_factor(outline, kept);
        }
    }
    chief.kind = ratio > 1 / MILD                  ? FACTOR_CYCLE
                 : counted.count == 1 && ratio < 1 ? FACTOR_BRANCH
                                                   : FACTOR_TESTS;
    chief.count = counted.count;
    chief.value = ratio;
    chief.evidence = evidence;
    chief.reached = next;
    return chief;
}

static void add_tests(Walk *walk, ChainFactor tests)
{
    bool is_mild = tests.value > (tests.evidence == EVIDENCE_GUESSED ? MILD_GUESS : MILD) &&
                   tests.kind != FACTOR_CYCLE;
    if (is_mild && walk->is_mild) {
        ChainFactor *last = &walk->factors->at[walk->factors->count - 1], before = *last;
        *last = before.value <= tests.value ? before : tests;
        last->kind = before.count + tests.count == 1 ? last->kind : FACTOR_TESTS;
        last->value = before.value * tests.value;
        last->count = before.count + tests.count;
        last->evidence = evidence_join(before.evidence, tests.evidence);
        last->reached = tests.reached;
    } else {
        PUSH(walk->arena, *walk->factors, tests);
    }
    walk->is_mild = is_mild;
}

static void arrive(Walk *walk, int next, double runs)
{
    if (fabs(runs / walk->runs - 1) > EXACT) {
        add_tests(walk, tests_before(walk, next, runs / walk->runs));
        walk->runs = runs;
    }
    walk->block = next;
}

/* Goes round a loop, as often as its body runs if that holds the target, or else as its head. */
static void go_round(Walk *walk, int loop, int target, bool is_for_body)
{
    const Outline *outline = walk->outline;
    const CfgInfo *cfg = walk->cfg;
    const Profile *profile = &walk->routine->profile;
    const LoopGround *ground = &outline->grounds[loop];
    const LoopSite *site = loop_site_of(outline->loops, loop);
    double runs = profile->block[cfg->loops.at[loop].head];
    const BranchSite *test = site && site->is_top_tested ? site->test : NULL;
    int body = test ? cfg->through[edge_target(cfg->fn, test->holds)] : -1;
    bool holds_target =
        test && (dominates(&cfg->dominators, body, target) ||
                 dominates(&cfg->dominators, edge_target(cfg->fn, test->holds), target));
    double entering = 0;
    for (int i = 0; test && i < test->tests.holding.count; i++)
        entering += profile->edge[test->tests.holding.at[i]];
    if ((holds_target || is_for_body) && entering > 0) {
        runs = entering;
        walk->block = test->tests.blocks.at[0];
    }
    PUSH(walk->arena, *walk->factors,
         (ChainFactor){FACTOR_LOOP, runs / walk->runs, ground->evidence, outline->routine,
                       site ? site->place : loop_location(cfg, loop), .loop = loop, .site = site,
                       .is_endless = ground->is_endless});
    walk->runs = runs;
    walk->is_mild = false;
}

/* Passes by the last blocks of a path if they lie on a cycle that is no loop, and is sure to be
 * left. */
static void skip_cycle(const Walk *walk, Ints *path)
{
    for (int i = path->count - 1; i >= 0; i--) {
        int b = path->at[i];
        if (block_arrivals(walk->cfg, &walk->routine->profile, b) <= walk->runs / MILD) {
            if (post_dominates(walk->cfg, b, path->at[path->count - 1]))
                path->count = i + 1;
            return;
        }
        if (loops_is_head(&walk->cfg->loops, b))
            return;
    }
}

static void walk_to(Arena *arena, const Outline *outline, int target, bool is_for_body,
                    ChainFactors *factors)
{
    Arena scratch = {0};
    const CfgInfo *cfg = cfg_of(outline);
    const RoutineProfile *routine = &outline->program->routines.at[outline->routine];
    const int *site_of = outline->branches.of;
    Walk walk = {
        arena,   &scratch, outline, routine, cfg,
        factors, -1,       1,       false,   arena_ints(&scratch, cfg->fn->cfg.node_count, -1)};
    Ints path = {0};
    for (int b = target; b >= 0; b = enclosing_dominator(cfg, b))
        PUSH(&scratch, path, b);
    while (path.count) {
        skip_cycle(&walk, &path);
        int b = path.at[--path.count];
        bool is_head = loops_is_head(&cfg->loops, b);
        /* The later tests of one condition, or those that a loop's count has taken in, are no
         * stops.
         */
        bool is_passed = walk.block >= 0 && b != target && !is_head &&
                         (dominates(&cfg->dominators, b, walk.block) ||
                          (site_of[b] >= 0 && site_of[b] == site_of[walk.block]));
        double arrivals = block_arrivals(cfg, &routine->profile, b);
        if (is_passed || !(arrivals > 0))
            continue;
        arrive(&walk, b, arrivals);
        if (is_head)
            go_round(&walk, cfg->loops.of[b], target, is_for_body && b == target);
    }
    if (!is_for_body)
        arrive(&walk, target, routine->profile.block[target]);
    arena_free(&scratch);
}

void factors_to_block(Arena *arena, const Outline *outline, int block, ChainFactors *factors)
{
    walk_to(arena, outline, block, false, factors);
}

void factors_to_body(Arena *arena, const Outline *outline, int loop, ChainFactors *factors)
{
    walk_to(arena, outline, cfg_of(outline)->loops.at[loop].head, true, factors);
}

void factors_to_arc(Arena *arena, const Outline *outline, int a, ChainFactors *factors)
{
    const ProgramProfile *program = outline->program;
    const RoutineProfile *caller = &program->routines.at[outline->routine];
    const Node *call = &caller->fn->nodes[caller->fn->calls[program->arcs.at[a].call]];
    double runs = caller->profile.block[call->block];
    if (runs > 0)
        factors_to_block(arena, outline, call->block, factors);
    PUSH(arena, *factors,
         (ChainFactor){FACTOR_CALL,
                       program->arcs.at[a].count / caller->invocations / (runs > 0 ? runs : 1),
                       target_evidence(program, a), outline->routine,
                       call->line ? node_location(caller->fn, call)
                                  : branch_location(caller->fn, call->block),
                       .arc = a});
}

double factors_product(ChainFactors factors)
{
    double product = 1;
    for (int i = 0; i < factors.count; i++)
        product *= factors.at[i].value;
    return product;
}
