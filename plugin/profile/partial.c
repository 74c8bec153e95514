/* A round goes up the call graph and down again. On the way up, each routine is fitted to its own
 * observations and to the calls that its callees ask for, and then asks its callers for the calls
 * that it needs. On the way down, it is fitted to the calls that it gets. An observation that spans
 * routines, such as a line of a template, is shared out as their flows stand.
 *
 * A routine of which nothing is seen or asked keeps the estimate's frequencies for each call. */
#include "profile/partial.h"

#include "base/text.h"
#include "graph/flow.h"
#include "profile/inlined.h"
#include "profile/partial_state.h"

#include <math.h>

#define LEAST_TARGET 1e-4 /* share of an indirect call, likewise */
#define PINNED 1e4        /* a trust that nothing overrules */
#define CALLERS_TRUST 1.5 /* over that in one line's count */
#define CALLEE_TRUST 0.1
#define SHARED_TRUST 0.2 /* a factor, for an observation that spans routines */
#define LEAST_WORK 0.05  /* instructions: the weight of a guess at how often a routine is called */
#define MOST_WORK 200
#define ESTIMATE_WORK 5 /* how hard the branches of a routine without samples hold */
#define SLACK 0.15      /* how far the calls that samples suggest give way to those made */

/* A library calls back any number of times; an indirect call has one target at a time. */
static bool is_callback(const Partial *in, const Arc *arc)
{
    const Function *fn = estimated(in, arc->caller)->fn;
    return !is_direct(in, arc) && call_symbol(fn, &fn->nodes[fn->calls[arc->call]]);
}

static int site_wire(const Circulation *circulation, int call)
{
    return circulation->of_statement[circulation->fn->calls[call]];
}

static double site_runs(const Partial *in, const Arc *arc)
{
    const State *caller = &in->states[arc->caller];
    return caller->circulation
               ? caller->circulation->flow[site_wire(caller->circulation, arc->call)]
               : fmin(caller->calls * caller->shape->profile.call[arc->call], FLOW_MAX);
}

/* A recursion that nothing was seen of is left out until the end, lest it grow with each round. */
static double arc_calls(const Partial *in, int a)
{
    const Arc *arc = &in->arcs.at[a];
    if (!in->reaches[a] ||
        (in->place[arc->callee] <= in->place[arc->caller] && !is_covered(in, arc->callee)))
        return 0;
    return fmin(site_runs(in, arc) * arc->count, FLOW_MAX);
}

static int site_end(const Partial *in, int first)
{
    const Arc *arcs = in->arcs.at;
    int end = first;
    while (end < in->arcs.count && arcs[end].caller == arcs[first].caller &&
           arcs[end].call == arcs[first].call)
        end++;
    return end;
}

#define FOR_SITES(first, end, in, r)                                                               \
    for (int first = (in)->graph.first_out[r], end;                                                \
         first < (in)->graph.first_out[(r) + 1] && (end = site_end(in, first)); first = end)

static void take_arcs(Partial *in, int r, const ProgramProfile *from, const Graph *graph)
{
    const RoutineProfile *routine = &from->routines.at[r];
    FOR_OUT (a, graph, r) {
        Arc arc = from->arcs.at[a];
        double runs = routine->invocations * routine->profile.call[arc.call];
        arc.count = is_direct(in, &arc) ? 1 : runs > 0 ? arc.count / runs : 0;
        if (!in->states[r].is_settled)
            arc.count = fmax(arc.count, LEAST_TARGET);
        PUSH(in->arena, in->arcs, arc);
    }
}

static void start(Partial *in, int runs, const ProgramProfile *counted, const bool *is_settled)
{
    int count = in->estimate->routines.count;
    in->states = NEW(in->arena, State, count);
    Graph guessed = arcs_graph(in->arena, count, in->estimate->arcs);
    Graph real = counted ? arcs_graph(in->arena, count, counted->arcs) : guessed;
    for (int r = 0; r < count; r++) {
        bool keeps = is_settled && is_settled[r];
        const RoutineProfile *shape = keeps ? &counted->routines.at[r] : estimated(in, r);
        in->states[r] = (State){.shape = shape,
                                .is_settled = keeps,
                                .calls = shape->invocations * (keeps ? 1 : runs),
                                .roots = estimated(in, r)->entries * runs};
        take_arcs(in, r, keeps ? counted : in->estimate, keeps ? &real : &guessed);
    }
    in->graph = arcs_graph(in->arena, count, in->arcs);
    in->reaches = arcs_reach_bodies(in->arena, in->estimate->code, in->arcs);
    in->order = graph_components(in->arena, &in->graph).nodes;
    in->place = NEW(in->arena, int, count);
    for (int i = 0; i < count; i++)
        in->place[in->order[i]] = i;
    in->asked = NEW(in->arena, ArcSeen, in->arcs.count);
}

