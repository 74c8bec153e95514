/* Callgrind counts the calls that machine code makes, by caller, line and callee. Stacks only tell
 * how a function's work is shared among its callers. Either is shared out among the arcs that the
 * costs put in that place. */
#include "cost/recorded_calls.h"

#include "base/text.h"
#include "profile/measured.h"

#include <math.h>

#define CALL_TRUST 50   /* in instructions, as one run of a line has about five */
#define ABSENCE_TRUST 5 /* optimisation can merge two calls, and leave one line without any */
#define LIBRARY_TRUST 20
#define CLOSE 1e-3
#define PRIOR_SAMPLES 2 /* that the present shares of a function's callers are worth */

int64_t source_line_key(const Matched *matched, const ProgramProfile *program, Source source)
{
    const Function *fn = program->routines.at[source.routine].fn;
    const Node *node = source.statement < statement_count(fn) ? &fn->nodes[source.statement] : NULL;
    return node && node->line > 0
               ? map_pair(matched->places.of[source.routine][node->file], node->line)
               : -1;
}

int64_t recorded_line_key(Matched *matched, const RecordedLine *line)
{
    int file = places_find(&matched->places, line->file);
    return file < 0 || matched->has_changed[file] ? -1 : map_pair(file, line->line);
}

/* Lists the indirect calls by their lines, and by their groups under the key -2 - group. */
typedef struct {
    Map last;
    Arcs sites; /* `callee` is the one before it under its key, or -1 */
    Map named;  /* pairs of groups, of which the first calls the second by name */
} IndirectSites;

static IndirectSites list_sites(Arena *arena, const Matched *matched, const ProgramProfile *program)
{
    IndirectSites list = {0};
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        for (int c = 0; c < routine->fn->call_count; c++) {
            Source source = {r, routine->fn->calls[c]};
            if (routine->callees[c] >= 0)
                *map_slot(arena, &list.named, NULL,
                          map_pair(matched->group[r], matched->group[routine->callees[c]])) = 0;
            if (call_symbol(routine->fn, &routine->fn->nodes[source.statement]))
                continue;
            int64_t keys[] = {source_line_key(matched, program, source), -2 - matched->group[r]};
            for (int k = keys[0] < 0; k < LENGTH(keys); k++) {
                int *last = map_slot(arena, &list.last, NULL, keys[k]);
                PUSH(arena, list.sites, (Arc){r, c, *last, 0});
                *last = list.sites.count - 1;
            }
        }
    }
    return list;
}

ProgramProfile recorded_targets(Arena *arena, Matched *matched, const ProgramProfile *estimate)
{
    const int most_sites = 64; /* for one record */
    const Recording *recording = matched->recording;
    IndirectSites list = list_sites(arena, matched, estimate);
    ProgramProfile program = *estimate;
    program.arcs.at = COPY(arena, estimate->arcs.at, estimate->arcs.count);
    program.arcs.capacity = program.arcs.count;
    for (const RecordedCall *call = recording->calls.at;
         call < recording->calls.at + recording->calls.count; call++) {
        const RecordedLine *line = &recording->lines.at[call->line];
        Holder callee = matched->holders.of[call->callee];
        int caller = recorded_group(matched, line->function);
        if (caller < 0 || callee.routine < 0 || callee.is_part ||
            map_find(&list.named, NULL, map_pair(caller, matched->group[callee.routine])) >= 0)
            continue;
        /* Without frame pointers a stack skips callers, so only a line can vouch for it. */
        int64_t key = recorded_line_key(matched, line);
        int s = map_find(&list.last, NULL, key >= 0 || recording->event ? key : -2 - caller);
        for (int i = 0; s >= 0 && i < most_sites; s = list.sites.at[s].callee, i++)
            PUSH(arena, program.arcs,
                 (Arc){list.sites.at[s].caller, list.sites.at[s].call, callee.routine, 0});
    }
    arcs_merge(&program.arcs);
    return program;
}

typedef struct {
    double modelled, recorded;
    bool is_coarse; /* of a pair of groups: some of its calls are on no line of the model */
} Tally;

typedef struct {
    Arena *arena;
    Map index, lines;
    VECTOR(Tally) all;
} Tallies;

/* With the callee's group as `second`, `first` is the caller's, or -1 for all callers. */
static int tally_of(Tallies *in, int first, int second)
{
    int *slot = map_slot(in->arena, &in->index, NULL, map_pair(first, second));
    if (*slot < 0) {
        *slot = in->all.count;
        PUSH(in->arena, in->all, (Tally){0});
    }
    return *slot;
}

static int tally_of_line(Tallies *in, int pair, int64_t line)
{
    int *slot = map_slot(in->arena, &in->lines, NULL, line);
    *slot = *slot < 0 ? in->lines.count : *slot;
    return tally_of(in, -2 - *slot, pair);
}

