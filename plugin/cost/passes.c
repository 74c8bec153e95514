#include "cost/passes.h"

#include "base/text.h"
#include "cost/containers.h"
#include "cost/slices.h"
#include "ir/values.h"

#include <ctype.h>
#include <math.h>

#define MOST_CHAINED 32  /* blocks that follow one another without a branch */
#define LEAST_SHARE 1e-4 /* of a side that is neither an error nor impossible */
#define IMPOSSIBLE 2e-7

static bool is_complaining_word(const char *word, size_t length)
{
    char lower[16] = "";
    for (size_t i = 0; i < length && length < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)word[i]);
    return *lower &&
           word_is_among(
               lower,
               "error err errx warn warnx warning fatal panic perror failed failure cannot invalid "
               "yyerror syslog complain die debug trace usage");
}

/* One of the words of a message, or of a name such as log_error or ReportWarning, says so. */
static bool is_complaining_name(const char *name)
{
    for (const char *word = name, *end; *word;
         word = end + (*end && !isalpha((unsigned char)*end))) {
        for (end = word; isupper((unsigned char)*end);)
            end++;
        while (islower((unsigned char)*end))
            end++;
        if (is_complaining_word(word, end - word))
            return true;
    }
    return false;
}

/* On a side that is taken when something has failed, any call with a text is a complaint. */
static bool complains(const Function *fn, const Node *call, bool has_failed)
{
    bool has_text = false;
    for (int i = 1; i < call->operand_count; i++) {
        const Node *argument = value_origin(fn, node_operand(fn, call, i));
        has_text |= argument->op == OP_STRING;
        if (argument->op == OP_STRING && !(call->flags & NODE_PURE) &&
            (has_failed || (argument->name && is_complaining_name(argument->name))))
            return true;
        if (argument->op == OP_LOAD || argument->op == OP_ADDRESS)
            argument = node_operand(fn, argument, 0);
        if (argument->op == OP_GLOBAL && argument->key &&
            word_is_among(argument->key, "stderr _ZSt4cerr _ZSt4clog"))
            return true;
    }
    const char *name = node_operand(fn, call, 0)->name;
    return name && call_symbol(fn, call) && (has_text || call->type == TY_VOID) &&
           (is_complaining_name(name) || (has_text && strcasestr(name, "log")));
}

/* The blocks from a branch's target up to the next branch or join. */
static int chain_from(const Function *fn, int block, int chain[MOST_CHAINED])
{
    int count = 0;
    for (; block >= 0 && count < MOST_CHAINED && graph_in_degree(&fn->cfg, block) == 1;
         block = block_successor(fn, block))
        chain[count++] = block;
    return count;
}

/* The edge is taken if an integer is negative, or is -1. */
static bool follows_failure(const Function *fn, int edge)
{
    const Node *test = block_ending(fn, fn->cfg.edges[edge].from, OP_IF);
    Condition condition = test ? condition_of(fn, test) : (Condition){0};
    int64_t value;
    if (!test || !value_literal(fn, condition.right, &value))
        return false;
    Op op = fn->kinds[edge] == KIND_TRUE ? condition.op : comparison_negate(condition.op);
    return (op == OP_LT && value == 0) || ((op == OP_LE || op == OP_EQ) && value == -1);
}

/* Marks a side of a branch that does nothing but report. */
static void mark_report(const FunctionAnalysis *analysis, int edge, bool *reports)
{
    const Function *fn = analysis->fn;
    int chain[MOST_CHAINED], count = chain_from(fn, edge_target(fn, edge), chain);
    bool found = false;
    for (int i = 0; i < count; i++)
        FOR_STATEMENTS (node, fn, chain[i])
            found |= node->op == OP_CALL && complains(fn, node, follows_failure(fn, edge));
    for (int i = 0; i < count && found; i++)
        reports[chain[i]] = true;
}

static bool fails(const FunctionAnalysis *analysis, int block)
{
    return analysis->noreturn[block] <= NORETURN_LINGERS ||
           analysis->hotness[block] == HOTNESS_COLD;
}

