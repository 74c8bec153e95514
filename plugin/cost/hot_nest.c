/* From the whole function, the search goes down into the costliest loop or inlined call for as long
 * as that holds a good part of the work around it. */
#include "cost/hot_nest.h"

#include "cost/work.h"

#include <math.h>

#define LEAST_OF_FUNCTION 0.1 /* for its hottest loop */
#define LEAST_OF_LOOP 0.33    /* for one within that */
#define MOST_INLINED 24       /* calls, one within another */

/* A loop of one inlined copy of a routine, or all of the copy. */
typedef struct {
    int routine;
    int loop;    /* or -1 */
    int arc;     /* the inlined call within it that the search goes on with, or -1 */
    double work; /* counted like invocations */
} Region;

double own_work(const Chains *chains, int r)
{
    const RoutineProfile *routine = &chains->outlines.program->routines.at[r];
    return routine_is_inlined(routine) ? routine->cost->elsewhere : chains->costs.self[r];
}

static int block_of_arc(const ProgramProfile *program, int a)
{
    const Function *fn = program->routines.at[program->arcs.at[a].caller].fn;
    return fn->nodes[fn->calls[program->arcs.at[a].call]].block;
}

static double inlined_work(const ProgramProfile *program, int a)
{
    const Arc *arc = &program->arcs.at[a];
    return program->cost->arcs && arc->caller != arc->callee ? program->cost->arcs[a].inlined : 0;
}

/* By loop, after one for the whole routine. */
static double *loops_work(Arena *arena, const Chains *chains, int r)
{
    const ProgramProfile *program = chains->outlines.program;
    const RoutineProfile *routine = &program->routines.at[r];
    const Loops *loops = &program->analysis->functions[r].cfg.loops;
    double *work = NEW(arena, double, loops->count + 1) + 1;
    for (int b = 0; b < routine->fn->cfg.node_count; b++)
        work[loops->of[b]] +=
            routine->invocations * routine->profile.block[b] * block_work(routine, b);
    FOR_OUT (a, &chains->arcs, r)
        work[loops->of[block_of_arc(program, a)]] += inlined_work(program, a);
    for (int l = 0; l < loops->count; l++)
        work[loops->at[l].parent] += work[l];
    return work;
}

/* Narrows a whole copy to its hottest loop. Sets `below` to the work of the arc that it gives. */
static Region narrow(const Chains *chains, Region region, double least, double *below)
{
    Arena scratch = {0};
    const ProgramProfile *program = chains->outlines.program;
    const Loops *loops = &program->analysis->functions[region.routine].cfg.loops;
    const double *work = loops_work(&scratch, chains, region.routine);
    int *inner = arena_ints(&scratch, loops->count + 1, -1) + 1,
        *call = arena_ints(&scratch, loops->count + 1, -1) + 1;
    for (int l = 0; l < loops->count; l++) {
        int *best = &inner[loops->at[l].parent];
        *best = *best < 0 || work[l] > work[*best] ? l : *best;
    }
    FOR_OUT (a, &chains->arcs, region.routine) {
        int *best = &call[loops->of[block_of_arc(program, a)]];
        *best = *best < 0 || inlined_work(program, a) > inlined_work(program, *best) ? a : *best;
    }

    double scale = work[-1] > 0 ? region.work / work[-1] : 0;
    for (;;) {
        int l = inner[region.loop], a = call[region.loop];
        double looped = l < 0 ? 0 : work[l] * scale;
        *below = a < 0 ? 0 : inlined_work(program, a) * scale;
        if (!(fmax(looped, *below) > least * region.work))
            break;
        if (*below > looped) {
            region.arc = a;
            break;
        }
        region.loop = l;
        region.work = looped;
        least = LEAST_OF_LOOP;
    }
    arena_free(&scratch);
    return region;
}

static bool is_within(const ProgramProfile *program, Region region, int block)
{
    const Loops *loops = &program->analysis->functions[region.routine].cfg.loops;
    return program->routines.at[region.routine].profile.block[block] > 0 &&
           (region.loop < 0 || loop_contains(loops, region.loop, block));
}

