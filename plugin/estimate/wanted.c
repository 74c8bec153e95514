#include "estimate/wanted.h"

typedef struct {
    Arena *scratch;
    bool *is_wanted;
    Ints waiting;
    Map lists; /* of targets, which fans share: the length that has been added */
} Spread;

static void add_routines(Spread *spread, Ints routines)
{
    int *done = map_slot(spread->scratch, &spread->lists, NULL, (intptr_t)routines.at);
    for (int i = *done < 0 ? 0 : *done; i < routines.count; *done = ++i) {
        if (!spread->is_wanted[routines.at[i]])
            PUSH(spread->scratch, spread->waiting, routines.at[i]);
        spread->is_wanted[routines.at[i]] = true;
    }
}

static void add_inlined(const Program *program, int unit, bool *is_wanted)
{
    const MachineCode *code = &program->units.at[unit].machine;
    for (int b = 0; b < code->bodies.count; b++) {
        const MachineBody *body = &code->bodies.at[b];
        for (int f = 1; f < body->frames.count; f++) {
            int r = program_find(program, unit, code->names.at[body->frames.at[f].function].symbol);
            if (r >= 0)
                is_wanted[r] = true;
        }
    }
}

bool *routines_wanted(Arena *arena, const Program *program, const CallTargets *targets,
                      const double *entries)
{
    Arena scratch = {0};
    int count = program->routines.count, *first_fan = NEW(&scratch, int, count + 1);
    Spread spread = {.scratch = &scratch, .is_wanted = NEW(arena, bool, count)};
    for (int r = 0, f = 0; r < count; first_fan[++r] = f) {
        while (f < targets->fans.count && targets->fans.at[f].caller == r)
            f++;
        if ((spread.is_wanted[r] = entries[r] > 0 || targets->entries[r] > 0))
            PUSH(&scratch, spread.waiting, r);
    }
    while (spread.waiting.count) {
        int r = spread.waiting.at[--spread.waiting.count];
        for (int f = first_fan[r]; f < first_fan[r + 1]; f++) {
            add_routines(&spread, targets->fans.at[f].traced);
            add_routines(&spread, targets->fans.at[f].of_type);
        }
    }
    for (int u = 0; u < program->units.count; u++)
        add_inlined(program, u, spread.is_wanted);
    arena_free(&scratch);
    return spread.is_wanted;
}
