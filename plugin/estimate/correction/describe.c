#include "estimate/correction/describe.h"

#include "base/text.h"
#include "estimate/correction/chains.h"
#include "estimate/learned/describe.h"

#define FEWEST_WAYS 4 /* of a switch that is more than a test */

/* Adds `runs` to each column of the instruction mix that counts the statement. */
static void count_statement(double *mix, const Flows *flows, int r, const Node *node, double runs)
{
    const RoutineProfile *routine = flows->routines[r].routine;
    const Function *fn = routine->fn;
    Op read = node->op == OP_LOAD ? node_operand(fn, node, 0)->op : OP_UNKNOWN;
    bool works = op_does_work(node->op), calls = node->op == OP_CALL;
    mix[COLUMN_loads] += runs * (node->op == OP_LOAD);
    mix[COLUMN_byte_loads] += runs * (node->op == OP_LOAD && node->bits == 8);
    mix[COLUMN_field_loads] += runs * (read == OP_FIELD);
    mix[COLUMN_global_loads] += runs * (read == OP_GLOBAL);
    mix[COLUMN_stores] += runs * (node->op == OP_STORE);
    mix[COLUMN_constant_stores] +=
        runs * (node->op == OP_STORE && node_operand(fn, node, 1)->op == OP_INTEGER);
    mix[COLUMN_arithmetic] += runs * (op_info[node->op].kind == CLASS_ARITHMETIC);
    mix[COLUMN_products] += runs * (node->op == OP_MUL);
    mix[COLUMN_bitwise] += runs * (op_info[node->op].kind == CLASS_BITWISE);
    mix[COLUMN_floating] += runs * (works && node->type == TY_REAL);
    mix[COLUMN_merges] += runs * (node->op == OP_PHI);
    mix[COLUMN_tests] += runs * (node->op == OP_IF);
    mix[COLUMN_macro_tests] += runs * (node->op == OP_EXPECT || (node->op == OP_IF && node->key));
    mix[COLUMN_switches] += runs * (node->op == OP_SWITCH || node->op == OP_GOTO);
    mix[COLUMN_any_calls] += runs * calls;
    mix[COLUMN_library_calls] +=
        runs * (calls && routine->callees[node->number] < 0 && call_symbol(fn, node));
    mix[COLUMN_indirect_calls] += runs * (calls && !call_symbol(fn, node));
    mix[COLUMN_allocations] += runs * (calls && (node->flags & NODE_MALLOC));
    mix[COLUMN_messages] += runs * (calls && call_message(fn, node));
    mix[COLUMN_on_input] +=
        runs * (works && origin_nearness(origins_of(flows->program->summary->origins, r, node),
                                         ORIGIN_INPUT) > 0);
}

/* Sums over a region's blocks, for one call of its function. */
typedef struct {
    double mix[COLUMN_on_input + 1];
    double work, squares, inclusive, size, blocks, inner_loops, exits, ways, fan;
} Sums;

/* By region of the routine. `inclusive` is by node of the calls. */
static Sums *sum_blocks(Arena *arena, const Flows *flows, int r, const double *inclusive)
{
    const RoutineFlow *flow = &flows->routines[r];
    const CfgInfo *cfg = &flows->program->analysis->functions[r].cfg;
    Sums *all = NEW(arena, Sums, cfg->loops.count + 1);
    for (int b = 0; b < cfg->fn->cfg.node_count; b++) {
        Sums *sums = &all[cfg->loops.of[b] + 1];
        double work = flow->block[b] * flow->instructions[b];
        sums->work += work;
        sums->inclusive += work;
        sums->squares += work * flow->instructions[b];
        sums->size += flow->instructions[b];
        sums->blocks++;
        sums->exits += staying_edge(cfg, b) >= 0;
        if (graph_out_degree(&cfg->fn->cfg, b) >= FEWEST_WAYS)
            sums->ways = fmax(sums->ways, log(graph_out_degree(&cfg->fn->cfg, b)));
        FOR_STATEMENTS (node, cfg->fn, b)
            count_statement(sums->mix, flows, r, node, flow->block[b]);
    }
    for (int l = 0; l < cfg->loops.count; l++)
        all[cfg->loops.at[l].parent + 1].inner_loops++;
    FOR_OUT (e, &flows->calls.graph, r + 1) {
        Sums *sums = &all[cfg->loops.of[flows->site[e]] + 1];
        sums->inclusive += flows->calls.weight[e] * inclusive[flows->calls.graph.edges[e].to];
        sums->fan =
            fmax(sums->fan, -logarithm(flows->program->shares.at[flows->calls.arc[e]].count));
    }
    return all;
}

