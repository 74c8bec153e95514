#include "estimate/learned/scene.h"

#include "ir/features.h"

#include <math.h>

const Summary *callee_summary(const Scene *scene, const Node *call)
{
    int callee = scene->shape->routine->callees[call->number];
    return callee < 0 ? NULL : &scene->survey->summaries[callee];
}

bool edge_owns_target(const Scene *scene, int edge)
{
    const Graph *cfg = &scene->fn->cfg;
    int to = cfg->edges[edge].to;
    if (graph_in_degree(cfg, to) == 1 || !loops_is_head(&scene->shape->loops, to))
        return graph_in_degree(cfg, to) == 1;
    FOR_IN (e, cfg, to)
        if (e != edge && !dominates(&scene->shape->dominators, to, cfg->edges[e].from))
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
    sum->owned = fmax(sum->owned, part->owned);
    sum->work = fmax(sum->work, part->work);
}

static Region block_region(const Scene *scene, int block)
{
    int depth = loops_depth(&scene->shape->loops, block);
    Region region = {
        .blocks = 1, .loops = loops_is_head(&scene->shape->loops, block), .height = depth};
    FOR_STATEMENTS (node, scene->fn, block) {
        region.instructions += statement_instructions(node);
        region.stores += statement_stores(node);
        region.returns +=
            node->op == OP_RETURN || (node->op == OP_HINT && node->number == HINT_EARLY_RETURN);
        if (node->op != OP_CALL)
            continue;
        const Summary *callee = callee_summary(scene, node);
        Region call = {.calls = 1, .messages = call_message(scene->fn, node) != NULL};
        if (callee) {
            call.height = depth + callee->height;
            call.owned = callee->owned / fmax(callee->callers, 1);
            call.work = callee->work;
        }
        add_region(&region, &call);
    }
    return region;
}

static void note_array(Scene *scene, const Node *element)
{
    const Loops *loops = &scene->shape->loops;
    const Node *index = value_affine(scene->fn, node_operand(scene->fn, element, 1)).base;
    if (element->number < 2 || !index || index->op != OP_PHI || !loops_is_head(loops, index->block))
        return;
    int64_t *length = &scene->loops[loops->of[index->block]].length;
    if (!*length || element->number < *length)
        *length = element->number;
}

Scene scene_make(Arena *arena, const Shape *shape)
{
    const Function *fn = shape->fn;
    Scene scene = {
        .shape = shape,
        .fn = fn,
        .survey = shape->program->survey,
        .summary = &shape->program->survey->summaries[routine_number(shape)],
        .routine = routine_number(shape),
        .dominated = NEW(arena, Region, fn->cfg.node_count),
        .loops = NEW(arena, LoopScene, shape->loops.count),
        .uses = NEW(arena, int, fn->node_count),
    };
    for (int i = 0; i < shape->search.count; i++) {
        int b = shape->search.postorder[i], loop = shape->loops.of[b];
        Region own = block_region(&scene, b);
        add_region(&scene.dominated[b], &own);
        if (shape->dominators.parent[b] >= 0)
            add_region(&scene.dominated[shape->dominators.parent[b]], &scene.dominated[b]);
        if (loop < 0)
            continue;
        add_region(&scene.loops[loop].body, &own);
        FOR_OUT (e, &fn->cfg, b)
            scene.loops[loop].exits += edge_is_ordinary(fn, e) && edge_exits_loop(shape, e);
    }
    for (int l = 0; l < shape->loops.count; l++)
        if (shape->loops.at[l].parent >= 0)
            add_region(&scene.loops[shape->loops.at[l].parent].body, &scene.loops[l].body);

    for (const Node *node = fn->nodes; node < fn->nodes + fn->node_count; node++) {
        for (int i = 0; i < node->operand_count; i++)
            scene.uses[node->operands[i]]++;
        if (node->op == OP_ELEMENT)
            note_array(&scene, node);
    }
    return scene;
}
