/* A profiler sees work by the function that holds the code and by the line that it was written on.
 * The machine costs of the profile so far say which statements do the work of each such place, and
 * so how it would change with their counts. That makes each place an observation. Since inlining
 * makes the costs depend on the profile, they are worked out again for each round.
 *
 * A place without a sample is not known to be idle. It is only kept from doing more work than could
 * have gone unseen. */
#include "cost/recorded.h"

#include "cost/machine.h"
#include "cost/recorded_changes.h"
#include "profile/inlined.h"

#include <math.h>

#define ROUNDS 8
#define UNSEEN 0.3           /* samples' worth of work that a place without any may do */
#define LEAST_MATCHED 0.5    /* of a function's work, or its lines are of another version */
#define LIBRARY_LEEWAY 3     /* times its share of the samples inside */
#define LEAST_CALIBRATING 10 /* samples */

typedef VECTOR(Summand) Terms;

/* The work of one line within a group's code. */
typedef struct {
    int64_t key;
    double modelled, recorded;
    double library_modelled, library_recorded;
} Place;

typedef struct {
    Ints members, lines; /* routines, and recorded lines */
    double recorded;
    bool is_bounded, are_libraries_bounded;
    bool is_seen; /* on a stack, if nowhere else */
} Group;

typedef struct {
    Matched matched;
    Group *groups;     /* by leader */
    bool *is_borrowed; /* by routine: its code is that of a twin, and has the twin's lines */
    const bool *is_settled;
    double inside, outside; /* the work recorded in routines, and in none */
} Recorder;

typedef struct {
    Recorder *recorder;
    Partial *partial;
    const ProgramProfile *program;
    Sightings *out;
    Map index;
    VECTOR(Place) places;
} Look;

static ProgramProfile with_costs(Arena *arena, const ProgramProfile *program)
{
    ProgramCost *whole = NEW(arena, ProgramCost, 1);
    const RoutineCost *costs = machine_costs(arena, program, whole);
    ProgramProfile costed = program_profile_copy(arena, program);
    costed.cost = whole;
    for (int r = 0; r < costed.routines.count; r++)
        costed.routines.at[r].cost = &costs[r];
    return costed;
}

