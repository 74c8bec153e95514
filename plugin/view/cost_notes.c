#include "view/cost_notes.h"

#include "analysis/analysis.h"
#include "base/text.h"
#include "cost/inclusive.h"
#include "view/table.h"
#include "view/terminal.h"

#include <math.h>

static double library_work(const ProgramProfile *program)
{
    double sum = 0;
    for (int ground = 0; program->cost && ground < LIBRARY_GROUNDS; ground++)
        sum += program->cost->library[ground];
    return sum;
}

static double share_of(double work, double total)
{
    return total > 0 ? fmin(work / total, 1) : 0;
}

const char *cost_shortfall(Arena *arena, const ProgramProfile *program)
{
    const int *lacking = program->cost ? program->cost->lacking : (int[MACHINE_STATES]){0};
    int linked = lacking[MACHINE_AT_LINK], count = linked + lacking[MACHINE_UNRECORDED];
    if (!count)
        return NULL;
    const char *cause = linked == count ? "-flto leaves the machine code to the link"
                        : linked        ? "-flto or an older plugin left out the machine code"
                                        : "An older plugin left out the machine code";
    const char *remedy = linked ? "rebuild without -flto" : "rebuild";
    if (cost_kind(program) != COST_MACHINE)
        return arena_printf(arena, "%s, so this is --cost instructions; %s to count it", cause,
                            remedy);
    return arena_printf(arena,
                        "%s of %d of %d units, which count instructions before inlining; %s to "
                        "count it",
                        cause, count, program->code->units.count, remedy);
}

json_t *cost_description(const ProgramProfile *program, double total)
{
    Arena arena = {0};
    json_t *keys = json_pack("{ss ss*}", "cost", cost_names[cost_kind(program)], "cost_note",
                             cost_shortfall(&arena, program));
    arena_free(&arena);
    if (cost_kind(program) == COST_INSTRUCTIONS)
        return keys;
    const double *library = program->cost->library;
    json_object_update_new(
        keys, json_pack("{sf sf sf}", "library", share_of(library_work(program), total),
                        "default_sizes", share_of(library[LIBRARY_DEFAULT_SIZE], total),
                        "default_costs", share_of(library[LIBRARY_UNLISTED], total)));
    return keys;
}

static void note_library(Arena *arena, FILE *out, const ProgramProfile *program, double total)
{
    if (!(library_work(program) > 0))
        return;
    const double *library = program->cost->library;
    fprintf(out, "Library calls are %s of the work",
            format_share(arena, share_of(library_work(program), total)));
    if (library[LIBRARY_DEFAULT_SIZE] > 0)
        fprintf(out, "; %s rests on default sizes",
                format_share(arena, share_of(library[LIBRARY_DEFAULT_SIZE], total)));
    if (library[LIBRARY_UNLISTED] > 0)
        fprintf(out, "; %s on the default of %d instructions for an unknown callee",
                format_share(arena, share_of(library[LIBRARY_UNLISTED], total)), UNLISTED_COST);
    fputc('\n', out);
}

/* A library that was left out of the inputs would otherwise pass for one that costs nothing. */
static void note_missing_units(Arena *arena, FILE *out, const ProgramProfile *program)
{
    Map missing = {0};
    const char *first = NULL;
    for (const RoutineProfile *routine = program->routines.at;
         routine < program->routines.at + program->routines.count; routine++) {
        const Function *fn = routine->fn;
        for (int c = 0; routine->invocations > 0 && !(fn->flags & FN_SYSTEM) && c < fn->call_count;
             c++) {
            const Node *call = &fn->nodes[fn->calls[c]];
            const char *symbol = call_symbol(fn, call);
            if (!symbol || routine->callees[c] >= 0 || call->flags & (NODE_SYSTEM | NODE_BUILTIN) ||
                program_find_resolver(program->code, routine->unit, symbol) >= 0 ||
                (symbol[0] == '_' && !text_starts(symbol, "_Z")) || text_starts(symbol, "_Zn") ||
                text_starts(symbol, "_Zd") ||
                library_find(&program->analysis->library, symbol)->cost.size != SIZE_UNLISTED)
                continue;
            map_slot(arena, &missing, symbol, 0);
            first = first ? first : program_symbol_name(program->code, routine->unit, symbol);
        }
    }
    if (first)
        fprintf(out, "No unit defines %s%s, so %s %s\n",
                printable(arena, short_name(arena, first, USUAL_NAME_WIDTH)),
                missing.count > 1
                    ? arena_printf(arena, " or %d more that are called", missing.count - 1)
                    : "",
                missing.count > 1 ? "their work is" : "its work is",
                cost_kind(program) == COST_INSTRUCTIONS ? "not counted" : "only a default");
}

void cost_notes_write(FILE *out, const ProgramProfile *program, bool suggests_own)
{
    Arena arena = {0};
    Costs costs = calls_costs(&arena, program);
    const char *shortfall = cost_shortfall(&arena, program);
    if (shortfall)
        fprintf(out, "%s\n", shortfall);
    note_library(&arena, out, program, costs.total);
    note_missing_units(&arena, out, program);
    double system = 0;
    for (int r = 0; r < program->routines.count; r++)
        system += program->routines.at[r].fn->flags & FN_SYSTEM ? costs.self[r] : 0;
    if (suggests_own && system > costs.total / 4)
        fprintf(out, "%s of the work is in system headers; --own charges it to their callers\n",
                format_share(&arena, system / costs.total));
    arena_free(&arena);
}
