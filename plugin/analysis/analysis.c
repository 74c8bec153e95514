#include "analysis/analysis.h"

/* An assertion's way out is a call that never returns, and nothing else. */
static bool fails_at_once(const CfgInfo *cfg, int edge)
{
    int to = cfg->through[edge_target(cfg->fn, edge)];
    const Node *call = block_ending(cfg->fn, to, OP_CALL);
    return call && (call->flags & NODE_NORETURN);
}

/* The test of a `for`, `while` or `do` stays by its true edge, where that of a `break` leaves by
 * it. It is its loop's first way out, or leads straight back to the head, or is a later test of
 * `while (a && b)`, which leaves for the same block as the first. Fortran's tests are found by
 * their counters. */
static bool *find_loop_tests(Arena *arena, const FunctionAnalysis *analysis)
{
    const Function *fn = analysis->fn;
    const CfgInfo *cfg = &analysis->cfg;
    bool *controls = NEW(arena, bool, fn->cfg.node_count),
         *has_exit = NEW(arena, bool, cfg->loops.count);
    int *exit_block = arena_ints(arena, cfg->loops.count, -1);
    for (int i = cfg->search.count - 1; i >= 0; i--) {
        int b = cfg->search.postorder[i], stay = staying_edge(cfg, b), loop = cfg->loops.of[b];
        if (stay < 0)
            continue;
        int leave = other_edge(fn, stay), leaves_to = cfg->through[edge_target(fn, leave)];
        bool counts = analysis->tests.at[b].counts,
             asserts = !counts && fails_at_once(cfg, leave) &&
                       (block_ending(fn, b, OP_IF)->key || analysis->tests.exits[loop] > 0);
        bool is_placed =
            !has_exit[loop] || edge_goes_back(cfg, stay) || leaves_to == exit_block[loop];
        controls[b] = (fn->kinds[stay] == KIND_TRUE && !asserts && is_placed) ||
                      (counts && b == cfg->loops.at[loop].head);
        has_exit[loop] |= !asserts;
        exit_block[loop] = controls[b] ? leaves_to : exit_block[loop];
    }
    return controls;
}

static void analyze_values(Arena *arena, ProgramAnalysis *whole)
{
    int count = whole->program->routines.count;
    const CfgInfo **cfgs = NEW(arena, const CfgInfo *, count);
    for (int r = 0; r < count; r++)
        cfgs[r] = &whole->functions[r].cfg;
    const Evolutions *all =
        evolutions_make(arena, &whole->flow, &whole->library, &whole->stated, cfgs);
    for (const int *r = whole->flow.order; r < whole->flow.order + count; r++) {
        FunctionAnalysis *analysis = &whole->functions[*r];
        analysis->evolution = &all->routines[*r];
        analysis->tests = tests_find(arena, analysis->evolution);
        analysis->verdicts = verdicts_find(arena, &(Setting){.tests = &analysis->tests});
        analysis->controls = find_loop_tests(arena, analysis);
    }
}

static void analyze_endings(Arena *arena, ProgramAnalysis *whole)
{
    int count = whole->program->routines.count;
    Body *bodies = NEW(arena, Body, count);
    for (int r = 0; r < count; r++) {
        const FunctionAnalysis *analysis = &whole->functions[r];
        bodies[r] = (Body){analysis->routine, &analysis->cfg, analysis->controls};
    }
    whole->noreturn = routines_noreturn(arena, whole->program, bodies);
    for (int r = 0; r < count; r++) {
        FunctionAnalysis *analysis = &whole->functions[r];
        analysis->noreturn = blocks_noreturn(arena, &bodies[r], whole->noreturn);
        analysis->hotness = blocks_hotness(arena, whole->program, &bodies[r], analysis->noreturn);
    }
}

ProgramAnalysis *analysis_start(Arena *arena, const Program *program)
{
    ProgramAnalysis *whole = NEW(arena, ProgramAnalysis, 1);
    whole->program = program;
    whole->library = library_load(arena);
    whole->flow = value_flow_find(arena, program);
    whole->stated.routines = NEW(arena, StatedRoutine, program->routines.count);
    whole->functions = NEW(arena, FunctionAnalysis, program->routines.count);
    for (int r = 0; r < program->routines.count; r++) {
        const Routine *routine = &program->routines.at[r];
        whole->functions[r] = (FunctionAnalysis){.whole = whole,
                                                 .routine = routine,
                                                 .fn = routine->fn,
                                                 .stated = &whole->stated.routines[r],
                                                 .cfg = cfg_info_make(arena, routine->fn)};
    }
    return whole;
}

void analysis_finish(Arena *arena, ProgramAnalysis *whole)
{
    analyze_values(arena, whole);
    analyze_endings(arena, whole);
}

const ProgramAnalysis *program_analyze(Arena *arena, const Program *program)
{
    ProgramAnalysis *whole = analysis_start(arena, program);
    analysis_finish(arena, whole);
    return whole;
}

const StatedLoop *stated_loop(const FunctionAnalysis *analysis, int loop)
{
    for (int i = analysis->stated->loops.count - 1; i >= 0; i--)
        if (analysis->stated->loops.at[i].head == analysis->cfg.loops.at[loop].head &&
            !analysis->stated->loops.at[i].is_within)
            return &analysis->stated->loops.at[i];
    return NULL;
}
