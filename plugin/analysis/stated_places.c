#include "analysis/stated_places.h"

#include "analysis/macro_sites.h"
#include "analysis/names.h"
#include "base/file.h"
#include "base/nearest.h"
#include "base/text.h"
#include "ir/values.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* A file that a routine has code from. */
typedef struct {
    int routine;
    const char *file, *path;
    int last_line;
} Use;

typedef VECTOR(Use) Uses;

typedef struct {
    BranchSites branches;
    LoopSites loops;
} Sites;

struct PlaceFinder {
    Arena *arena;
    ProgramAnalysis *whole;
    SourceText text;
    Map numbers; /* from a file's base name to its `uses` */
    VECTOR(Uses) uses;
    Sites *sites; /* by routine, once asked for */
};

/* What a statement may mean in one routine. */
typedef struct {
    const Use *use;
    const LoopSite *loop;
    const BranchSite *branch;
    int rank; /* the least is meant, so that a lambda on the same line is not */
} Hit;

typedef VECTOR(Hit) Hits;

static void add_uses(PlaceFinder *in, int r)
{
    const Routine *routine = &in->whole->program->routines.at[r];
    const Function *fn = routine->fn;
    int *last_lines = NEW(in->arena, int, fn->file_count);
    for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++)
        if (node->line > last_lines[node->file])
            last_lines[node->file] = node->line;
    for (int f = 0; f < fn->file_count; f++) {
        const char *directory = in->whole->program->units.at[routine->unit].directory;
        int *number = map_slot(in->arena, &in->numbers, path_base(fn->files[f]), 0);
        if (*number < 0) {
            *number = in->uses.count;
            PUSH(in->arena, in->uses, (Uses){0});
        }
        PUSH(in->arena, in->uses.at[*number],
             (Use){r, fn->files[f], path_join(in->arena, directory, fn->files[f]), last_lines[f]});
    }
}

PlaceFinder *place_finder_make(Arena *arena, ProgramAnalysis *whole)
{
    PlaceFinder *in = NEW(arena, PlaceFinder, 1);
    *in = (PlaceFinder){
        arena, whole, {.arena = arena}, .sites = NEW(arena, Sites, whole->program->routines.count)};
    for (int r = 0; r < whole->program->routines.count; r++)
        add_uses(in, r);
    return in;
}

static const Sites *sites_of(PlaceFinder *in, int r)
{
    Sites *sites = &in->sites[r];
    if (!sites->branches.of) {
        sites->branches = branch_sites_find(in->arena, &in->text, &in->whole->functions[r]);
        sites->loops =
            loop_sites_find(in->arena, &in->text, &in->whole->functions[r], &sites->branches);
    }
    return sites;
}

/* Those of the file that the statement names by the end of its path. */
static Uses uses_of(const PlaceFinder *in, Arena *arena, const char *file)
{
    int number = map_find(&in->numbers, path_base(file), 0);
    Uses found = {0}, all = number < 0 ? (Uses){0} : in->uses.at[number];
    for (const Use *use = all.at; use < all.at + all.count; use++)
        if (path_names_file(arena, file, use->path))
            PUSH(arena, found, *use);
    return found;
}

static bool is_indirect(const PlaceFinder *in, const Use *use, int call)
{
    const Routine *routine = &in->whole->program->routines.at[use->routine];
    const Node *node = &routine->fn->nodes[routine->fn->calls[call]];
    const char *symbol = call_symbol(routine->fn, node);
    return routine->fn->files[node->file] == use->file &&
           (!symbol || program_find_resolver(in->whole->program, routine->unit, symbol) >= 0);
}

