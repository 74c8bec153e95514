/* One pass from callers to callees, without the calls that close a cycle. */
#include "estimate/correction/chains.h"

#include "estimate/frequencies.h"
#include "estimate/learned/context.h"
#include "ir/demangled.h"

#define FADE 0.8F
#define DISPATCH_WAYS 30 /* a switch with more may be an interpreter's */
#define LONGEST 30.0     /* the logarithm of a loop's passes */

/* A trait's two columns are neighbours. */
#define FOR_TRAITS(column)                                                                         \
    for (int column = COLUMN_guessed_loop; column < REGION_COLUMNS; column += 2)

typedef struct {
    const Flows *flows;
    const Regions *regions;
    RegionRow *rows;
    RegionRow *above; /* by routine: its traits' sums, each times the calls that bring it */
    double *calls;    /* by routine: those so far, */
    double *heaviest; /* and those of the heaviest site */
    double *chance;   /* by routine: of the likeliest chain to it */
    Map words;        /* to the column of their kind */
} Walk;

static void index_words(Arena *arena, Map *index)
{
    static const char *const lists[REGION_COLUMNS] = {
#define COLUMN(name)
#define TRAIT(name)
#define FADING(name, words) [COLUMN_##name] = (words),
#include "estimate/correction/columns.def"
#undef COLUMN
#undef TRAIT
#undef FADING
    };
    for (int column = 0; column < REGION_COLUMNS; column++) {
        Features words = {.arena = arena};
        for (const char *at = lists[column]; at && *at; at += strspn(at, " ")) {
            size_t length = strcspn(at, " ");
            feature_words(&words, "", "", arena_printf(arena, "%.*s", (int)length, at));
            *map_slot(arena, index, NULL, words.list.at[words.list.count - 1].hash) = column;
            at += length;
        }
    }
}

static void describe_name(const Walk *walk, int r)
{
    Arena arena = {0};
    NameParts name = name_parts(&arena, walk->flows->routines[r].routine->fn->name);
    Features words = {.arena = &arena};
    feature_words(&words, "", "", name.own);
    feature_words(&words, "", "", name.owner);
    for (int w = 0; w < words.list.count; w++) {
        int column = map_find(&walk->words, NULL, words.list.at[w].hash);
        for (int i = walk->regions->first[r]; column >= 0 && i < walk->regions->first[r + 1]; i++)
            walk->rows[i].at[column] = 1;
    }
    arena_free(&arena);
}

static void raise_to(float *column, double value)
{
    *column = fmaxf(*column, (float)value);
}

static void describe_exit(float *row, const ProgramProfile *program, int r, int block)
{
    const FunctionAnalysis *analysis = &program->analysis->functions[r];
    const Origins *origins = program->summary->origins;
    const Profile *profile = &program->routines.at[r].profile;
    int stay = staying_edge(&analysis->cfg, block);
    if (profile->evidence[stay] > EVIDENCE_GUESSED && analysis->tests.at[block].counts) {
        raise_to(&row[profile->evidence[stay] == EVIDENCE_STATED ? COLUMN_guessed_loop
                                                                 : COLUMN_known_loop],
                 1);
        return;
    }
    CanonicalCondition condition = canonical_of(analysis, block);
    OriginSet set =
        origins_of(origins, r, condition.left) | origins_of(origins, r, condition.right);
    for (int origin = 0; origin < ORIGIN_COUNT; origin++)
        raise_to(&row[COLUMN_from_input + 2 * origin],
                 origin_nearness(set, origin) / (double)NEAREST);
    raise_to(&row[COLUMN_formula_loop], test_formula(&analysis->tests, block) != NULL);
    raise_to(&row[COLUMN_option_loop], origins->routines[r].is_optional[block]);
}

