#include "paths/contexts.h"

#include "base/heap.h"
#include "cost/cost.h"
#include "cost/work.h"

bool program_has_contexts(const ProgramProfile *program)
{
    return program->traces && program->traces->contexts.count;
}

Contexts contexts_arrange(Arena *arena, Contexts contexts)
{
    Arena scratch = {0};
    int n = contexts.count;
    int *size = arena_ints(&scratch, n, 1), *offset = NEW(&scratch, int, n);
    double *keys = NEW(&scratch, double, n);
    for (int i = 0; i < n; i++)
        contexts.at[i].inclusive = contexts.at[i].self;
    for (int i = n - 1; i >= 0; i--) {
        const Context *context = &contexts.at[i];
        keys[i] = context->routine == OTHER ? -1 : context->inclusive;
        if (context->parent >= 0) {
            contexts.at[context->parent].inclusive += context->inclusive;
            size[context->parent] += size[i];
        }
    }

    /* By parent + 1, how many places its callees have taken. */
    int *taken = NEW(&scratch, int, n + 1);
    const int *order = rank_descending(&scratch, keys, n);
    for (int i = 0; i < n; i++) {
        int *siblings = &taken[contexts.at[order[i]].parent + 1];
        offset[order[i]] = *siblings;
        *siblings += size[order[i]];
    }

    Contexts arranged = {NEW(arena, Context, n), n, n};
    for (int i = 0; i < n; i++) {
        Context context = contexts.at[i];
        if (context.parent >= 0) {
            context.parent = offset[context.parent];
            context.depth = arranged.at[context.parent].depth + 1;
            offset[i] += context.parent + 1;
        }
        arranged.at[offset[i]] = context;
    }
    arena_free(&scratch);
    return arranged;
}

void contexts_hold_inlined(const ProgramProfile *program, Contexts *contexts)
{
    if (cost_kind(program) != COST_MACHINE)
        return;
    Arena scratch = {0};
    Map pairs = {0};
    ArcCost *sums = NEW(&scratch, ArcCost, program->arcs.count);
    for (int a = 0; a < program->arcs.count; a++) {
        const Arc *arc = &program->arcs.at[a];
        int *pair = map_slot(&scratch, &pairs, NULL, map_pair(arc->caller, arc->callee));
        *pair = *pair < 0 ? a : *pair;
        sums[*pair].called += program->cost->arcs[a].called;
        sums[*pair].inlined += program->cost->arcs[a].inlined;
    }
    for (int c = contexts->count - 1; c >= 0; c--) {
        Context *context = &contexts->at[c];
        if (context->parent < 0)
            continue;
        Context *parent = &contexts->at[context->parent];
        int pair = map_find(&pairs, NULL, map_pair(parent->routine, context->routine));
        if (pair < 0)
            continue;
        ArcCost sum = sums[pair];
        double kept =
            sum.called > 0 ? context->self * (sum.called / (sum.called + sum.inlined)) : 0;
        parent->self += context->self - kept;
        context->self = kept;
    }
    arena_free(&scratch);
}

/* Orphans go under an OTHER at the top, which is the first context. */
static Contexts whole_tree(Arena *arena, const ProgramProfile *program, int event)
{
    double *work = NEW(arena, double, program->routines.count);
    for (int r = 0; r < program->routines.count; r++)
        work[r] = routine_work(&program->routines.at[r]);
    const ContextCounts *counts = &program->traces->contexts;
    Contexts tree = {NEW(arena, Context, counts->count + 1), counts->count + 1, 0};
    tree.at[0] = (Context){.routine = OTHER, .parent = -1};
    for (int i = 0; i < counts->count; i++) {
        const ContextCount *counted = &counts->at[i];
        tree.at[i + 1] = (Context){
            .routine = counted->function,
            .parent = counted->parent == NO_PARENT     ? -1
                      : counted->parent == LOST_PARENT ? 0
                                                       : counted->parent + 1,
            .count = counted->count,
            .self = event < 0 ? counted->count * work[counted->function]
                              : charges_at(&counted->events, event),
            .recursive = counted->depths.count > 0,
            .depths = counted->depths,
            .deepest = counted->deepest,
            .events = counted->events,
        };
    }
    return tree;
}

/* No context outweighs its parent, which also wins a tie, so the heaviest form a tree. */
static bool *choose(Arena *arena, const Contexts *tree, const ContextRequest *request)
{
    double *weight = NEW(arena, double, tree->count);
    bool *needed = NEW(arena, bool, tree->count), *kept = NEW(arena, bool, tree->count);
    for (int i = tree->count - 1; i >= 0; i--) {
        const Context *context = &tree->at[i];
        if (context->routine == OTHER) {
            weight[i] += request->wanted ? 0 : context->self;
        } else if (context->count > 0 && (!request->wanted || request->wanted[context->routine])) {
            weight[i] += context->self;
            needed[i] = true;
        }
        if (context->parent >= 0) {
            weight[context->parent] += weight[i];
            needed[context->parent] |= needed[i];
        }
    }
    const int *order = rank_descending(arena, weight, tree->count);
    for (int i = 0, spent = 0; i < tree->count && spent < request->budget; i++) {
        kept[order[i]] = needed[order[i]];
        spent += needed[order[i]] && order[i] > 0;
    }
    return kept;
}

Contexts contexts_cut(Arena *arena, Contexts tree, const ContextRequest *request)
{
    Arena scratch = {0};
    Contexts cut = {0};
    const bool *kept = choose(&scratch, &tree, request);
    int *place = NEW(&scratch, int, tree.count);            /* in `cut`: itself, or its OTHER */
    int *others = arena_ints(&scratch, tree.count + 2, -1); /* by place + 1 */
    others[0] = 0;
    for (int i = 0; i < tree.count; i++) {
        Context context = tree.at[i];
        int above = context.parent;
        context.parent = above < 0 ? -1 : place[above];
        if (kept[i] || i == 0) {
            place[i] = cut.count;
            PUSH(&scratch, cut, context);
            continue;
        }
        bool first_left_out = above <= 0 || kept[above];
        int *other = &others[above <= 0 ? 0 : context.parent + 1];
        if (first_left_out && *other < 0) {
            *other = cut.count;
            PUSH(&scratch, cut, (Context){.routine = OTHER, .parent = context.parent});
        }
        place[i] = first_left_out ? *other : context.parent;
        cut.at[place[i]].count += first_left_out ? context.count : 0;
        cut.at[place[i]].self += context.self;
        charges_merge(arena, &cut.at[place[i]].events, &context.events);
    }

    /* The OTHER at the top comes last, and goes if it stands for nothing. */
    Contexts arranged = contexts_arrange(arena, cut);
    const Context *last = &arranged.at[arranged.count - 1];
    arranged.count -= last->parent < 0 && last->routine == OTHER && !last->count && !last->self;
    arena_free(&scratch);
    return arranged;
}

Contexts contexts_measure(Arena *arena, const ProgramProfile *program,
                          const ContextRequest *request)
{
    Arena scratch = {0};
    Contexts cut = contexts_cut(arena, whole_tree(&scratch, program, request->event), request);
    arena_free(&scratch);
    return cut;
}
