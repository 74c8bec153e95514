#include "features/machine_labels.h"

#include "cost/costing.h"

#include <math.h>

const MachineLabel *machine_labels(Arena *arena, const ProgramProfile *program, const Program *code)
{
    Arena scratch = {0};
    ProgramProfile costed = program_costed(&scratch, program, COST_MACHINE, NULL);
    bool is_snapshot = code != program->code;
    MachineLabel *labels = NEW(arena, MachineLabel, code->routines.count);
    for (int r = 0; r < code->routines.count; r++) {
        const Unit *unit = &program->code->units.at[code->routines.at[r].unit];
        if (is_snapshot || unit->machine.state != MACHINE_RECORDED)
            labels[r] = (MachineLabel){NAN, NAN, NAN, NAN};
        else
            labels[r].call = costed.routines.at[r].cost->call;
    }
    for (int b = 0; b < costed.cost->bodies.count; b++) {
        const BodyCost *body = &costed.cost->bodies.at[b];
        int r = is_snapshot ? program_find(code, body->unit, body->code->symbol) : body->routine;
        /* Several programs' units may each define one symbol. */
        while (is_snapshot && r >= 0 && code->routines.at[r].unit != body->unit &&
               code->routines.at[r].next_twin >= 0)
            r = code->routines.at[r].next_twin;
        if (r < 0)
            continue;
        if (is_snapshot)
            labels[r] = (MachineLabel){.call = body->call};
        for (int run = 0; run < body->code->runs.count; run++)
            labels[r].instructions += body->code->runs.at[run].instructions;
        bool is_known = routine_is_counted(&program->routines.at[body->routine]);
        labels[r].calls += is_known ? body->count : NAN;
        labels[r].work += is_known ? body->count * body->call : NAN;
    }
    arena_free(&scratch);
    return labels;
}
