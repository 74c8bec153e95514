#include "estimate/grounds.h"

#include "base/text.h"
#include "estimate/facts.h"

#include <math.h>

#define RAREST 1e-4 /* of the ways that are no failures */

Evidence evidence_join(Evidence a, Evidence b)
{
    return a == EVIDENCE_PROVED ? b : b == EVIDENCE_PROVED || a < b ? a : b;
}

Evidence routine_evidence(const RoutineProfile *routine)
{
    static const Evidence of_basis[BASIS_COUNT] = {
        [BASIS_WHOLE] = EVIDENCE_COUNTED,    [BASIS_PARTIAL] = EVIDENCE_COUNTED,
        [BASIS_CARRIED] = EVIDENCE_SUPPOSED, [BASIS_SAMPLED] = EVIDENCE_SUPPOSED,
        [BASIS_ESTIMATED] = EVIDENCE_PROVED,
    };
    return routine_is_estimated(routine) ? EVIDENCE_PROVED : of_basis[routine->basis];
}

bool routine_is_estimated(const RoutineProfile *routine)
{
    return routine->basis == BASIS_WHOLE && routine->profile.evidence;
}

/* What its callers pass can make a side that never returns a usual one. */
static bool is_failure(const RoutineProfile *routine, int edge)
{
    return !edge_is_ordinary(routine->fn, edge) ||
           (routine->profile.fact && routine->profile.fact[edge] == FACT_NEVER_RETURNS &&
            routine->profile.probability[edge] < RAREST);
}

Evidence choice_evidence(const RoutineProfile *routine, int block)
{
    Evidence evidence = routine_evidence(routine);
    int ways = 0;
    FOR_OUT (e, &routine->fn->cfg, block) {
        if (!is_failure(routine, e)) {
            evidence = evidence_join(evidence, edge_evidence(&routine->profile, e));
            ways++;
        }
    }
    return ways > 1 ? evidence : routine_evidence(routine);
}

/* By block, so that a switch is not looked through again for each of its ways. */
static const Evidence *choices_evidence(Arena *arena, const RoutineProfile *routine)
{
    Evidence *choices = NEW(arena, Evidence, routine->fn->cfg.node_count);
    for (int b = 0; b < routine->fn->cfg.node_count; b++)
        choices[b] = choice_evidence(routine, b);
    return choices;
}

static Evidence way_of_choice(const RoutineProfile *routine, int edge, Evidence choice)
{
    return is_failure(routine, edge)
               ? evidence_join(routine_evidence(routine), edge_evidence(&routine->profile, edge))
               : choice;
}

Evidence way_evidence(const RoutineProfile *routine, int edge)
{
    int block = routine->fn->cfg.edges[edge].from;
    return way_of_choice(routine, edge, choice_evidence(routine, block));
}

int enclosing_dominator(const CfgInfo *cfg, int block)
{
    const Loops *loops = &cfg->loops;
    int above = cfg->dominators.parent[block];
    while (above >= 0 && loops->of[above] >= 0 && !loop_contains(loops, loops->of[above], block))
        above = cfg->dominators.parent[loops->at[loops->of[above]].head];
    return above;
}

double block_arrivals(const CfgInfo *cfg, const Profile *profile, int block)
{
    if (!loops_is_head(&cfg->loops, block))
        return profile->block[block];
    double arrivals = block == 0;
    FOR_IN (e, &cfg->fn->cfg, block)
        if (!loop_contains(&cfg->loops, cfg->loops.of[block], cfg->fn->cfg.edges[e].from))
            arrivals += profile->edge[e];
    return arrivals;
}

/* A loop's count rests on its exits. */
LoopGround *loop_grounds(Arena *arena, const ProgramProfile *program, int r)
{
    const RoutineProfile *routine = &program->routines.at[r];
    const Profile *profile = &routine->profile;
    const CfgInfo *cfg = &program->analysis->functions[r].cfg;
    const Loops *loops = &cfg->loops;
    LoopGround *grounds = NEW(arena, LoopGround, loops->count);
    for (int l = 0; l < loops->count; l++)
        grounds[l] = (LoopGround){block_arrivals(cfg, profile, loops->at[l].head),
                                  routine_evidence(routine), profile->capped};
    const Evidence *choices = choices_evidence(arena, routine);
    for (int e = 0; e < cfg->fn->cfg.edge_count; e++) {
        Edge ends = cfg->fn->cfg.edges[e];
        if (is_failure(routine, e) || !(profile->block[ends.from] > 0))
            continue;
        bool is_way_out = profile->probability[e] > 0 &&
                          !(profile->fact && profile->fact[e] == FACT_SUPPOSED_CONSTANT);
        for (int l = loops->of[ends.from]; l >= 0 && !loop_contains(loops, l, ends.to);
             l = loops->at[l].parent) {
            grounds[l].evidence = evidence_join(grounds[l].evidence, choices[ends.from]);
            grounds[l].is_endless &= !is_way_out;
        }
    }
    for (int l = 0; l < loops->count; l++) {
        bool is_stated =
            routine_is_estimated(routine) && stated_loop(&program->analysis->functions[r], l);
        grounds[l].is_endless &= !is_stated;
        if (is_stated || grounds[l].is_endless)
            grounds[l].evidence = is_stated ? EVIDENCE_STATED : EVIDENCE_GUESSED;
    }
    return grounds;
}

