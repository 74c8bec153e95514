#include "estimate/correction/regions.h"

#include "graph/flow.h"

#include <math.h>

Regions regions_make(Arena *arena, const Flows *flows)
{
    int count = flows->program->routines.count;
    Regions regions = {.first = NEW(arena, int, count + 1)};
    for (int r = 0; r < count; r++) {
        if (flows->routines[r].block)
            regions.count += flows->program->analysis->functions[r].cfg.loops.count + 1;
        regions.first[r + 1] = regions.count;
    }
    regions.routine = NEW(arena, int, regions.count);
    for (int r = 0; r < count; r++)
        for (int i = regions.first[r]; i < regions.first[r + 1]; i++)
            regions.routine[i] = r;
    regions.work = NEW(arena, double, regions.count);
    regions_weigh(&regions, flows);
    return regions;
}

void regions_weigh(Regions *regions, const Flows *flows)
{
    memset(regions->work, 0, regions->count * sizeof *regions->work);
    for (int r = 0; r < flows->program->routines.count; r++) {
        const RoutineFlow *flow = &flows->routines[r];
        for (int b = 0; flow->block && b < flow->routine->fn->cfg.node_count; b++)
            regions->work[region_of(regions, flows, r, b)] +=
                flow->block[b] * flow->instructions[b];
    }
    regions->total = 0;
    for (int i = 0; i < regions->count; i++) {
        regions->work[i] =
            fmin(regions->work[i] * flows->invocations[regions->routine[i] + 1], FLOW_MAX);
        regions->total += regions->work[i];
    }
}

double **blocks_room(Arena *arena, const Flows *flows)
{
    double **room = NEW(arena, double *, flows->program->routines.count);
    for (int r = 0; r < flows->program->routines.count; r++)
        if (flows->routines[r].block)
            room[r] = NEW(arena, double, flows->routines[r].routine->fn->cfg.node_count);
    return room;
}

void regions_price(const Regions *regions, const Flows *flows, const double *each, double **worth)
{
    for (int r = 0; r < flows->program->routines.count; r++) {
        const RoutineFlow *flow = &flows->routines[r];
        for (int b = 0; flow->block && b < flow->routine->fn->cfg.node_count; b++)
            worth[r][b] = flow->instructions[b] * each[region_of(regions, flows, r, b)];
    }
}
