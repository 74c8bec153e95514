#include "cli/load.h"

#include "analysis/roots.h"
#include "base/text.h"
#include "cli/counts.h"
#include "cost/moved.h"
#include "estimate/fitting.h"
#include "format/assumptions.h"
#include "format/inputs.h"
#include "format/model.h"
#include "format/processor.h"
#include "ir/link.h"
#include "view/terminal.h"

#define MOST_SUGGESTED 8

Status load_estimator(Arena *arena, const Arguments *arguments, bool counts_decide,
                      Estimator *estimator, Error *error)
{
    const char *name = argument_text(arguments, "estimator"),
               *model = argument_text(arguments, "model");
    bool has_counts = argument_text(arguments, "counts");
    *estimator = (Estimator){.kind = counts_decide && has_counts && !model ? ESTIMATOR_MEASURED
                                                                           : ESTIMATOR_LEARNED};
    if (name && !estimator_find(name, ESTIMATOR_COUNT, &estimator->kind, error))
        return STATUS_BAD_USAGE;
    if (estimator->kind == ESTIMATOR_MEASURED && !has_counts)
        return USAGE(error, "--estimator measured needs --counts PATH");
    estimator->model = model_load(arena, model, error);
    if (model && estimator->model && estimator->model->warning)
        fprintf(stderr, "staticprof: warning: %s\n", printable(arena, estimator->model->warning));
    return status_of(estimator->model);
}

static bool require_function(const Program *program, const char *pattern, Error *error)
{
    for (int r = 0; r < program->routines.count; r++)
        if (function_matches(program->routines.at[r].fn, pattern))
            return true;

    Arena arena = {0};
    const char *wider = arena_printf(&arena, "*%s*", pattern);
    Strings similar = {0};
    for (int r = 0; r < program->routines.count && similar.count < MOST_SUGGESTED; r++)
        if (function_matches(program->routines.at[r].fn, wider))
            PUSH(&arena, similar, printable(&arena, program->routines.at[r].fn->name));
    if (similar.count)
        error_set(error, "no function matches '%s', but '%s' matches:\n  %s", pattern, wider,
                  text_join(&arena, similar.at, similar.count, "\n  "));
    else
        error_set(error, "no function matches '%s'; 'staticprof report --top 0' lists their names",
                  pattern);
    arena_free(&arena);
    return false;
}

bool argument_assumptions(Arena *arena, const Arguments *arguments, Assumptions *assumptions,
                          Error *error)
{
    return assumptions_read(arena, argument_list(arena, arguments, "assume"), assumptions, error);
}

Status load_units(Arena *arena, Units units, Strings patterns, Assumptions assumptions,
                  bool *matched, const ProgramAnalysis **analysis, Error *error)
{
    Program *program = NEW(arena, Program, 1);
    *program = program_link(arena, units);
    if (!(*analysis = program_assume(arena, program, assumptions, matched, error)))
        return STATUS_BAD_INPUT;
    for (int i = 0; i < patterns.count; i++)
        if (!require_function(program, patterns.at[i], error))
            return STATUS_BAD_INPUT;
    return STATUS_OK;
}

bool argument_snapshot(const Arguments *arguments, Snapshot *at, Error *error)
{
    int chosen = AT_SSA;
    bool understood = argument_choice(arguments, "at", snapshot_names, AT_COUNT, &chosen, error);
    *at = chosen;
    return understood;
}

Status load_program(Arena *arena, const Arguments *arguments, Strings inputs, Strings patterns,
                    const ProgramAnalysis **analysis, Error *error)
{
    return load_program_at(arena, arguments, inputs, AT_SSA, patterns, analysis, error);
}