static Hit hit_in(PlaceFinder *in, const Use *use, const Assumption *it)
{
    const FunctionAnalysis *analysis = &in->whole->functions[use->routine];
    const Function *fn = analysis->fn;
    Location place = {use->file, it->place.line};
    Hit hit = {use, .rank = -1};
    if (place.line > use->last_line)
        return hit;
    for (int c = 0; it->kind == ASSUME_TARGET && c < fn->call_count; c++)
        if (fn->nodes[fn->calls[c]].line == place.line && is_indirect(in, use, c))
            hit.rank = 0;
    if (it->kind == ASSUME_LOOP &&
        (hit.loop = loop_site_at(analysis, sites_of(in, use->routine)->loops, place, it->column)))
        hit.rank = (hit.loop->place.line != place.line) << 10 | abs(hit.loop->column - it->column);
    if (it->kind == ASSUME_BRANCH &&
        (hit.branch =
             branch_site_at(analysis, &sites_of(in, use->routine)->branches, place, it->column)))
        hit.rank =
            (hit.branch->place.line != place.line) << 10 | abs(hit.branch->column - it->column);
    return hit;
}

static void offer_line(int line, int wanted, int *nearest)
{
    if (!*nearest || abs(line - wanted) < abs(*nearest - wanted))
        *nearest = line;
}

static bool refuse_line(PlaceFinder *in, const Assumption *it, Uses uses, Error *error)
{
    const char *what = it->kind == ASSUME_LOOP     ? "loop"
                       : it->kind == ASSUME_BRANCH ? "condition"
                                                   : "indirect call";
    int nearest = 0, line = it->place.line;
    for (const Use *use = uses.at; use < uses.at + uses.count; use++) {
        const Function *fn = in->whole->functions[use->routine].fn;
        const Sites *sites = sites_of(in, use->routine);
        for (int i = 0; it->kind == ASSUME_LOOP && i < sites->loops.count; i++)
            if (sites->loops.at[i].place.file == use->file)
                offer_line(sites->loops.at[i].place.line, line, &nearest);
        for (int i = 0; it->kind == ASSUME_BRANCH && i < sites->branches.all.count; i++)
            if (sites->branches.all.at[i].place.file == use->file)
                offer_line(sites->branches.all.at[i].place.line, line, &nearest);
        for (int c = 0; it->kind == ASSUME_TARGET && c < fn->call_count; c++)
            if (is_indirect(in, use, c))
                offer_line(fn->nodes[fn->calls[c]].line, line, &nearest);
        for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++)
            if (it->kind == ASSUME_BRANCH && node->op == OP_SWITCH && node->line == line &&
                fn->files[node->file] == use->file)
                return REFUSE(error, it,
                              "%s:%d is a switch, which has no condition; state the value that it "
                              "tests, or what never runs",
                              it->place.file, line);
    }
    if (!nearest)
        return REFUSE(error, it, "%s has no %s in the code that was compiled; check the file",
                      it->place.file, what);
    return REFUSE(error, it, "%s:%d has no %s; the nearest is %s:%d", it->place.file, line, what,
                  it->place.file, nearest);
}

static bool refuse_file(const PlaceFinder *in, const Assumption *it, Error *error)
{
    Nearest nearest = {.wanted = path_base(it->place.file)};
    for (const Uses *uses = in->uses.at; uses < in->uses.at + in->uses.count; uses++)
        nearest_offer(&nearest, path_base(uses->at->file), uses->at->file);
    return REFUSE(error, it, "no function has code from a file '%s'; %s", it->place.file,
                  nearest.best ? arena_printf(in->arena, "the nearest is '%s'", nearest.best)
                               : "check the inputs");
}

static bool state_branch(PlaceFinder *in, const Assumption *it, int r, const BranchSite *site,
                         Error *error)
{
    StatedRoutine *stated = &in->whole->stated.routines[r];
    if (site->is_unclear)
        return REFUSE(error, it,
                      "GCC may have swapped the sides of the ?: at %s:%d; state the value that it "
                      "tests, or write it with `if`",
                      it->place.file, it->place.line);
    PUSH(in->arena, stated->branches, (StatedBranch){site->tests, it->figure});
    if (site->operands.blocks.count)
        PUSH(in->arena, stated->branches, (StatedBranch){site->operands, it->figure});
    return true;
}