/* By block: that of its runs for one call. */
static Evidence *blocks_evidence(Arena *arena, const ProgramProfile *program, int r)
{
    const RoutineProfile *routine = &program->routines.at[r];
    const CfgInfo *cfg = &program->analysis->functions[r].cfg;
    const Graph *graph = &cfg->fn->cfg;
    const LoopGround *loops = loop_grounds(arena, program, r);
    const Evidence *choices = choices_evidence(arena, routine);
    Evidence *runs = NEW(arena, Evidence, graph->node_count);
    for (int i = cfg->search.count - 1; i >= 0; i--) {
        int b = cfg->search.postorder[i], above = enclosing_dominator(cfg, b);
        bool follows = above >= 0 && post_dominates(cfg, b, above);
        runs[b] = follows ? runs[above] : routine_evidence(routine);
        FOR_IN (e, graph, b) {
            int from = graph->edges[e].from;
            if (!follows && routine->profile.edge[e] > 0 && !dominates(&cfg->dominators, b, from))
                runs[b] =
                    evidence_join(evidence_join(runs[b], way_of_choice(routine, e, choices[from])),
                                  cfg->search.post[from] > i ? runs[from] : EVIDENCE_PROVED);
        }
        if (loops_is_head(&cfg->loops, b))
            runs[b] = evidence_join(runs[b], loops[cfg->loops.of[b]].evidence);
    }
    return runs;
}

Evidence target_evidence(const ProgramProfile *program, int a)
{
    const Arc *arc = &program->arcs.at[a];
    const RoutineProfile *caller = &program->routines.at[arc->caller];
    double runs = caller->invocations * caller->profile.call[arc->call];
    Evidence evidence = routine_evidence(caller);
    if (routine_is_counted(caller) && evidence == EVIDENCE_COUNTED)
        return evidence;
    const StatedRoutine *stated = program->analysis->functions[arc->caller].stated;
    for (int i = 0; i < stated->targets.count; i++)
        if (stated->targets.at[i].call == arc->call)
            return EVIDENCE_STATED;
    if (fabs(arc->count - runs) > 1e-9 * runs)
        return EVIDENCE_GUESSED;
    if (caller->callees[arc->call] != arc->callee)
        return EVIDENCE_SUPPOSED;
    return evidence == EVIDENCE_COUNTED ? evidence : EVIDENCE_PROVED;
}

Evidence *arcs_evidence(Arena *arena, const ProgramProfile *program, const Evidence *roots)
{
    Arena scratch = {0};
    int count = program->routines.count;
    Graph calls = arcs_graph(&scratch, count, program->arcs);
    Evidence *arcs = NEW(arena, Evidence, program->arcs.count),
             *invocations = NEW(&scratch, Evidence, count);
    Ints waiting = {0};
    for (int r = 0; r < count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        invocations[r] = routine->entries > 0 ? roots[r] : routine_evidence(routine);
        if (!(routine->invocations > 0))
            continue;
        Arena local = {0};
        const Evidence *blocks = blocks_evidence(&local, program, r);
        FOR_OUT (a, &calls, r) {
            const Node *call = &routine->fn->nodes[routine->fn->calls[program->arcs.at[a].call]];
            arcs[a] = evidence_join(blocks[call->block], target_evidence(program, a));
        }
        arena_free(&local);
        PUSH(&scratch, waiting, r);
    }
    /* Evidence only weakens, so each routine comes back at most once for each kind. */
    while (waiting.count) {
        int r = waiting.at[--waiting.count];
        FOR_OUT (a, &calls, r) {
            int callee = program->arcs.at[a].callee;
            arcs[a] = evidence_join(arcs[a], invocations[r]);
            Evidence joined = evidence_join(invocations[callee], arcs[a]);
            if (program->arcs.at[a].count > 0 && joined != invocations[callee] &&
                routine_evidence(&program->routines.at[callee]) != EVIDENCE_COUNTED) {
                invocations[callee] = joined;
                PUSH(&scratch, waiting, callee);
            }
        }
    }
    arena_free(&scratch);
    return arcs;
}

Evidence *roots_evidence(Arena *arena, const ProgramProfile *program, const double *named)
{
    Evidence *roots = NEW(arena, Evidence, program->routines.count);
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        bool runs_once = routine->entries == 1 && (text_equal(routine->fn->symbol, "main") ||
                                                   routine->fn->flags & FN_CONSTRUCTOR);
        roots[r] = routine_evidence(routine);
        if (roots[r] != EVIDENCE_PROVED)
            continue;
        if (program->analysis->functions[r].stated->is_root ||
            (!runs_once && named && named[r] > 0))
            roots[r] = EVIDENCE_STATED;
        else if (!runs_once)
            roots[r] = EVIDENCE_GUESSED;
    }
    return roots;
}