static void describe_loop_kind(float *row, const RoutineFlow *flow, const FunctionContext *context,
                               int loop)
{
    const Loops *loops = &context->analysis->cfg.loops;
    const Graph *cfg = &context->fn->cfg;
    int head = loops->at[loop].head;
    double entries = head == 0;
    bool is_endless = context->main_ends[loop] > 0;
    FOR_IN (e, cfg, head) {
        if (!loop_contains(loops, loop, cfg->edges[e].from))
            entries += flow->block[cfg->edges[e].from] * flow->probability[e];
        is_endless |= flow->kept[e] < 1 - 0.1 / ENDLESS_PASSES;
    }
    /* A stated loop is described as a guessed one, but adds no doubt. */
    bool is_known = row[COLUMN_known_loop] > 0, is_stated = row[COLUMN_guessed_loop] > 0;
    row[COLUMN_endless_loop] = is_endless;
    row[COLUMN_guessed_loop] = !is_known && !is_endless;
    row[COLUMN_guesses] = !is_known && !is_stated;
    row[is_known || is_endless ? COLUMN_known_passes : COLUMN_guessed_passes] =
        (float)fmin(fmax(logarithm(flow->block[head]) - logarithm(entries), 0), LONGEST);
    row[COLUMN_reading_loop] = (float)context->loops[loop].body.reads / NEAREST;
    row[COLUMN_chain_loop] = loop_chain(context->analysis, loop).link != NULL;
}

/* The logarithm of the probability of the branches that lead from the function's entry to a block,
 * given the sums of its loops' traits. */
static float branches_to(const RoutineFlow *flow, int block, const float *loops)
{
    return fminf(logarithm(flow->block[block]) - loops[COLUMN_guessed_passes] -
                     loops[COLUMN_known_passes],
                 0);
}

/* By region: the sums of the traits of its loop and those around it, in the function. */
static RegionRow *describe_loops(Arena *arena, const Walk *walk, int r)
{
    const ProgramProfile *program = walk->flows->program;
    const FunctionAnalysis *analysis = &program->analysis->functions[r];
    const Loops *loops = &analysis->cfg.loops;
    RegionRow *rows = &walk->rows[walk->regions->first[r]];
    RegionRow *sums = NEW(arena, RegionRow, loops->count + 1);
    if (!loops->count)
        return sums;
    for (int b = 0; b < analysis->fn->cfg.node_count; b++)
        if (staying_edge(&analysis->cfg, b) >= 0)
            describe_exit(rows[loops->of[b] + 1].at, program, r, b);
    FunctionContext context = context_make(arena, analysis, program->summary);
    for (int l = loops->count - 1; l >= 0; l--) {
        describe_loop_kind(rows[l + 1].at, &walk->flows->routines[r], &context, l);
        for (int column = COLUMN_guessed_loop; column < COLUMN_dispatch; column += 2)
            sums[l + 1].at[column] =
                sums[loops->at[l].parent + 1].at[column] + rows[l + 1].at[column];
    }
    return sums;
}

static void pass_to_callee(const Walk *walk, int r, int edge, const float *loops)
{
    const Flows *flows = walk->flows;
    const RoutineFlow *flow = &flows->routines[r];
    const Arc *share = &flows->program->shares.at[flows->calls.arc[edge]];
    int block = flows->site[edge], callee = share->callee;
    double calls = flows->invocations[r + 1] * flows->calls.weight[edge];
    walk->heaviest[callee] = fmax(walk->heaviest[callee], calls);
    if (closes_cycle(&flows->calls, edge) || calls <= 0)
        return;

    const float *own = walk->rows[region_of(walk->regions, flows, r, block)].at;
    const float *called = walk->rows[walk->regions->first[callee]].at;
    RegionRow step = {0};
    FOR_TRAITS(column)
    step.at[column] = column < COLUMN_dispatch ? loops[column] : own[column];
    step.at[COLUMN_branches] = branches_to(flow, block, loops);
    step.at[COLUMN_call] = 1;
    step.at[COLUMN_indirect_call] = flow->routine->callees[share->call] < 0;
    step.at[COLUMN_target_share] = logarithm(fmin(share->count, 1));
    step.at[COLUMN_guesses] -=
        step.at[COLUMN_target_share] + (flow->guessed.count ? step.at[COLUMN_branches] : 0);
    if (flows->calls.components.of[callee + 1] != flows->calls.components.of[r + 1]) {
        step.at[COLUMN_recursion] = called[COLUMN_recursion_size] > 0;
        step.at[COLUMN_gain] = called[COLUMN_recursion_gain];
        step.at[COLUMN_members] = called[COLUMN_recursion_size];
        step.at[COLUMN_guesses] += step.at[COLUMN_recursion];
    }

    walk->calls[callee] += calls;
    float part = (float)(calls / walk->calls[callee]), *mean = walk->above[callee].at;
    FOR_TRAITS(column)
    {
        float sum =
            step.at[column] + (column < COLUMN_dispatch ? 1 : FADE) * walk->above[r].at[column];
        mean[column] += part * (sum - mean[column]);
    }
    double runs = flow->block[block];
    walk->chance[callee] =
        fmax(walk->chance[callee],
             walk->chance[r] * fmin(2 * runs / (1 + runs), 1) * sqrt(fmin(share->count, 1)));
}

