/* What is so about a program, whatever its roots. Facts, heuristics and the model all read this. */
#pragma once

#include "analysis/noreturn.h"
#include "analysis/stated.h"
#include "analysis/verdicts.h"

typedef struct ProgramAnalysis ProgramAnalysis;

typedef struct {
    const ProgramAnalysis *whole;
    const Routine *routine;
    const Function *fn;
    const StatedRoutine *stated;
    CfgInfo cfg;
    const Evolution *evolution;
    Tests tests;
    Verdicts verdicts; /* whoever calls it */

    /* By block */
    bool *controls; /* it is the test that its loop was written with */

    uint8_t *noreturn;
    uint8_t *hotness;

} FunctionAnalysis;

struct ProgramAnalysis {
    const Program *program;
    Library library;
    ValueFlow flow;
    Stated stated;
    FunctionAnalysis *functions; /* by routine */
    uint8_t *noreturn;           /* by routine */
};

const ProgramAnalysis *program_analyze(Arena *arena, const Program *program);

/* Its two halves, between which values may be stated. */
ProgramAnalysis *analysis_start(Arena *arena, const Program *program);
void analysis_finish(Arena *arena, ProgramAnalysis *whole);

/* The statement that gives the count of a whole loop of the CFG, or NULL. */
const StatedLoop *stated_loop(const FunctionAnalysis *analysis, int loop);

static inline int routine_number(const FunctionAnalysis *analysis)
{
    return (int)(analysis - analysis->whole->functions);
}

static inline const Unit *analysis_unit(const FunctionAnalysis *analysis)
{
    return &analysis->whole->program->units.at[analysis->routine->unit];
}
