/* From callers to callees, a function is solved once for each set of values that it is called with,
 * and its profile is the mean of those, weighted by the calls. So f(10) and f(1000) run a loop 1010
 * times between them. In a recursion that is not seen to end, the calls that close a cycle pass
 * only what they pass whoever called them. */
#include "estimate/bindings.h"

#include "base/heap.h"
#include "estimate/recursion.h"

#include <math.h>

#define MOST_INSTANCES 12 /* of one function; the lighter ones count as calls that pass nothing */
#define MOST_UNROLLED 8   /* functions of one recursion */
/* The share of its calls that a function is given from callers that no estimate sees, such as
 * exception handlers, so that what the others pass proves nothing. */
#define UNSEEN 1e-12

typedef struct {
    Instances instances;
    double unbound;    /* calls that pass nothing */
    Instances closing; /* from the calls that close a cycle, as first solved */
    bool has_unseen_calls;
} Callee;

typedef struct {
    Arena *arena, *scratch;
    Binder binder;
    ProgramProfile *program;
    Callee *callees;
    int *place;  /* by routine: among the nodes of the components */
    Map numbers; /* from an instance's key */
} Walk;

static void add_instance(Walk *walk, Instance instance)
{
    Callee *callee = &walk->callees[instance.routine];
    if (binding_is_empty(&instance.binding)) {
        callee->unbound += instance.calls;
        return;
    }
    int *number = map_slot(walk->scratch, &walk->numbers, NULL, instance_key(&instance));
    if (*number >= 0) {
        callee->instances.at[*number].calls += instance.calls;
        return;
    }
    *number = callee->instances.count;
    PUSH(walk->scratch, callee->instances, instance);
}

/* Hands on the calls of a solved instance to the routines from place `first` on. */
static void pass_on(Walk *walk, const Instance *instance, const bool *possible, int first)
{
    const Function *fn = walk->program->routines.at[instance->routine].fn;
    FOR_OUT (a, &walk->binder.calls, instance->routine) {
        const Arc *arc = &walk->binder.shares.at[a];
        if (walk->place[arc->callee] < first || !possible[fn->nodes[fn->calls[arc->call]].block])
            continue;
        Instance called =
            instance->calls > 0 ? instance_called(&walk->binder, instance, a) : (Instance){0};
        if (called.calls > 0)
            add_instance(walk, called);
        else
            walk->callees[arc->callee].has_unseen_calls = true;
    }
}

/* The heaviest instances of a routine, and last the one that is told nothing, if there is one. */
static Instances heaviest(Arena *arena, const Walk *walk, int r)
{
    const Callee *callee = &walk->callees[r];
    int count = callee->instances.count;
    double *calls = NEW(arena, double, count), unbound = callee->unbound;
    for (int i = 0; i < count; i++)
        calls[i] = callee->instances.at[i].calls;
    const int *order = rank_descending(arena, calls, count);
    Instances kept = {0};
    for (int i = 0; i < count; i++) {
        if (i < MOST_INSTANCES)
            PUSH(arena, kept, callee->instances.at[order[i]]);
        else
            unbound += calls[order[i]];
    }
    if (unbound > 0)
        PUSH(arena, kept, (Instance){.routine = r, .calls = unbound});
    for (int i = 0; i < kept.count; i++)
        instance_assume(&walk->binder, &kept.at[i]);
    return kept;
}

static void add_scaled(double *sums, const double *values, int count, double share)
{
    for (int i = 0; i < count; i++)
        sums[i] += share * values[i];
}

/* A mean of instances, while it is being summed. */
typedef struct {
    Profile profile;
    bool *is_reached; /* by edge: an instance can reach its source, and has set its probability */
    const uint8_t *unbound; /* by edge: its evidence if callers pass nothing */
} Mean;

