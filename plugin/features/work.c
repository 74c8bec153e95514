/* A piece of work is an operation, a branch, a call, or an access that moves. What only finds an
 * address or counts passes is none, for that is where spellings differ. */
#include "features/work.h"

#include "base/text.h"
#include "features/loop_table.h"
#include "features/operations.h"
#include "features/overlap.h"

#include <math.h>

#define SHORT_TRIPS 16
#define USUAL_TRIPS 40 /* stands for any longer count, whether it is a constant or a formula */
#define CACHE_LINE 64
#define KERNEL_LOOPS 30 /* a kernel has no more, and a whole program twice as many */

const char *const work_names[WORK_COUNT] = {
#define WORK(id, name) name,
#include "features/work.def"
#undef WORK
};

typedef enum {
    MOVES_NOT,
    MOVES_NEAR,
    MOVES_FAR,
    MOVES_IRREGULARLY,
} Movement;

/* Of the blocks that a loop holds itself, or of those in no loop. */
typedef struct {
    double work, operations, real_operations;
    bool calls, branches;
} Part;

typedef struct {
    const FunctionAnalysis *analysis;
    const bool *overhead;
    const LoopRow *rows;
    int *row_of; /* by loop */
} Code;

typedef struct {
    Arena *arena;
    double total, sums[WORK_COUNT];
    double overlap_work;
    OverlapSite overlap;
} Tally;

static Visit finds_choice(void *context, const Atom *atom)
{
    (void)context;
    return atom->kind == ATOM_SELECT ? VISIT_STOP : VISIT_NEXT;
}

static Movement movement(const Code *code, const MemoryAccess *access, int level)
{
    const Expression *stride = access->strides[level];
    if (!stride) {
        /* A table of pointers to rows is walked as the rows of a matrix are. */
        bool by_rows = access->base && access->base->kind == ATOM_LOAD &&
                       evolution_stride(code->analysis->evolution, access->base->operands[0],
                                        access->loops[level]) &&
                       evolution_varies(code->analysis->evolution, access->base->operands[0],
                                        access->loops[level]);
        return by_rows ? MOVES_FAR : MOVES_IRREGULARLY;
    }
    /* Fortran's first stride of an array of assumed shape is "1, unless another is given". */
    if (stride->count)
        return stride->count == 1 && stride->terms->degree == 1 &&
                       expression_visit(stride, finds_choice, NULL)
                   ? MOVES_NEAR
                   : MOVES_FAR;
    return !stride->constant                               ? MOVES_NOT
           : wide_magnitude(stride->constant) < CACHE_LINE ? MOVES_NEAR
                                                           : MOVES_FAR;
}

static bool is_overhead(const Code *code, const Node *statement)
{
    return code->overhead[statement - code->analysis->fn->nodes];
}

/* It is a few instructions once it is inlined, as std::min is. */
static bool is_library_leaf(const FunctionAnalysis *analysis)
{
    return analysis->fn->flags & FN_SYSTEM && !analysis->cfg.loops.count;
}

static bool stays_a_call(const FunctionAnalysis *analysis, const Node *call)
{
    int callee = analysis->routine->callees[call->number];
    if (callee >= 0)
        return !is_library_leaf(&analysis->whole->functions[callee]);
    const char *symbol = call_symbol(analysis->fn, call);
    return !symbol || !text_lists("sqrt sqrtf fmin fminf fmax fmaxf", symbol, strlen(symbol));
}

static bool is_short(const LoopRow *row)
{
    return expression_is_constant(row->trip_formula) && row->value[LOOP_TRIP_COUNT] <= SHORT_TRIPS;
}

static bool is_counted(const LoopRow *row)
{
    return row->trip_formula && row->value[LOOP_EXITS] <= 1;
}

/* By block, its runs in one call if each long counted loop made the usual trips. */
static double *usual_runs(Arena *arena, const Code *code, const Profile *profile)
{
    const Loops *loops = &code->analysis->cfg.loops;
    double *scales = NEW(arena, double, loops->count);
    for (int r = 0; r < loops->count; r++) {
        const LoopRow *row = &code->rows[r];
        double trips = row->value[LOOP_TRIPS];
        scales[r] = (row->parent < 0 ? 1 : scales[row->parent]) *
                    (is_counted(row) && !is_short(row) && trips > 0 ? USUAL_TRIPS / trips : 1);
    }
    double *runs = COPY(arena, profile->block, code->analysis->fn->cfg.node_count);
    for (int b = 0; b < code->analysis->fn->cfg.node_count; b++)
        runs[b] *= loops->of[b] < 0 ? 1 : scales[code->row_of[loops->of[b]]];
    return runs;
}

