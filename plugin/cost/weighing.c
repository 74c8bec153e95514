#include "cost/weighing.h"

#include "base/heap.h"
#include "cost/inclusive.h"

#include <math.h>

/* A change weighs its function's share of the run, times the part of its cost that changed. */
void differences_weigh(Arena *arena, Differences *differences, const Ledger *after,
                       const ProgramProfile *program)
{
    Costs costs = calls_costs(arena, program);
    Difference *all = COPY(arena, differences->at, differences->count);
    double *keys = NEW(arena, double, differences->count);
    for (int i = 0; i < differences->count; i++) {
        Pair pair = all[i].pair;
        int r = (int)(pair.after - after->accounts.at);
        all[i].is_weighed = true;
        all[i].calls = program->routines.at[r].invocations;
        all[i].share = costs.total > 0 ? fmin(costs.inclusive[r] / costs.total, 1) : 0;
        double part =
            fabs(pair.new_cost - pair.old_cost) / fmax(fmax(pair.new_cost, pair.old_cost), 1);
        keys[i] = all[i].share * part + 2 * all[i].is_slower;
    }
    const int *order = rank_descending(arena, keys, differences->count);
    for (int i = 0; i < differences->count; i++)
        differences->at[i] = all[order[i]];
}