/* By edge. */
static double *weigh_edges(Arena *arena, const FunctionAnalysis *analysis,
                           const double *probability, bool *reports)
{
    const Function *fn = analysis->fn;
    double *weight = NEW(arena, double, fn->cfg.edge_count);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        bool has_sound_way = false;
        FOR_OUT (e, &fn->cfg, b)
            has_sound_way |= edge_is_ordinary(fn, e) && !fails(analysis, edge_target(fn, e));
        FOR_OUT (e, &fn->cfg, b) {
            int to = edge_target(fn, e);
            bool ends_loop = analysis->controls[b] && edge_exits_loop(&analysis->cfg, e);
            if (!edge_is_ordinary(fn, e) || (has_sound_way && fails(analysis, to) && !ends_loop))
                continue;
            bool ends_stated = probability[e] > 0 && edge_exits_loop(&analysis->cfg, e) &&
                               stated_loop(analysis, analysis->cfg.loops.of[b]);
            if (probability[e] > IMPOSSIBLE || ends_loop || ends_stated)
                weight[e] = fmax(probability[e], LEAST_SHARE);
            if (block_ways(fn, b) > 1 && !analysis->controls[b])
                mark_report(analysis, e, reports);
        }
    }
    return weight;
}

typedef struct {
    int to;
    double flow;
} Exit;

typedef VECTOR(Exit) Exits;

typedef struct {
    Arena *arena;
    const CfgInfo *cfg;
    const double *weight;
    PassShares shares;
    Exits *exits; /* by loop; their flows sum to 1 */
} Solver;

static void arrive(Solver *solver, int loop, int to, double flow)
{
    const Loops *loops = &solver->cfg->loops;
    if (loop >= 0 && !loop_contains(loops, loop, to))
        PUSH(solver->arena, solver->exits[loop], (Exit){to, flow});
    else if (loops->of[to] != loop)
        solver->shares.entry[loops->of[to]] += flow;
    else if (!loops_is_head(loops, to))
        solver->shares.block[to] += flow;
}

/* The ways that stay in the loop share all of the block's runs. */
static void leave_block(Solver *solver, int loop, int block)
{
    const Function *fn = solver->cfg->fn;
    double staying = 0, all = 0;
    FOR_OUT (e, &fn->cfg, block) {
        all += solver->weight[e];
        staying += edge_exits_loop(solver->cfg, e) ? 0 : solver->weight[e];
    }
    FOR_OUT (e, &fn->cfg, block)
        if (solver->weight[e] > 0)
            arrive(solver, loop, edge_target(fn, e),
                   solver->shares.block[block] * solver->weight[e] /
                       (edge_exits_loop(solver->cfg, e) ? all : staying));
}

/* `members` are the loop's own blocks and the heads of the loops just inside it, in order. */
static void solve_loop(Solver *solver, int loop, Ints members)
{
    const Loops *loops = &solver->cfg->loops;
    if (loop >= 0)
        solver->shares.block[loops->at[loop].head] = 1;
    else
        *(loops->of[0] < 0 ? solver->shares.block : &solver->shares.entry[loops->of[0]]) = 1;
    for (int m = 0; m < members.count; m++) {
        int inner = loops->of[members.at[m]];
        if (inner == loop)
            leave_block(solver, loop, members.at[m]);
        for (int i = 0; inner != loop && i < solver->exits[inner].count; i++)
            arrive(solver, loop, solver->exits[inner].at[i].to,
                   solver->shares.entry[inner] * solver->exits[inner].at[i].flow);
    }
    double total = 0;
    for (int i = 0; loop >= 0 && i < solver->exits[loop].count; i++)
        total += solver->exits[loop].at[i].flow;
    for (int i = 0; total > 0 && i < solver->exits[loop].count; i++)
        solver->exits[loop].at[i].flow /= total;
}

/* The store puts a multiple in a place that has been read, as a capacity is. */
static bool doubles(const FunctionAnalysis *analysis, const Node *store)
{
    const Function *fn = analysis->fn;
    const ValueFlow *flow = &analysis->whole->flow;
    int routine = routine_number(analysis);
    const Node *place = node_operand(fn, store, 0);
    const MemoryLocation *location = place_location(flow, routine, place);
    if (!location || !type_is_integer(place->type) || place->op == OP_ELEMENT)
        return false;
    Slice slice = slice_of(&analysis->cfg, node_operand(fn, store, 1), -1, 0);
    bool scales = false;
    FOR_SLICE (node, slice)
        scales |= scaling_of(fn, node) >= 0.25 && scaling_of(fn, node) <= 4;
    for (const Node *node = fn->nodes; scales && node < store; node++)
        if (node->op == OP_LOAD &&
            place_location(flow, routine, node_operand(fn, node, 0)) == location)
            return true;
    return false;
}