static Fork fork_of_edge(Arena *arena, const Function *fn, int edge)
{
    Fork fork = {0};
    PUSH(arena, fork.blocks, fn->cfg.edges[edge].from);
    PUSH(arena, fork.holding, edge);
    PUSH(arena, fork.failing, other_edge(fn, edge));
    return fork;
}

static bool state_loop(PlaceFinder *in, const Assumption *it, int r, const LoopSite *site,
                       Error *error)
{
    StatedRoutine *stated = &in->whole->stated.routines[r];
    StatedLoop loop =
        loop_site_shape(in->arena, &in->whole->functions[r], in->sites[r].loops, site);
    Ints guards = loop_site_guards(in->arena, &in->whole->functions[r], site);
    for (int i = 0; i < guards.count; i++)
        PUSH(in->arena, stated->branches,
             (StatedBranch){fork_of_edge(in->arena, in->whole->functions[r].fn, guards.at[i]),
                            fmin(it->figure, 1)});
    if (loop.starts_in_body && it->figure < 1 && !guards.count)
        return REFUSE(error, it,
                      "the loop at %s:%d runs at least once when it is entered; state 1 or more, "
                      "or the branch that leads to it",
                      it->place.file, it->place.line);
    loop.runs = fmax(it->figure, loop.starts_in_body);
    loop.origin = it->origin;
    int i = 0;
    while (i < stated->loops.count && (stated->loops.at[i].head != loop.head ||
                                       stated->loops.at[i].is_within != loop.is_within))
        i++;
    if (i == stated->loops.count)
        PUSH(in->arena, stated->loops, loop);
    stated->loops.at[i] = loop;
    return true;
}

/* How well a routine fits a call: by its slot or type, by its number of arguments, or not. */
static int target_fit(const PlaceFinder *in, const Function *fn, const Node *call, int routine)
{
    const Function *target = in->whole->functions[routine].fn;
    const Node *callee = value_origin(fn, node_operand(fn, call, 0));
    const MemoryLocation *slot =
        callee->op == OP_METHOD ? named_location(&in->whole->flow, callee->key) : NULL;
    for (int i = 0; slot && i < slot->functions.count; i++)
        if (slot->functions.at[i] == routine)
            return 3;
    return text_equal(call->key, target->signature)
               ? 2
               : call->operand_count - 1 == target->parameter_count;
}

/* Of several calls on the line, those that it fits best. */
static void state_target(PlaceFinder *in, const Assumption *it, const Use *use, int routine)
{
    const Function *fn = in->whole->functions[use->routine].fn;
    StatedRoutine *stated = &in->whole->stated.routines[use->routine];
    int first = stated->targets.count, best = 0;
    for (int c = 0; c < fn->call_count; c++) {
        const Node *call = &fn->nodes[fn->calls[c]];
        if (call->line != it->place.line || !is_indirect(in, use, c))
            continue;
        int fit = it->column ? USHRT_MAX - abs(call->column - it->column)
                             : target_fit(in, fn, call, routine);
        stated->targets.count = fit > best ? first : stated->targets.count;
        best = fit > best ? fit : best;
        if (fit == best)
            PUSH(in->arena, stated->targets, (StatedTarget){c, routine, it->figure});
    }
    int kept = 0;
    for (int i = 0; i < stated->targets.count; i++) {
        bool is_restated = false;
        for (int k = first; i < first && k < stated->targets.count; k++)
            is_restated |= stated->targets.at[i].routine == routine &&
                           stated->targets.at[i].call == stated->targets.at[k].call;
        if (!is_restated)
            stated->targets.at[kept++] = stated->targets.at[i];
    }
    stated->targets.count = kept;
}

