#include "cli/scopes.h"

#include "base/text.h"
#include "cli/traces.h"
#include "format/inputs.h"
#include "format/runs.h"

#define MOST_NAMED 10

typedef struct {
    Arena arena;
    const Arguments *arguments;
    const ScopeRequest *request;
    Strings patterns;
    bool *matched; /* by pattern */
    bool keep_going, has_counts;
    Snapshot at;
    Estimator estimator;
    RunIndex runs;
    Assumptions assumptions;
    bool *fitted; /* by assumption, where there are many programs; or else NULL */
    bool fatal;   /* the failure is not the input's */
    int taken, skipped;
    int discarded;
    Strings first_discarded;
} Walk;

bool argument_per(const Arguments *arguments, Per *per, Error *error)
{
    int chosen = PER_FUNCTION;
    bool understood = argument_choice(arguments, "per", per_names, PER_COUNT, &chosen, error);
    *per = chosen;
    return understood;
}

/* Whether the command goes on after an input failed. */
static bool skip(Walk *walk, const Error *error)
{
    if (!walk->keep_going || walk->fatal)
        return false;
    warning_print("skipped %s", error->message);
    walk->skipped++;
    return true;
}

/* `*measured` is NULL if a unit or an input has no runs among those of the corpus. */
static bool load_measured(Arena *arena, Walk *walk, const ProgramAnalysis *analysis,
                          ProgramProfile **measured, Error *error)
{
    *measured = NEW(arena, ProgramProfile, 1);
    if (walk->request->per == PER_FUNCTION)
        return load_profile(arena, walk->arguments, &(Estimator){.kind = ESTIMATOR_MEASURED},
                            analysis, *measured, error) == STATUS_OK;
    Counts counts;
    bool found;
    if (!runs_read(arena, &walk->runs, analysis->program, &counts, &found, error))
        return false;
    if (!found)
        *measured = NULL;
    if (found && !traces_profile(arena, analysis, &counts, *measured, error))
        return false;
    for (int i = 0; found && i < (*measured)->warnings.count; i++)
        warning_print("%s", (*measured)->warnings.at[i]);
    return true;
}

static bool load_profiles(Arena *arena, Walk *walk, const ProgramAnalysis *analysis, Scope *scope,
                          Error *error)
{
    ProgramProfile *program = NEW(arena, ProgramProfile, 1), *measured = NULL;
    ProfileUse use = walk->request->profile;
    scope->program = program;
    if (use == PROFILE_NONE) {
        *program = program_profile_make(arena, analysis->program);
        program->analysis = analysis;
        return true;
    }
    bool has_counts = walk->has_counts && walk->at == AT_SSA;
    bool only_counts = walk->estimator.kind == ESTIMATOR_MEASURED;
    if ((!only_counts && load_profile(arena, walk->arguments, &walk->estimator, analysis, program,
                                      error) != STATUS_OK) ||
        (has_counts && !load_measured(arena, walk, analysis, &measured, error)))
        return false;
    scope->measured = measured;
    scope->runs = measured ? measured->runs : 1;
    if (only_counts)
        scope->program = measured;
    if (has_counts && !measured && !only_counts)
        warning_print("%s: the counts hold no run of it, so its measured labels are NaN",
                      scope->input);
    return scope->program || FAIL(error, "the counts hold no run of it; add one to --counts");
}

/* Machine code is costed by the profile of the code before optimisation, which counts describe too.
 */
static bool load_machine_labels(Arena *arena, Walk *walk, Units units, Scope *scope, Error *error)
{
    Scope early = *scope;
    if (walk->at == AT_OPTIMIZED) {
        Walk before = *walk;
        before.at = AT_SSA;
        if (before.estimator.kind == ESTIMATOR_GCC)
            before.estimator.kind = ESTIMATOR_LEARNED;
        const ProgramAnalysis *analysis;
        if (load_units(arena, units, (Strings){0}, walk->assumptions, walk->fitted, &analysis,
                       error) != STATUS_OK ||
            !load_profiles(arena, &before, analysis, &early, error))
            return false;
    }
    scope->runs = early.runs;
    scope->machine = machine_labels(arena, early.program, scope->program->code);
    if (early.measured)
        scope->measured_machine = machine_labels(arena, early.measured, scope->program->code);
    return true;
}