static void set_calls(State *state, double calls)
{
    state->calls = fmin(state->circulation ? fmax(calls, DORMANT) : calls, FLOW_MAX);
    if (state->circulation)
        circulation_scale(state->circulation, state->calls);
}

const Circulation *partial_circulation(Partial *in, int r, double *probability)
{
    State *state = &in->states[r];
    if (!state->circulation && !state->is_settled) {
        state->circulation = NEW(in->arena, Circulation, 1);
        Profile odds = state->shape->profile;
        odds.probability = probability ? probability : odds.probability;
        *state->circulation =
            circulation_make(in->arena, &in->estimate->analysis->functions[r], &odds);
        set_calls(state, state->calls);
    }
    return state->circulation;
}

void partial_wake(Partial *in, int r)
{
    if (partial_circulation(in, r, NULL) && in->states[r].calls < 1)
        set_calls(&in->states[r], 1);
}

static double terms_sum(const Partial *in, const Summand *terms, int count)
{
    double sum = 0;
    for (const Summand *term = terms; term < terms + count; term++)
        sum += term->times * in->states[term->routine].circulation->flow[term->wire];
    return sum;
}

static void share_out(Partial *in, Arena *arena)
{
    for (int r = 0; r < in->graph.node_count; r++)
        in->states[r].own = (Observations){0};
    const Observations *all = &in->seen.observations;
    for (const Observation *seen = all->at; seen < all->at + all->count; seen++) {
        double sum = terms_sum(in, seen->terms, seen->count);
        for (int first = 0, end = 0; first < seen->count; first = end) {
            int r = seen->terms[first].routine;
            while (end < seen->count && seen->terms[end].routine == r)
                end++;
            Observation part = *seen;
            part.terms += first;
            part.count = end - first;
            if (part.count < seen->count && seen->value > 0) {
                part.value *= sum > 0 ? terms_sum(in, part.terms, part.count) / sum : 0;
                part.precision = seen->precision == SEEN_WORK ? SEEN_WORK : SEEN_ROUGHLY;
                part.trust *= SHARED_TRUST;
            }
            PUSH(arena, in->states[r].own, part);
        }
    }
}

static void observe_wire(Arena *arena, Observations *list, int r, int wire, ArcSeen seen)
{
    Summand *term = NEW(arena, Summand, 1);
    *term = (Summand){r, wire, seen.precision == SEEN_WORK ? seen.trust : 1};
    PUSH(arena, *list,
         (Observation){term, 1, seen.count * term->times, seen.precision, seen.trust});
}

/* What was seen of an arc comes before what its callee asks. */
static ArcSeen arc_wish(const Partial *in, int a)
{
    return in->seen.arcs[a].trust > 0 ? in->seen.arcs[a] : in->asked[a];
}

/* What the targets of an indirect call add up to. It may also leave the program, so counts that
 * fall far short of its runs tell nothing. */
static ArcSeen targets_wish(const Partial *in, int first, int end)
{
    ArcSeen sum = {.precision = in->observer->sample ? SEEN_WORK : SEEN_EXACTLY};
    for (int a = first; a < end; a++) {
        ArcSeen part = in->observer->sample ? arc_wish(in, a) : in->seen.arcs[a];
        sum.count += part.trust > 0 ? part.count : in->observer->sample ? arc_calls(in, a) : 0;
        sum.trust += part.count * part.trust;
    }
    bool tells = in->observer->sample || sum.count > site_runs(in, &in->arcs.at[first]) / 2;
    sum.trust = sum.count > 0 && tells ? sum.trust / sum.count : 0;
    return sum;
}

static void observe_sites(Partial *in, Arena *arena, int r, Observations *list)
{
    FOR_SITES (first, end, in, r) {
        const Arc *arc = &in->arcs.at[first];
        ArcSeen wish = is_direct(in, arc) ? arc_wish(in, first) : targets_wish(in, first, end);
        if (wish.trust > 0 && !is_callback(in, arc))
            observe_wire(arena, list, r, site_wire(partial_circulation(in, r, NULL), arc->call),
                         wish);
    }
}

