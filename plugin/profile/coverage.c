/* gcov counts after early inlining. So above -O0, a function's calls leave out the inlined ones,
 * while its lines count every copy. It lists the lines of functions that start on one line, such as
 * the instances of a template, apart; any other count of a line is the sum over all that share it.
 *
 * The counts may be older than the units. A function that has only moved is followed to its new
 * lines. One whose tests stand on other lines has changed, and only its calls are taken. */
#include "profile/coverage.h"

#include "analysis/analysis.h"
#include "base/file.h"
#include "base/text.h"
#include "profile/counts.h"
#include "profile/line_terms.h"
#include "profile/partial.h"
#include "profile/places.h"

#include <math.h>

#define ROUNDS 8
#define WAY_TRUST 0.3 /* less than a line's, as a branch's ways may be listed in another order */

typedef struct {
    const CoveredLine *line;
    int unit;    /* the one that it was counted in, or -1 */
    int routine; /* the only one that it counts, or -1 */
} Record;

/* A routine's part in a line. */
typedef struct {
    int routine;
    const LineTerms *terms;
} Part;

typedef struct {
    VECTOR(Record) records;
    VECTOR(Part) parts;
} SourceLine;

typedef struct {
    bool is_listed;
    int shift;     /* how far down it has moved */
    int last_line; /* as counted */
    bool is_stale;
    double calls;
} Listing;

typedef struct {
    Arena *arena;
    const ProgramProfile *estimate;
    const Program *code;
    Places places;
    Listing *listings; /* by routine */
    bool *has_moved;   /* by file: some function has */
    Map index;         /* from a file and a line as counted */
    VECTOR(SourceLine) lines;
    Map units; /* from a file to the last unit whose source it is */
    int *earlier_unit;
} Joiner;

static SourceLine *line_at(Joiner *in, int file, int number)
{
    int *slot = map_slot(in->arena, &in->index, NULL, map_pair(file, number));
    if (*slot < 0) {
        *slot = in->lines.count;
        PUSH(in->arena, in->lines, (SourceLine){0});
    }
    return &in->lines.at[*slot];
}

static void index_units(Joiner *in)
{
    in->earlier_unit = NEW(in->arena, int, in->code->units.count);
    for (int u = 0; u < in->code->units.count; u++) {
        const Unit *unit = &in->code->units.at[u];
        int *last = map_slot(in->arena, &in->units, path_base(unit->source), 0);
        in->earlier_unit[u] = *last;
        *last = u;
    }
}

/* Of the units whose source it counts, the one whose object is named most like it; or -1. */
static int find_unit(const Joiner *in, const CoveredUnit *covered)
{
    const char *stem = arena_printf(in->arena, "%.*s",
                                    (int)(strlen(covered->path) - strlen(".gcda")), covered->path);
    int best = -1;
    size_t most = 0;
    for (const CoveredFile *file = covered->files.at;
         file < covered->files.at + covered->files.count; file++) {
        for (int u = map_find(&in->units, path_base(file->path), 0); u >= 0;
             u = in->earlier_unit[u]) {
            const Unit *unit = &in->code->units.at[u];
            size_t likeness =
                text_common_suffix(path_join(in->arena, unit->directory, unit->source),
                                   file->path) +
                text_common_suffix(path_join(in->arena, unit->directory, unit->output), stem);
            best = likeness > most ? u : best;
            most = likeness > most ? likeness : most;
        }
    }
    return best;
}

static int find_routine(const Joiner *in, int unit, int file, const char *symbol)
{
    int r =
        unit < 0 ? map_find(&in->code->symbols, symbol, -1) : program_find(in->code, unit, symbol);
    return r >= 0 && in->places.of[r][0] == file ? r : -1;
}