static void add_statement(const Code *code, const Node *node, double runs, Part *part)
{
    const FunctionAnalysis *analysis = code->analysis;
    int operations = operations_of(analysis->fn, node);
    bool branches =
        (node->op == OP_IF || node->op == OP_SWITCH) && !analysis->tests.at[node->block].counts;
    bool is_lone_access =
        (node->op == OP_LOAD || node->op == OP_STORE) && analysis->cfg.loops.of[node->block] < 0;
    part->operations += runs * operations;
    part->real_operations += runs * operations * (node->type == TY_REAL);
    part->work += runs * (operations + branches + is_lone_access + (node->op == OP_CALL));
    part->branches |= branches;
    part->calls |=
        node->op == OP_CALL && !(node->flags & NODE_NORETURN) && stays_a_call(analysis, node);
}

/* By row, and last what lies in no loop. */
static Part *find_parts(Arena *arena, const Code *code, const double *runs)
{
    const Function *fn = code->analysis->fn;
    const Loops *loops = &code->analysis->cfg.loops;
    Part *parts = NEW(arena, Part, loops->count + 1);
    for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++) {
        int loop = loops->of[node->block];
        if (!is_overhead(code, node))
            add_statement(code, node, runs[node->block],
                          &parts[loop < 0 ? loops->count : code->row_of[loop]]);
    }
    for (int r = 0; r < loops->count; r++) {
        LoopAccesses accesses = code->rows[r].accesses;
        for (const LoopAccess *seen = accesses.at; seen < accesses.at + accesses.count; seen++)
            if (seen->level == 0 && !is_overhead(code, seen->access->statement) &&
                movement(code, seen->access, 0) != MOVES_NOT)
                parts[r].work += runs[seen->access->statement->block];
    }
    return parts;
}

/* Returns how many counted loops lie around it, with no other between. */
static int classify_nest(const Code *code, const LoopRow *row, bool has[WORK_COUNT])
{
    int around = 0;
    for (const LoopRow *inner = row; inner->parent >= 0 && is_counted(&code->rows[inner->parent]) &&
                                     around < MOST_ENCLOSING - 1;
         inner = &code->rows[inner->parent], around++)
        for (const LoopRow *within = row; within != &code->rows[inner->parent];
             within = &code->rows[within->parent])
            has[WORK_RAGGED] |= evolution_varies(code->analysis->evolution, within->trip_formula,
                                                 code->rows[inner->parent].loop);
    has[WORK_NESTED] = around >= 1;
    has[WORK_DEEP] = around >= 2;
    return around;
}

static void classify_accesses(const Code *code, const LoopRow *row, int around,
                              bool has[WORK_COUNT])
{
    bool parent_walks_rows = around > 0;
    for (int a = 0; a < row->accesses.count; a++) {
        const MemoryAccess *access = row->accesses.at[a].access;
        if (is_overhead(code, access->statement))
            continue;
        Movement moves = movement(code, access, 0);
        has[WORK_IN_PLACE] |= access->is_store && moves == MOVES_NOT;
        has[WORK_COLUMNS] |= moves == MOVES_FAR;
        has[WORK_IRREGULAR] |= moves == MOVES_IRREGULARLY;
        parent_walks_rows = parent_walks_rows && movement(code, access, 1) <= MOVES_NEAR;
        for (int level = 1; level <= around; level++) {
            bool stays = movement(code, access, level) == MOVES_NOT;
            has[WORK_REUSED] |= stays && moves != MOVES_NOT;
            has[WORK_SWEPT] |= stays && access->is_store && level == around;
        }
    }
    has[WORK_SWAPPABLE] = has[WORK_COLUMNS] && parent_walks_rows;
}

static void add_name(Arena *arena, Strings *names, const char *name)
{
    if (name && text_find(name, names->at, names->count) < 0)
        PUSH(arena, *names, arena_string(arena, name));
}

static bool find_overlap(Tally *tally, const Code *code, const LoopRow *row, double work)
{
    bool found = false, is_busiest = work > tally->overlap_work;
    Strings arrays = {0};
    for (int s = 0; s < row->accesses.count; s++) {
        const MemoryAccess *store = row->accesses.at[s].access;
        for (int o = 0; store->is_store && o < row->accesses.count; o++) {
            const MemoryAccess *other = row->accesses.at[o].access;
            if (is_overhead(code, other->statement) ||
                !accesses_may_overlap(code->analysis, store, other))
                continue;
            if (!is_busiest)
                return true;
            found = true;
            add_name(tally->arena, &arrays, access_array_name(store));
            add_name(tally->arena, &arrays, access_array_name(other));
        }
    }
    if (found) {
        const Function *fn = code->analysis->fn;
        tally->overlap_work = work;
        tally->overlap = (OverlapSite){arena_string(tally->arena, fn->name),
                                       {arena_string(tally->arena, fn->files[0]), row->line},
                                       arrays};
    }
    return found;
}

