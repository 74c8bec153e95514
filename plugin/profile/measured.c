#include "profile/measured.h"

#include "base/file.h"
#include "base/text.h"
#include "ir/checksum.h"
#include "profile/circulation.h"
#include "profile/copies.h"

#include <math.h>
#include <stdlib.h>

#define MOST_NAMED 10 /* in warnings */

typedef struct {
    Arena *arena;
    const Program *program;
    Map locals;                      /* (symbol, 0) to the first local routine of that name */
    int *next_local;                 /* by routine */
    const char **sources, **outputs; /* by unit, absolute */
    Tally *tallies;                  /* by routine, started when first needed */
    Map copy_index;                  /* (symbol, checksum) to the last of `copies` that has them */
    Ints earlier_copy;               /* by copy: the one before it, or -1 */
    VECTOR(const Function *) copies; /* of inline functions, whether linking chose them or not */
} Matcher;

static void list_copies(Matcher *matcher, const Unit *unit)
{
    for (int f = 0; f < unit->functions.count; f++) {
        const Function *fn = &unit->functions.at[f];
        if (fn->linkage != LINK_COMDAT && fn->linkage != LINK_EXTERNAL)
            continue;
        int *last =
            map_slot(matcher->arena, &matcher->copy_index, fn->symbol, (int64_t)fn->checksum);
        PUSH(matcher->arena, matcher->earlier_copy, *last);
        *last = matcher->copies.count;
        PUSH(matcher->arena, matcher->copies, fn);
    }
}

static Matcher matcher_make(Arena *arena, const Program *program)
{
    int count = program->routines.count;
    Matcher matcher = {
        .arena = arena,
        .program = program,
        .next_local = NEW(arena, int, count),
        .sources = NEW(arena, const char *, program->units.count),
        .outputs = NEW(arena, const char *, program->units.count),
        .tallies = NEW(arena, Tally, count),
    };
    for (int u = 0; u < program->units.count; u++) {
        const Unit *unit = &program->units.at[u];
        matcher.sources[u] = path_join(arena, unit->directory, unit->source);
        matcher.outputs[u] = path_join(arena, unit->directory, unit->output);
        list_copies(&matcher, unit);
    }
    for (int r = count - 1; r >= 0; r--) {
        const Function *fn = program->routines.at[r].fn;
        if (fn->linkage == LINK_LOCAL) {
            int *first = map_slot(arena, &matcher.locals, fn->symbol, 0);
            matcher.next_local[r] = *first;
            *first = r;
        }
    }
    return matcher;
}

/* The counts may come from a build in another directory, so paths are compared from their ends. */
static int find_local(const Matcher *matcher, const Identity *identity)
{
    int best = -1;
    size_t best_source = 0, best_output = 0;
    for (int r = map_find(&matcher->locals, identity->symbol, 0); r >= 0;
         r = matcher->next_local[r]) {
        int unit = matcher->program->routines.at[r].unit;
        if (!text_equal(path_base(matcher->sources[unit]), path_base(identity->source)))
            continue;
        size_t source = text_common_suffix(matcher->sources[unit], identity->source);
        size_t output = text_common_suffix(matcher->outputs[unit], identity->output);
        if (source > best_source || (source == best_source && output > best_output)) {
            best = r;
            best_source = source;
            best_output = output;
        }
    }
    return best;
}

static const Function *find_copy(const Matcher *matcher, const Identity *identity)
{
    int copy = map_find(&matcher->copy_index, identity->symbol, (int64_t)identity->checksum);
    while (copy >= 0 && !hashes_match(matcher->copies.at[copy]->hash, identity->hash))
        copy = matcher->earlier_copy.at[copy];
    return copy < 0 || identity->source ? NULL : matcher->copies.at[copy];
}

/* Whether the counts are of this function, or of a copy of it in the same build with its graph. */
static bool is_version(const Matcher *matcher, const Function *fn, const Identity *identity)
{
    return fn->checksum == identity->checksum &&
           (hashes_match(fn->hash, identity->hash) || find_copy(matcher, identity));
}