/* A file whose functions are not ours, but for a main, only shares its name with one of ours. */
static void take_file(Joiner *in, int unit, const CoveredFile *covered)
{
    int file = places_find(&in->places, covered->path), found = 0, mains = 0;
    if (file < 0)
        return;
    Map starts = {0}, grouped = {0};
    const CoveredFunction *functions = covered->functions.at;
    for (int f = 0; f < covered->functions.count; f++) {
        ++*map_slot(in->arena, &starts, NULL, functions[f].first_line);
        if (find_routine(in, unit, file, functions[f].symbol) >= 0)
            *(text_equal(functions[f].symbol, "main") ? &mains : &found) += 1;
    }
    if (!found && covered->functions.count > mains)
        return;
    for (const CoveredFunction *it = functions; it < functions + covered->functions.count; it++) {
        int r = find_routine(in, unit, file, it->symbol);
        if (map_find(&starts, NULL, it->first_line) > 0)
            *map_slot(in->arena, &grouped, it->symbol, 0) = r + 1;
        if (r < 0)
            continue;
        Listing *listing = &in->listings[r];
        *listing = (Listing){true, in->code->routines.at[r].fn->line - it->first_line,
                             it->last_line, false, listing->calls + it->calls};
        in->has_moved[file] |= listing->shift != 0;
    }
    for (const CoveredLine *it = covered->lines.at; it < covered->lines.at + covered->lines.count;
         it++) {
        int owner = it->symbol ? map_find(&grouped, it->symbol, 0) : -1;
        SourceLine *line = line_at(in, file, it->line);
        if (owner != 0)
            PUSH(in->arena, line->records, (Record){it, unit, owner < 0 ? -1 : owner - 1});
    }
}

static bool has_grown(const Function *fn, const Listing *listing)
{
    if (listing->last_line <= fn->line - listing->shift)
        return false; /* as gcov lists one that ends in another file */
    for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++)
        if ((node->op == OP_IF || node->op == OP_RETURN) && node->file == 0 &&
            node->line - listing->shift > listing->last_line)
            return true;
    return false;
}

static int line_as_counted(const Joiner *in, int r, int file, int line)
{
    return line - (file == 0 ? in->listings[r].shift : 0);
}

static bool is_counted_line(const Joiner *in, int r, int file, int line)
{
    int at = map_find(&in->index, NULL,
                      map_pair(in->places.of[r][file], line_as_counted(in, r, file, line)));
    return at >= 0 && in->lines.at[at].records.count;
}

static bool has_counted_line(const Joiner *in, int r)
{
    const Function *fn = in->code->routines.at[r].fn;
    for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++)
        if (is_counted_line(in, r, node->file, node->line))
            return true;
    return false;
}

/* Whether a function that gcov does not list has a part in the lines that it does. It leaves out
 * those that the compiler makes, lines and all, unless they were inlined. */
static bool may_be_inlined(const Joiner *in, int r)
{
    const Routine *routine = &in->code->routines.at[r];
    bool is_left_out =
        (routine->fn->flags & FN_ARTIFICIAL && in->code->units.at[routine->unit].level == 0) ||
        routine->fn->flags & FN_CONSTRUCTOR ||
        strstr(routine->fn->symbol, "__static_initialization");
    return !is_left_out && !in->has_moved[in->places.of[r][0]] && has_counted_line(in, r);
}

static void add_parts(Joiner *in, Partial *partial, int r)
{
    const Loops *loops = &in->estimate->analysis->functions[r].cfg.loops;
    AllLineTerms all = line_terms(in->arena, partial_circulation(partial, r, NULL), loops);
    for (const LineTerms *terms = all.at; terms < all.at + all.count; terms++) {
        SourceLine *line = line_at(in, in->places.of[r][terms->file],
                                   line_as_counted(in, r, terms->file, terms->line));
        PUSH(in->arena, line->parts, (Part){r, terms});
    }
}

/* Finds the listed routines in which gcov saw a branch on a line that now has no code. */
static void find_shrunk(Joiner *in)
{
    for (int r = 0; r < in->code->routines.count; r++) {
        Listing *listing = &in->listings[r];
        int first = in->code->routines.at[r].fn->line - listing->shift;
        for (int number = first + 1; listing->is_listed && number <= listing->last_line; number++) {
            int at = map_find(&in->index, NULL, map_pair(in->places.of[r][0], number));
            const SourceLine *line = at < 0 ? NULL : &in->lines.at[at];
            for (int i = 0; line && !line->parts.count && i < line->records.count; i++) {
                const CoveredLine *counted = line->records.at[i].line;
                listing->is_stale |=
                    counted->way_count &&
                    text_equal(counted->symbol, in->code->routines.at[r].fn->symbol);
            }
        }
    }
}

