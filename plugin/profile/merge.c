#include "profile/merge.h"

#include "profile/measured.h"
#include "profile/partial.h"

static void add_scaled(double *sums, const double *values, int count, double factor)
{
    for (int i = 0; i < count; i++)
        sums[i] += factor * values[i];
}

static void merge_routine(Arena *arena, RoutineProfile *sum, const RoutineProfile *const *parts,
                          int count)
{
    const Function *fn = sum->fn;
    *sum = *parts[0];
    if (count == 1)
        return;
    sum->profile = profile_make(arena, fn);
    sum->work_factors = NULL;
    for (int i = 1; i < count; i++) {
        sum->invocations += parts[i]->invocations;
        sum->entries += parts[i]->entries;
        sum->stale |= parts[i]->stale;
        sum->basis = parts[i]->basis > sum->basis ? parts[i]->basis : sum->basis;
    }
    Profile *to = &sum->profile;
    for (int i = 0; i < count; i++) {
        const Profile *from = &parts[i]->profile;
        double share = parts[i]->invocations / sum->invocations;
        add_scaled(to->block, from->block, fn->cfg.node_count, share);
        add_scaled(to->edge, from->edge, fn->cfg.edge_count, share);
        add_scaled(to->call, from->call, fn->call_count, share);
        add_scaled(to->returned, from->returned, fn->call_count, share);
        to->evidence = from->evidence ? from->evidence : to->evidence;
    }
    for (int b = 0; b < fn->cfg.node_count; b++) {
        double leaving = 0;
        FOR_OUT (e, &fn->cfg, b)
            leaving += to->edge[e];
        FOR_OUT (e, &fn->cfg, b)
            to->probability[e] =
                leaving > 0 ? to->edge[e] / leaving : parts[0]->profile.probability[e];
    }
}

/* A routine that only some of the profiles cover is also called in the others' runs. Those calls
 * are taken to be like the counted ones. */
static void add_uncounted_calls(Arena *arena, ProgramProfile *sum, const bool *is_settled)
{
    Graph calls = arcs_graph(arena, sum->routines.count, sum->arcs);
    Components components = graph_components(arena, &calls);
    for (int c = 0; c < components.count; c++) {
        const int *first = &components.nodes[components.first[c]],
                  *end = &components.nodes[components.first[c + 1]];
        double made = 0, counted = 0;
        bool is_open = false;
        for (const int *r = first; r < end; r++) {
            const RoutineProfile *routine = &sum->routines.at[*r];
            is_open |= !is_settled[*r] || routine->fn->linkage == LINK_EXTERNAL;
            counted += routine->invocations;
            FOR_IN (a, &calls, *r) {
                bool is_within = components.of[calls.edges[a].from] == c;
                made += is_within ? 0 : sum->arcs.at[a].count;
                counted -= is_within ? sum->arcs.at[a].count : 0;
            }
        }
        for (const int *r = first; !is_open && counted > 0 && made > counted + 0.5 && r < end;
             r++) {
            RoutineProfile *routine = &sum->routines.at[*r];
            routine->invocations *= made / counted;
            routine->entries = 0;
            routine->basis = routine->basis == BASIS_WHOLE ? BASIS_PARTIAL : routine->basis;
            FOR_OUT (a, &calls, *r)
                sum->arcs.at[a].count *= made / counted;
        }
    }
}

static void observe_nothing(void *evidence, Partial *partial, Sightings *out)
{
    (void)evidence, (void)partial, (void)out;
}

ProgramProfile profiles_merge(Arena *arena, const ProgramProfile *profiles, int count,
                              const ProgramProfile *estimate)
{
    ProgramProfile sum = program_profile_copy(arena, &profiles[0]);
    bool *is_settled = NEW(arena, bool, sum.routines.count);
    const RoutineProfile **parts = NEW(arena, const RoutineProfile *, count);
    for (int r = 0; r < sum.routines.count; r++) {
        int running = 0;
        for (int p = 0; p < count; p++) {
            const RoutineProfile *routine = &profiles[p].routines.at[r];
            if (routine->basis == BASIS_ESTIMATED)
                continue;
            is_settled[r] = true;
            if (routine->invocations > 0 || !running)
                parts[running] = routine;
            running += routine->invocations > 0;
        }
        if (is_settled[r])
            merge_routine(arena, &sum.routines.at[r], parts, running + !running);
    }
    sum.arcs = (Arcs){0};
    sum.runs = 0;
    for (const ProgramProfile *it = profiles; it < profiles + count; it++) {
        for (const Arc *arc = it->arcs.at; arc < it->arcs.at + it->arcs.count; arc++)
            if (it->routines.at[arc->caller].basis != BASIS_ESTIMATED)
                PUSH(arena, sum.arcs, *arc);
        sum.runs += it->runs;
    }
    arcs_merge(&sum.arcs);
    add_uncounted_calls(arena, &sum, is_settled);
    Observer observer = {observe_nothing, NULL, 2, WEIGHING_OF_COUNTS, false, 0};
    return partial_profile(arena, estimate, sum.runs, &sum, is_settled, &observer);
}
