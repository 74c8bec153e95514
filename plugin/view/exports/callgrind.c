/* Callgrind's profile format, for KCachegrind and callgrind_annotate. */
#include "view/export.h"

#include "base/text.h"
#include "base/version.h"
#include "view/basis.h"
#include "view/calls.h"
#include "view/sources.h"
#include "view/terminal.h"

#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#define UNKNOWN "???" /* as Callgrind spells it */

typedef struct {
    FILE *out;
    Arena arena;
    const ProgramProfile *program;
    Scale *scale;
    const char *here; /* the current directory, or NULL */
    const char *file; /* of the last line written, as its unit names it */
    int unit;
    Costs costs;
    const char **names;   /* by routine */
    Map files, functions; /* from name to number */
    double total;         /* of the costs written, which can be too much for an integer */
} Writer;

/* Readers know a function by its file and its name, and would take a call between two that share
 * both, such as a class's destructors, for recursion. All but the first get a number. */
static const char **distinct_names(Arena *arena, const ProgramProfile *program)
{
    const char **names = NEW(arena, const char *, program->routines.count);
    Map seen = {0};
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        names[r] = printable(arena, routine->fn->name);
        if (routine->invocations <= 0 || routine_is_inlined(routine))
            continue;
        const char *path = routine_path(arena, program, routine, routine->fn->files[0]);
        int earlier = ++*map_slot(arena, &seen, arena_printf(arena, "%s:%s", path, names[r]), 0);
        if (earlier)
            names[r] = arena_printf(arena, "%s #%d", names[r], earlier + 1);
    }
    return names;
}

/* A name is spelt once and then goes by its number. Without one, "(1) x" would be misread. */
static void put_name(Writer *writer, const char *key, Map *numbers, const char *name)
{
    int *number = map_slot(&writer->arena, numbers, name, 0);
    if (*number >= 0) {
        fprintf(writer->out, "%s=(%d)\n", key, *number);
        return;
    }
    *number = numbers->count;
    fprintf(writer->out, "%s=(%d) %s\n", key, *number, name);
}

/* A path below the current directory is written from there. callgrind_annotate would cut that
 * directory from a caller's path but not from a callee's, and so lose the calls. */
static void put_file(Writer *writer, const char *key, const RoutineProfile *routine,
                     const char *file)
{
    const char *path =
        routine ? routine_path(&writer->arena, writer->program, routine, file) : UNKNOWN;
    size_t length = writer->here ? strlen(writer->here) : 0;
    if (length && text_starts(path, writer->here) && path[length] == '/')
        path += length + 1;
    put_name(writer, key, &writer->files, path_on_one_line(&writer->arena, path));
}

static void move_to_file(Writer *writer, const RoutineProfile *routine, const char *file)
{
    if (writer->unit != routine->unit || !text_equal(writer->file, file))
        put_file(writer, "fi", routine, writer->file = file);
    writer->unit = routine->unit;
}

static void put_call(Writer *writer, const RoutineProfile *caller, const CallSite *site)
{
    move_to_file(writer, caller, site->place.file);
    const RoutineProfile *callee =
        site->callee < 0 ? NULL : &writer->program->routines.at[site->callee];
    put_file(writer, "cfi", callee, callee ? callee->fn->files[0] : NULL);
    put_name(writer, "cfn", &writer->functions,
             callee       ? writer->names[site->callee]
             : site->name ? printable(&writer->arena, site->name)
                          : UNKNOWN);
    fprintf(writer->out, "calls=%" PRId64 " %d\n", scale_count(writer->scale, site->count),
            callee ? callee->fn->line : 0);
    fprintf(writer->out, "%d %" PRId64 "\n", site->place.line,
            scale_count(writer->scale, site->work));
}

static void put_work(Writer *writer, const RoutineProfile *routine, Location place, double work)
{
    int64_t cost = scale_count(writer->scale, work);
    if (!cost)
        return;
    move_to_file(writer, routine, place.file);
    fprintf(writer->out, "%d %" PRId64 "\n", place.line, cost);
    writer->total += (double)cost;
}

