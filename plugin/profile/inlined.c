#include "profile/inlined.h"

#define ANY_CALL (-1)

int frame_routine_in(const Program *program, int unit, const MachineBody *body, int frame)
{
    return program_find(
        program, unit,
        program->units.at[unit].machine.names.at[body->frames.at[frame].function].symbol);
}

/* Keys are the callee's symbol, the caller and the statement. Another version of the caller numbers
 * its statements otherwise, so it stands for any call. */
static void note_frames(Arena *arena, Map *inlined, const Program *program, int unit,
                        const MachineBody *body)
{
    const FunctionName *names = program->units.at[unit].machine.names.at;
    for (int f = 1; f < body->frames.count; f++) {
        int callee = frame_routine_in(program, unit, body, f);
        if (callee < 0 || program->routines.at[callee].fn->linkage != LINK_EXTERNAL)
            continue;
        const char *symbol = program->routines.at[callee].fn->symbol;
        const MachineSite *site = &body->sites.at[body->frames.at[f].site];
        int caller = frame_routine_in(program, unit, body, site->frame);
        if (caller < 0)
            continue;
        uint64_t checksum = names[body->frames.at[site->frame].function].checksum;
        if (!site->count || checksum != program->routines.at[caller].fn->checksum)
            *map_slot(arena, inlined, symbol, map_pair(caller, ANY_CALL)) = 0;
        for (int i = site->first; i < site->first + site->count; i++)
            *map_slot(arena, inlined, symbol, map_pair(caller, body->statements.at[i])) = 0;
    }
}

bool *arcs_reach_bodies(Arena *arena, const Program *program, Arcs arcs)
{
    Arena scratch = {0};
    Map inlined = {0};
    for (int u = 0; u < program->units.count; u++)
        for (int b = 0; b < program->units.at[u].machine.bodies.count; b++)
            note_frames(&scratch, &inlined, program, u, &program->units.at[u].machine.bodies.at[b]);
    bool *reaches = NEW(arena, bool, arcs.count);
    for (int a = 0; a < arcs.count; a++) {
        Arc arc = arcs.at[a];
        const Function *callee = program->routines.at[arc.callee].fn;
        int statement = program->routines.at[arc.caller].fn->calls[arc.call];
        reaches[a] = callee->linkage != LINK_EXTERNAL ||
                     map_find(&inlined, callee->symbol, map_pair(arc.caller, statement)) >= 0 ||
                     map_find(&inlined, callee->symbol, map_pair(arc.caller, ANY_CALL)) >= 0;
    }
    arena_free(&scratch);
    return reaches;
}
