#include "features/loop_table.h"

#include "features/dependences.h"
#include "features/operations.h"
#include "features/reductions.h"

#include <math.h>

/* Footprints and dependences compare every two accesses of a loop. */
#define MOST_COMPARED 256

typedef struct {
    Arena *arena;
    const FunctionAnalysis *analysis;
    const Profile *profile;
    LoopRow *rows; /* by loop */
    Amount *trips; /* by loop */
    Uses uses;
} Table;

/* The block of the test that the loop was written with, or -1. */
static int loop_test(const FunctionAnalysis *analysis, int loop)
{
    int head = analysis->cfg.through[analysis->cfg.loops.at[loop].head];
    return analysis->controls[head] && analysis->cfg.loops.of[head] == loop &&
                   staying_edge(&analysis->cfg, head) >= 0
               ? head
               : analysis->tests.first_exit[loop];
}

LoopRuns loop_runs(const FunctionAnalysis *analysis, const Profile *profile, int loop)
{
    const CfgInfo *cfg = &analysis->cfg;
    const Graph *graph = &analysis->fn->cfg;
    int head = cfg->loops.at[loop].head, test = loop_test(analysis, loop);
    LoopRuns runs = {head == 0 && profile->block[0] > 0, profile->block[head]};
    FOR_IN (e, graph, head)
        if (!loop_contains(&cfg->loops, loop, graph->edges[e].from))
            runs.entries += profile->edge[e];
    if (test >= 0 && !passes_beyond_stays(cfg, test))
        runs.passes = profile->edge[staying_edge(cfg, test)];
    return runs;
}

static double ratio(double a, double b)
{
    return b > 0 && isfinite(a / b) ? a / b : 0;
}

static int place_bytes(const Node *node)
{
    return node && op_is_place(node->op) ? (int)fmin(fmax(node->size, 1), INT32_MAX) : 0;
}

/* Sums what runs in each loop in one call. A loop comes before the one around it. */
static void add_work(Table *table)
{
    const Function *fn = table->analysis->fn;
    const Loops *loops = &table->analysis->cfg.loops;
    const bool *overhead = overhead_find(table->arena, table->analysis);
    for (int n = 0; n < fn->first_statement[fn->cfg.node_count]; n++) {
        const Node *node = &fn->nodes[n];
        if (loops->of[node->block] < 0)
            continue;
        double *value = table->rows[loops->of[node->block]].value;
        double runs = table->profile->block[node->block];
        int operations = overhead[n] ? 0 : operations_of(fn, node);
        value[LOOP_CALLS] += runs * (node->op == OP_CALL);
        value[LOOP_OPERATIONS] += runs * operations;
        value[LOOP_FLOAT_OPERATIONS] += runs * operations * (node->type == TY_REAL);
        value[LOOP_BYTES] += runs * place_bytes(node_extra(fn, node));
        for (int i = 0; i < node->operand_count; i++)
            value[LOOP_BYTES] += runs * place_bytes(node_operand(fn, node, i));
    }
    for (int loop = 0; loop < loops->count; loop++) {
        double *value = table->rows[loop].value;
        double passes = loop_runs(table->analysis, table->profile, loop).passes;
        int parent = loops->at[loop].parent;
        value[LOOP_OPERATIONS_PER_BYTE] = ratio(value[LOOP_OPERATIONS], value[LOOP_BYTES]);
        for (int column = LOOP_CALLS; column <= LOOP_BYTES; column++) {
            if (parent >= 0)
                table->rows[parent].value[column] += value[column];
            value[column] = ratio(value[column], passes);
        }
    }
}