Status load_program_at(Arena *arena, const Arguments *arguments, Strings inputs, Snapshot at,
                       Strings patterns, const ProgramAnalysis **analysis, Error *error)
{
    if (!inputs.count)
        return USAGE(error, "no input; name the directory that was built with the plugin");
    Units units;
    Assumptions assumptions;
    if (!argument_assumptions(arena, arguments, &assumptions, error) ||
        !inputs_read_units(arena, inputs, &units, error) ||
        !units_at(arena, units, at, &units, error))
        return STATUS_BAD_INPUT;
    if (argument_text(arguments, "assume") && !assumptions.count)
        warning_print("%s holds no statements", argument_text(arguments, "assume"));
    return load_units(arena, units, patterns, assumptions, NULL, analysis, error);
}

static bool require_gcc_guess(const Program *program, Error *error)
{
    const Routine *lacking = program_lacks_gcc_guess(program);
    return !lacking || FAIL(error,
                            "%s: GCC's guess was not recorded; build it with "
                            "'staticprof flags --instrument edges'",
                            program->units.at[lacking->unit].source);
}

static Status estimate_for_counts(Filler filler, ProgramProfile *estimate, Error *error)
{
    Estimator learned = {.kind = ESTIMATOR_LEARNED};
    learned.model = model_load(filler.arena, argument_text(filler.arguments, "model"), error);
    if (!learned.model)
        return STATUS_BAD_INPUT;
    return load_profile(filler.arena, filler.arguments, &learned, filler.analysis, estimate, error);
}

Status load_profile(Arena *arena, const Arguments *arguments, const Estimator *estimator,
                    const ProgramAnalysis *analysis, ProgramProfile *program, Error *error)
{
    if (estimator->kind == ESTIMATOR_MEASURED) {
        Filler filler = {arena, arguments, analysis, estimate_for_counts};
        Status status = counts_profile(filler, program, error);
        if (status != STATUS_OK)
            return status;
    } else {
        if (estimator->kind == ESTIMATOR_GCC && !require_gcc_guess(analysis->program, error))
            return STATUS_BAD_INPUT;
        Strings roots = argument_list(arena, arguments, "root");
        const double *entries = roots_choose(arena, analysis, roots, error);
        if (!entries)
            return STATUS_BAD_INPUT;
        Estimator rooted = *estimator;
        rooted.has_roots = roots.count > 0;
        *program = estimate_program(arena, analysis, entries, &rooted);
        stated_check(arena, program);
    }
    for (int i = 0; i < program->warnings.count; i++)
        fprintf(stderr, "staticprof: warning: %s\n", printable(arena, program->warnings.at[i]));
    program->warnings = (Strings){0};
    return STATUS_OK;
}

Status load_guesses(Arena *arena, const Arguments *arguments, Strings inputs, Strings patterns,
                    ProgramProfile *program, Error *error)
{
    const char *name = argument_text(arguments, "estimator");
    Estimator estimator;
    if (name && !estimator_find(name, STATIC_ESTIMATORS, &estimator.kind, error))
        return STATUS_BAD_USAGE;
    const ProgramAnalysis *analysis;
    Status status = load_estimator(arena, arguments, false, &estimator, error);
    if (status == STATUS_OK)
        status = load_program(arena, arguments, inputs, patterns, &analysis, error);
    if (status == STATUS_OK)
        *program = estimate_routines(arena, analysis, &estimator);
    return status;
}

Status load_older_guesses(Arena *arena, const Arguments *arguments, Units units,
                          const Program *newer, ProgramProfile *program, Error *error)
{
    Estimator estimator;
    Assumptions assumptions;
    Status status = load_estimator(arena, arguments, false, &estimator, error);
    if (status != STATUS_OK)
        return status;
    if (!argument_assumptions(arena, arguments, &assumptions, error))
        return STATUS_BAD_INPUT;
    Program *older = NEW(arena, Program, 1);
    *older = program_link(arena, units);
    assumptions = assumptions_move(arena, assumptions, newer, older);
    bool *matched = NEW(arena, bool, assumptions.count + 1);
    *program = estimate_routines(arena, program_assume(arena, older, assumptions, matched, error),
                                 &estimator);
    return STATUS_OK;
}

