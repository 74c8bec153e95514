#include "estimate/learned/summary.h"

#include "base/hash.h"
#include "base/text.h"
#include "ir/statements.h"

#include <math.h>

#define MOST_NESTING 24
#define COLDEST (-30.0)

const char *call_message(const Function *fn, const Node *call)
{
    for (int i = 1; i < call->operand_count; i++) {
        const Node *argument = value_origin(fn, node_operand(fn, call, i));
        if (argument->op == OP_STRING && argument->name && strchr(argument->name, ' '))
            return argument->name;
    }
    return NULL;
}

/* Names the variable, field or function whose value is tested; 0 if it is none of those. */
static uint64_t value_key(const FunctionAnalysis *analysis, const Node *node, int64_t *mask)
{
    const Function *fn = analysis->fn;
    node = value_source(fn, node);
    if (node->op == OP_AND && value_literal(fn, node_operand(fn, node, 1), mask))
        node = value_source(fn, node_operand(fn, node, 0));
    if (node->op == OP_CALL)
        return call_symbol(fn, node) ? hash_string(HASH_SEED, call_symbol(fn, node)) : 0;
    const MemoryLocation *location =
        op_is_place(node->op)
            ? place_location(&analysis->whole->flow, routine_number(analysis), node)
            : NULL;
    if (location)
        return hash_number(HASH_SEED, location - analysis->whole->flow.locations.at);
    /* Parameters and variables of one name tend to mean one thing. */
    return node->name && node->op != OP_STRING
               ? hash_string(hash_number(HASH_SEED, node->type), node->name)
               : 0;
}

typedef struct {
    int64_t value, condition; /* 0 if there is none */
    bool negated;             /* the key is that of the opposite condition */
} PeerKey;

static PeerKey peer_key(const FunctionAnalysis *analysis, const CanonicalCondition *condition)
{
    int64_t mask = 0, unused;
    uint64_t value = value_key(analysis, condition->left, &mask);
    bool negated = condition->op == OP_NE || condition->op == OP_GE || condition->op == OP_LE;
    uint64_t right = condition->is_constant ? (uint64_t)condition->constant
                                            : value_key(analysis, condition->right, &unused);
    uint64_t key = hash_number(hash_number(hash_number(value, mask), right),
                               negated ? comparison_negate(condition->op) : condition->op);
    return (PeerKey){(int64_t)value, value ? (int64_t)key : 0, negated};
}

static Peers *peers_slot(Arena *arena, ProgramSummary *whole, int64_t key)
{
    int *number = map_slot(arena, &whole->numbers, NULL, key);
    if (*number < 0) {
        *number = whole->peers.count;
        PUSH(arena, whole->peers, (Peers){0});
    }
    return &whole->peers.at[*number];
}

static void add_peer(Arena *arena, ProgramSummary *whole, const FunctionAnalysis *analysis,
                     const Profile *first, int block)
{
    CanonicalCondition condition = canonical_of(analysis, block);
    PeerKey key = peer_key(analysis, &condition);
    if (!key.value)
        return;
    int other = other_edge(analysis->fn, condition.edge);
    double probability = first->probability[key.negated ? other : condition.edge];
    bool certain = first->fact[condition.edge] || first->fact[other];
    Peers *peers = peers_slot(arena, whole, key.condition);
    bool is_new = peers->count++ == 0;
    peers->sum += probability;
    peers->certain += certain;
    peers->certain_sum += certain * probability;

    Peers *all = peers_slot(arena, whole, key.value);
    all->count++;
    all->constants += is_new;
}

Peers summary_peers(const ProgramSummary *whole, const FunctionAnalysis *analysis,
                    const CanonicalCondition *condition, Peers *all)
{
    PeerKey key = peer_key(analysis, condition);
    int same = map_find(&whole->numbers, NULL, key.condition),
        any = map_find(&whole->numbers, NULL, key.value);
    *all = any < 0 ? (Peers){0} : whole->peers.at[any];
    if (same < 0)
        return (Peers){0};
    Peers peers = whole->peers.at[same];
    if (key.negated) {
        peers.sum = peers.count - peers.sum;
        peers.certain_sum = peers.certain - peers.certain_sum;
    }
    peers.count--;
    peers.sum -= whole->summaries[routine_number(analysis)].first.probability[condition->edge];
    return peers;
}

