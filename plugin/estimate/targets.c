#include "estimate/targets.h"

Arcs targets_find(Arena *arena, const Program *program, bool indirect)
{
    (void)indirect;
    Arcs arcs = {0};
    for (int r = 0; r < program->routines.count; r++) {
        const Routine *routine = &program->routines.at[r];
        for (int c = 0; c < routine->fn->call_count; c++)
            if (routine->callees[c] >= 0)
                PUSH(arena, arcs, (Arc){r, c, routine->callees[c], 1});
    }
    return arcs;
}
