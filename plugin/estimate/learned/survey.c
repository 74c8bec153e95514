#include "estimate/learned/survey.h"

#include "base/hash.h"
#include "base/text.h"
#include "estimate/estimate.h"
#include "estimate/frequencies.h"
#include "estimate/targets.h"
#include "ir/features.h"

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
static uint64_t value_key(const Survey *survey, const Shape *shape, const Node *node, int64_t *mask)
{
    const Function *fn = shape->fn;
    node = value_source(fn, node);
    if (node->op == OP_AND && value_constant(fn, node_operand(fn, node, 1), mask))
        node = value_source(fn, node_operand(fn, node, 0));
    if (node->op == OP_CALL)
        return call_symbol(fn, node) ? hash_string(HASH_SEED, call_symbol(fn, node)) : 0;
    const Cell *cell =
        op_is_place(node->op) ? place_cell(&survey->supply, routine_number(shape), node) : NULL;
    if (cell)
        return hash_number(HASH_SEED, cell - survey->supply.cells.at);
    /* Parameters and variables of one name tend to mean one thing. */
    return node->name && node->op != OP_STRING
               ? hash_string(hash_number(HASH_SEED, node->type), node->name)
               : 0;
}

typedef struct {
    int64_t value, question; /* 0 if there is none */
    bool negated;            /* the key is that of the opposite question */
} PeerKey;

static PeerKey peer_key(const Survey *survey, const Shape *shape, const Question *question)
{
    int64_t mask = 0, unused;
    uint64_t value = value_key(survey, shape, question->left, &mask);
    bool negated = question->op == OP_NE || question->op == OP_GE || question->op == OP_LE;
    uint64_t right = question->is_constant ? (uint64_t)question->constant
                                           : value_key(survey, shape, question->right, &unused);
    uint64_t key = hash_number(hash_number(hash_number(value, mask), right),
                               negated ? comparison_negate(question->op) : question->op);
    return (PeerKey){(int64_t)value, value ? (int64_t)key : 0, negated};
}

static Peers *peers_slot(Arena *arena, Survey *survey, int64_t key)
{
    int *number = map_slot(arena, &survey->numbers, NULL, key);
    if (*number < 0) {
        *number = survey->peers.count;
        PUSH(arena, survey->peers, (Peers){0});
    }
    return &survey->peers.at[*number];
}

static void add_peer(Arena *arena, Survey *survey, const Shape *shape, const Odds *odds, int block)
{
    Question question = question_of(shape, block);
    PeerKey key = peer_key(survey, shape, &question);
    if (!key.value)
        return;
    int other = other_edge(shape->fn, question.edge);
    double probability = odds->probability[key.negated ? other : question.edge];
    bool certain = odds->fact[question.edge] || odds->fact[other];
    Peers *peers = peers_slot(arena, survey, key.question);
    bool is_new = peers->count++ == 0;
    peers->sum += probability;
    peers->certain += certain;
    peers->certain_sum += certain * probability;

    Peers *all = peers_slot(arena, survey, key.value);
    all->count++;
    all->constants += is_new;
}

Peers survey_peers(const Survey *survey, const Shape *shape, const Question *question, Peers *all)
{
    PeerKey key = peer_key(survey, shape, question);
    int same = map_find(&survey->numbers, NULL, key.question),
        any = map_find(&survey->numbers, NULL, key.value);
    *all = any < 0 ? (Peers){0} : survey->peers.at[any];
    if (same < 0)
        return (Peers){0};
    Peers peers = survey->peers.at[same];
    if (key.negated) {
        peers.sum = peers.count - peers.sum;
        peers.certain_sum = peers.certain - peers.certain_sum;
    }
    peers.count--;
    peers.sum -= survey->summaries[routine_number(shape)].first.probability[question->edge];
    return peers;
}

static void note_library_call(Summary *summary, const char *symbol, double frequency)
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

/* What needs only the routine itself. Returns the loop depth of each of its calls. */
static int *survey_routine(Arena *arena, Survey *survey, const Program *program, int r,
                           const Estimator *first)
{
    Arena scratch = {0};
    const Routine *routine = &program->routines.at[r];
    const Function *fn = routine->fn;
    Summary *summary = &survey->summaries[r];
    Shape shape = shape_analyze(&scratch, program, routine);
    Odds odds = estimate_odds(&scratch, &shape, first);
    summary->first = frequencies_solve(arena, fn, &odds);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        int size = block_features(fn, b).count[FEATURE_INSTRUCTIONS];
        summary->size += size;
        summary->work += size * summary->first.block[b];
        summary->returns += block_ending(fn, b, OP_RETURN) ? summary->first.block[b] : 0;
        if (loops_depth(&shape.loops, b) > summary->height)
            summary->height = loops_depth(&shape.loops, b);
        if (block_ending(fn, b, OP_IF))
            add_peer(arena, survey, &shape, &odds, b);
    }
    int *depths = NEW(arena, int, fn->call_count);
    for (int c = 0; c < fn->call_count; c++) {
        const Node *call = &fn->nodes[fn->calls[c]];
        depths[c] = loops_depth(&shape.loops, call->block);
        if (routine->callees[c] < 0 && call_symbol(fn, call))
            note_library_call(summary, call_symbol(fn, call), fmin(summary->first.call[c], 1));
    }
    arena_free(&scratch);
    return depths;
}

