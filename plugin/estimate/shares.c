/* Where many sites all reach the same many functions, as through a table of driver operations, an
 * arc for each pair would grow with the square of the program. Instead the sites' calls are cut in
 * slices and laid end to end, and each function takes an equal length of them. So every function
 * gets the calls that it would have got, and a site calls a sample, or all if it is hot. */
#include "estimate/shares.h"

#include "base/hash.h"

#include <math.h>

#define MOST_PAIRS 50000 /* of a site and a function, for one set of functions */
#define USUAL_RUNS 1000  /* of a site that makes its calls only once */
#define SLICES 16        /* of one site */

static int width_of(const Fan *fan)
{
    return fan->traced.count + fan->of_type.count;
}

static int target_of(const Fan *fan, int index)
{
    return index < fan->traced.count ? fan->traced.at[index]
                                     : fan->of_type.at[index - fan->traced.count];
}

static double calls_of(const Fan *fan, const ProgramProfile *solved)
{
    const RoutineProfile *caller = solved ? &solved->routines.at[fan->caller] : NULL;
    return caller ? caller->invocations * caller->profile.call[fan->call] * fan->times : 1;
}

/* Until it is known how often its site runs, what runs once is taken to be rare. */
static double times_of(const Fan *fan, const ProgramProfile *solved)
{
    return !fan->is_once ? fan->times
                         : fan->times / (solved ? fmax(calls_of(fan, solved), 1) : USUAL_RUNS);
}

/* Fills the arcs, by fan, of some fans that have the same targets. */
static void sample(Arena *arena, const CallTargets *targets, Ints group,
                   const ProgramProfile *solved, Arcs *arcs)
{
    double total = 0, at = 0;
    for (int i = 0; i < group.count; i++)
        total += calls_of(&targets->fans.at[group.at[i]], solved);
    int width = width_of(&targets->fans.at[group.at[0]]);
    for (int slice = 0; slice < SLICES * group.count; slice++) {
        int f = group.at[slice % group.count];
        const Fan *fan = &targets->fans.at[f];
        double length = total > 0 ? calls_of(fan, solved) / total * width / SLICES : 0,
               end = at + length;
        for (int i = (int)fmin(at, width - 1);; i++) {
            bool is_last = i + 1 >= end || i + 1 == width;
            double part = end > at ? ((is_last ? end : i + 1) - fmax(i, at)) / (end - at) : 1;
            PUSH(arena, arcs[f],
                 (Arc){fan->caller, fan->call, target_of(fan, i), fan->times * part / SLICES});
            if (is_last)
                break;
        }
        at = end;
    }
}

Shares shares_find(Arena *arena, const CallTargets *targets, const ProgramProfile *solved)
{
    Arena scratch = {0};
    const Fan *fans = targets->fans.at;
    VECTOR(Ints) groups = {0};
    Map numbers = {0};
    for (int f = 0; f < targets->fans.count; f++) {
        if (width_of(&fans[f]) <= 2 * SLICES)
            continue;
        uint64_t key = hash_number(hash_number(HASH_SEED, (uintptr_t)fans[f].traced.at),
                                   (uintptr_t)fans[f].of_type.at);
        int *number = map_slot(&scratch, &numbers, NULL, (int64_t)key);
        if (*number < 0) {
            *number = groups.count;
            PUSH(&scratch, groups, (Ints){0});
        }
        PUSH(&scratch, groups.at[*number], f);
    }

    Shares shares = {0};
    Arcs *sampled = NEW(&scratch, Arcs, targets->fans.count);
    for (const Ints *group = groups.at; group < groups.at + groups.count; group++) {
        if ((double)group->count * width_of(&fans[group->at[0]]) > MOST_PAIRS) {
            sample(&scratch, targets, *group, solved, sampled);
            shares.follow_runs = true;
        }
    }
    for (int f = 0; f < targets->fans.count; f++) {
        shares.follow_runs |= fans[f].is_once && width_of(&fans[f]);
        for (int i = 0; i < sampled[f].count; i++) {
            Arc *last = i ? &shares.arcs.at[shares.arcs.count - 1] : NULL;
            if (last && last->callee == sampled[f].at[i].callee)
                last->count += sampled[f].at[i].count;
            else
                PUSH(arena, shares.arcs, sampled[f].at[i]);
        }
        for (int i = 0, width = width_of(&fans[f]); !sampled[f].count && i < width; i++)
            PUSH(arena, shares.arcs,
                 (Arc){fans[f].caller, fans[f].call, target_of(&fans[f], i),
                       times_of(&fans[f], solved) / width});
    }
    arena_free(&scratch);
    return shares;
}
