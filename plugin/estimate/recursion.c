/* The calls are followed level by level, and equal instances of a level are joined, so fib(30)
 * takes a few hundred. A level that is still too wide, as in a merge sort, is sampled. A chain
 * whose arguments step evenly is crossed in one leap. */
#include "estimate/recursion.h"

#include "base/hash.h"

#include <math.h>

#define MOST_WIDTH 64 /* instances of one level */
#define MOST_LEVELS 128
#define MOST_BLOCKS 300000 /* solved for one recursion */
#define MOST_CALLS 1e13    /* for one entry: beyond this the call graph's equations lose them */

/* Errors multiply from level to level where the number of calls is a guess. */
#define MOST_GUESSED_LEVELS 12
#define MOST_GUESSED_CALLS 1e6

typedef struct {
    Arena *arena;
    const Binder *binder;
    int component;
    Instances all;
    int blocks;
    bool is_guessed;
} Unroller;

static void add_to_level(Arena *arena, Instances *level, Map *index, Instance instance)
{
    int *slot = map_slot(arena, index, NULL, instance_key(&instance));
    if (*slot >= 0) {
        level->at[*slot].calls += instance.calls;
        return;
    }
    *slot = level->count;
    PUSH(arena, *level, instance);
}

/* A recursion from each value of a range ends at its own depth. */
static Instances split_ranges(Arena *arena, Instances entering)
{
    Instances level = {0};
    Map index = {0};
    for (const Instance *whole = entering.at; whole < entering.at + entering.count; whole++) {
        Wide calls = whole->binding.calls > 0 ? whole->binding.calls : 1;
        int taken = calls < MOST_WIDTH ? (int)calls : MOST_WIDTH;
        for (int k = 0; k < taken; k++) {
            Instance one = {.routine = whole->routine,
                            .binding = whole->binding,
                            .calls = whole->calls / taken};
            one.binding.calls = 0;
            for (Line *line = one.binding.values; line < one.binding.values + MOST_INPUTS; line++)
                *line = (Line){line->at + (2 * k + 1) * calls / (2 * taken) * line->step, 0};
            add_to_level(arena, &level, &index, one);
        }
    }
    return level;
}

/* Keeps one instance of each equal part of the calls. Where it lies in its part varies, or the same
 * one of two callees would be kept at every level. */
static Instances thin(Arena *arena, Instances level)
{
    double total = 0, passed = 0;
    for (int i = 0; i < level.count; i++)
        total += level.at[i].calls;
    Instances kept = {0};
    Map index = {0};
    for (int part = 0, i = 0; part < MOST_WIDTH; part++) {
        double within = (double)(hash_number(instance_key(level.at), part) % 1024) / 1024;
        while (i + 1 < level.count &&
               passed + level.at[i].calls <= (part + within) * total / MOST_WIDTH)
            passed += level.at[i++].calls;
        Instance chosen = level.at[i];
        chosen.calls = total / MOST_WIDTH;
        add_to_level(arena, &kept, &index, chosen);
    }
    return kept;
}

/* Solves an instance, and adds those that it calls within the recursion to `next`. */
static void follow(Unroller *in, Instance *instance, Instances *next)
{
    const Binder *binder = in->binder;
    in->blocks += binder->unbound->routines.at[instance->routine].fn->cfg.node_count;
    instance->profile = instance_solve(in->arena, binder, instance, 0);
    FOR_OUT (a, &binder->calls, instance->routine) {
        const Arc *arc = &binder->shares.at[a];
        double times = instance->profile.call[arc->call] * arc->count;
        if (binder->components.of[arc->callee] != in->component || times == 0)
            continue;
        in->is_guessed |= fabs(times - round(times)) > 1e-4 * times;
        PUSH(in->arena, *next, instance_called(binder, instance, a));
    }
}