#define FOR_HELD_CALLS(held, program, r)                                                           \
    for (const HeldCall *held = (program)->routines.at[r].cost->calls.at;                          \
         held <                                                                                    \
         (program)->routines.at[r].cost->calls.at + (program)->routines.at[r].cost->calls.count;   \
         held++)                                                                                   \
        if (held->arc >= 0)

static void tally_model(Tallies *in, const Matched *matched, const ProgramProfile *program)
{
    for (int r = 0; r < program->routines.count; r++) {
        FOR_HELD_CALLS (held, program, r) {
            int callee = matched->group[held->callee];
            int pair = tally_of(in, matched->group[r], callee);
            int at[] = {pair,
                        tally_of_line(in, pair, source_line_key(matched, program, held->source)),
                        tally_of(in, -1, callee)};
            for (int i = 0; i < LENGTH(at) - (matched->group[r] == callee); i++)
                in->all.at[at[i]].modelled += held->count;
        }
    }
}

static void tally_records(Tallies *in, Matched *matched)
{
    const Recording *recording = matched->recording;
    for (const RecordedCall *call = recording->calls.at;
         call < recording->calls.at + recording->calls.count; call++) {
        const RecordedLine *line = &recording->lines.at[call->line];
        int caller = recorded_group(matched, line->function);
        int callee = recorded_group(matched, call->callee);
        if (caller < 0 || callee < 0 ||
            (caller == callee && matched->holders.of[call->callee].is_part))
            continue;
        int pair = tally_of(in, caller, callee), all = tally_of(in, -1, callee);
        int fine = tally_of_line(in, pair, recorded_line_key(matched, line));
        in->all.at[pair].recorded += call->count;
        in->all.at[fine].recorded += call->count;
        in->all.at[pair].is_coarse |= !(in->all.at[fine].modelled > 0);
        if (in->all.at[pair].modelled > 0 && caller != callee)
            in->all.at[all].recorded += call->count;
    }
}

/* Whether the machine code makes each of an arc's calls. */
static bool is_made_as_written(const ProgramProfile *program, int a)
{
    const Arc *arc = &program->arcs.at[a];
    const RoutineProfile *caller = &program->routines.at[arc->caller];
    const Node *call = &caller->fn->nodes[caller->fn->calls[arc->call]];
    return !(program->cost->arcs[a].inlined > 0) &&
           (program->code->units.at[caller->unit].level == 0 || !(call->flags & NODE_PURE));
}

static void observe_arcs(Matched *matched, const ProgramProfile *program, Sightings *out)
{
    Tallies in = {.arena = out->arena};
    tally_model(&in, matched, program);
    tally_records(&in, matched);
    double *held_calls = NEW(out->arena, double, program->arcs.count);
    double *seen_calls = NEW(out->arena, double, program->arcs.count);
    for (int r = 0; r < program->routines.count; r++) {
        FOR_HELD_CALLS (held, program, r) {
            int callee = matched->group[held->callee];
            int pair = tally_of(&in, matched->group[r], callee), all = tally_of(&in, -1, callee);
            int fine = tally_of_line(&in, pair, source_line_key(matched, program, held->source));
            Tally tally = in.all.at[in.all.at[pair].is_coarse ? pair : fine],
                  whole = in.all.at[all];
            double factor = tally.recorded / tally.modelled;
            if (matched->sample) {
                double prior = PRIOR_SAMPLES * matched->sample / matched->scale;
                factor = matched->group[r] == callee
                             ? 1
                             : (factor * whole.modelled + prior) / (whole.recorded + prior);
            }
            held_calls[held->arc] += held->count;
            seen_calls[held->arc] += held->count * factor;
        }
    }
    for (int a = 0; a < program->arcs.count; a++) {
        const Arc *arc = &program->arcs.at[a];
        bool is_shown = seen_calls[a] > 0 || (routine_is_mapped(program, arc->caller) &&
                                              out->routines[arc->caller].basis == BASIS_PARTIAL &&
                                              out->routines[arc->callee].basis == BASIS_PARTIAL);
        if (held_calls[a] > 0 && matched->sample)
            out->arcs[a].bias = seen_calls[a] / held_calls[a];
        else if (held_calls[a] > 0 && is_shown && is_made_as_written(program, a))
            out->arcs[a] = (ArcSeen){seen_calls[a], seen_calls[a] > 0 ? CALL_TRUST : ABSENCE_TRUST,
                                     SEEN_EXACTLY, 0};
    }
}

/* The recorded calls of a group's routines. */
typedef struct {
    double calls;
    bool is_mixed; /* it is not known which routine some were of */
    VECTOR(Summand) entries;
    int members;
} GroupCalls;