/* Routine r is node r + 1, and node 0 leads to those without callers. Edge e is arc e - skipped. */
static Graph call_graph(Arena *arena, const Survey *survey, int count, Arcs arcs, int *skipped)
{
    VECTOR(Edge) edges = {0};
    for (const int *r = survey->supply.order; r < survey->supply.order + count; r++)
        if (!survey->summaries[*r].callers)
            PUSH(arena, edges, (Edge){0, *r + 1});
    *skipped = edges.count;
    for (int a = 0; a < arcs.count; a++)
        PUSH(arena, edges, (Edge){arcs.at[a].caller + 1, arcs.at[a].callee + 1});
    return graph_make(arena, count + 1, edges.at, edges.count);
}

static void count_callers(Summary *summaries, const Program *program, Arcs arcs)
{
    for (const Arc *arc = arcs.at; arc < arcs.at + arcs.count; arc++) {
        const Routine *caller = &program->routines.at[arc->caller];
        Summary *callee = &summaries[arc->callee];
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

static void give_to_callee(Summary *caller, Summary *callee, double frequency, int depth)
{
    callee->depth = nest(callee->depth, caller->depth + depth);
    /* The first estimate is too sure of what is rare. */
    double step = log2(fmax(frequency, 1e-9));
    callee->heat = fmax(callee->heat, caller->heat + (step < 0 ? step / 2 : step));
}

static void take_from_callee(Summary *caller, Summary *callee, double frequency, int depth)
{
    caller->work = fmin(caller->work + frequency * callee->work, 1e30);
    caller->height = nest(caller->height, depth + callee->height);
    /* Each level halves the weight, so that a function's own calls speak for it first. */
    for (const LibraryCall *call = callee->library; call < callee->library + LIBRARY_CALLS; call++)
        if (call->symbol)
            note_library_call(caller, call->symbol, fmin(frequency, 1) * call->frequency / 2);
}

/* Calls that close a cycle are left out. */
static void survey_calls(Survey *survey, const Program *program, Arcs arcs, int *const *depths)
{
    Arena arena = {0};
    int count = program->routines.count, skipped;
    Summary *summaries = survey->summaries;
    Graph graph = call_graph(&arena, survey, count, arcs, &skipped);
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
            Summary *caller = &summaries[arc->caller], *callee = &summaries[arc->callee];
            int depth = depths[arc->caller][arc->call];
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

static Survey *survey_round(Arena *arena, Program *rootless, const Supply *supply, Arcs arcs,
                            const Estimator *first)
{
    Arena scratch = {0};
    int count = rootless->routines.count;
    Survey *survey = NEW(arena, Survey, 1);
    survey->supply = *supply;
    survey->summaries = NEW(arena, Summary, count);
    int **depths = NEW(&scratch, int *, count);
    for (const int *r = supply->order; r < supply->order + count; r++)
        depths[*r] = survey_routine(arena, survey, rootless, *r, first);
    count_callers(survey->summaries, rootless, arcs);
    survey_calls(survey, rootless, arcs, depths);
    arena_free(&scratch);
    return survey;
}

/* The model's guess from a survey by the heuristics makes a better survey. */
const Survey *survey_make(Arena *arena, const Program *program, const Model *model)
{
    Arena scratch = {0};
    Program *rootless = NEW(arena, Program, 1);
    *rootless = program_copy(arena, program);
    for (int r = 0; r < program->routines.count; r++)
        rootless->routines.at[r].entries = 0;
    Supply supply = supply_find(arena, rootless);
    Arcs arcs = targets_find(&scratch, &supply);
    rootless->survey =
        survey_round(&scratch, rootless, &supply, arcs, &(Estimator){.kind = ESTIMATOR_HEURISTIC});
    rootless->survey =
        survey_round(arena, rootless, &supply, arcs, &(Estimator){ESTIMATOR_LEARNED, model});
    arena_free(&scratch);
    return rootless->survey;
}