/* What a region's work rests on: its tests, its library calls, and all of what is inlined in it. */
static void weigh_region(const Chains *chains, Region first, ChainFactor *factor)
{
    Arena scratch = {0};
    const ProgramProfile *program = chains->outlines.program;
    VECTOR(Region) waiting = {0};
    Map seen = {0};
    PUSH(&scratch, waiting, first);
    for (int i = 0; i < waiting.count; i++) {
        Region region = waiting.at[i];
        const RoutineProfile *routine = &program->routines.at[region.routine];
        const Function *fn = routine->fn;
        Evidence *evidence = &factor->evidence;
        for (int b = 0; b < fn->cfg.node_count; b++)
            if (is_within(program, region, b))
                *evidence = evidence_join(*evidence, choice_evidence(routine, b));
        if (routine->profile.capped && region.loop < 0)
            *evidence = EVIDENCE_GUESSED;
        for (int k = 0; routine->cost && k < routine->cost->library.count; k++) {
            const LibraryWork *library = &routine->cost->library.at[k];
            const Node *call =
                library->statement < statement_count(fn) ? &fn->nodes[library->statement] : NULL;
            if (!(library->work > 0) || !is_within(program, region, call ? call->block : 0))
                continue;
            bool is_known = !call || call->op != OP_CALL ||
                            library_call_price(program, routine, call).ground == LIBRARY_KNOWN;
            *evidence = evidence_join(*evidence, is_known ? EVIDENCE_SUPPOSED : EVIDENCE_GUESSED);
            factor->library += i ? 0 : library->work * routine->invocations;
        }
        FOR_OUT (a, &chains->arcs, region.routine) {
            int callee = program->arcs.at[a].callee;
            if (inlined_work(program, a) > 0 &&
                is_within(program, region, block_of_arc(program, a)) &&
                map_find(&seen, NULL, callee) < 0) {
                *map_slot(&scratch, &seen, NULL, callee) = 1;
                PUSH(&scratch, waiting, (Region){callee, -1, -1, 0});
            }
        }
    }
    double written = loops_work(&scratch, chains, first.routine)[first.loop];
    factor->library = written > 0 ? fmin(factor->library / written, 1) : 0;
    if (cost_kind(program) == COST_CYCLES)
        factor->evidence = evidence_join(factor->evidence, EVIDENCE_SUPPOSED);
    arena_free(&scratch);
}

static ChainFactor work_factor(const Chains *chains, FactorKind kind, double value, Region region)
{
    ChainFactor factor = {kind, value, EVIDENCE_PROVED, region.routine, .loop = region.loop};
    weigh_region(chains, region, &factor);
    return factor;
}

void nest_factors(Arena *arena, Chains *chains, int r, ChainFactors *factors)
{
    const ProgramProfile *program = chains->outlines.program;
    const RoutineProfile *routine = &program->routines.at[r];
    double own = own_work(chains, r), below;
    Region whole = {r, -1, -1,
                    chains->costs.self[r] + (routine->cost ? routine->cost->elsewhere : 0)};
    Region regions[MOST_INLINED], next = whole;
    int deepest = -1; /* of those that are loops */
    for (int i = 0; i < MOST_INLINED; i++) {
        regions[i] = narrow(chains, next, deepest < 0 ? LEAST_OF_FUNCTION : LEAST_OF_LOOP, &below);
        deepest = regions[i].loop >= 0 ? i : deepest;
        if (regions[i].arc < 0 || !(program->arcs.at[regions[i].arc].count > 0))
            break;
        next = (Region){program->arcs.at[regions[i].arc].callee, -1, -1, below};
    }

    for (int i = 0; i <= deepest; i++) {
        const Outline *outline = outline_of(&chains->outlines, regions[i].routine);
        if (i == deepest) {
            factors_to_body(arena, outline, regions[i].loop, factors);
        } else {
            factors_to_arc(arena, outline, regions[i].arc, factors);
            factors->at[factors->count - 1].kind = FACTOR_INLINED;
        }
    }
    Region hottest = deepest < 0 ? whole : regions[deepest];
    PUSH(arena, *factors,
         work_factor(chains, FACTOR_WORK, hottest.work / factors_product(*factors), hottest));
    if (deepest >= 0)
        PUSH(arena, *factors, work_factor(chains, FACTOR_REST, whole.work / hottest.work, whole));
    if (own != whole.work)
        PUSH(arena, *factors,
             (ChainFactor){FACTOR_HELD, own / whole.work, chains_evidence(chains, r), r,
                           .loop = -1});
}