/* The routine of that name, the one with the same checksum if there are several, or -1. */
static int find_named(const Matcher *matcher, const Identity *identity)
{
    if (!identity->symbol)
        return -1;
    if (identity->source)
        return find_local(matcher, identity);
    const Routine *routines = matcher->program->routines.at;
    int first = map_find(&matcher->program->symbols, identity->symbol, -1);
    for (int r = first; r >= 0; r = routines[r].next_twin)
        if (is_version(matcher, routines[r].fn, identity))
            return r;
    return first;
}

static int find_current(const Matcher *matcher, const Identity *identity)
{
    int r = find_named(matcher, identity);
    return r >= 0 && is_version(matcher, matcher->program->routines.at[r].fn, identity) ? r : -1;
}

int *measured_find(Arena *arena, const Program *program, const Identity *identities, int count)
{
    Arena scratch = {0};
    Matcher matcher = matcher_make(&scratch, program);
    int *routines = NEW(arena, int, count);
    for (int i = 0; i < count; i++)
        routines[i] = find_current(&matcher, &identities[i]);
    arena_free(&scratch);
    return routines;
}

int *measured_name(Arena *arena, const Program *program, const Counts *counts)
{
    Arena scratch = {0};
    Matcher matcher = matcher_make(&scratch, program);
    int *routines = NEW(arena, int, counts->functions.count);
    for (int i = 0; i < counts->functions.count; i++)
        routines[i] = find_named(&matcher, &counts->functions.at[i].function);
    arena_free(&scratch);
    return routines;
}

static Tally tally_start(Arena *arena, const Function *fn)
{
    Wiring wiring = counters_wire(arena, fn);
    return (Tally){fn, wiring, NEW(arena, int64_t, wiring.wires.count)};
}

static bool tally_add(Tally *tally, const FunctionCounts *counts, Error *error)
{
    return counters_solve(&tally->wiring, counts->plan, counts->counts, counts->count,
                          tally->totals) ||
           FAIL(error,
                "%s: the file is damaged (the counts of %s do not fit it); run the program again",
                counts->path, tally->fn->name);
}

/* Marks the routine as stale if they are of another version. */
static bool add_counts(Arena *arena, RoutineProfile *routine, Tally *tally, const Matcher *matcher,
                       const FunctionCounts *counts, Error *error)
{
    if (!tally->fn)
        *tally = tally_start(arena, routine->fn);
    if (is_version(matcher, routine->fn, &counts->function))
        return tally_add(tally, counts, error);

    const Function *fn = find_copy(matcher, &counts->function);
    if (!fn) {
        routine->stale = true;
        return true;
    }
    Tally copy = tally_start(arena, fn);
    if (!tally_add(&copy, counts, error))
        return false;
    routine->stale |= !tally_add_copy(tally, &copy);
    return true;
}

static int by_site(const void *a, const void *b)
{
    const Arc *left = a, *right = b;
    if (left->caller != right->caller)
        return left->caller - right->caller;
    return left->call != right->call ? left->call - right->call : left->callee - right->callee;
}

void arcs_merge(Arcs *arcs)
{
    int kept = 0;
    if (arcs->count)
        qsort(arcs->at, arcs->count, sizeof(Arc), by_site);
    for (int a = 0; a < arcs->count; a++) {
        if (kept > 0 && by_site(&arcs->at[kept - 1], &arcs->at[a]) == 0)
            arcs->at[kept - 1].count += arcs->at[a].count;
        else
            arcs->at[kept++] = arcs->at[a];
    }
    arcs->count = kept;
}

static void merge_arcs(ProgramProfile *program)
{
    Arcs *arcs = &program->arcs;
    arcs_merge(arcs);
    /* Whatever no arc explains came from outside: from the loader, or from a library. */
    for (int a = 0; a < arcs->count; a++) {
        RoutineProfile *callee = &program->routines.at[arcs->at[a].callee];
        callee->entries = fmax(callee->entries - arcs->at[a].count, 0);
    }
}