static void add_trips(Table *table, int loop)
{
    const FunctionAnalysis *analysis = table->analysis;
    const Loop *shape = &analysis->cfg.loops.at[loop];
    LoopRow *row = &table->rows[loop];
    LoopRuns runs = loop_runs(analysis, table->profile, loop);
    int test = loop_test(analysis, loop);
    row->loop = loop;
    row->line = branch_location(analysis->fn, test >= 0 ? test : shape->head).line;
    row->trip_formula = loop_formula(&analysis->tests, loop);
    row->value[LOOP_DEPTH] = shape->depth;
    row->value[LOOP_BLOCKS] = shape->size;
    row->value[LOOP_EXITS] = analysis->tests.exits[loop];
    row->value[LOOP_ENTRIES] = runs.entries;
    row->value[LOOP_TRIPS] = ratio(runs.passes, runs.entries);
    /* The formula supposes that nothing wraps, and a verdict knows. */
    const Verdict *verdict = test >= 0 ? &analysis->verdicts.at[test] : NULL;
    if (verdict && verdict->kind == VERDICT_TRIPS && !verdict->varies && verdict->value < INT64_MAX)
        row->trip_formula = expression_constant(
            table->arena, (Wide)verdict->value + passes_beyond_stays(&analysis->cfg, test));
    if (expression_is_constant(row->trip_formula) && row->trip_formula->constant < 0)
        row->trip_formula = expression_constant(table->arena, 0);
    if (expression_is_constant(row->trip_formula))
        row->value[LOOP_TRIP_COUNT] = (double)row->trip_formula->constant;
    table->trips[loop] = (Amount){row->trip_formula, row->value[LOOP_TRIPS]};
}

static void add_strides(LoopRow *row)
{
    for (const LoopAccess *seen = row->accesses.at; seen < row->accesses.at + row->accesses.count;
         seen++) {
        const Expression *stride = access_stride(seen);
        row->value[seen->access->is_store ? LOOP_STORES : LOOP_LOADS]++;
        row->value[!stride                                                   ? LOOP_IRREGULAR
                   : stride->count                                           ? LOOP_STRIDED
                   : stride->constant == 0                                   ? LOOP_STILL
                   : wide_magnitude(stride->constant) == seen->access->bytes ? LOOP_UNIT
                                                                             : LOOP_STRIDED]++;
    }
}

static void add_carried(LoopRow *row, double distance)
{
    double *least = &row->value[LOOP_DISTANCE];
    *least = row->value[LOOP_CARRIED]++ ? fmin(*least, distance) : distance;
}

static void add_variables(Table *table, LoopRow *row)
{
    FOR_STATEMENTS (node, table->analysis->fn, table->analysis->cfg.loops.at[row->loop].head) {
        Carried carried = node->op == OP_PHI ? phi_carries(&table->uses, node) : CARRIES_NOTHING;
        row->value[LOOP_REDUCTIONS] += carried == CARRIES_REDUCTION;
        if (carried == CARRIES_RECURRENCE)
            add_carried(row, 1);
    }
}

/* By access, the operation of the update that it is a part of, or OP_UNKNOWN. */
static const Op *find_updates(Arena *arena, const Uses *uses, LoopAccesses accesses)
{
    Op *updates = NEW(arena, Op, accesses.count);
    for (int s = 0; s < accesses.count; s++) {
        const MemoryAccess *store = accesses.at[s].access;
        Op op;
        const Node *load = store->is_store ? store_updates(uses, store->statement, &op) : NULL;
        for (int l = 0; load && l < accesses.count; l++)
            if (accesses.at[l].access->statement == load)
                updates[l] = updates[s] = op;
    }
    return updates;
}

/* Two variables are apart. Anything else that has two bases may not be. */
static void add_alias(Arena *arena, Map *pairs, LoopRow *row, const Atom *a, const Atom *b)
{
    if (a->kind != ATOM_ADDRESS || b->kind != ATOM_ADDRESS)
        row->value[LOOP_MAY_ALIAS] +=
            ++*map_slot(arena, pairs, NULL, (int64_t)(a->hash ^ b->hash)) == 0;
}

