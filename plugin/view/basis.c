#include "view/basis.h"

#include "view/terminal.h"

const char *basis_mark(Arena *arena, const RoutineProfile *routine)
{
    return routine->basis == BASIS_WHOLE
               ? ""
               : arena_printf(arena, " [%s]", basis_names[routine->basis]);
}

void basis_write_notes(FILE *out, const ProgramProfile *program, const Ints *routines,
                       const char *prefix)
{
    for (int i = 0; i < (routines ? routines->count : program->routines.count); i++) {
        Arena arena = {0};
        const RoutineProfile *routine = &program->routines.at[routines ? routines->at[i] : i];
        if (routine->basis != BASIS_WHOLE && routine->invocations > 0)
            fprintf(out, "%s%s:%d: %s%s\n", prefix, printable(&arena, routine->fn->files[0]),
                    routine->fn->line,
                    printable(&arena, short_name(&arena, routine->fn->name, USUAL_NAME_WIDTH)),
                    basis_mark(&arena, routine));
        arena_free(&arena);
    }
}