static void note_library_call(FunctionSummary *summary, const char *symbol, double frequency)
{
    LibraryCall *least = summary->library;
    for (LibraryCall *call = summary->library; call < summary->library + LIBRARY_CALLS; call++) {
        if (text_equal(call->symbol, symbol)) {
            call->frequency = fmax(call->frequency, frequency);
            return;
        }
        least = call->frequency < least->frequency ? call : least;
    }
    if (frequency > least->frequency)
        *least = (LibraryCall){symbol, frequency};
}

/* What needs only the routine itself. */
static void summarize_routine(Arena *arena, ProgramSummary *whole, const FunctionAnalysis *analysis,
                              const Profile *first)
{
    const Function *fn = analysis->fn;
    FunctionSummary *summary = &whole->summaries[routine_number(analysis)];
    summary->first = *first;
    for (int b = 0; b < fn->cfg.node_count; b++) {
        int size = block_instructions(fn, b);
        summary->size += size;
        summary->work += size * first->block[b];
        summary->returns += block_ending(fn, b, OP_RETURN) ? first->block[b] : 0;
        if (loops_depth(&analysis->cfg.loops, b) > summary->height)
            summary->height = loops_depth(&analysis->cfg.loops, b);
        if (block_ending(fn, b, OP_IF))
            add_peer(arena, whole, analysis, first, b);
    }
    for (int c = 0; c < fn->call_count; c++) {
        const char *symbol = call_symbol(fn, &fn->nodes[fn->calls[c]]);
        if (analysis->routine->callees[c] < 0 && symbol)
            note_library_call(summary, symbol, fmin(first->call[c], 1));
        if (whole->origins->routines[routine_number(analysis)].gives[c] == GIVES_INPUT)
            summary->reads = NEAREST;
    }
}

/* Routine r is node r + 1, and node 0 leads to those without callers. Edge e is arc e - skipped. */
static Graph call_graph(Arena *arena, const FunctionSummary *summaries, const int *order, int count,
                        Arcs arcs, int *skipped)
{
    VECTOR(Edge) edges = {0};
    for (const int *r = order; r < order + count; r++)
        if (!summaries[*r].callers)
            PUSH(arena, edges, (Edge){0, *r + 1});
    *skipped = edges.count;
    for (int a = 0; a < arcs.count; a++)
        PUSH(arena, edges, (Edge){arcs.at[a].caller + 1, arcs.at[a].callee + 1});
    return graph_make(arena, count + 1, edges.at, edges.count);
}

static void count_callers(FunctionSummary *summaries, const Program *program, Arcs arcs)
{
    for (const Arc *arc = arcs.at; arc < arcs.at + arcs.count; arc++) {
        const Routine *caller = &program->routines.at[arc->caller];
        FunctionSummary *callee = &summaries[arc->callee];
        callee->callers++;
        callee->heat = COLDEST;
        callee->addressed |= caller->callees[arc->call] < 0;
        double frequency = fmin(summaries[arc->caller].first.call[arc->call], 1);
        bool told = call_message(caller->fn, &caller->fn->nodes[caller->fn->calls[arc->call]]);
        callee->usual += (frequency - callee->usual) / callee->callers;
        callee->told += (told - callee->told) / callee->callers;
    }
}

static int nest(int known, int candidate)
{
    return candidate > known && candidate <= MOST_NESTING ? candidate : known;
}

static void give_to_callee(FunctionSummary *caller, FunctionSummary *callee, double frequency,
                           int depth)
{
    callee->depth = nest(callee->depth, caller->depth + depth);
    /* The first estimate is too sure of what is rare. */
    double step = log2(fmax(frequency, 1e-9));
    callee->heat = fmax(callee->heat, caller->heat + (step < 0 ? step / 2 : step));
}