/* A whole number, which dividing by the invocations must not spoil. */
static double routine_call_count(const RoutineProfile *routine, int call)
{
    return round(routine->invocations * routine->profile.call[call]);
}

static void build_profiles(Arena *arena, const Matcher *matcher, const Counts *counts,
                           ProgramProfile *program)
{
    for (int r = 0; r < program->routines.count; r++) {
        RoutineProfile *routine = &program->routines.at[r];
        const Function *fn = routine->fn;

        const Tally *tally = &matcher->tallies[r];
        double *flow = NEW(matcher->arena, double, tally->wiring.wires.count);
        for (int w = 0; w < tally->wiring.wires.count; w++)
            flow[w] = (double)tally->totals[w];
        routine_set_flow(arena, routine, &tally->wiring, tally->fn ? flow : NULL);
        routine->entries = routine->invocations;
        for (int c = 0; c < fn->call_count; c++)
            if (routine->callees[c] >= 0)
                PUSH(arena, program->arcs,
                     (Arc){r, c, routine->callees[c], routine_call_count(routine, c)});
    }

    for (int i = 0; i < counts->targets.count; i++) {
        const TargetCount *target = &counts->targets.at[i];
        int caller = find_current(matcher, &target->caller);
        int callee = find_named(matcher, &target->callee);
        if (caller >= 0 && callee >= 0 &&
            target->call < program->routines.at[caller].fn->call_count)
            PUSH(arena, program->arcs, (Arc){caller, target->call, callee, (double)target->count});
    }
    merge_arcs(program);
}

/* Counts of this version are preferred, so a routine that has some is not stale. */
static void warn_of_stale_counts(Arena *arena, ProgramProfile *program)
{
    int count = 0;
    for (int r = 0; r < program->routines.count; r++) {
        RoutineProfile *routine = &program->routines.at[r];
        if (routine->stale && ++count <= MOST_NAMED)
            PUSH(arena, program->warnings,
                 arena_printf(arena,
                              "%s:%d: stale counts for %s %s another version of it; run this build "
                              "again",
                              routine->fn->files[0], routine->fn->line, routine->fn->name,
                              routine->invocations > 0 ? "are left out: they come from"
                                                       : "are carried over from"));
        routine->stale &= routine->invocations == 0;
    }
    if (count > MOST_NAMED)
        PUSH(arena, program->warnings,
             arena_printf(arena, "%d more functions have changed since they were counted",
                          count - MOST_NAMED));
}

bool measured_profile(Arena *arena, const Program *code, const Counts *counts,
                      ProgramProfile *program, Error *error)
{
    Arena scratch = {0};
    Matcher matcher = matcher_make(&scratch, code);
    *program = program_profile_make(arena, code);
    bool sound = true, any_foreign = false, only_main = true;
    for (int i = 0; sound && i < counts->functions.count; i++) {
        const FunctionCounts *function = &counts->functions.at[i];
        int r = find_named(&matcher, &function->function);
        any_foreign |= r < 0;
        if (r < 0)
            continue;
        only_main &= text_equal(function->function.symbol, "main") &&
                     !is_version(&matcher, program->routines.at[r].fn, &function->function);
        sound = add_counts(&scratch, &program->routines.at[r], &matcher.tallies[r], &matcher,
                           function, error);
    }
    /* Another main, beside functions that are not ours, is another program. */
    if (sound && any_foreign && only_main)
        sound = FAIL(error, "%s: " ANOTHER_PROGRAM, counts->functions.at[0].path);

    if (sound) {
        program->estimator = "measured";
        program->runs = counts->runs > 0 ? counts->runs : 1;
        build_profiles(arena, &matcher, counts, program);
        warn_of_stale_counts(arena, program);
        if (counts->dropped)
            PUSH(arena, program->warnings,
                 "some indirect calls have no target, because a process had too many to record");
    }
    arena_free(&scratch);
    return sound;
}
