#include "view/handlers.h"

#include "analysis/analysis.h"
#include "analysis/handlers.h"
#include "base/text.h"
#include "view/terminal.h"

#define MOST_NAMED 8

void handlers_note(FILE *out, const ProgramProfile *program)
{
    Arena arena = {0};
    const bool *handlers = handlers_find(&arena, &program->analysis->flow);
    Strings names = {0};
    int count = 0;
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        if (handlers[r] && routine->unreached == UNREACHED_ESCAPED && count++ < MOST_NAMED)
            PUSH(&arena, names,
                 printable(&arena, short_name(&arena, routine->fn->name, USUAL_NAME_WIDTH)));
    }
    if (count)
        fprintf(out,
                "Handlers that are left out: %s%s; give each its calls with 'root NAME CALLS' in "
                "--assume FILE, which must then name main too\n",
                text_join(&arena, names.at, names.count, ", "),
                count > names.count ? arena_printf(&arena, " and %d more", count - names.count)
                                    : "");
    arena_free(&arena);
}
