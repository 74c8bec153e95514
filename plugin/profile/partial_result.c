/* Turns the routines' flows into a profile, whose arcs add up to its invocations. */
#include "estimate/calls.h"
#include "graph/flow.h"
#include "profile/partial.h"
#include "profile/partial_state.h"

#include <math.h>

#define LEAST_LOST 0.9       /* calls that do not return */
#define LEAST_FREQUENCY 1e-5 /* for one call: less is none, where the evidence is not exact */
#define KEPT 0.05            /* the change in a probability that leaves it what it was */

/* Indirect arcs make up the difference between a routine's calls and its arcs if they can. Direct
 * ones must if there are too many, or if samples show more calls than were made, or if the
 * calls from outside were counted. */
static void balance(const Partial *in, ProgramProfile *program, int r, double most_entries)
{
    RoutineProfile *routine = &program->routines.at[r];
    Arc *arcs = program->arcs.at;
    double direct = 0, indirect = 0, left = routine->invocations;
    if (routine->fn->linkage == LINK_EXTERNAL)
        return; /* its arcs also count the calls of the library's copy */
    FOR_IN (a, &in->graph, r) {
        if (in->states[arcs[a].caller].is_settled)
            left = fmax(left - arcs[a].count, 0);
        else
            *(is_direct(in, &arcs[a]) ? &direct : &indirect) += arcs[a].count;
    }
    double factor = direct > left ? left / direct : 1;
    double other = indirect > 0 ? fmin(fmax(left - direct, 0) / indirect, 1) : 0;
    if (in->observer->sample && !in->states[r].is_settled && direct + indirect > DORMANT)
        factor = other = fmax(left - in->states[r].roots, 0) / (direct + indirect);
    if (direct + indirect > 0 && direct + indirect < left - most_entries)
        factor = other = (left - most_entries) / (direct + indirect);
    FOR_IN (a, &in->graph, r)
        if (!in->states[arcs[a].caller].is_settled)
            arcs[a].count *= is_direct(in, &arcs[a]) ? factor : other;
    routine->entries = left - factor * direct - other * indirect;
    if (routine->entries < DORMANT * routine->invocations)
        routine->entries = 0;
}

/* A call that throws even once opens all the handlers of its machine code to the costs, so a mere
 * trace of flow must not seem to. */
static void close_handlers(const Partial *in, RoutineProfile *routine)
{
    const Function *fn = routine->fn;
    Profile *profile = &routine->profile;
    for (int c = 0; c < fn->call_count; c++) {
        const Node *call = &fn->nodes[fn->calls[c]];
        double lost = routine->invocations * (profile->call[c] - profile->returned[c]);
        if (!in->observer->sample && fabs(lost) >= LEAST_LOST)
            continue;
        profile->returned[c] = profile->call[c];
        FOR_OUT (e, &fn->cfg, call->block)
            if (block_ending(fn, call->block, OP_CALL) == call && !edge_is_ordinary(fn, e))
                profile->edge[e] = profile->probability[e] = 0;
    }
}

static ProgramProfile routines_so_far(Arena *arena, const Partial *in)
{
    ProgramProfile program = program_profile_copy(arena, in->estimate);
    for (int r = 0; r < program.routines.count; r++) {
        const State *state = &in->states[r];
        RoutineProfile *routine = &program.routines.at[r];
        *routine = *state->shape;
        routine->invocations = state->calls;
        if (!state->circulation)
            continue;
        routine_set_flow(arena, routine, &state->circulation->wiring, state->circulation->flow);
        close_handlers(in, routine);
    }
    program.arcs.at = COPY(arena, in->arcs.at, in->arcs.count);
    program.arcs.count = program.arcs.capacity = in->arcs.count;
    return program;
}

static void count_arcs(const Partial *in, ProgramProfile *program)
{
    for (int a = 0; a < in->arcs.count; a++) {
        Arc *arc = &program->arcs.at[a];
        const RoutineProfile *caller = &program->routines.at[arc->caller];
        arc->count = fmin(caller->invocations * caller->profile.call[arc->call], FLOW_MAX) *
                     in->arcs.at[a].count;
        if (!in->observer->sample && !is_direct(in, arc) && in->arcs.at[a].count < DORMANT)
            arc->count *= arc->count >= LEAST_RUNS;
    }
}

ProgramProfile partial_so_far(Arena *arena, const Partial *in)
{
    ProgramProfile program = routines_so_far(arena, in);
    count_arcs(in, &program);
    for (int r = 0; r < program.routines.count; r++)
        balance(in, &program, r, INFINITY);
    return program;
}

/* Rids a flow of what only kept its ways open. */
static void drop_traces(const Partial *in, int r)
{
    State *state = &in->states[r];
    bool is_exact = !in->observer->sample && is_covered(in, r);
    Negligible least = {is_exact ? LEAST_RUNS : LEAST_FREQUENCY * state->calls,
                        in->observer->sample ? INFINITY : LEAST_LOST, is_exact ? LEAST_RUNS : 0};
    if (state->calls < (is_exact ? LEAST_RUNS : 2 * DORMANT))
        least.flow = INFINITY;
    circulation_tidy(state->circulation, least);
    state->calls = state->circulation->flow[ENTRY_WIRE];
}

