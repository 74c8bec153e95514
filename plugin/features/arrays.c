#include "features/arrays.h"

#include "analysis/analysis.h"
#include "cost/work.h"
#include "features/describe.h"
#include "features/instructions.h"
#include "features/loop_table.h"

#include <math.h>

void arrays_add(GraphArrays *arrays, ArrayId id, const double *cells, int count)
{
    for (int i = 0; i < count; i++)
        PUSH(arrays->arena, arrays->cells[id], cells[i]);
}

void arrays_add_phrase(GraphArrays *arrays, ArrayId id, Phrase phrase)
{
    bool is_empty = !phrase.text && !phrase.formula;
    PUSH(arrays->arena, arrays->cells[id], is_empty ? -1 : arrays->texts.count);
    if (!is_empty)
        PUSH(arrays->arena, arrays->texts, phrase);
}

/* NULL if no run has shown anything of it, as when its counts are stale. */
static const RoutineProfile *counted(const Scope *scope, int function)
{
    if (!scope->measured || function < 0)
        return NULL;
    const RoutineProfile *routine = &scope->measured->routines.at[scope->routines.at[function]];
    return routine_is_counted(routine) ? routine : NULL;
}

/* What no run has shown is NaN, such as the frequencies in a function that was never called. */
static void add_node_labels(GraphArrays *arrays, const RoutineProfile *measured, int block)
{
    if (!measured || block < 0) {
        ADD_ROW(arrays, NODE_LABELS, NAN, NAN);
        return;
    }
    double calls = measured->invocations, runs = measured->profile.block[block];
    ADD_ROW(arrays, NODE_LABELS, round(calls * runs), calls > 0 ? runs : NAN);
}

static void add_edge_labels(GraphArrays *arrays, const RoutineProfile *measured, int edge)
{
    if (!measured || edge < 0) {
        ADD_ROW(arrays, EDGE_LABELS, NAN, NAN);
        return;
    }
    const Profile *profile = &measured->profile;
    const Graph *cfg = &measured->fn->cfg;
    int source = cfg->edges[edge].from;
    bool was_reached = profile->block[source] > 0, was_left = false;
    for (int e = cfg->first_out[source]; was_reached && !was_left && e < cfg->first_out[source + 1];
         e++)
        was_left = profile->edge[e] > 0;
    ADD_ROW(arrays, EDGE_LABELS, round(measured->invocations * profile->edge[edge]),
            was_left ? profile->probability[edge] : NAN);
}

static void add_edges(GraphArrays *arrays, ArrayId id, const Graph *graph, int first)
{
    for (const Edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++)
        arrays_add(arrays, id, (double[]){first + edge->from, first + edge->to}, 2);
}

static void add_access(GraphArrays *arrays, const LoopAccess *seen, int loop, int node, double runs)
{
    const MemoryAccess *access = seen->access;
    const Expression *stride = access_stride(seen);
    Phrase base = {0};
    if (access->base && access->base->kind == ATOM_ADDRESS)
        base.text = access->base->node->name;
    else if (access->base)
        base.formula = expression_of(arrays->arena, access->base);
    ADD_ROW(arrays, ACCESS_GRAPH, 0);
    ADD_ROW(arrays, ACCESS_LOOP, loop);
    ADD_ROW(arrays, ACCESS_NODE, node);
    ADD_ROW(arrays, ACCESS_LINE, access->statement->line);
    arrays_add_phrase(arrays, ARRAY_ACCESS_BASE, base);
    arrays_add_phrase(arrays, ARRAY_ACCESS_STRIDE, (Phrase){.formula = stride});
    ADD_ROW(arrays, ACCESS_FEATURES, access->is_store, access->bytes,
            expression_is_constant(stride) ? (double)stride->constant : NAN, seen->level, runs);
}

/* `heads` gives each block's first node. `nodes` gives each statement's, or is NULL for its block.
 */