static void describe_function(float *row, const Flows *flows, int r, const Sums *sums)
{
    const FunctionSummary *summary = &flows->program->summary->summaries[r];
    const Loops *loops = &flows->program->analysis->functions[r].cfg.loops;
    const Function *fn = flows->routines[r].routine->fn;
    int messages = 0;
    for (int c = 0; c < fn->call_count; c++)
        messages += call_message(fn, &fn->nodes[fn->calls[c]]) != NULL;
    for (int l = 0; l < loops->count; l++)
        row[COLUMN_function_nesting] =
            fmaxf(row[COLUMN_function_nesting], (float)loops->at[l].depth);
    row[COLUMN_function_size] = logarithm(1 + summary->size);
    row[COLUMN_function_blocks] = logarithm(fn->cfg.node_count);
    row[COLUMN_function_loops] = logarithm(1 + loops->count);
    row[COLUMN_share_in_loops] = (float)(1 - (1 + sums[0].size) / (1 + summary->size));
    row[COLUMN_function_messages] = (float)sqrt(messages / (1 + summary->size));
    row[COLUMN_parameters] = logarithm(1 + fn->parameter_count);
    row[COLUMN_code_owned] = logarithm(1 + summary->owned);
    row[COLUMN_nesting_below] = logarithm(1 + summary->height);
    row[COLUMN_nesting_above] = logarithm(1 + summary->depth);
    row[COLUMN_callers] = logarithm(1 + summary->callers);
    row[COLUMN_usual_frequency] = (float)summary->usual;
    row[COLUMN_takes_messages] = (float)summary->told;
    row[COLUMN_reads_input] = (float)summary->reads;
    row[COLUMN_returns] = (float)fmin(summary->returns, 1);
    row[COLUMN_is_addressed] = summary->addressed;
    row[COLUMN_is_static] = fn->linkage == LINK_LOCAL;
    row[COLUMN_is_inline] = (fn->flags & FN_INLINE) != 0;
    row[COLUMN_is_in_system_header] = (fn->flags & FN_SYSTEM) != 0;
    row[COLUMN_is_cxx] = text_starts(fn->symbol, "_Z");
}

static void describe_region(float *row, const Sums *sums, double passes_per_call, int depth)
{
    for (int column = COLUMN_loads; column <= COLUMN_on_input; column++)
        row[column] = sums->work > 0 ? (float)sqrt(sums->mix[column] / sums->work) : 0;
    row[COLUMN_passes] = row[COLUMN_calls] + logarithm(passes_per_call);
    row[COLUMN_work_per_pass] = logarithm(sums->work) - logarithm(passes_per_call);
    row[COLUMN_inclusive_per_pass] = logarithm(sums->inclusive) - logarithm(passes_per_call);
    row[COLUMN_size] = logarithm(1 + sums->size);
    row[COLUMN_blocks] = logarithm(1 + sums->blocks);
    row[COLUMN_block_size] = sums->work > 0 ? logarithm(sums->squares / sums->work) : 0;
    row[COLUMN_depth] = logarithm(1 + depth);
    row[COLUMN_inner_loops] = logarithm(1 + sums->inner_loops);
    row[COLUMN_exits] = logarithm(1 + sums->exits);
    row[depth ? COLUMN_ways_in_loop : COLUMN_ways_outside] = (float)sums->ways;
    row[COLUMN_fan] = (float)sums->fan;
}

RegionRow *regions_describe(Arena *arena, const Flows *flows, const Regions *regions)
{
    Arena scratch = {0};
    int count = flows->program->routines.count;
    double *each = NEW(&scratch, double, regions->count), **worth = blocks_room(&scratch, flows);
    double *inclusive = NEW(&scratch, double, count + 1), entropy = 0, running = 0;
    for (int i = 0; i < regions->count; i++) {
        each[i] = 1;
        entropy -= regions->work[i] / regions->total * logarithm(regions->work[i] / regions->total);
        running += i == regions->first[regions->routine[i]];
    }
    regions_price(regions, flows, each, worth);
    flows_differentiate(flows, worth, inclusive, NULL);

    RegionRow *rows = NEW(arena, RegionRow, regions->count);
    for (int r = 0; r < count; r++) {
        if (!flows->routines[r].block)
            continue;
        Arena own = {0};
        const Loops *loops = &flows->program->analysis->functions[r].cfg.loops;
        const Sums *sums = sum_blocks(&own, flows, r, inclusive);
        double work = 0, calls = flows->invocations[r + 1];
        for (int i = regions->first[r]; i < regions->first[r + 1]; i++)
            work += regions->work[i];
        RegionRow shared = {.at = {
                                [COLUMN_function_share] = logarithm(work / regions->total),
                                [COLUMN_inclusive_share] =
                                    logarithm(fmin(calls * inclusive[r + 1] / regions->total, 1)),
                                [COLUMN_calls] = logarithm(calls),
                                [COLUMN_total] = logarithm(regions->total),
                                [COLUMN_functions] = logarithm(running),
                                [COLUMN_entropy] = (float)entropy,
                            }};
        describe_function(shared.at, flows, r, sums);
        for (int l = -1; l < loops->count; l++) {
            int i = regions->first[r] + l + 1;
            rows[i] = shared;
            rows[i].at[COLUMN_share] = logarithm(regions->work[i] / regions->total);
            describe_region(rows[i].at, &sums[l + 1],
                            l < 0 ? 1 : flows->routines[r].block[loops->at[l].head],
                            l < 0 ? 0 : loops->at[l].depth);
        }
        arena_free(&own);
    }
    describe_chains(flows, regions, rows);
    arena_free(&scratch);
    return rows;
}