static bool allocates(const Function *fn, const Node *node)
{
    const char *symbol = node->op == OP_CALL ? call_symbol(fn, node) : NULL;
    return symbol && ((node->flags & NODE_MALLOC) || strcasestr(symbol, "alloc") ||
                      text_starts(symbol, "_Zn"));
}

/* The first block whose every run leads to this one, on the same pass. */
static int region_start(const CfgInfo *cfg, int block)
{
    int start = block, loop = cfg->loops.of[block];
    for (int up = block, steps = 0; up >= 0 && steps < MOST_CHAINED;
         up = cfg->dominators.parent[up], steps++)
        if (cfg->loops.of[up] == loop && post_dominates(cfg, block, up))
            start = up;
    return start;
}

/* The store sets a flag in static storage that the test before it found to be 0. */
static bool sets_up_once(const FunctionAnalysis *analysis, const Node *store)
{
    const Function *fn = analysis->fn;
    const Node *place = node_operand(fn, store, 0);
    int start = place->op == OP_GLOBAL ? region_start(&analysis->cfg, store->block) : 0;
    const Node *test =
        start ? block_ending(fn, analysis->cfg.dominators.parent[start], OP_IF) : NULL;
    if (!test || graph_in_degree(&fn->cfg, start) != 1)
        return false;
    Condition condition = condition_of(fn, test);
    const Node *left = value_origin(fn, condition.left);
    int64_t value;
    int zero = block_edge(fn, test->block, condition.op == OP_EQ ? KIND_TRUE : KIND_FALSE);
    return (condition.op == OP_EQ || condition.op == OP_NE) && left->op == OP_LOAD &&
           node_operand(fn, left, 0) == place && zero >= 0 && edge_target(fn, zero) == start &&
           value_literal(fn, condition.right, &value) && value == 0;
}

static bool *find_amortised(Arena *arena, const FunctionAnalysis *analysis)
{
    const Function *fn = analysis->fn;
    const CfgInfo *cfg = &analysis->cfg;
    bool *marked = NEW(arena, bool, fn->cfg.node_count), has_allocation = false;
    for (int c = 0; c < fn->call_count; c++)
        has_allocation |= allocates(fn, &fn->nodes[fn->calls[c]]);
    for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++)
        if (node->op == OP_STORE && cfg->dominators.place[node->block] >= 0 &&
            ((has_allocation && doubles(analysis, node)) || sets_up_once(analysis, node)))
            marked[region_start(cfg, node->block)] = true;
    for (int i = cfg->search.count - 1; i >= 0; i--) {
        int b = cfg->search.postorder[i], parent = cfg->dominators.parent[b];
        marked[b] |= parent >= 0 && marked[parent];
    }
    return marked;
}

PassShares pass_shares(Arena *arena, const FunctionAnalysis *analysis, const double *probability)
{
    const CfgInfo *cfg = &analysis->cfg;
    const Loops *loops = &cfg->loops;
    int blocks = cfg->fn->cfg.node_count;
    Arena scratch = {0};
    bool *reports = NEW(&scratch, bool, blocks);
    Solver solver = {&scratch,
                     cfg,
                     weigh_edges(&scratch, analysis, probability, reports),
                     {NEW(arena, double, blocks), NEW(arena, double, loops->count),
                      find_amortised(arena, analysis)},
                     NEW(&scratch, Exits, loops->count)};
    Ints *members = NEW(&scratch, Ints, loops->count + 1);
    for (int i = cfg->search.count - 1; i >= 0; i--) {
        int b = cfg->search.postorder[i];
        PUSH(&scratch, members[loops->of[b] + 1], b);
        if (loops_is_head(loops, b))
            PUSH(&scratch, members[loops->at[loops->of[b]].parent + 1], b);
    }
    for (int l = 0; l < loops->count; l++)
        solve_loop(&solver, l, members[l + 1]);
    solve_loop(&solver, -1, members[0]);
    for (int b = 0; b < blocks; b++)
        solver.shares.block[b] *= !reports[b];
    arena_free(&scratch);
    return solver.shares;
}