static void add_loops(GraphArrays *arrays, const Scope *scope, int function, const int *heads,
                      const int *nodes)
{
    const FunctionAnalysis *analysis =
        &scope->program->analysis->functions[scope->routines.at[function]];
    const Profile *profile = &scope_routine(scope, function)->profile;
    const RoutineProfile *measured = counted(scope, function);
    const LoopRow *rows = loop_table(arrays->arena, analysis, profile);
    int first = arrays->cells[ARRAY_LOOP_GRAPH].count;
    for (int r = 0; r < analysis->cfg.loops.count; r++) {
        const LoopRow *row = &rows[r];
        ADD_ROW(arrays, LOOP_GRAPH, 0);
        ADD_ROW(arrays, LOOP_PARENT, row->parent < 0 ? -1 : first + row->parent);
        ADD_ROW(arrays, LOOP_HEAD, heads[analysis->cfg.loops.at[row->loop].head]);
        ADD_ROW(arrays, LOOP_LINE, row->line);
        arrays_add_phrase(arrays, ARRAY_LOOP_TRIPS, (Phrase){.formula = row->trip_formula});
        arrays_add_phrase(arrays, ARRAY_LOOP_FOOTPRINT,
                          (Phrase){.formula = row->footprint_formula});
        arrays_add(arrays, ARRAY_LOOP_FEATURES, row->value, LOOP_COLUMN_COUNT);
        LoopRuns runs =
            measured ? loop_runs(analysis, &measured->profile, row->loop) : (LoopRuns){0};
        double entries = measured ? round(runs.entries * measured->invocations) : NAN;
        ADD_ROW(arrays, LOOP_LABELS, entries, entries > 0 ? runs.passes / runs.entries : NAN);
        for (int a = 0; a < row->accesses.count; a++) {
            const Node *statement = row->accesses.at[a].access->statement;
            add_access(arrays, &row->accesses.at[a], first + r,
                       nodes ? nodes[statement - analysis->fn->nodes] : heads[statement->block],
                       profile->block[statement->block]);
        }
    }
}

static void add_blocks(GraphArrays *arrays, const Scope *scope, int function, int first)
{
    const RoutineProfile *routine = scope_routine(scope, function);
    const Function *fn = routine->fn;
    Arena scratch = {0};
    Description description = describe_routine(&scratch, scope->program, routine);
    int *nodes = NEW(&scratch, int, fn->cfg.node_count);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        nodes[b] = first + b;
        ADD_ROW(arrays, NODE_GRAPH, 0);
        ADD_ROW(arrays, NODE_FUNCTION, function);
        ADD_ROW(arrays, NODE_LINE, block_location(fn, b).line);
        for (int i = 0; i < FEATURE_COUNT; i++)
            ADD_ROW(arrays, BLOCK_FEATURES, description.features[b].count[i]);
        arrays_add(arrays, ARRAY_BLOCK_FEATURES, description.extras[b].value, EXTRA_COUNT);
        add_node_labels(arrays, counted(scope, function), b);
    }
    for (int e = 0; e < fn->cfg.edge_count; e++) {
        ADD_ROW(arrays, EDGE_KIND, fn->kinds[e]);
        ADD_ROW(arrays, EDGE_FEATURES, routine->profile.probability[e], routine->profile.edge[e]);
        add_edge_labels(arrays, counted(scope, function), e);
    }
    add_edges(arrays, ARRAY_EDGES, &fn->cfg, first);
    add_edges(arrays, ARRAY_DOMINATOR_EDGES, &description.dominators, first);
    add_edges(arrays, ARRAY_DEF_USE_EDGES, &description.def_use, first);
    add_loops(arrays, scope, function, nodes, NULL);
    arena_free(&scratch);
}

/* One edge leads from a block to the first block of each function that it calls. */
static void add_call_edges(GraphArrays *arrays, const Scope *scope, const int *first)
{
    int *last_caller = arena_ints(arrays->arena, scope->routines.count, -1);
    for (int f = 0; f < scope->routines.count; f++) {
        const Function *fn = scope_routine(scope, f)->fn;
        for (int c = 0; c < fn->call_count; c++) {
            int from = first[f] + fn->nodes[fn->calls[c]].block;
            CallTargets targets =
                call_targets(arrays->arena, scope->program, scope->routines.at[f], c);
            for (int t = 0; t < targets.count; t++) {
                int callee = scope_find(scope, targets.at[t].callee);
                if (callee < 0 || last_caller[callee] == from)
                    continue;
                last_caller[callee] = from;
                ADD_ROW(arrays, CALL_EDGES, from, first[callee]);
            }
        }
    }
}

static void add_block_graph(GraphArrays *arrays, const Scope *scope)
{
    int *first = NEW(arrays->arena, int, scope->routines.count);
    for (int f = 0; f < scope->routines.count; f++) {
        first[f] = arrays->cells[ARRAY_NODE_GRAPH].count;
        add_blocks(arrays, scope, f, first[f]);
    }
    if (scope->per != PER_FUNCTION)
        add_call_edges(arrays, scope, first);
}

static double node_frequency(const Scope *scope, const InstructionNode *node)
{
    return node->block < 0 ? 0 : scope_routine(scope, node->function)->profile.block[node->block];
}

static void add_instruction_node(GraphArrays *arrays, const Scope *scope,
                                 const InstructionNode *node)
{
    int depth = 0;
    if (node->block >= 0) {
        int routine = scope->routines.at[node->function];
        depth = loops_depth(&scope->program->analysis->functions[routine].cfg.loops, node->block);
    }
    ADD_ROW(arrays, NODE_GRAPH, 0);
    ADD_ROW(arrays, NODE_FUNCTION, node->function);
    ADD_ROW(arrays, NODE_LINE, node->line);
    ADD_ROW(arrays, NODE_KIND, token_roles[node->token]);
    ADD_ROW(arrays, NODE_TOKEN, node->token);
    ADD_ROW(arrays, NODE_TYPE, node->type);
    ADD_ROW(arrays, NODE_BLOCK, node->block + 1);
    ADD_ROW(arrays, INSTRUCTION_FEATURES, node_frequency(scope, node), depth, node->value);
    arrays_add_phrase(arrays, ARRAY_NODE_CALLEE, (Phrase){.text = node->callee});
    arrays_add_phrase(arrays, ARRAY_NODE_TEXT, (Phrase){.text = node->text});
    add_node_labels(arrays, counted(scope, node->function), node->block);
}

