#include "estimate/learned/context.h"

#include "ir/statements.h"

#include <math.h>

const FunctionSummary *callee_summary(const FunctionContext *context, const Node *call)
{
    int callee = context->analysis->routine->callees[call->number];
    return callee < 0 ? NULL : &context->whole->summaries[callee];
}

bool edge_owns_target(const FunctionContext *context, int edge)
{
    const Graph *cfg = &context->fn->cfg;
    int to = cfg->edges[edge].to;
    if (graph_in_degree(cfg, to) == 1 || !loops_is_head(&context->analysis->cfg.loops, to))
        return graph_in_degree(cfg, to) == 1;
    FOR_IN (e, cfg, to)
        if (e != edge && !dominates(&context->analysis->cfg.dominators, to, cfg->edges[e].from))
            return false;
    return true;
}

static void add_region(Region *sum, const Region *part)
{
    sum->blocks += part->blocks;
    sum->instructions += part->instructions;
    sum->calls += part->calls;
    sum->stores += part->stores;
    sum->loops += part->loops;
    sum->returns += part->returns;
    sum->messages += part->messages;
    sum->height = part->height > sum->height ? part->height : sum->height;
    sum->reads = part->reads > sum->reads ? part->reads : sum->reads;
    sum->owned = fmax(sum->owned, part->owned);
    sum->work = fmax(sum->work, part->work);
}

static Region block_region(const FunctionContext *context, int block)
{
    int depth = loops_depth(&context->analysis->cfg.loops, block);
    Region region = {
        .blocks = 1, .loops = loops_is_head(&context->analysis->cfg.loops, block), .height = depth};
    FOR_STATEMENTS (node, context->fn, block) {
        region.instructions += statement_instructions(node);
        region.stores += statement_stores(node);
        region.returns +=
            node->op == OP_RETURN || (node->op == OP_HINT && node->number == HINT_EARLY_RETURN);
        if (node->op != OP_CALL)
            continue;
        const FunctionSummary *callee = callee_summary(context, node);
        Region call = {.calls = 1, .messages = call_message(context->fn, node) != NULL};
        if (context->whole->origins->routines[context->routine].gives[node->number] == GIVES_INPUT)
            call.reads = NEAREST;
        if (callee) {
            call.reads = callee->reads - (callee->reads > 0);
            call.height = depth + callee->height;
            call.owned = callee->owned / fmax(callee->callers, 1);
            call.work = callee->work;
        }
        add_region(&region, &call);
    }
    return region;
}

static void note_array(FunctionContext *context, const Node *element)
{
    const Loops *loops = &context->analysis->cfg.loops;
    const Node *index = value_base(context->fn, node_operand(context->fn, element, 1));
    if (element->number < 2 || !index || index->op != OP_PHI || !loops_is_head(loops, index->block))
        return;
    int64_t *length = &context->loops[loops->of[index->block]].length;
    if (!*length || element->number < *length)
        *length = element->number;
}

FunctionContext context_make(Arena *arena, const FunctionAnalysis *analysis,
                             const ProgramSummary *whole)
{
    const Function *fn = analysis->fn;
    FunctionContext context = {
        .analysis = analysis,
        .fn = fn,
        .flow = &analysis->whole->flow,
        .whole = whole,
        .summary = &whole->summaries[routine_number(analysis)],
        .routine = routine_number(analysis),
        .dominated = NEW(arena, Region, fn->cfg.node_count),
        .loops = NEW(arena, LoopContext, analysis->cfg.loops.count),
        .uses = NEW(arena, int, fn->node_count),
    };
    for (int i = 0; i < analysis->cfg.search.count; i++) {
        int b = analysis->cfg.search.postorder[i], loop = analysis->cfg.loops.of[b];
        Region own = block_region(&context, b);
        add_region(&context.dominated[b], &own);
        if (analysis->cfg.dominators.parent[b] >= 0)
            add_region(&context.dominated[analysis->cfg.dominators.parent[b]],
                       &context.dominated[b]);
        if (loop < 0)
            continue;
        add_region(&context.loops[loop].body, &own);
        FOR_OUT (e, &fn->cfg, b)
            context.loops[loop].exits +=
                edge_is_ordinary(fn, e) && edge_exits_loop(&analysis->cfg, e);
    }
    for (int l = 0; l < analysis->cfg.loops.count; l++)
        if (analysis->cfg.loops.at[l].parent >= 0)
            add_region(&context.loops[analysis->cfg.loops.at[l].parent].body,
                       &context.loops[l].body);

    for (const Node *node = fn->nodes; node < fn->nodes + fn->node_count; node++) {
        for (int i = 0; i < node->operand_count; i++)
            context.uses[node->operands[i]]++;
        if (node->op == OP_ELEMENT)
            note_array(&context, node);
    }
    context.main_ends = main_loops_find(arena, &context);
    return context;
}