static void take_from_callee(FunctionSummary *caller, FunctionSummary *callee, double frequency,
                             int depth)
{
    caller->work = fmin(caller->work + frequency * callee->work, 1e30);
    caller->height = nest(caller->height, depth + callee->height);
    caller->reads = nest(caller->reads, callee->reads - 1);
    /* Each level halves the weight, so that a function's own calls speak for it first. */
    for (const LibraryCall *call = callee->library; call < callee->library + LIBRARY_CALLS; call++)
        if (call->symbol)
            note_library_call(caller, call->symbol, fmin(frequency, 1) * call->frequency / 2);
}

/* Calls that close a cycle are left out. */
static void summarize_calls(FunctionSummary *summaries, const ProgramAnalysis *analysis, Arcs arcs)
{
    Arena arena = {0};
    int count = analysis->program->routines.count, skipped;
    Graph graph = call_graph(&arena, summaries, analysis->flow.order, count, arcs, &skipped);
    Components components = graph_components(&arena, &graph);
    int *place = NEW(&arena, int, count + 1);
    for (int i = 0; i <= count; i++)
        place[components.nodes[i]] = i;

    for (int step = 0; step < 2 * (count + 1); step++) {
        bool down = step <= count;
        int v = components.nodes[down ? step : 2 * count + 1 - step];
        FOR_OUT (e, &graph, v) {
            if (v == 0)
                break;
            const Arc *arc = &arcs.at[e - skipped];
            FunctionSummary *caller = &summaries[arc->caller], *callee = &summaries[arc->callee];
            const FunctionAnalysis *site = &analysis->functions[arc->caller];
            int depth =
                loops_depth(&site->cfg.loops, site->fn->nodes[site->fn->calls[arc->call]].block);
            caller->recursive |= components.of[v] == components.of[arc->callee + 1];
            double frequency = caller->first.call[arc->call] * arc->count;
            if (place[arc->callee + 1] > place[v])
                (down ? give_to_callee : take_from_callee)(caller, callee, frequency, depth);
        }
    }

    Search search = graph_search(&arena, &graph);
    Dominators tree = dominators_find(&arena, &graph, &search);
    for (int i = 0; i < search.count - 1; i++) {
        int v = search.postorder[i];
        summaries[v - 1].owned += summaries[v - 1].size;
        if (tree.parent[v] > 0)
            summaries[tree.parent[v] - 1].owned += summaries[v - 1].owned;
    }
    arena_free(&arena);
}

static const Counter *find_counters(Arena *arena, const FunctionAnalysis *analysis)
{
    if (!analysis->cfg.loops.count)
        return NULL;
    Counter *counters = NEW(arena, Counter, analysis->fn->cfg.node_count);
    for (int b = 0; b < analysis->fn->cfg.node_count; b++) {
        if (staying_edge(&analysis->cfg, b) >= 0) {
            counters[b].induction = induction_of(&analysis->tests, b);
            counters[b].has_formula = test_formula(&analysis->tests, b) != NULL;
        }
    }
    return counters;
}

const ProgramSummary *program_summarize(Arena *arena, const Origins *origins, Arcs arcs,
                                        const Profile *first)
{
    const ProgramAnalysis *analysis = origins->analysis;
    int count = analysis->program->routines.count;
    ProgramSummary *whole = NEW(arena, ProgramSummary, 1);
    whole->origins = origins;
    whole->summaries = NEW(arena, FunctionSummary, count);
    for (const int *r = analysis->flow.order; r < analysis->flow.order + count; r++)
        summarize_routine(arena, whole, &analysis->functions[*r], &first[*r]);
    count_callers(whole->summaries, analysis->program, arcs);
    summarize_calls(whole->summaries, analysis, arcs);
    for (int r = 0; r < count; r++)
        whole->summaries[r].counters = find_counters(arena, &analysis->functions[r]);
    return whole;
}