/* Solves the calls of the routines that have only the estimate's frequencies, recursion included.
 */
static void call_the_rest(Arena *arena, const Partial *in, ProgramProfile *program)
{
    ProgramProfile rest = program_profile_copy(arena, program);
    bool *is_open = NEW(arena, bool, rest.routines.count);
    for (int r = 0; r < rest.routines.count; r++) {
        const State *state = &in->states[r];
        is_open[r] = !state->circulation && !state->is_settled &&
                     in->seen.routines[r].calls_are != CALLS_EXACT &&
                     in->seen.routines[r].calls_are != CALLS_AT_LEAST;
        rest.routines.at[r].entries = is_open[r] ? outside_calls(in, r) : 0;
    }
    Arcs shares = {0};
    for (int a = 0; a < in->arcs.count; a++) {
        Arc arc = in->arcs.at[a];
        if (!in->reaches[a] || !is_open[arc.callee])
            continue;
        if (is_open[arc.caller])
            PUSH(arena, shares, arc);
        else
            rest.routines.at[arc.callee].entries += program->arcs.at[a].count;
    }
    rest = calls_solve(arena, &rest, shares, RECURSION_GAIN);
    for (int r = 0; r < rest.routines.count; r++) {
        RoutineProfile *routine = &program->routines.at[r];
        routine->damped = is_open[r] && rest.routines.at[r].damped;
        if (is_open[r])
            routine->invocations = rest.routines.at[r].invocations;
    }
}

/* gcov misses the calls that were inlined. There were none if its lines leave no choice, and come
 * to the calls that it saw. */
static bool is_deduced(const RoutineSeen *seen, const Circulation *circulation)
{
    return circulation && seen->calls_are == CALLS_AT_LEAST &&
           fabs(circulation->flow[ENTRY_WIRE] - seen->calls) < LEAST_RUNS &&
           !memchr(circulation->is_known, false, circulation->wiring.wires.count);
}

/* Whether a branch's odds were proved or stated, and the fit has kept them. */
static bool keeps_firm_odds(const Function *fn, const Profile *before, const Profile *after,
                            int edge)
{
    bool keeps = edge_evidence(before, edge) >= EVIDENCE_PROVED;
    FOR_OUT (e, &fn->cfg, fn->cfg.edges[edge].from)
        keeps &= fabs(after->probability[e] - before->probability[e]) <=
                 KEPT * before->probability[e] + DORMANT;
    return keeps;
}

/* Says what the routine and each of its edges rest on. */
static void mark(Arena *arena, const Partial *in, int r, RoutineProfile *routine)
{
    const State *state = &in->states[r];
    const RoutineSeen *seen = &in->seen.routines[r];
    const Circulation *circulation = state->circulation;
    if (state->is_settled)
        return;
    routine->stale = seen->is_stale;
    routine->basis = seen->basis;
    routine->unreached = routine->invocations > 0 || seen->basis == BASIS_PARTIAL
                             ? UNREACHED_FOR_GOOD
                             : routine->unreached;
    bool never_ran = !(routine->invocations > 0);
    if (seen->basis == BASIS_PARTIAL && !seen->is_stale &&
        (state->is_whole || never_ran || is_deduced(seen, circulation) ||
         (seen->calls_are == CALLS_EXACT && !routine->fn->cfg.edge_count))) {
        routine->basis = BASIS_WHOLE;
        if (never_ran)
            routine_set_flow(arena, routine, NULL, NULL);
        routine->profile.fact = routine->profile.evidence = NULL;
    } else if (circulation && never_ran) {
        routine->profile = state->shape->profile;
    } else if (circulation) {
        const Function *fn = routine->fn;
        routine->profile.approximate = circulation->is_tangled;
        routine->profile.evidence = NEW(arena, uint8_t, fn->cfg.edge_count);
        for (int e = 0; e < fn->cfg.edge_count; e++)
            if (seen->basis == BASIS_PARTIAL && circulation->of_edge[e] >= 0 &&
                circulation->is_known[circulation->of_edge[e]])
                routine->profile.evidence[e] = EVIDENCE_COUNTED;
            else if (keeps_firm_odds(fn, &state->shape->profile, &routine->profile, e))
                routine->profile.evidence[e] = edge_evidence(&state->shape->profile, e);
    }
}

ProgramProfile partial_finish(Arena *arena, const Partial *in)
{
    for (int r = 0; r < in->estimate->routines.count; r++)
        if (in->states[r].circulation)
            drop_traces(in, r);

    ProgramProfile program = routines_so_far(arena, in);
    count_arcs(in, &program);
    call_the_rest(in->arena, in, &program);
    count_arcs(in, &program);
    for (int r = 0; r < program.routines.count; r++) {
        balance(in, &program, r, shows_outside_calls(in, r) ? outside_calls(in, r) : INFINITY);
        mark(arena, in, r, &program.routines.at[r]);
    }
    return program;
}