static void describe_routine(const Walk *walk, int r)
{
    Arena arena = {0};
    const Flows *flows = walk->flows;
    const RoutineFlow *flow = &flows->routines[r];
    const Loops *loops = &flows->program->analysis->functions[r].cfg.loops;
    describe_name(walk, r);
    const RegionRow *sums = describe_loops(&arena, walk, r);
    for (int l = -1; l < loops->count; l++) {
        float *row = walk->rows[walk->regions->first[r] + l + 1].at;
        row[COLUMN_dispatch] = fmaxf(
            row[COLUMN_ways_in_loop] + row[COLUMN_ways_outside] - logarithm(DISPATCH_WAYS), 0);
        row[COLUMN_branches] = l < 0 ? 0 : branches_to(flow, loops->at[l].head, sums[l + 1].at);
        FOR_TRAITS(column)
        row[column + 1] = walk->above[r].at[column] + sums[l + 1].at[column];
        row[COLUMN_branches_above] += row[COLUMN_branches];
        row[COLUMN_guesses_above] -= flow->guessed.count ? row[COLUMN_branches] : 0;
        row[COLUMN_chance_of_running] = logarithm(walk->chance[r]);
    }
    FOR_OUT (e, &flows->calls.graph, r + 1)
        pass_to_callee(walk, r, e, sums[loops->of[flows->site[e]] + 1].at);
    arena_free(&arena);
}

/* In the first region of each member. */
static void describe_recursion(const Walk *walk, const Recursion *recursion)
{
    const CallGraph *calls = &walk->flows->calls;
    const int *first = &calls->components.first[recursion->component];
    for (int i = first[0]; i < first[1]; i++) {
        int v = calls->components.nodes[i], closing = 0;
        const Loops *loops = &walk->flows->program->analysis->functions[v - 1].cfg.loops;
        float *row = walk->rows[walk->regions->first[v - 1]].at;
        row[COLUMN_recursion_size] = 1 + logarithm(first[1] - first[0]);
        row[COLUMN_recursion_gain] = fminf(fmaxf(logarithm(recursion->gain) + 2, 0), 6);
        FOR_IN (e, &calls->graph, v) {
            closing += closes_cycle(calls, e);
            if (calls->graph.edges[e].from != v)
                continue;
            row[COLUMN_calls_itself] = 1;
            raise_to(&row[COLUMN_calls_itself_in_loop], loops->of[walk->flows->site[e]] >= 0);
        }
        row[COLUMN_closing_calls] = logarithm(1 + closing);
        for (int l = 1; l <= loops->count; l++)
            memcpy(&walk->rows[walk->regions->first[v - 1] + l].at[COLUMN_recursion_size],
                   &row[COLUMN_recursion_size],
                   (COLUMN_calls_itself_in_loop + 1 - COLUMN_recursion_size) * sizeof *row);
    }
}

void describe_chains(const Flows *flows, const Regions *regions, RegionRow *rows)
{
    Arena arena = {0};
    int count = flows->program->routines.count;
    Walk walk = {.flows = flows,
                 .regions = regions,
                 .rows = rows,
                 .above = NEW(&arena, RegionRow, count),
                 .calls = NEW(&arena, double, count),
                 .heaviest = NEW(&arena, double, count),
                 .chance = NEW(&arena, double, count)};
    index_words(&arena, &walk.words);
    FOR_OUT (e, &flows->calls.graph, 0) {
        int root = flows->calls.graph.edges[e].to - 1;
        walk.calls[root] = walk.chance[root] = flows->calls.weight[e];
    }
    for (int i = 0; i < flows->recursions.count; i++)
        describe_recursion(&walk, &flows->recursions.at[i]);
    for (const int *v = flows->calls.components.nodes; v <= flows->calls.components.nodes + count;
         v++)
        if (*v > 0 && flows->routines[*v - 1].block)
            describe_routine(&walk, *v - 1);
    for (int i = 0; i < regions->count; i++) {
        int r = regions->routine[i];
        rows[i].at[COLUMN_main_caller] =
            walk.heaviest[r] > 0 ? (float)(walk.heaviest[r] / flows->invocations[r + 1]) : 0;
    }
    arena_free(&arena);
}