/* The targets that ask for calls are served first, and the others share what is left. */
static void share_site(Partial *in, int first, int end)
{
    Arc *arcs = in->arcs.at;
    double runs = site_runs(in, &arcs[first]), asked = 0, others = 0;
    if (is_direct(in, &arcs[first]) || !(runs > 0))
        return;
    for (int a = first; a < end; a++) {
        if (arc_wish(in, a).trust > 0)
            asked += arcs[a].count = fmax(arc_wish(in, a).count, DORMANT * DORMANT) / runs;
        else
            others += arcs[a].count;
    }
    if (is_callback(in, &arcs[first]) || !(asked > 0))
        return;
    bool is_filled = asked > 1 || (in->observer->sample && !(others > 0));
    for (int a = first; a < end; a++) {
        if (arc_wish(in, a).trust > 0)
            arcs[a].count /= is_filled ? asked : 1;
        else if (others > 0)
            arcs[a].count *= fmax(1 - asked, DORMANT) / others;
    }
}

typedef struct {
    double direct, indirect, roots;
    double settled; /* the part of the first two that cannot change */
    bool is_sure;   /* all its callers are covered, and name it */
} Supply;

static Supply supply_of(const Partial *in, int r)
{
    Supply supply = {.roots = outside_calls(in, r)};
    supply.is_sure = shows_outside_calls(in, r) || !(supply.roots > 0);
    FOR_IN (a, &in->graph, r) {
        const Arc *arc = &in->arcs.at[a];
        *(is_direct(in, arc) ? &supply.direct : &supply.indirect) += arc_calls(in, a);
        supply.settled += in->states[arc->caller].is_settled ? arc_calls(in, a) : 0;
        supply.is_sure &=
            (is_direct(in, arc) && is_covered(in, arc->caller)) || arc_calls(in, a) < LEAST_RUNS;
    }
    return supply;
}

static double supply_total(Supply supply)
{
    return supply.direct + supply.indirect + supply.roots;
}

/* Work outside loops tells how often a routine is called. This is that of one call. */
static double telling_work(const Circulation *circulation, Observations list)
{
    double work = 0;
    for (const Observation *seen = list.at; seen < list.at + list.count; seen++)
        for (const Summand *term = seen->terms; term < seen->terms + seen->count; term++)
            if (!circulation->in_cycle[term->wire])
                work += circulation->flow[term->wire] * term->times *
                        (seen->precision == SEEN_WORK ? 1 : seen->trust);
    return work / circulation->flow[ENTRY_WIRE] + LEAST_WORK;
}

/* The work that was seen where no loop could account for it. */
static double loopless_work(const State *state)
{
    double work = 0;
    for (const Observation *seen = state->own.at; seen < state->own.at + state->own.count; seen++) {
        bool loops = false;
        for (int i = 0; i < seen->count; i++)
            loops |= state->circulation->in_cycle[seen->terms[i].wire];
        work += loops ? 0 : seen->value;
    }
    return work;
}

/* What is known of a routine's calls, apart from its own observations. */
static ArcSeen entry_wish(const Partial *in, int r, bool is_descending)
{
    const RoutineSeen *seen = &in->seen.routines[r];
    const State *state = &in->states[r];
    if (seen->calls_are == CALLS_EXACT)
        return (ArcSeen){seen->calls, PINNED, SEEN_EXACTLY, 0};
    Supply supply = supply_of(in, r);
    double made = fmax(supply_total(supply), seen->holds_work);
    /* Nothing but the start of a run calls these. */
    const Function *fn = state->shape->fn;
    bool is_start = in->observer->sample && !graph_in_degree(&in->graph, r) &&
                    (fn->flags & FN_CONSTRUCTOR || text_equal(fn->symbol, "main"));
    if (seen->calls_are == CALLS_THEN || is_start)
        return (ArcSeen){made, PINNED, SEEN_ROUGHLY, 0};
    if (!in->observer->is_work && state->own.count) {
        if (supply.is_sure)
            return (ArcSeen){fmax(supply.direct, seen->calls), CALLERS_TRUST, SEEN_EXACTLY, 0};
        return seen->calls > 0 ? (ArcSeen){seen->calls, CALLEE_TRUST, SEEN_ROUGHLY, 0}
                               : (ArcSeen){made, CALLEE_TRUST, SEEN_ROUGHLY, 0};
    }
    if (!is_descending && in->observer->is_work)
        return (ArcSeen){made, LEAST_WORK, SEEN_WORK, 0};
    if (!is_descending)
        return (ArcSeen){made, CALLEE_TRUST / 4, SEEN_ROUGHLY, 0};
    double misfit = state->weight * fabs(state->wanted - made);
    if (seen->holds_work && in->observer->sample && loopless_work(state) >= in->observer->sample &&
        misfit > fmax(2 * in->observer->sample, SLACK * state->weight * state->wanted))
        return (ArcSeen){made, fmin(state->weight, MOST_WORK) * SLACK, SEEN_WORK, 0};
    return (ArcSeen){fmax(made, DORMANT), PINNED, SEEN_ROUGHLY, 0};
}