/* `row` is NULL for what lies in no loop. */
static void add_part(Tally *tally, const Code *code, const LoopRow *row, Part part, double calls)
{
    double work = calls * part.work;
    if (!(work > 0) || !isfinite(tally->total + work))
        return;
    tally->total += work;
    tally->sums[WORK_REAL] +=
        part.operations > 0 ? work * (part.real_operations / part.operations) : 0;
    tally->sums[WORK_CALLING] += row && part.calls ? work : 0;
    if (!row || !row->value[LOOP_INNERMOST] || !row->value[LOOP_COMPLETE] || !is_counted(row) ||
        part.calls)
        return;
    bool has[WORK_COUNT] = {
        [WORK_PLAIN] = true,
        [WORK_SUMS] = row->value[LOOP_REDUCTIONS] > 0 && part.real_operations > 0,
        [WORK_RECURRENT] = row->value[LOOP_CARRIED] > 0,
        [WORK_BRANCHING] = part.branches,
        [WORK_SHORT] = is_short(row),
        [WORK_OVERLAP] = find_overlap(tally, code, row, work),
    };
    classify_accesses(code, row, classify_nest(code, row, has), has);
    has[WORK_PARALLEL] = !has[WORK_SUMS] && !has[WORK_RECURRENT] && !has[WORK_IRREGULAR];
    for (WorkKind kind = 0; kind < WORK_COUNT; kind++)
        tally->sums[kind] += has[kind] ? work : 0;
}

static void add_routine(Tally *tally, const FunctionAnalysis *analysis, const bool *overhead,
                        const Profile *profile, bool is_measured, double calls)
{
    Arena arena = {0};
    int loops = analysis->cfg.loops.count;
    Code code = {analysis, overhead, loop_table(&arena, analysis, profile),
                 NEW(&arena, int, loops)};
    for (int r = 0; r < loops; r++)
        code.row_of[code.rows[r].loop] = r;
    const Part *parts = find_parts(
        &arena, &code, is_measured ? profile->block : usual_runs(&arena, &code, profile));
    for (int r = 0; r <= loops; r++)
        add_part(tally, &code, r < loops ? &code.rows[r] : NULL, parts[r], calls);
    arena_free(&arena);
}

Work work_describe(Arena *arena, const ProgramProfile *program, const int *routines, int count)
{
    Arena scratch = {0};
    const FunctionAnalysis *functions = program->analysis->functions;
    Units units = program->code->units;
    const bool **overheads = NEW(&scratch, const bool *, count);
    bool *is_accessor = NEW(&scratch, bool, program->routines.count), any_runs = false;
    for (int r = 0; r < count; r++) {
        const RoutineProfile *routine = &program->routines.at[routines[r]];
        any_runs |= routine->invocations > 0;
        overheads[r] = overhead_find(&scratch, &functions[routines[r]]);
        for (int c = 0; c < routine->fn->call_count; c++)
            if (overheads[r][routine->fn->calls[c]])
                is_accessor[routine->callees[c]] = true;
    }

    Tally tally = {.arena = arena};
    Work work = {0};
    double *own = NEW(&scratch, double, count), loops = 0;
    for (int r = 0; r < count; r++) {
        const RoutineProfile *routine = &program->routines.at[routines[r]];
        double calls = any_runs ? routine->invocations : 1;
        if (calls <= 0 || !routine->profile.block || is_accessor[routines[r]] ||
            is_library_leaf(&functions[routines[r]]))
            continue;
        work.has_fortran |= unit_is_fortran(&units.at[routine->unit]);
        double before = tally.total;
        add_routine(&tally, &functions[routines[r]], overheads[r], &routine->profile,
                    !routine->profile.evidence, calls);
        own[r] = tally.total - before;
        loops += functions[routines[r]].cfg.loops.count;
    }
    for (int r = 0; tally.total > 0 && r < count; r++)
        tally.sums[WORK_SPREAD] += own[r] * (1 - own[r] / tally.total);
    tally.sums[WORK_LARGE] = tally.total * fmin(1, fmax(0, loops / KERNEL_LOOPS - 1));
    for (WorkKind kind = 0; tally.total > 0 && kind < WORK_COUNT; kind++)
        work.share[kind] = round(100 * (tally.sums[kind] / tally.total)) / 100;
    work.lacks_loops = loops == 0;
    work.overlap = tally.overlap;
    arena_free(&scratch);
    return work;
}