static void observe_ways(Sightings *out, Part part, const Record *records, int count)
{
    Ints ways = part.terms->ways;
    for (int i = 0; i < count; i++)
        if (!ways.count || records[i].line->way_count % ways.count ||
            (!records[i].line->way_count && records[i].line->count > 0))
            return;
    for (int w = 0; w < ways.count; w++) {
        Summand *term = NEW(out->arena, Summand, 1);
        *term = (Summand){part.routine, ways.at[w], 1};
        Observation seen = {term, 1, 0, SEEN_EXACTLY, WAY_TRUST};
        for (int i = 0; i < count; i++)
            for (int k = w; k < records[i].line->way_count; k += ways.count)
                seen.value += records[i].line->ways[k];
        PUSH(out->arena, out->observations, seen);
    }
}

static void observe_sum(const Joiner *in, Sightings *out, const SourceLine *line)
{
    VECTOR(Summand) terms = {0};
    const Part *branching = NULL;
    int branching_count = 0;
    bool is_sum = true;
    for (const Part *part = line->parts.at; part < line->parts.at + line->parts.count; part++) {
        if (in->listings[part->routine].is_stale)
            return;
        is_sum &= part->terms->wires.count > 0;
        for (int i = 0; i < part->terms->wires.count; i++)
            PUSH(out->arena, terms, (Summand){part->routine, part->terms->wires.at[i], 1});
        branching = part->terms->ways.count ? part : branching;
        branching_count += part->terms->ways.count > 0;
    }
    Observation seen = {terms.at, terms.count, 0, SEEN_EXACTLY, 1};
    for (int i = 0; i < line->records.count; i++)
        seen.value += line->records.at[i].line->count;
    if (is_sum && terms.count && line->records.count)
        PUSH(out->arena, out->observations, seen);
    if (branching_count == 1 && line->records.count)
        observe_ways(out, *branching, line->records.at, line->records.count);
}

/* Takes apart the counts that are known to be of different routines: those listed by name, or those
 * of static functions in different units. */
static void observe_line(const Joiner *in, Sightings *out, const SourceLine *line)
{
    bool by_routine = true, by_unit = true;
    for (int i = 0; i < line->records.count; i++)
        by_routine &= line->records.at[i].routine >= 0;
    for (int i = 0; i < line->parts.count; i++)
        by_unit &= in->code->routines.at[line->parts.at[i].routine].fn->linkage == LINK_LOCAL;
    Map index = {0};
    VECTOR(SourceLine) apart = {0};
    for (const Record *it = line->records.at; it < line->records.at + line->records.count; it++) {
        int *slot = map_slot(out->arena, &index, NULL,
                             by_routine ? it->routine
                             : by_unit  ? it->unit
                                        : 0);
        if (*slot < 0) {
            *slot = apart.count;
            PUSH(out->arena, apart, (SourceLine){0});
        }
        PUSH(out->arena, apart.at[*slot].records, *it);
    }
    for (const Part *it = line->parts.at; it < line->parts.at + line->parts.count; it++) {
        int unit = in->code->routines.at[it->routine].unit;
        int at = map_find(&index, NULL, by_routine ? it->routine : by_unit ? unit : 0);
        if (at >= 0)
            PUSH(out->arena, apart.at[at].parts, *it);
    }
    for (int i = 0; i < apart.count; i++)
        observe_sum(in, out, &apart.at[i]);
}

/* Early inlining takes only small functions, and turns only calls of a function itself to loops. */
static bool keeps_its_calls(const Joiner *in, int r)
{
    const int most_inlined = 100; /* statements */
    const Routine *routine = &in->code->routines.at[r];
    if (in->code->units.at[routine->unit].level == 0)
        return true;
    for (int c = 0; c < routine->fn->call_count; c++)
        if (routine->callees[c] == r)
            return false;
    return text_equal(routine->fn->symbol, "main") ||
           (statement_count(routine->fn) > most_inlined && !(routine->fn->flags & FN_INLINE));
}