static Status load_operands(Arena *arena, const Arguments *arguments, bool counts_decide,
                            bool only_running, ProgramProfile *program, Error *error)
{
    Estimator estimator;
    const ProgramAnalysis *analysis;
    Snapshot at;
    if (!argument_snapshot(arguments, &at, error))
        return STATUS_BAD_USAGE;
    if (at == AT_OPTIMIZED && argument_text(arguments, "counts"))
        return USAGE(error, COUNTS_ARE_EARLY);
    Status status = load_estimator(arena, arguments, counts_decide, &estimator, error);
    estimator.only_running = only_running;
    if (status == STATUS_OK)
        status = load_program_at(arena, arguments, arguments->operands, at,
                                 argument_list(arena, arguments, "function"), &analysis, error);
    return status == STATUS_OK
               ? load_profile(arena, arguments, &estimator, analysis, program, error)
               : status;
}

Status load(Arena *arena, const Arguments *arguments, ProgramProfile *program, Error *error)
{
    return load_operands(arena, arguments, true, false, program, error);
}

Status load_for_function(Arena *arena, const Arguments *arguments, const char *command,
                         Estimator *estimator, ProgramProfile *program, Error *error)
{
    Strings operands = arguments->operands;
    if (operands.count < 2)
        return USAGE(error, "%s takes a function, then the inputs", command);
    const ProgramAnalysis *analysis;
    Status status = load_estimator(arena, arguments, true, estimator, error);
    if (status == STATUS_OK)
        status = load_program(arena, arguments, (Strings){operands.at + 1, operands.count - 1, 0},
                              (Strings){operands.at, 1, 0}, &analysis, error);
    return status == STATUS_OK ? load_profile(arena, arguments, estimator, analysis, program, error)
                               : status;
}

Status load_both(Arena *arena, const Arguments *arguments, ProgramProfile *program,
                 ProgramProfile **measured, Error *error)
{
    *measured = NULL;
    Status status = load_operands(arena, arguments, false, false, program, error);
    if (status != STATUS_OK || !argument_text(arguments, "counts"))
        return status;
    *measured = NEW(arena, ProgramProfile, 1);

    return load_profile(arena, arguments, &(Estimator){.kind = ESTIMATOR_MEASURED},
                        program->analysis, *measured, error);
}

Status load_cost_choice(const Arguments *arguments, bool shows_cycles, CostChoice *choice,
                        Error *error)
{
    int kind = COST_MACHINE;
    if (!argument_choice(arguments, "cost", cost_names, COST_KINDS, &kind, error))
        return STATUS_BAD_USAGE;
    const char *processor = argument_text(arguments, "machine");
    if (processor && kind != COST_CYCLES && !shows_cycles)
        return USAGE(error, "--machine needs --cost cycles");
    *choice = (CostChoice){.kind = kind, .is_stated = argument_text(arguments, "cost")};
    return status_of(processor_read(processor, &choice->processor, error));
}

Status load_costs(Arena *arena, const CostChoice *choice, ProgramProfile *program, Error *error)
{
    *program = program_costed(arena, program, choice->kind, &choice->processor);
    const Units *units = &program->code->units;
    if (choice->is_stated && units->count &&
        program->cost->lacking[MACHINE_UNRECORDED] == units->count)
        return status_of(FAIL(error,
                              "%s: its unit is from an older plugin, and holds no machine code; "
                              "rebuild it, or give --cost instructions",
                              units->at[0].source));
    return STATUS_OK;
}

Status load_costed(Arena *arena, const Arguments *arguments, ProgramProfile *program, Error *error)
{
    return load_costed_part(arena, arguments, false, program, error);
}

Status load_costed_part(Arena *arena, const Arguments *arguments, bool only_running,
                        ProgramProfile *program, Error *error)
{
    CostChoice choice;
    Status status = load_cost_choice(arguments, false, &choice, error);
    if (status == STATUS_OK)
        status = load_operands(arena, arguments, true, only_running, program, error);
    return status == STATUS_OK ? load_costs(arena, &choice, program, error) : status;
}