/* Samples do not overrule what is proved or stated. The fit draws the way out of such a loop after
 * its passes, which is of no avail if the calls are fixed; then the passes must follow. */
static void observe_passes(Arena *arena, const Circulation *circulation, int r, Observations *list)
{
    for (int w = 0; w < circulation->wiring.wires.count; w++) {
        if (!circulation->is_firm[w] || circulation->prior[w] < DORMANT)
            continue;
        int edge = circulation->wiring.wires.at[w].index;
        int block = circulation->of_block[circulation->fn->cfg.edges[edge].from];
        double runs = circulation->flow[w] / circulation->prior[w];
        if (circulation->expected[block] > 1 && !circulation->in_cycle[block])
            observe_wire(arena, list, r, block, (ArcSeen){runs, PINNED, SEEN_ROUGHLY, 0});
    }
}

/* The fewer its samples, the more a routine keeps to the estimate. They never show an error. */
static Weighing weighing_of(const Partial *in, const State *state)
{
    Weighing weighing = in->observer->weighing;
    if (!in->observer->sample)
        return weighing;
    double samples = 0;
    for (int i = 0; i < state->own.count; i++)
        samples += state->own.at[i].value / in->observer->sample;
    weighing.estimate += ESTIMATE_WORK / (1 + samples);
    weighing.ends = weighing.returns;
    weighing.returns = 10 * PINNED;
    return weighing;
}

/* Returns whether anything was seen or asked of it. */
static bool fit_routine(Partial *in, int r, bool is_descending)
{
    State *state = &in->states[r];
    Arena arena = {0};
    Observations list = {COPY(&arena, state->own.at, state->own.count), state->own.count,
                         state->own.count};
    if (!state->is_settled && !state->is_whole)
        observe_sites(in, &arena, r, &list);
    const RoutineSeen *seen = &in->seen.routines[r];
    bool is_seen = seen->calls_are == CALLS_EXACT || (list.count && seen->calls_are != CALLS_THEN);
    if (state->is_settled || state->is_whole) {
        is_seen = true;
    } else if (!list.count) {
        double least = seen->calls_are == CALLS_AT_LEAST ? seen->calls : 0;
        set_calls(state, is_seen ? seen->calls : fmax(supply_total(supply_of(in, r)), least));
        state->weight = LEAST_WORK;
    } else {
        ArcSeen entry = entry_wish(in, r, is_descending);
        if (entry.trust == PINNED)
            set_calls(state, entry.count);
        for (int i = 0; seen->calls_are == CALLS_THEN && i < state->own.count; i++)
            list.at[i].value *= entry.count / seen->calls;
        Observations told = list;
        if (entry.trust == PINNED && in->observer->sample)
            observe_passes(&arena, state->circulation, r, &list);
        observe_wire(&arena, &list, r, ENTRY_WIRE, entry);
        state->is_whole = circulation_fit(state->circulation, list, weighing_of(in, state)) &&
                          !in->observer->is_work && seen->calls_are == CALLS_EXACT;
        set_calls(state,
                  entry.trust == PINNED ? entry.count : state->circulation->flow[ENTRY_WIRE]);
        state->weight = telling_work(state->circulation, told);
    }
    if (!state->is_settled)
        FOR_SITES (first, end, in, r)
            share_site(in, first, end);
    arena_free(&arena);
    return is_seen;
}