/* gcov counts each arrival by a computed or a non-local goto as one more call. */
static bool has_false_calls(const Function *fn)
{
    for (int e = 0; e < fn->cfg.edge_count; e++)
        if (fn->kinds[e] == KIND_COMPUTED || fn->kinds[e] == KIND_ABNORMAL)
            return true;
    return false;
}

static void observe(void *evidence, Partial *partial, Sightings *out)
{
    Joiner *in = evidence;
    for (int r = 0; r < in->code->routines.count; r++) {
        Listing *listing = &in->listings[r];
        if (!listing->is_listed && !may_be_inlined(in, r))
            continue;
        listing->is_stale = listing->is_listed && has_grown(in->code->routines.at[r].fn, listing);
        add_parts(in, partial, r);
        if (listing->calls > 0 && has_false_calls(in->code->routines.at[r].fn))
            out->routines[r].basis = BASIS_PARTIAL;
        else if (listing->is_listed)
            out->routines[r] = (RoutineSeen){
                .basis = BASIS_PARTIAL,
                .calls_are = keeps_its_calls(in, r) ? CALLS_EXACT : CALLS_AT_LEAST,
                .calls = listing->calls,
            };
    }
    find_shrunk(in);
    for (int i = 0; i < in->lines.count; i++)
        observe_line(in, out, &in->lines.at[i]);
    for (int i = 0; i < out->observations.count; i++)
        for (int t = 0; t < out->observations.at[i].count; t++)
            out->routines[out->observations.at[i].terms[t].routine].basis = BASIS_PARTIAL;
    for (int r = 0; r < in->code->routines.count; r++)
        out->routines[r].is_stale = in->listings[r].is_stale;
}

static void warn_of_changes(Arena *arena, const Joiner *in, ProgramProfile *program)
{
    const Function *first = NULL;
    int count = 0;
    for (int r = 0; r < program->routines.count; r++)
        if (in->listings[r].is_stale && !count++)
            first = program->routines.at[r].fn;
    if (first)
        PUSH(
            arena, program->warnings,
            arena_printf(arena,
                         "%s:%d: %s%s changed since gcov counted, or had another -O level, so "
                         "only calls are taken; run this build again",
                         first->files[0], first->line, first->name,
                         count > 1 ? arena_printf(arena, " and %d more have", count - 1) : " has"));
}

bool coverage_profile(Arena *arena, const ProgramProfile *estimate, Coverage coverage,
                      ProgramProfile *program, Error *error)
{
    Arena scratch = {0};
    const Program *code = estimate->code;
    Joiner in = {.arena = &scratch,
                 .estimate = estimate,
                 .code = code,
                 .places = places_make(&scratch, code),
                 .listings = NEW(&scratch, Listing, code->routines.count)};
    in.has_moved = NEW(&scratch, bool, in.places.paths.count);
    index_units(&in);
    bool is_ours = false;
    for (const CoveredUnit *it = coverage.at; it < coverage.at + coverage.count; it++) {
        int unit = find_unit(&in, it);
        for (int f = 0; f < it->files.count; f++)
            take_file(&in, unit, &it->files.at[f]);
    }
    double runs = 0, calls = 0;
    for (int r = 0; r < code->routines.count; r++) {
        is_ours |= in.listings[r].is_listed && !(code->routines.at[r].fn->flags & FN_SYSTEM);
        calls += in.listings[r].calls;
        runs += text_equal(code->routines.at[r].fn->symbol, "main") ? in.listings[r].calls : 0;
    }
    if (is_ours) {
        Observer observer = {observe, &in, ROUNDS, WEIGHING_OF_COUNTS, false, 0};
        *program = partial_profile(arena, estimate, (int)fmin(fmax(runs, 1), INT32_MAX), NULL, NULL,
                                   &observer);
        warn_of_changes(arena, &in, program);
        if (!(calls > 0))
            PUSH(arena, program->warnings,
                 arena_printf(arena,
                              "%s: gcov counts no call of any function; run the program, or give "
                              "its other .gcda files",
                              coverage.at[0].path));
    }
    arena_free(&scratch);
    return is_ours || FAIL(error, "%s: " ANOTHER_PROGRAM, coverage.at[0].path);
}