/* Updates that meet only one another may run in any order, so they are reductions. */
static void add_dependences(Arena *arena, const Table *table, LoopRow *row)
{
    LoopAccesses accesses = row->accesses;
    const Op *updates = find_updates(arena, &table->uses, accesses);
    Map aliases = {0};
    for (int s = 0; s < accesses.count; s++) {
        const MemoryAccess *store = accesses.at[s].access;
        bool gathers = false, is_read = false;
        for (int o = 0; store->is_store && o < accesses.count; o++) {
            const MemoryAccess *other = accesses.at[o].access;
            if (store->base && other->base && store->base->hash != other->base->hash) {
                add_alias(arena, &aliases, row, store->base, other->base);
                continue;
            }
            Dependence dependence = dependence_between(table->analysis->evolution, &accesses.at[s],
                                                       &accesses.at[o], table->trips);
            bool commute = updates[s] != OP_UNKNOWN && updates[s] == updates[o];
            gathers |= commute && dependence.kind != DEPENDENCE_NONE;
            is_read |= !commute && dependence.kind == DEPENDENCE_CARRIED;
            if (commute || (other->is_store && o < s))
                continue;
            row->value[LOOP_UNKNOWN] += dependence.kind == DEPENDENCE_UNKNOWN;
            if (dependence.kind == DEPENDENCE_CARRIED)
                add_carried(row, (double)dependence.distance);
        }
        row->value[LOOP_REDUCTIONS] += gathers && !is_read;
    }
}

static void add_memory(Table *table, LoopRow *row, int height)
{
    add_strides(row);
    row->value[LOOP_INNERMOST] = height == 0;
    row->value[LOOP_COMPLETE] = height < MOST_ENCLOSING && row->accesses.count <= MOST_COMPARED;
    if (!row->value[LOOP_COMPLETE])
        return;
    add_variables(table, row);
    Amount footprint =
        loop_footprint(table->arena, table->analysis->evolution, row->accesses, table->trips);
    row->footprint_formula = footprint.formula;
    row->value[LOOP_FOOTPRINT] = footprint.estimate;
    add_dependences(table->arena, table, row);
}

/* Each loop before those within it, and loops side by side in the order in which they run. */
static LoopRow *arrange(Arena *arena, const CfgInfo *cfg, const LoopRow *rows)
{
    const Loops *loops = &cfg->loops;
    int *sizes = arena_ints(arena, loops->count, 1), *place = NEW(arena, int, loops->count);
    int *next = NEW(arena, int, loops->count), outermost = 0;
    for (int loop = 0; loop < loops->count; loop++)
        if (loops->at[loop].parent >= 0)
            sizes[loops->at[loop].parent] += sizes[loop];
    LoopRow *arranged = NEW(arena, LoopRow, loops->count);
    for (int i = cfg->search.count - 1; i >= 0; i--) {
        if (!loops_is_head(loops, cfg->search.postorder[i]))
            continue;
        int loop = loops->of[cfg->search.postorder[i]], parent = loops->at[loop].parent;
        int *free_row = parent < 0 ? &outermost : &next[parent];
        place[loop] = *free_row;
        *free_row += sizes[loop];
        next[loop] = place[loop] + 1;
        arranged[place[loop]] = rows[loop];
        arranged[place[loop]].parent = parent < 0 ? -1 : place[parent];
    }
    return arranged;
}

LoopRow *loop_table(Arena *arena, const FunctionAnalysis *analysis, const Profile *profile)
{
    const Loops *loops = &analysis->cfg.loops;
    if (!loops->count)
        return NULL;
    Table table = {
        .arena = arena,
        .analysis = analysis,
        .profile = profile,
        .rows = NEW(arena, LoopRow, loops->count),
        .trips = NEW(arena, Amount, loops->count),
        .uses = uses_find(arena, analysis),
    };
    for (int loop = 0; loop < loops->count; loop++)
        add_trips(&table, loop);
    add_work(&table);
    const LoopAccesses *accesses = accesses_find(arena, analysis);
    int *heights = NEW(arena, int, loops->count);
    for (int loop = 0; loop < loops->count; loop++) {
        table.rows[loop].accesses = accesses[loop];
        add_memory(&table, &table.rows[loop], heights[loop]);
        int parent = loops->at[loop].parent;
        if (parent >= 0 && heights[parent] <= heights[loop])
            heights[parent] = heights[loop] + 1;
    }
    return arrange(arena, &analysis->cfg, table.rows);
}