static void add_to_mean(Mean *mean, const Function *fn, const Profile *part, const bool *possible,
                        double share)
{
    Profile *sum = &mean->profile;
    add_scaled(sum->block, part->block, fn->cfg.node_count, share);
    add_scaled(sum->edge, part->edge, fn->cfg.edge_count, share);
    add_scaled(sum->call, part->call, fn->call_count, share);
    sum->capped |= part->capped && share > UNSEEN;
    sum->approximate |= part->approximate && share > UNSEEN;
    for (int e = 0; e < fn->cfg.edge_count; e++) {
        if (!possible[fn->cfg.edges[e].from])
            continue;
        /* A mean of proved values is not proved, as its weights are estimates. */
        Evidence evidence = part->evidence[e];
        if (mean->is_reached[e] && share <= UNSEEN && evidence < EVIDENCE_SUPPOSED)
            evidence = EVIDENCE_SUPPOSED;
        bool is_by_values = evidence == EVIDENCE_PROVED ||
                            (evidence == EVIDENCE_STATED && mean->unbound[e] != EVIDENCE_STATED);
        bool mixes_proof = sum->evidence[e] == EVIDENCE_PROVED && evidence > EVIDENCE_PROVED;
        if (mean->is_reached[e] && (is_by_values || mixes_proof) &&
            part->probability[e] != sum->probability[e])
            evidence = EVIDENCE_SUPPOSED;
        if (!mean->is_reached[e] || evidence < sum->evidence[e])
            sum->evidence[e] = evidence;
        sum->probability[e] = part->probability[e];
        mean->is_reached[e] = true;
    }
}

/* Gives a routine the mean of those solved instances that are its own, and hands on their calls. */
static void settle(Arena *scratch, Walk *walk, int r, Instances instances, int first)
{
    RoutineProfile *routine = &walk->program->routines.at[r];
    const Function *fn = routine->fn;
    const Profile unbound = routine->profile;
    double total = 0;
    bool is_bound = false;
    for (const Instance *part = instances.at; part < instances.at + instances.count; part++) {
        total += part->routine == r ? part->calls : 0;
        is_bound |= part->routine == r && !binding_is_empty(&part->binding);
    }
    Mean mean = {0};
    if (is_bound) {
        mean = (Mean){profile_make(walk->arena, fn), NEW(scratch, bool, fn->cfg.edge_count),
                      unbound.evidence};
        mean.profile.probability = COPY(walk->arena, unbound.probability, fn->cfg.edge_count);
        mean.profile.evidence = COPY(walk->arena, unbound.evidence, fn->cfg.edge_count);
        mean.profile.fact = unbound.fact;
        mean.profile.returned = mean.profile.call;
        mean.profile.sizes = instances_call_sizes(walk->arena, &walk->binder, instances, r);
    }
    for (const Instance *part = instances.at; part < instances.at + instances.count; part++) {
        if (part->routine != r)
            continue;
        const bool *possible = blocks_possible(scratch, fn, &part->profile);
        pass_on(walk, part, possible, first);
        if (is_bound)
            add_to_mean(&mean, fn, &part->profile, possible, part->calls / total);
    }
    for (int e = 0; is_bound && e < fn->cfg.edge_count; e++)
        if (mean.profile.block[fn->cfg.edges[e].from] > 0)
            mean.profile.probability[e] =
                fmin(mean.profile.edge[e] / mean.profile.block[fn->cfg.edges[e].from], 1);
    routine->profile = is_bound ? mean.profile : unbound;
}

static double total_calls(Instances instances)
{
    double total = 0;
    for (int i = 0; i < instances.count; i++)
        total += instances.at[i].calls;
    return total;
}

static Instance unbound_instance(const Walk *walk, int r, double calls)
{
    return (Instance){
        .routine = r, .calls = calls, .profile = walk->binder.unbound->routines.at[r].profile};
}

/* The calls that close a cycle keep the part of all calls that they had when first solved. */
static void add_closing_calls(Walk *walk, int r)
{
    const Callee *callee = &walk->callees[r];
    double closing = total_calls(callee->closing),
           others = walk->binder.unbound->routines.at[r].invocations - closing;
    double scale = others > 0 ? (total_calls(callee->instances) + callee->unbound) / others : 1;
    for (int i = 0; i < callee->closing.count; i++) {
        Instance instance = callee->closing.at[i];
        instance.calls *= scale;
        if (instance.calls > 0)
            add_instance(walk, instance);
    }
}

