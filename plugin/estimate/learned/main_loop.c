/* A program's main loop takes one job after another until there are no more, or until it is told to
 * stop. How many there are is no property of the code, so it runs as long as an endless loop does,
 * and adding a way to shut it down changes nothing. */
#include "estimate/learned/context.h"

#include "base/text.h"
#include "estimate/facts.h"

#define READS_NEARBY (NEAREST - 1) /* the function reads, or calls one that does */

static bool fetches_job(const FunctionContext *context, const Node *call)
{
    const FunctionSummary *callee = callee_summary(context, call);
    if (callee)
        return callee->reads >= READS_NEARBY;
    if (context->whole->origins->routines[context->routine].gives[call->number] == GIVES_INPUT)
        return true;
    /* Nothing is known of it, so its place has to speak for it. */
    return call_symbol(context->fn, call) &&
           !(call->flags & (NODE_SYSTEM | NODE_PURE | NODE_BUILTIN)) && call->operand_count == 1 &&
           (text_equal(context->fn->symbol, "main") ||
            context->flow->is_addressed[context->routine]);
}

/* Whether only another thread or a signal's handler can change what a place holds. */
static bool is_set_elsewhere(const FunctionContext *context, const Node *place)
{
    const MemoryLocation *location = place_location(context->flow, context->routine, place);
    bool is_of_table =
        place->op == OP_ELEMENT && node_operand(context->fn, place, 1)->op != OP_INTEGER;
    if (!location || location->is_local || is_of_table)
        return false;
    const WriteSet *writes = &context->analysis->evolution->all->writes[context->routine];
    return !write_set_has(writes, location) &&
           ((place->flags & NODE_VOLATILE) || context->summary->reads > 0);
}

/* Whether an edge that leaves a loop is taken when the jobs run out, or on an order to stop. */
static bool ends_service(const FunctionContext *context, int edge, int loop)
{
    const Function *fn = context->fn;
    if (!block_ending(fn, fn->cfg.edges[edge].from, OP_IF))
        return false;
    CanonicalCondition leaves = canonical_along(fn, edge);
    const Node *source = value_source(fn, leaves.left);
    if (!leaves.is_constant || leaves.constant < -1 || leaves.constant > 1)
        return false;
    /* `while ((job = next()))` may fetch once before the loop, and once in it. */
    for (int i = 0; source->op == OP_PHI && i < source->operand_count; i++)
        if (phi_source(fn, source, i) >= 0 &&
            loop_contains(&context->analysis->cfg.loops, loop, phi_source(fn, source, i))) {
            source = value_source(fn, node_operand(fn, source, i));
            break;
        }
    if (source->op != OP_CALL)
        return op_is_place(source->op) && is_set_elsewhere(context, source);
    bool asks_if_ended = text_equal(call_symbol(fn, source), "feof");
    return fetches_job(context, source) && canonical_holds(&leaves, 1) == asks_if_ended;
}

int *main_loops_find(Arena *arena, const FunctionContext *context)
{
    const FunctionAnalysis *analysis = context->analysis;
    const Loops *loops = &analysis->cfg.loops;
    int *main_ends = NEW(arena, int, loops->count);
    if (context->summary->depth > 0 || context->summary->recursive)
        return main_ends;
    bool *is_ruled_out = NEW(arena, bool, loops->count);
    for (int b = 0; b < analysis->fn->cfg.node_count; b++) {
        int loop = loops->of[b];
        while (loop >= 0 && loops->at[loop].parent >= 0)
            loop = loops->at[loop].parent;
        FOR_OUT (e, &analysis->fn->cfg, b) {
            int to = edge_target(analysis->fn, e);
            if (loop < 0 || loop_contains(loops, loop, to) || !edge_is_ordinary(analysis->fn, e) ||
                context->summary->first.fact[e] == FACT_NEVER_RETURNS)
                continue;
            bool ends = loops->of[b] == loop && ends_service(context, e, loop);
            main_ends[loop] += ends;
            is_ruled_out[loop] |= !ends;
        }
    }
    /* One that only waits or copies calls nothing of the program's own. */
    for (int l = 0; l < loops->count; l++)
        if (is_ruled_out[l] || context->loops[l].body.work == 0)
            main_ends[l] = 0;
    return main_ends;
}

int main_loop_end(const FunctionContext *context, int block)
{
    int stay = staying_edge(&context->analysis->cfg, block);
    return stay >= 0 && context->main_ends[context->analysis->cfg.loops.of[block]]
               ? other_edge(context->fn, stay)
               : -1;
}