static void put_written(Writer *writer, Arena *scratch, int r)
{
    const RoutineProfile *routine = &writer->program->routines.at[r];
    LineProfiles lines = routine_lines(scratch, routine);
    for (const LineProfile *line = lines.at; line < lines.at + lines.count; line++)
        put_work(writer, routine, (Location){routine->fn->files[line->file], line->line},
                 routine->invocations * line->work);
    CallSites sites = routine_call_sites(scratch, writer->program, &writer->costs, r);
    for (const CallSite *site = sites.at; site < sites.at + sites.count; site++)
        if (site->count > 0)
            put_call(writer, routine, site);
}

/* As Callgrind itself has it: inlined lines lie within the function that holds them. */
static void put_held(Writer *writer, Arena *scratch, const RoutineCost *cost)
{
    const ProgramProfile *program = writer->program;
    Map places = {0};
    VECTOR(HeldWork) lines = {0};
    for (const HeldWork *held = cost->work.at; held < cost->work.at + cost->work.count; held++) {
        Location place = statement_location(program->routines.at[held->source.routine].fn,
                                            held->source.statement);
        int *slot =
            map_slot(scratch, &places, place.file, map_pair(held->source.routine, place.line));
        if (*slot < 0) {
            *slot = lines.count;
            PUSH(scratch, lines, (HeldWork){.source = held->source});
        }
        lines.at[*slot].work += held->work;
    }
    for (const HeldWork *line = lines.at; line < lines.at + lines.count; line++) {
        const RoutineProfile *routine = &program->routines.at[line->source.routine];
        put_work(writer, routine, statement_location(routine->fn, line->source.statement),
                 line->work);
    }
    for (const HeldCall *call = cost->calls.at; call < cost->calls.at + cost->calls.count; call++) {
        const RoutineProfile *routine = &program->routines.at[call->source.routine];
        CallSite site = {
            .place = statement_location(routine->fn, call->source.statement),
            .callee = call->callee,
            .count = call->count,
            .work = held_call_work(program, &writer->costs, call),
        };
        if (call->symbol)
            site.name = program_symbol_name(program->code, routine->unit, call->symbol);
        put_call(writer, routine, &site);
    }
}

static void put_routine(Writer *writer, int r)
{
    const RoutineProfile *routine = &writer->program->routines.at[r];
    const Function *fn = routine->fn;
    fputc('\n', writer->out);
    put_file(writer, "fl", routine, writer->file = fn->files[0]);
    writer->unit = routine->unit;
    put_name(writer, "fn", &writer->functions, writer->names[r]);
    Arena scratch = {0};
    if (cost_kind(writer->program) == COST_MACHINE)
        put_held(writer, &scratch, routine->cost);
    else
        put_written(writer, &scratch, r);
    arena_free(&scratch);
}

static void write_callgrind(FILE *out, const ExportRequest *request)
{
    const ProgramProfile *program = request->program;
    char here[PATH_MAX];
    Writer writer = {
        .out = out,
        .program = program,
        .scale = request->scale,
        .here = getcwd(here, sizeof here),
    };
    writer.names = distinct_names(&writer.arena, program);
    writer.costs = calls_costs(&writer.arena, program);
    fprintf(out,
            "# callgrind format\nversion: 1\ncreator: staticprof " STATICPROF_VERSION "\n"
            "desc: Counts: %s\npositions: line\nevents: %s\n",
            scale_text(&writer.arena, request->scale, program),
            cost_kind(program) == COST_CYCLES ? "Cycles" : "Instructions");
    basis_write_notes(out, program, NULL, "# ");
    for (int r = 0; r < program->routines.count; r++)
        if (program->routines.at[r].invocations > 0 &&
            !routine_is_inlined(&program->routines.at[r]) &&
            function_is_chosen(program->routines.at[r].fn, request->functions))
            put_routine(&writer, r);
    if (request->scale->saturated)
        fprintf(out, "\n# %s\n", scale_warning(&writer.arena, request->scale));
    fprintf(out, "\ntotals: %.0f\n", writer.total);
    arena_free(&writer.arena);
}

const Export callgrind_export = {
    .name = "callgrind",
    .description = "instructions by line and call, for KCachegrind and callgrind_annotate",
    .options = {"scale"},
    .shows_work = true,
    .write = write_callgrind,
};