#define FOR_HELD_WORK(held, program, group)                                                        \
    for (const int *member = (group)->members.at;                                                  \
         member < (group)->members.at + (group)->members.count; member++)                          \
        for (const HeldWork *held = (program)->routines.at[*member].cost->work.at,                 \
                            *held##_end = held + (program)->routines.at[*member].cost->work.count; \
             held < held##_end; held++)

static int place_of(Look *in, int64_t key)
{
    int *slot = map_slot(in->out->arena, &in->index, NULL, key);
    if (*slot < 0) {
        *slot = in->places.count;
        PUSH(in->out->arena, in->places, (Place){.key = key});
    }
    return *slot;
}

static bool has_changed(const Matched *matched, int routine)
{
    return matched->has_changed[matched->places.of[routine][0]];
}

/* Place 0 is the work that has no line in the model. Returns whether lines can be told apart. */
static bool list_places(Look *in, const Group *group)
{
    Matched *matched = &in->recorder->matched;
    bool has_lines = true;
    in->index = (Map){0};
    in->places.count = 0;
    place_of(in, -1);
    FOR_HELD_WORK (held, in->program, group) {
        int p = place_of(in, source_line_key(matched, in->program, held->source));
        *(held->is_library ? &in->places.at[p].library_modelled : &in->places.at[p].modelled) +=
            held->work;
        has_lines &= !in->recorder->is_borrowed[*member] && !has_changed(matched, *member);
    }
    for (int i = 0; i < group->lines.count; i++) {
        const RecordedLine *line = &matched->recording->lines.at[group->lines.at[i]];
        int p = map_find(&in->index, NULL, recorded_line_key(matched, line));
        in->places.at[p >= 0 && in->places.at[p].modelled > 0 ? p : 0].recorded +=
            line->work * matched->scale;
        if (p > 0)
            in->places.at[p].library_recorded += line->library * matched->scale;
    }
    return has_lines && in->places.at[0].recorded < (1 - LEAST_MATCHED) * group->recorded;
}

/* The work of a settled routine is taken off the value. */
static void add_term(Look *in, Observation *seen, Terms *terms, const HeldWork *held)
{
    int r = held->source.routine;
    const Circulation *circulation = partial_circulation(in->partial, r, NULL);
    if (!circulation) {
        seen->value = fmax(seen->value - held->work, 0);
        return;
    }
    int wire = circulation->of_statement[held->source.statement];
    Summand *last = terms->count ? &terms->at[terms->count - 1] : NULL;
    double times = circulation->flow[wire] > 0 ? held->work / circulation->flow[wire] : 0;
    if (last && last->routine == r && last->wire == wire)
        last->times += times;
    else if (times > 0)
        PUSH(in->out->arena, *terms, (Summand){r, wire, times});
}

static void add_observation(Look *in, Observation seen, Terms terms)
{
    seen.terms = terms.at;
    seen.count = terms.count;
    seen.precision = SEEN_WORK;
    if (terms.count)
        PUSH(in->out->arena, in->out->observations, seen);
}

static double unseen_work(const Matched *matched, double expected)
{
    double most = UNSEEN * matched->sample;
    return matched->sample ? expected * most / (expected + most) : 0;
}

/* A bound is no observation until it is exceeded. Then it stays one, or the estimate would return.
 */
static double bounded(double modelled, double most, bool *is_bounded)
{
    *is_bounded |= modelled > most;
    return *is_bounded ? fmin(modelled, most) : -1;
}

/* One stray sample beside a costly library call would be magnified into a great deal of work. So
 * unless stacks show that work, a function takes a limited share of the samples outside. */
static double library_bound(const Look *in, Group *group)
{
    const Recorder *recorder = in->recorder;
    double sample = recorder->matched.sample, modelled = 0;
    for (const Place *place = in->places.at; place < in->places.at + in->places.count; place++)
        modelled += place->library_recorded > 0 ? 0 : place->library_modelled;
    double share = fmin(LIBRARY_LEEWAY * (group->recorded + UNSEEN * sample) / recorder->inside, 1);
    double most = share * recorder->outside + UNSEEN * sample;
    return sample ? bounded(modelled, most, &group->are_libraries_bounded) : -1;
}

/* By place, and one more for library calls; a negative value is no observation. Without lines,
 * place 0 stands for all. */
static Observation *choose_values(Look *in, Group *group, bool has_lines)
{
    const Matched *matched = &in->recorder->matched;
    Observation *seen = NEW(in->out->arena, Observation, in->places.count + 1);
    const Place *at = in->places.at;
    double modelled = 0, lined = 0;
    for (int p = 0; p < in->places.count; p++)
        modelled += at[p].modelled;
    double factor = group->recorded / modelled, rest = fmin(at[0].modelled, at[0].recorded);
    for (int p = 0; p < in->places.count; p++) {
        double expected = factor * at[p].modelled;
        seen[p].value = !has_lines || !p     ? -1
                        : at[p].recorded > 0 ? at[p].recorded
                                             : unseen_work(matched, expected);
        lined += fmax(seen[p].value, 0);
    }
    for (int p = 1; has_lines && p < in->places.count; p++)
        seen[p].value *= (group->recorded - rest) / lined;

    double most = at[0].recorded + UNSEEN * matched->sample;
    if (has_lines && at[0].modelled > most)
        seen[0].value = most;
    else if (!has_lines && group->recorded > 0)
        seen[0].value = group->recorded;
    else if (!has_lines && matched->sample)
        seen[0].value = bounded(modelled, UNSEEN * matched->sample, &group->is_bounded);
    else if (!has_lines && modelled > 1)
        seen[0].value = 0;
    seen[in->places.count].value = library_bound(in, group);
    return seen;
}

static void observe_group(Look *in, Group *group)
{
    const Matched *matched = &in->recorder->matched;
    bool has_lines = list_places(in, group);
    Observation *seen = choose_values(in, group, has_lines);
    Terms *terms = NEW(in->out->arena, Terms, in->places.count + 1);
    FOR_HELD_WORK (held, in->program, group) {
        int p = place_of(in, source_line_key(matched, in->program, held->source));
        int i = held->is_library ? in->places.count : p * has_lines;
        if (seen[i].value >= 0 && !(held->is_library && in->places.at[p].library_recorded > 0))
            add_term(in, &seen[i], &terms[i], held);
        if (matched->sample && (has_lines ? in->places.at[p].recorded : group->recorded) > 0)
            in->out->routines[held->source.routine].basis = BASIS_SAMPLED;
    }
    for (int i = 0; i <= in->places.count; i++)
        add_observation(in, seen[i], terms[i]);
}

/* Whether the routine's code would have been recorded under its name. It may be new. */
static bool would_be_seen(const Matched *matched, const ProgramProfile *program, int r)
{
    return routine_is_mapped(program, r) && !matched->holders.stripped && !has_changed(matched, r);
}

static void observe(void *evidence, Partial *partial, Sightings *out)
{
    Recorder *recorder = evidence;
    Matched *matched = &recorder->matched;
    const Recording *recording = matched->recording;
    for (int f = 0; f < recording->functions.count; f++) {
        Holder holder = matched->holders.of[f];
        if (holder.routine >= 0) {
            out->routines[holder.routine].holds_work = true;
            partial_wake(partial, holder.routine);
        }
    }
    ProgramProfile so_far = partial_so_far(out->arena, partial);
    ProgramProfile program = with_costs(out->arena, &so_far);
    for (int r = 0; r < program.routines.count; r++) {
        bool is_seen = recorder->groups[matched->group[r]].is_seen;
        if (is_seen || (!matched->sample && would_be_seen(matched, &program, r)))
            out->routines[r].basis = matched->sample ? BASIS_SAMPLED : BASIS_PARTIAL;
        out->routines[r].is_stale = is_seen && has_changed(matched, r);
    }
    recorded_calls_observe(matched, partial, &program, out);

    Look look = {.recorder = recorder, .partial = partial, .program = &program, .out = out};
    for (int g = 0; g < program.routines.count; g++) {
        Group *group = &recorder->groups[g];
        const RoutineSeen *seen = &out->routines[g];
        bool is_idle =
            group->members.count == 1 && seen->calls_are == CALLS_EXACT && !group->is_seen;
        bool is_shown = matched->sample ? routine_is_mapped(&program, g) && !has_changed(matched, g)
                                        : seen->basis == BASIS_PARTIAL;
        if (group->members.count && !is_idle && (group->is_seen || is_shown) &&
            !(recorder->is_settled && recorder->is_settled[g]))
            observe_group(&look, group);
    }
}

/* The fit is no better than the costs, and all the copies of a routine share its frequencies. What
 * is left between their work and the recorded one becomes a factor on each place. */
static void calibrate_work(Arena *arena, Recorder *recorder, ProgramProfile *profile)
{
    Arena scratch = {0};
    ProgramProfile program = with_costs(&scratch, profile);
    Look look = {.recorder = recorder, .program = &program, .out = &(Sightings){.arena = &scratch}};
    for (int g = 0; g < program.routines.count; g++) {
        Group *group = &recorder->groups[g];
        bool is_shown = group->recorded > 0 || (!recorder->matched.sample &&
                                                would_be_seen(&recorder->matched, &program, g));
        if (!group->members.count || !is_shown || (recorder->is_settled && recorder->is_settled[g]))
            continue;
        bool has_lines = list_places(&look, group);
        const Observation *seen = choose_values(&look, group, has_lines);
        double modelled = 0, rest = group->recorded;
        for (int p = 0; p < look.places.count; p++) {
            modelled += has_lines && p ? 0 : look.places.at[p].modelled;
            rest -= has_lines && p ? seen[p].value : 0;
        }
        WorkFactors *factors = NEW(arena, WorkFactors, 1);
        FOR_HELD_WORK (held, &program, group) {
            Source source = held->source;
            int p =
                has_lines * place_of(&look, source_line_key(&recorder->matched, &program, source));
            if (held->is_library)
                continue;
            *map_slot(arena, &factors->index, NULL, map_pair(source.routine, source.statement)) =
                factors->of.count;
            PUSH(arena, factors->of,
                 p ? seen[p].value / look.places.at[p].modelled : fmax(rest, 0) / modelled);
            profile->routines.at[*member].work_factors = factors;
        }
    }
    arena_free(&scratch);
}

/* The samples that stacks lay at a library call tell what it costs, and not how often it runs.
 * Returns their work. */
static double price_libraries(Arena *arena, Recorder *recorder, ProgramProfile *profile)
{
    Arena scratch = {0};
    ProgramProfile program = with_costs(&scratch, profile);
    int count = program.routines.count;
    double **seen = NEW(&scratch, double *, count), **modelled = NEW(&scratch, double *, count),
           all = 0;
    Look look = {.recorder = recorder, .program = &program, .out = &(Sightings){.arena = &scratch}};
    for (const Group *group = recorder->groups; group < recorder->groups + count; group++) {
        list_places(&look, group);
        FOR_HELD_WORK (held, &program, group) {
            int r = held->source.routine,
                p = place_of(&look, source_line_key(&recorder->matched, &program, held->source));
            if (!held->is_library)
                continue;
            if (!seen[r]) {
                seen[r] = NEW(arena, double, statement_count(program.routines.at[r].fn) + 1);
                modelled[r] = NEW(&scratch, double, statement_count(program.routines.at[r].fn) + 1);
            }
            double work = held->work * look.places.at[p].library_recorded /
                          look.places.at[p].library_modelled;
            seen[r][held->source.statement] += work;
            modelled[r][held->source.statement] += held->work;
            all += work;
        }
    }
    for (int r = 0; r < count; r++) {
        if (!seen[r] || (recorder->is_settled && recorder->is_settled[r]))
            continue;
        for (int s = 0; s <= statement_count(program.routines.at[r].fn); s++)
            seen[r][s] = seen[r][s] > 0 ? seen[r][s] / modelled[r][s] : 0;
        profile->routines.at[r].library_factors = seen[r];
    }
    arena_free(&scratch);
    return all;
}

/* Identical-code folding gives several routines one body, and so one name. */
static void find_groups(Arena *arena, Recorder *in, const Namesakes *namesakes,
                        const ProgramProfile *costed)
{
    int count = costed->routines.count, *group = COPY(arena, namesakes->leader, count);
    Map owners = {0};
    in->is_borrowed = NEW(arena, bool, count);
    for (int b = 0; b < costed->cost->bodies.count; b++) {
        const BodyCost *body = &costed->cost->bodies.at[b];
        int *owner = map_slot(arena, &owners, NULL, (int64_t)(intptr_t)body->code);
        if (*owner < 0)
            *owner = body->routine;
        else if (body->code && costed->code->units.at[body->unit].level > 0)
            in->is_borrowed[body->routine] = true;
        if (in->is_borrowed[body->routine])
            group[body->routine] = namesakes->leader[*owner];
    }
    in->matched.group = group;
    in->groups = NEW(arena, Group, count);
    for (int r = 0; r < count; r++)
        PUSH(arena, in->groups[group[r]].members, r);
    const Recording *recording = in->matched.recording;
    for (int l = 0; l < recording->lines.count; l++) {
        int g = recorded_group(&in->matched, recording->lines.at[l].function);
        if (g < 0) {
            in->outside += recording->lines.at[l].work;
            continue;
        }
        PUSH(arena, in->groups[g].lines, l);
        in->groups[g].recorded += recording->lines.at[l].work;
        in->groups[g].is_seen = true;
    }
}

static bool *find_apart(Arena *arena, const Recorder *in, const ProgramProfile *costed)
{
    const BodyCost *bodies = costed->cost->bodies.at, *end = bodies + costed->cost->bodies.count;
    bool *is_apart = NEW(arena, bool, costed->routines.count);
    for (const BodyCost *body = bodies; body < end; body++)
        is_apart[body->routine] = body->code && !in->is_borrowed[body->routine];
    for (const BodyCost *body = bodies; body < end; body++) {
        for (int f = 1; body->code && f < body->code->frames.count; f++) {
            int r = frame_routine_in(costed->code, body->unit, body->code, f);
            if (r >= 0)
                is_apart[r] = false;
        }
    }
    return is_apart;
}

/* Samples and counts are of different runs, but the routines that have both tell their ratio. */
static double calibrate(const Recorder *in, const ProgramProfile *costed, double sample)
{
    double recorded = 0, counted = 0;
    for (int g = 0; in->is_settled && g < costed->routines.count; g++) {
        if (!in->is_settled[g])
            continue;
        recorded += in->groups[g].recorded;
        FOR_HELD_WORK (held, costed, &in->groups[g])
            counted += held->is_library ? 0 : held->work;
    }
    return recorded >= LEAST_CALIBRATING * sample && counted > 0 ? counted / recorded : 1;
}

/* Scales the recorded work to the profile's. */
static void choose_scale(Recorder *in, const ProgramProfile *costed)
{
    const Recording *recording = in->matched.recording;
    double all = 0;
    for (int l = 0; l < recording->lines.count; l++)
        all += recording->lines.at[l].work;
    double sample = recording->event ? all / recording->samples : 0;
    double scale = in->matched.scale = sample ? calibrate(in, costed, sample) : 1;
    in->matched.sample = sample * scale;
    in->inside = (all - in->outside) * scale;
    in->outside *= scale;
    for (int g = 0; g < costed->routines.count; g++)
        in->groups[g].recorded *= scale;
}

bool recorded_profile(Arena *arena, const ProgramProfile *estimate, const Recording *recording,
                      const ProgramProfile *counted, const bool *is_settled,
                      RecordedProfile *result, Error *error)
{
    Arena scratch = {0};
    const Program *code = estimate->code;
    Namesakes namesakes = namesakes_find(&scratch, code);
    Recorder in = {.matched = {.recording = recording, .places = places_make(&scratch, code)},
                   .is_settled = is_settled};
    bool is_ours = holders_find(&scratch, code, &namesakes, &in.matched.places, recording,
                                &in.matched.holders, error);
    if (is_ours) {
        ChangedFiles changed = changed_files_find(arena, &in.matched, code);
        in.matched.has_changed = changed.of;
        ProgramProfile costed = with_costs(&scratch, counted ? counted : estimate);
        find_groups(&scratch, &in, &namesakes, &costed);
        in.matched.is_apart = find_apart(&scratch, &in, &costed);
        choose_scale(&in, &costed);
        ProgramProfile start = recorded_targets(&scratch, &in.matched, estimate);
        Observer observer = {observe, &in, ROUNDS, WEIGHING_OF_WORK, true, in.matched.sample};
        int runs = counted ? counted->runs : recording->runs > 0 ? recording->runs : 1;
        result->profile = partial_profile(arena, &start, runs, counted, is_settled, &observer);
        calibrate_work(arena, &in, &result->profile);
        if (changed.warning)
            PUSH(arena, result->profile.warnings, changed.warning);
        double stacked = recording->event ? price_libraries(arena, &in, &result->profile) : 0;
        result->ours = (in.inside + stacked) / (in.inside + in.outside);
        if (in.matched.holders.stripped)
            PUSH(
                arena, result->profile.warnings,
                arena_printf(arena,
                             "%s: the functions of %s have no names, so any of them that are among "
                             "the inputs are estimated; record a build that is not stripped",
                             recording->path, in.matched.holders.stripped));
    }
    arena_free(&scratch);
    return is_ours;
}