static void note_discarded(Walk *walk, Units units)
{
    for (const Unit *unit = units.at; !walk->patterns.count && unit < units.at + units.count;
         unit++)
        for (int i = 0; i < unit->discarded.count; i++)
            if (walk->discarded++ < MOST_NAMED)
                PUSH(&walk->arena, walk->first_discarded,
                     arena_printf(&walk->arena, "%s:%s", unit->source, unit->discarded.at[i]));
}

static void warn_of_discarded(Walk *walk)
{
    Strings names = walk->first_discarded;
    if (walk->discarded)
        warning_print("GCC dropped %d static function%s that nothing calls (%s%s); to keep such "
                      "functions, compile with -fkeep-static-functions -fkeep-inline-functions",
                      walk->discarded, walk->discarded > 1 ? "s" : "",
                      text_join(&walk->arena, names.at, names.count, ", "),
                      walk->discarded > names.count ? ", ..." : "");
}

static bool take(Walk *walk, const Scope *scope, Error *error)
{
    walk->taken++;
    walk->fatal = !walk->request->take(walk->request->context, scope, error);
    return !walk->fatal;
}

/* Says in the error which input failed, or how to take many programs. It is false. */
static bool blame(Arena *arena, const Walk *walk, const char *input,
                  const ProgramAnalysis *analysis, Error *error)
{
    const char *cause = arena_string(arena, error->message);
    if (input)
        return FAIL(error, "%s: %s", input, cause);
    int main = analysis ? program_find(analysis->program, 0, "main") : -1;
    if (main >= 0 && analysis->program->routines.at[main].next_twin >= 0 &&
        !argument_text(walk->arguments, "root"))
        error_set(error, "%s\nFor a graph of each program, add --per unit or --per input.", cause);
    return false;
}

/* `input` is NULL for a graph a function. */
static bool visit_program(Arena *arena, Walk *walk, Units units, const char *input, Error *error)
{
    const ScopeRequest *request = walk->request;
    const ProgramAnalysis *analysis = NULL;
    Scope scope = {.per = request->per, .input = input};
    Units taken;
    if (!units_at(arena, units, walk->at, &taken, error) ||
        load_units(arena, taken, scope.per == PER_UNIT ? (Strings){0} : walk->patterns,
                   walk->assumptions, walk->fitted, &analysis, error) != STATUS_OK ||
        !load_profiles(arena, walk, analysis, &scope, error) ||
        (request->profile == PROFILE_LABELLED &&
         !load_machine_labels(arena, walk, units, &scope, error)))
        return blame(arena, walk, input, analysis, error);
    note_discarded(walk, units);

    Ints chosen = scope.routines = routines_choose(arena, analysis->program, walk->patterns);
    for (int p = 0; p < walk->patterns.count; p++)
        for (int i = 0; !walk->matched[p] && i < chosen.count; i++)
            walk->matched[p] = function_matches(analysis->program->routines.at[chosen.at[i]].fn,
                                                walk->patterns.at[p]);
    if (scope.per != PER_FUNCTION)
        return (scope.per == PER_UNIT && walk->patterns.count && !chosen.count) ||
               take(walk, &scope, error);
    for (int i = shard_first(request->shard, chosen.count);
         i < shard_end(request->shard, chosen.count); i++) {
        scope.routines = (Ints){&chosen.at[i], 1, 1};
        if (!take(walk, &scope, error))
            return false;
    }
    return true;
}

static bool visit_linked(Walk *walk, Strings files, const char *input, Error *error)
{
    Arena arena = {0};
    Units units;
    bool sound = inputs_read_units(&arena, files, &units, error) &&
                 visit_program(&arena, walk, units, input, error);
    arena_free(&arena);
    return sound;
}

static bool visit_units(Walk *walk, const char *file, Error *error)
{
    Arena arena = {0};
    Units units;
    bool read = inputs_read_apart(&arena, file, &units, error), sound = read || skip(walk, error);
    for (int u = 0; read && sound && u < units.count; u++) {
        Arena scratch = {0};
        sound = visit_program(&scratch, walk, (Units){&units.at[u], 1, 1}, file, error) ||
                skip(walk, error);
        arena_free(&scratch);
    }
    arena_free(&arena);
    return sound;
}