static Instance stepped(const Instance *from, const Binding *steps, Wide count)
{
    Instance moved = {.routine = from->routine, .binding = from->binding, .calls = from->calls};
    for (int i = 0; i < MOST_INPUTS; i++)
        moved.binding.values[i].at += count * steps->values[i].step;
    return moved;
}

/* Whether the instance `count` steps on calls the next one, once, and so do all before it. A test
 * for equality ends the chain at one step only. */
static bool goes_on(Unroller *in, const Instance *first, const Binding *steps, Wide count)
{
    Instance here = stepped(first, steps, count), after = stepped(first, steps, count + 1);
    Instance all = {.routine = first->routine, .binding = *steps, .calls = 1};
    all.binding.calls = count + 1;
    Instances next = {0}, onward = {0};
    follow(in, &here, &next);
    if (next.count != 1 || instance_key(next.at) != instance_key(&after) ||
        fabs(next.at->calls / here.calls - 1) >= 1e-4)
        return false;
    bool is_guessed = in->is_guessed;
    follow(in, &all, &onward);
    in->is_guessed = is_guessed;
    return onward.count == 1 &&
           onward.at->calls > next.at->calls / here.calls * (1 - 0.5 / (double)(count + 1));
}

/* If `here` goes on from `before` by even steps, takes all of them as one instance with a range,
 * and moves `here` to the end. */
static void leap(Unroller *in, const Instance *before, Instance *here)
{
    Instance range = *here;
    for (int i = 0; i < MOST_INPUTS; i++)
        range.binding.values[i].step = here->binding.values[i].at - before->binding.values[i].at;
    Wide low = 0, high = 1;
    while (high < (Wide)MOST_CALLS && goes_on(in, here, &range.binding, high - 1)) {
        low = high;
        high *= 2;
    }
    while (low + 1 < high) {
        Wide middle = (low + high) / 2;
        *(goes_on(in, here, &range.binding, middle - 1) ? &low : &high) = middle;
    }
    if (low < 2)
        return;
    range.binding.calls = low;
    range.calls *= (double)low;
    range.profile = instance_solve(in->arena, in->binder, &range, 0);
    PUSH(in->arena, in->all, range);
    *here = stepped(here, &range.binding, low);
}

static bool unroll(Unroller *in, Instances level)
{
    double entries = 0, calls = 0;
    for (int i = 0; i < level.count; i++)
        entries += level.at[i].calls;
    Instance before = {.routine = -1};
    for (int depth = 0; level.count; depth++) {
        level = level.count > MOST_WIDTH ? thin(in->arena, level) : level;
        if (level.count == 1 && level.at->routine == before.routine && !in->is_guessed)
            leap(in, &before, level.at);
        before = level.count == 1 ? *level.at : (Instance){.routine = -1};

        Instances next = {0};
        for (Instance *instance = level.at; instance < level.at + level.count; instance++) {
            if (binding_is_empty(&instance->binding) || in->blocks > MOST_BLOCKS)
                return false;
            follow(in, instance, &next);
            calls += instance->calls;
            PUSH(in->arena, in->all, *instance);
        }
        if (depth > (in->is_guessed ? MOST_GUESSED_LEVELS : MOST_LEVELS) ||
            calls > entries * (in->is_guessed ? MOST_GUESSED_CALLS : MOST_CALLS))
            return false;
        level = split_ranges(in->arena, next);
    }
    return true;
}

/* Each entering instance is followed alone, so that a long chain can be crossed. */
Instances recursion_unroll(Arena *arena, const Binder *binder, Instances entering)
{
    Unroller in = {.arena = arena,
                   .binder = binder,
                   .component = entering.count ? binder->components.of[entering.at->routine] : -1};
    Instances first = split_ranges(arena, entering);
    first = first.count > MOST_WIDTH ? thin(arena, first) : first;
    for (int i = 0; i < first.count; i++)
        if (!unroll(&in, (Instances){&first.at[i], 1, 1}))
            return (Instances){0};
    return in.all;
}