/* Where counts are exact, a routine's direct calls are too, and indirect ones bring the rest. */
static void ask_callers(Partial *in, int r, bool is_seen)
{
    State *state = &in->states[r];
    Supply supply = supply_of(in, r);
    bool is_counted = state->is_settled || in->seen.routines[r].calls_are == CALLS_EXACT;
    bool takes_rest = supply.indirect > 0 && (is_counted || !in->observer->sample);
    state->wanted = state->calls;
    double needed = fmax(state->wanted - supply.roots, 0);
    /* A function with no recorded work may yet have run, if it was optimised away. */
    is_seen &= !in->observer->is_work || in->observer->sample || state->wanted > DORMANT ||
               in->estimate->code->units.at[state->shape->unit].level == 0;
    /* Code that is newer than the counts has no part in them. */
    is_seen &= !state->is_settled || needed > supply.settled;
    FOR_IN (a, &in->graph, r) {
        const Arc *arc = &in->arcs.at[a];
        double calls = arc_calls(in, a);
        ArcSeen *asked = &in->asked[a];
        *asked = in->observer->is_work && !is_counted
                     ? (ArcSeen){0, fmin(state->weight, MOST_WORK), SEEN_WORK, 0}
                 : in->observer->is_work ? (ArcSeen){0, MOST_WORK, SEEN_WORK, 0}
                                         : (ArcSeen){0, CALLEE_TRUST, SEEN_ROUGHLY, 0};
        if (!is_seen || !(calls > 0) ||
            (takes_rest && is_direct(in, arc) && needed >= supply.direct))
            asked->trust = 0;
        else if (takes_rest && !is_direct(in, arc))
            asked->count = fmax(needed - supply.direct, 0) * (calls / supply.indirect);
        else
            asked->count = needed * (calls / (supply.direct + (takes_rest ? 0 : supply.indirect)));
        asked->count *= in->seen.arcs[a].bias > 0 ? in->seen.arcs[a].bias : 1;
        if (is_counted && !in->observer->is_work && graph_in_degree(&in->graph, r) == 1 &&
            !(supply.roots > 0) && !estimated(in, r)->unreached)
            asked->precision = SEEN_EXACTLY;
    }
}

/* Of a directory's many programs, those that were not seen were not run. */
static void choose_mains(Partial *in)
{
    const Program *code = in->estimate->code;
    int first = map_find(&code->symbols, "main", -1);
    bool is_any_seen = false;
    for (int r = first; r >= 0; r = code->routines.at[r].next_twin)
        is_any_seen |= is_covered(in, r);
    for (int r = first; is_any_seen && r >= 0; r = code->routines.at[r].next_twin)
        in->states[r].roots *= is_covered(in, r);
}

static void look(Partial *in, Arena *arena)
{
    int count = in->graph.node_count;
    Sightings seen = {.arena = arena,
                      .routines = NEW(arena, RoutineSeen, count),
                      .arcs = NEW(arena, ArcSeen, in->arcs.count)};
    for (int r = 0; r < count; r++)
        seen.routines[r].basis = BASIS_ESTIMATED;
    in->observer->observe(in->observer->evidence, in, &seen);
    in->seen = seen;
    choose_mains(in);
}

static void run_round(Partial *in, Arena *arena)
{
    int count = in->graph.node_count;
    share_out(in, arena);
    for (int i = count - 1; i >= 0; i--)
        ask_callers(in, in->order[i], fit_routine(in, in->order[i], false));
    for (int i = 0; i < count; i++)
        fit_routine(in, in->order[i], true);
}

ProgramProfile partial_profile(Arena *arena, const ProgramProfile *estimate, int runs,
                               const ProgramProfile *counted, const bool *is_settled,
                               const Observer *observer)
{
    Arena scratch = {0}, round = {0};
    Partial in = {.arena = &scratch, .observer = observer, .estimate = estimate};
    start(&in, runs, counted, is_settled);
    for (int i = 0; i < observer->rounds; i++) {
        if (i == 0 || observer->is_work) {
            arena_free(&round);
            look(&in, &round);
        }
        run_round(&in, &round);
    }
    ProgramProfile program = partial_finish(arena, &in);
    program.estimator = "measured";
    program.runs = runs;
    program.warnings = (Strings){0};
    arena_free(&round);
    arena_free(&scratch);
    return program;
}