static bool list_files(Walk *walk, Strings inputs, Strings *files, Error *error)
{
    Strings present = {0};
    for (int i = 0; walk->keep_going && i < inputs.count; i++) {
        Arena scratch = {0};
        if (inputs_list_units(&scratch, (Strings){&inputs.at[i], 1, 1}, files, error))
            PUSH(&walk->arena, present, inputs.at[i]);
        else
            skip(walk, error);
        arena_free(&scratch);
    }
    return inputs_list_units(&walk->arena, walk->keep_going ? present : inputs, files, error);
}

/* A file that fails halfway would leave its mark on those read with it, so each is tried alone. */
static Strings sound_files(Walk *walk, Strings files, Error *error)
{
    Strings sound = {0};
    for (int f = 0; f < files.count; f++) {
        Arena scratch = {0};
        if (inputs_read_apart(&scratch, files.at[f], &(Units){0}, error))
            PUSH(&walk->arena, sound, files.at[f]);
        else
            skip(walk, error);
        arena_free(&scratch);
    }
    return sound;
}

static bool visit_inputs(Walk *walk, Strings inputs, Error *error)
{
    Per per = walk->request->per;
    Strings items = inputs;
    if (per != PER_INPUT && !list_files(walk, inputs, &items, error))
        return false;
    if (per == PER_FUNCTION) {
        items = walk->keep_going ? sound_files(walk, items, error) : items;
        return !items.count || visit_linked(walk, items, NULL, error);
    }
    Shard shard = walk->request->shard;
    for (int i = shard_first(shard, items.count); i < shard_end(shard, items.count); i++) {
        const char *item = items.at[i];
        if (per == PER_UNIT
                ? !visit_units(walk, item, error)
                : !visit_linked(walk, (Strings){&item, 1, 1}, item, error) && !skip(walk, error))
            return false;
    }
    return true;
}

static bool check_outcome(const Walk *walk, Error *error)
{
    for (int i = 0; walk->fitted && walk->taken && i < walk->assumptions.count; i++)
        if (!walk->fitted[i] && walk->request->shard.count <= 1)
            return REFUSE(error, &walk->assumptions.at[i], "%s",
                          "this fits none of the inputs; 'staticprof report' on one of them offers "
                          "the nearest name");
    if (walk->request->shard.count > 1)
        return true;
    if (walk->skipped && !walk->taken)
        return FAIL(error, "every input was skipped; mend those named above");
    for (int p = 0; p < walk->patterns.count; p++)
        if (!walk->matched[p])
            return FAIL(error, "no function of the sources' own matches '%s'; widen --function",
                        walk->patterns.at[p]);
    return true;
}

Status scopes_visit(const Arguments *arguments, Strings inputs, const ScopeRequest *request,
                    Error *error)
{
    if (!inputs.count)
        return USAGE(error, "no input; name the directory that was built with the plugin");
    Walk walk = {
        .arguments = arguments,
        .request = request,
        .keep_going = argument_text(arguments, "keep-going"),
    };
    walk.patterns = argument_list(&walk.arena, arguments, "function");
    walk.matched = NEW(&walk.arena, bool, walk.patterns.count);
    Status status = argument_snapshot(arguments, &walk.at, error) ? STATUS_OK : STATUS_BAD_USAGE;
    if (status == STATUS_OK && request->profile != PROFILE_NONE)
        status = load_estimator(&walk.arena, arguments, request->profile == PROFILE_CHOSEN,
                                &walk.estimator, error);
    if (status == STATUS_OK && walk.at == AT_OPTIMIZED && walk.estimator.kind == ESTIMATOR_MEASURED)
        status = USAGE(error, COUNTS_ARE_EARLY);
    if (status == STATUS_OK)
        status = status_of(argument_assumptions(&walk.arena, arguments, &walk.assumptions, error));
    if (request->per != PER_FUNCTION)
        walk.fitted = NEW(&walk.arena, bool, walk.assumptions.count);
    Strings counts = argument_list(&walk.arena, arguments, "counts");
    walk.has_counts = counts.count && (request->profile == PROFILE_LABELLED ||
                                       walk.estimator.kind == ESTIMATOR_MEASURED);
    if (status == STATUS_OK)
        status = status_of((!walk.has_counts || request->per == PER_FUNCTION ||
                            runs_index(&walk.arena, counts, &walk.runs, error)) &&
                           visit_inputs(&walk, inputs, error) && check_outcome(&walk, error));
    if (status == STATUS_OK)
        warn_of_discarded(&walk);
    arena_free(&walk.arena);
    return status;
}