static void bind_routine(Walk *walk, int r)
{
    Arena scratch = {0};
    add_closing_calls(walk, r);
    Instances instances = heaviest(&scratch, walk, r);
    for (int i = 0; i < instances.count; i++)
        instances.at[i].profile =
            instance_solve(&scratch, &walk->binder, &instances.at[i], walk->binder.facts.doubt);
    if (walk->callees[r].has_unseen_calls)
        PUSH(&scratch, instances, unbound_instance(walk, r, total_calls(instances) * UNSEEN));
    settle(&scratch, walk, r, instances, walk->place[r] + 1);
    arena_free(&scratch);
}

static bool bind_by_depth(Walk *walk, const int *members, int count)
{
    Arena scratch = {0};
    Instances entering = {0};
    for (int i = 0; i < count; i++) {
        Instances own = heaviest(&scratch, walk, members[i]);
        for (int k = 0; k < own.count; k++)
            PUSH(&scratch, entering, own.at[k]);
    }
    Instances all = recursion_unroll(&scratch, &walk->binder, entering);
    bool ends = all.count > 0;
    for (int i = 0; ends && i < count; i++)
        PUSH(&scratch, all, unbound_instance(walk, members[i], total_calls(entering) * UNSEEN));
    for (int i = 0; ends && i < count; i++) {
        settle(&scratch, walk, members[i], all, walk->place[members[count - 1]] + 1);
        walk->program->routines.at[members[i]].has_depth = true;
    }
    arena_free(&scratch);
    return ends;
}

static void find_closing_calls(Walk *walk, int r)
{
    const Binder *binder = &walk->binder;
    Instance caller = unbound_instance(walk, r, 1);
    FOR_OUT (a, &binder->calls, r) {
        Callee *callee = &walk->callees[binder->shares.at[a].callee];
        if (walk->place[binder->shares.at[a].callee] > walk->place[r])
            continue;
        Instance called = instance_called(binder, &caller, a);
        called.calls = binder->unbound->arcs.at[a].count;
        PUSH(walk->scratch, callee->closing, called);
        callee->has_unseen_calls = true;
    }
}

ProgramProfile bindings_apply(Arena *arena, const ProgramProfile *solved, Arcs shares, Facts facts)
{
    Arena scratch = {0};
    ProgramProfile program = program_profile_copy(arena, solved);
    int count = program.routines.count;
    Walk walk = {.arena = arena,
                 .scratch = &scratch,
                 .binder = {.unbound = solved,
                            .facts = facts,
                            .shares = shares,
                            .calls = arcs_graph(&scratch, count, shares)},
                 .program = &program,
                 .callees = NEW(&scratch, Callee, count),
                 .place = NEW(&scratch, int, count)};
    Binder *binder = &walk.binder;
    const Components *components = &binder->components;
    binder->components = graph_components(&scratch, &binder->calls);
    binder->inputs = inputs_find(&scratch, solved->analysis, shares, &binder->calls, components);
    for (int r = 0; r < count; r++) {
        walk.place[components->nodes[r]] = r;
        walk.callees[r].unbound = program.routines.at[r].entries;
        walk.callees[r].has_unseen_calls = solved->analysis->flow.is_addressed[r];
    }

    for (int c = 0; c < components->count; c++) {
        const int *members = &components->nodes[components->first[c]];
        int size = components->first[c + 1] - components->first[c];
        if (component_is_cyclic(&binder->calls, components, c) && size <= MOST_UNROLLED &&
            !facts.only_proved && bind_by_depth(&walk, members, size))
            continue;
        for (int i = 0; i < size; i++)
            find_closing_calls(&walk, members[i]);
        for (int i = 0; i < size; i++)
            bind_routine(&walk, members[i]);
    }
    arena_free(&scratch);
    return program;
}