static void observe_entries(Matched *matched, Partial *partial, const ProgramProfile *program,
                            Sightings *out)
{
    const Recording *recording = matched->recording;
    int count = program->routines.count;
    GroupCalls *groups = NEW(out->arena, GroupCalls, count);
    bool *is_outline = NEW(out->arena, bool, count); /* all its calls are real ones */
    for (const RecordedCall *call = recording->calls.at;
         call < recording->calls.at + recording->calls.count; call++) {
        Holder callee = matched->holders.of[call->callee];
        if (callee.leader < 0 || callee.is_part)
            continue;
        bool is_outside = recorded_group(matched, recording->lines.at[call->line].function) < 0;
        GroupCalls *group = &groups[recorded_group(matched, call->callee)];
        group->calls += call->count;
        group->is_mixed |= callee.routine < 0;
        RoutineSeen *seen = &out->routines[callee.routine < 0 ? callee.leader : callee.routine];
        seen->calls += call->count;
        seen->outside += is_outside ? call->count : 0;
    }
    for (int r = 0; r < count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        if (program->code->units.at[routine->unit].level == 0)
            is_outline[r] = !(routine->fn->flags & FN_INLINE) || !(routine->cost->elsewhere > 0);
        else if (!(groups[matched->group[r]].calls > 0))
            is_outline[r] = matched->is_apart[r];
        else /* a small function can be inlined and leave no trace */
            is_outline[r] = routine_is_mapped(program, r) && !(routine->cost->elsewhere > 0) &&
                            routine->cost->own_calls > (1 - CLOSE) * routine->invocations;
        GroupCalls *group = &groups[matched->group[r]];
        group->members++;
        group->is_mixed |=
            group->calls > 0 && routine->cost->held > 0 &&
            !text_equal(routine->fn->name, program->routines.at[matched->group[r]].fn->name);
    }
    for (int r = 0; r < count; r++) {
        GroupCalls *group = &groups[matched->group[r]];
        /* A signal's handler runs though nothing calls it. */
        bool is_uncalled = out->routines[r].holds_work && !(group->calls > 0);
        out->routines[r].outside += is_uncalled;
        if (!is_outline[r] || is_uncalled || out->routines[r].basis != BASIS_PARTIAL)
            continue;
        if (!group->is_mixed)
            out->routines[r].calls_are = CALLS_EXACT;
        else if (partial_circulation(partial, r, NULL))
            PUSH(out->arena, group->entries, (Summand){r, ENTRY_WIRE, 1});
    }
    for (const GroupCalls *group = groups; group < groups + count; group++)
        if (group->entries.count && group->entries.count == group->members)
            PUSH(out->arena, out->observations,
                 (Observation){group->entries.at, group->members, group->calls, SEEN_ROUGHLY,
                               CALL_TRUST});
}

typedef struct {
    VECTOR(Summand) terms;
    double calls;
} LibraryCalls;

/* A library function goes by other names than it is called by, so only lines are compared. Such
 * calls cost too much to be left to the few instructions around them. */
static void observe_library_calls(Matched *matched, Partial *partial, const ProgramProfile *program,
                                  Sightings *out)
{
    const Recording *recording = matched->recording;
    Tallies in = {.arena = out->arena};
    bool *has_lines = NEW(out->arena, bool, program->routines.count);
    for (const RecordedLine *line = recording->lines.at;
         line < recording->lines.at + recording->lines.count; line++)
        if (recorded_line_key(matched, line) >= 0 && recorded_group(matched, line->function) >= 0)
            has_lines[recorded_group(matched, line->function)] = true;
    VECTOR(LibraryCalls) all = {0};
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineCost *cost = program->routines.at[r].cost;
        for (int i = 0; has_lines[matched->group[r]] && i < cost->calls.count; i++) {
            const HeldCall *held = &cost->calls.at[i];
            int64_t key = source_line_key(matched, program, held->source);
            if (held->arc >= 0 || !held->symbol || key < 0 || matched->has_changed[key >> 32])
                continue;
            const Circulation *flow = partial_circulation(partial, held->source.routine, NULL);
            int wire = flow->of_statement[held->source.statement];
            if (!(flow->flow[wire] > 0))
                continue;
            int at = tally_of_line(&in, matched->group[r], key);
            if (at == all.count)
                PUSH(out->arena, all, (LibraryCalls){0});
            PUSH(out->arena, all.at[at].terms,
                 (Summand){held->source.routine, wire, held->count / flow->flow[wire]});
        }
    }
    for (const RecordedCall *call = recording->calls.at;
         call < recording->calls.at + recording->calls.count; call++) {
        const RecordedLine *line = &recording->lines.at[call->line];
        int caller = recorded_group(matched, line->function);
        int at = caller < 0 || recorded_group(matched, call->callee) >= 0
                     ? all.count
                     : tally_of_line(&in, caller, recorded_line_key(matched, line));
        if (at < all.count)
            all.at[at].calls += call->count;
    }
    for (const LibraryCalls *it = all.at; it < all.at + all.count; it++)
        PUSH(out->arena, out->observations,
             (Observation){it->terms.at, it->terms.count, it->calls, SEEN_ROUGHLY, LIBRARY_TRUST});
}

void recorded_calls_observe(Matched *matched, Partial *partial, const ProgramProfile *program,
                            Sightings *out)
{
    observe_arcs(matched, program, out);
    if (matched->sample)
        return;
    observe_entries(matched, partial, program, out);
    observe_library_calls(matched, partial, program, out);
}
