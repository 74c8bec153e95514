/* From the inputs and options of a command line to a program with a profile. */
#pragma once

#include "analysis/assume.h"
#include "cli/command.h"
#include "cost/costing.h"
#include "estimate/estimate.h"
#include "ir/snapshot.h"

// clang-format off
#define OPTION_ESTIMATOR {"estimator", "NAME", "learned (the default), heuristic, uniform, wu-larus, gcc or measured"}
#define OPTION_GUESSER {"estimator", "NAME", "learned (the default), heuristic, uniform or wu-larus"}
#define OPTION_COUNTS {"counts", "PATH", "our counts, .gcda, Callgrind or perf.data files, or a directory of them"}
#define OPTION_ROOT {"root", "[UNIT:]FUNCTION", "where a run starts (default: main, or every exported function)"}
#define OPTION_ASSUME {"assume", "FILE", "what you know of a run: its roots, loops, branches and values"}
#define OPTION_MODEL {"model", "FILE", "a model of your own for the learned estimator"}
#define OPTION_AT {"at", "STAGE", "take the code at this stage: ssa (the default) or optimized"}
#define OPTION_COST {"cost", "KIND", "machine (the default, where units hold it), instructions or cycles"}
#define OPTION_MACHINE {"machine", "FILE", "estimate cycles for this; see 'staticprof machine'"}
// clang-format on
#define COST_OPTIONS OPTION_COST, OPTION_MACHINE
#define PROFILE_OPTIONS OPTION_ESTIMATOR, OPTION_COUNTS, OPTION_ROOT, OPTION_ASSUME, OPTION_MODEL

#define COUNTS_ARE_EARLY                                                                           \
    "counts describe the code before optimisation; with --at optimized they only label npz and tu"

#define INPUT_HELP                                                                                 \
    "INPUT is a unit file (.sprof), a directory to search for them, or an object, archive or\n"    \
    "executable built with --embed.\n"

/* Reads --estimator and --model. Without --estimator it is `measured` if `counts_decide` and there
 * are --counts, or else the most accurate one. */
Status load_estimator(Arena *arena, const Arguments *arguments, bool counts_decide,
                      Estimator *estimator, Error *error);

/* Reads --assume. */
bool argument_assumptions(Arena *arena, const Arguments *arguments, Assumptions *assumptions,
                          Error *error);

/* Reads, links and analyses the inputs, under --assume. Fails if one of `patterns` matches no
 * function. */
Status load_program(Arena *arena, const Arguments *arguments, Strings inputs, Strings patterns,
                    const ProgramAnalysis **analysis, Error *error);

/* The same, at a snapshot. Failure to read --at is bad usage. */
bool argument_snapshot(const Arguments *arguments, Snapshot *at, Error *error);
Status load_program_at(Arena *arena, const Arguments *arguments, Strings inputs, Snapshot at,
                       Strings patterns, const ProgramAnalysis **analysis, Error *error);

/* The same, for units that are already read. `matched` is as program_assume takes it. */
Status load_units(Arena *arena, Units units, Strings patterns, Assumptions assumptions,
                  bool *matched, const ProgramAnalysis **analysis, Error *error);

/* Makes a profile, from --root or --counts, and prints its warnings. */
Status load_profile(Arena *arena, const Arguments *arguments, const Estimator *estimator,
                    const ProgramAnalysis *analysis, ProgramProfile *program, Error *error);

/* Estimates the branches of each function by itself, for a command that has OPTION_GUESSER. */
Status load_guesses(Arena *arena, const Arguments *arguments, Strings inputs, Strings patterns,
                    ProgramProfile *program, Error *error);

/* The same, for an older build than `newer`, whose lines --assume names. */
Status load_older_guesses(Arena *arena, const Arguments *arguments, Units units,
                          const Program *newer, ProgramProfile *program, Error *error);

/* The first three, for a command whose operands are its inputs. */
Status load(Arena *arena, const Arguments *arguments, ProgramProfile *program, Error *error);

/* The same, for a command whose first operand is a function. */
Status load_for_function(Arena *arena, const Arguments *arguments, const char *command,
                         Estimator *estimator, ProgramProfile *program, Error *error);

/* As load does, but --counts go to `measured` and the program keeps its estimate. Without them,
 * `*measured` is NULL. */
Status load_both(Arena *arena, const Arguments *arguments, ProgramProfile *program,
                 ProgramProfile **measured, Error *error);

typedef struct {
    CostKind kind;
    bool is_stated;
    Processor processor;
} CostChoice;

/* Reads --cost and --machine. The latter needs `--cost cycles`, unless the command always shows
 * cycles. */
Status load_cost_choice(const Arguments *arguments, bool shows_cycles, CostChoice *choice,
                        Error *error);

/* Gives a profile its costs. Fails if machine code was asked for by name, and the units are too old
 * to hold any. */
Status load_costs(Arena *arena, const CostChoice *choice, ProgramProfile *program, Error *error);

/* `load` and both of those, for a command that has COST_OPTIONS. */
Status load_costed(Arena *arena, const Arguments *arguments, ProgramProfile *program, Error *error);

/* The same, and quicker if the command shows only the totals of functions that never run. */
Status load_costed_part(Arena *arena, const Arguments *arguments, bool only_running,
                        ProgramProfile *program, Error *error);