static bool state_hits(PlaceFinder *in, const Assumption *it, Hits hits, Ints targets, Error *error)
{
    int least = INT_MAX;
    for (const Hit *hit = hits.at; hit < hits.at + hits.count; hit++) {
        least = hit->rank < least ? hit->rank : least;
        if (!text_equal(hit->use->path, hits.at->use->path))
            return REFUSE(error, it, "%s may be %s or %s; give more of its path", it->place.file,
                          hits.at->use->path, hit->use->path);
    }
    for (const Hit *hit = hits.at; hit < hits.at + hits.count; hit++) {
        for (int i = 0; i < targets.count; i++)
            state_target(in, it, hit->use, targets.at[i]);
        int line = in->whole->functions[hit->use->routine].fn->line;
        bool is_meant = hit->rank == least;
        for (const Hit *other = hits.at; !is_meant && other < hits.at + hits.count; other++)
            is_meant =
                other->rank == least && in->whole->functions[other->use->routine].fn->line == line;
        if (is_meant &&
            ((hit->loop && !state_loop(in, it, hit->use->routine, hit->loop, error)) ||
             (hit->branch && !state_branch(in, it, hit->use->routine, hit->branch, error))))
            return false;
    }
    return true;
}

/* A header of macros alone is in no unit, so it is looked for beside the files that are. */
static MacroLine macro_line_of(PlaceFinder *in, const Assumption *it, Uses uses)
{
    MacroLine line = {0};
    for (int i = 0; !line.name && i < (uses.count ? 1 : in->uses.count); i++) {
        const Use *use = uses.count ? uses.at : in->uses.at[i].at;
        const char *paths[] = {uses.count ? use->path : it->place.file,
                               arena_printf(in->arena, "%.*s%s",
                                            (int)(path_base(use->path) - use->path), use->path,
                                            it->place.file)};
        for (int p = 0; !line.name && p < LENGTH(paths); p++)
            line = macro_line_find(&in->text, analysis_unit(&in->whole->functions[use->routine]),
                                   (Location){paths[p], it->place.line}, it->kind == ASSUME_LOOP);
    }
    return line;
}

static bool uses_macro(const Function *fn, const char *name)
{
    for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++)
        if (node->op == OP_IF && text_equal(node->key, name))
            return true;
    return false;
}

static bool state_in_macro(PlaceFinder *in, const Assumption *it, MacroLine line, Error *error)
{
    int stated = 0;
    for (int r = 0; r < in->whole->program->routines.count; r++) {
        Ints found = {0};
        if (!uses_macro(in->whole->functions[r].fn, line.name))
            continue;
        const Sites *sites = sites_of(in, r);
        bool is_clear = macro_sites_find(in->arena, &in->whole->functions[r], line,
                                         &sites->branches, sites->loops, &found);
        if (!is_clear)
            return REFUSE(
                error, it,
                "the tests of the macro %s cannot be told apart in %s; name the line that uses it",
                line.name, in->whole->functions[r].fn->name);
        for (const int *i = found.at; i < found.at + found.count; i++, stated++)
            if (line.is_loop ? !state_loop(in, it, r, &sites->loops.at[*i], error)
                             : !state_branch(in, it, r, &sites->branches.all.at[*i], error))
                return false;
    }
    return stated ||
           REFUSE(error, it, "no compiled test comes from the macro %s; name a line that uses it",
                  line.name);
}

bool place_state(PlaceFinder *finder, const Assumption *assumption, Ints targets, Error *error)
{
    Arena scratch = {0};
    Uses uses = uses_of(finder, &scratch, assumption->place.file);
    Hits hits = {0};
    for (const Use *use = uses.at; use < uses.at + uses.count; use++) {
        Hit hit = hit_in(finder, use, assumption);
        if (hit.rank >= 0)
            PUSH(&scratch, hits, hit);
    }
    MacroLine macro = hits.count || assumption->kind == ASSUME_TARGET
                          ? (MacroLine){0}
                          : macro_line_of(finder, assumption, uses);
    bool fits = hits.count   ? state_hits(finder, assumption, hits, targets, error)
                : macro.name ? state_in_macro(finder, assumption, macro, error)
                : uses.count ? refuse_line(finder, assumption, uses, error)
                             : refuse_file(finder, assumption, error);
    arena_free(&scratch);
    return fits;
}