static void add_instruction_graph(GraphArrays *arrays, const Scope *scope)
{
    Arena scratch = {0};
    InstructionGraph graph = instruction_graph(&scratch, scope);
    for (int n = 0; n < graph.nodes.count; n++)
        add_instruction_node(arrays, scope, &graph.nodes.at[n]);
    for (int e = 0; e < graph.edges.count; e++) {
        const InstructionEdge *edge = &graph.edges.at[e];
        const InstructionNode *user = &graph.nodes.at[edge->user];
        const Profile *profile = &scope_routine(scope, user->function)->profile;
        ADD_ROW(arrays, EDGES, edge->from, edge->to);
        ADD_ROW(arrays, EDGE_KIND, edge->flow);
        ADD_ROW(arrays, EDGE_POSITION, edge->position);
        if (edge->cfg_edge >= 0)
            ADD_ROW(arrays, EDGE_FEATURES, profile->probability[edge->cfg_edge],
                    profile->edge[edge->cfg_edge]);
        else
            ADD_ROW(arrays, EDGE_FEATURES, edge->share, edge->share * node_frequency(scope, user));
        add_edge_labels(arrays, counted(scope, user->function), edge->cfg_edge);
    }
    for (int f = 0; f < scope->routines.count; f++) {
        const Function *fn = scope_routine(scope, f)->fn;
        int *nodes = NEW(&scratch, int, fn->node_count);
        for (int n = graph.first[f][0]; n < graph.first[f][fn->cfg.node_count]; n++)
            if (graph.nodes.at[n].statement)
                nodes[graph.nodes.at[n].statement - fn->nodes] = n;
        add_loops(arrays, scope, f, graph.first[f], nodes);
    }
    arena_free(&scratch);
}

/* A graph's are the sums of its functions'. */
static void add_totals(GraphArrays *arrays, const Scope *scope)
{
    Milepost milepost = {0};
    double invocations = 0, work = 0, calls_counted = 0, work_counted = 0;
    for (int f = 0; f < scope->routines.count; f++) {
        const RoutineProfile *routine = scope_routine(scope, f), *measured = counted(scope, f);
        double own = routine->invocations * routine_work(routine);
        milepost = f ? milepost_join(milepost, milepost_features(routine->fn))
                     : milepost_features(routine->fn);
        invocations += routine->invocations;
        work += own;
        calls_counted += measured ? measured->invocations : NAN;
        work_counted += measured ? round(measured->invocations * routine_work(measured)) : NAN;
        ADD_ROW(arrays, FUNCTION_GRAPH, 0);
        ADD_ROW(arrays, FUNCTION_FEATURES, routine->invocations, own);
    }
    arrays_add(arrays, ARRAY_GRAPH_FEATURES, milepost.value, MILEPOST_COUNT);
    ADD_ROW(arrays, GRAPH_FEATURES, invocations, work);
    ADD_ROW(arrays, GRAPH_RAN, isnan(calls_counted) ? -1 : calls_counted > 0);
    ADD_ROW(arrays, GRAPH_LABELS, calls_counted, work_counted);
}

static MachineLabel machine_total(const Scope *scope, const MachineLabel *labels)
{
    MachineLabel total = labels ? (MachineLabel){0} : (MachineLabel){NAN, NAN, NAN, NAN};
    for (int f = 0; labels && f < scope->routines.count; f++) {
        const MachineLabel *label = &labels[scope->routines.at[f]];
        total = (MachineLabel){total.instructions + label->instructions, total.call + label->call,
                               total.calls + label->calls, total.work + label->work};
    }
    return total;
}

GraphArrays graph_arrays(Arena *arena, const Scope *scope, unsigned contents)
{
    GraphArrays arrays = {.arena = arena};
    add_totals(&arrays, scope);
    MachineLabel machine = machine_total(scope, scope->machine);
    MachineLabel measured = machine_total(scope, scope->measured_machine);
    ADD_ROW(&arrays, GRAPH_MACHINE, machine.instructions, round(machine.call), round(machine.work));
    ADD_ROW(&arrays, GRAPH_MACHINE_RUNS, round(measured.calls), round(measured.work));
    if (contents & WITH_BLOCKS)
        add_block_graph(&arrays, scope);
    else
        add_instruction_graph(&arrays, scope);
    return arrays;
}
