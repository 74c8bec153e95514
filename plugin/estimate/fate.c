#include "estimate/fate.h"

#include "base/text.h"
#include "ir/values.h"

static Fate call_fate(const Program *program, const Routine *routine, const Node *call)
{
    int callee = routine->callees[call->number];
    Fate fate = callee < 0 ? FATE_RETURNS : program->routines.at[callee].fate;
    return fate == FATE_RETURNS && (call->flags & NODE_NORETURN) ? FATE_DIES : fate;
}

/* The block's first call that never returns, or NULL. */
static const Node *final_call(const Program *program, const Routine *routine, int block)
{
    FOR_STATEMENTS (node, routine->fn, block)
        if (node->op == OP_CALL && call_fate(program, routine, node) != FATE_RETURNS)
            return node;
    return NULL;
}

static bool may_exit_well(const Function *fn, const Node *call)
{
    static const char *const exits[] = {"exit", "_exit", "_Exit", "quick_exit"};
    int64_t status;
    return text_find(call_symbol(fn, call), exits, LENGTH(exits)) >= 0 &&
           call->operand_count == 2 &&
           !(value_constant(fn, node_operand(fn, call, 1), &status) && status != 0);
}

typedef struct {
    Fate fate;
    bool exits_well; /* it can reach an exit whose status may be 0 */
} Outlook;

static void take_better(Outlook *outlook, Outlook other)
{
    outlook->fate = other.fate > outlook->fate ? other.fate : outlook->fate;
    outlook->exits_well |= other.exits_well;
}

/* The outlook at a block's start, given that of what comes after it. */
static Outlook block_outlook(const Shape *shape, int block, Outlook after)
{
    const Function *fn = shape->fn;
    const Node *last = final_call(shape->program, shape->routine, block);
    if (last)
        after = (Outlook){call_fate(shape->program, shape->routine, last), may_exit_well(fn, last)};
    else if (block_ending(fn, block, OP_RETURN))
        after.fate = FATE_RETURNS;
    else if (block_ways(fn, block) == 0 && !block_ending(fn, block, OP_UNREACHABLE))
        after.fate = FATE_DIES;

    /* A call before __builtin_unreachable is one that never returns. A program that calls its own
     * functions and then exits with success is at work, not failing. */
    FOR_STATEMENTS (node, fn, block) {
        if (node->op != OP_CALL)
            continue;
        bool works = after.exits_well && shape->routine->callees[node->number] >= 0;
        take_better(&after, (Outlook){works ? FATE_WORKS : FATE_DIES, false});
    }
    return after;
}

uint8_t *block_fates(Arena *arena, const Shape *shape)
{
    const Function *fn = shape->fn;
    bool *keep = NEW(arena, bool, fn->cfg.edge_count);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        bool stops = final_call(shape->program, shape->routine, b);
        FOR_OUT (e, &fn->cfg, b)
            keep[e] = !stops && edge_is_ordinary(fn, e);
    }
    Graph ways = graph_filter(arena, &fn->cfg, keep);
    Components components = graph_components(arena, &ways);

    Outlook *outlooks = NEW(arena, Outlook, components.count);
    for (int c = components.count - 1; c >= 0; c--) {
        Outlook outlook = {FATE_IMPOSSIBLE, false};
        bool has_test = false;
        for (int i = components.first[c]; i < components.first[c + 1]; i++) {
            int b = components.nodes[i];
            FOR_OUT (e, &ways, b)
                take_better(&outlook, outlooks[components.of[ways.edges[e].to]]);
            outlook = block_outlook(shape, b, outlook);
            has_test |= shape->controls[b] &&
                        components.of[edge_target(fn, other_edge(fn, staying_edge(shape, b)))] != c;
        }
        if (component_is_cyclic(&ways, &components, c))
            take_better(
                &outlook,
                (Outlook){has_test && !outlook.exits_well ? FATE_LINGERS : FATE_WORKS, false});
        outlooks[c] = outlook;
    }

    uint8_t *fates = NEW(arena, uint8_t, fn->cfg.node_count);
    for (int b = 0; b < fn->cfg.node_count; b++)
        fates[b] = outlooks[components.of[b]].fate;
    return fates;
}

static Warmth stated_warmth(const Shape *shape, int block)
{
    Warmth warmth = WARMTH_NONE;
    FOR_STATEMENTS (node, shape->fn, block) {
        if (node->op == OP_HINT && node->number <= HINT_LIKELY)
            return node->number == HINT_LIKELY ? WARMTH_LIKELY : WARMTH_UNLIKELY;
        if (node->op != OP_CALL)
            continue;
        /* The attribute may stand on the definition alone, in another unit. */
        int callee = shape->routine->callees[node->number];
        unsigned defined = callee < 0 ? 0 : shape->program->routines.at[callee].fn->flags;
        if ((node->flags & NODE_COLD) || (defined & FN_COLD))
            warmth = WARMTH_COLD;
        else if (!warmth && ((node->flags & NODE_HOT) || (defined & FN_HOT)))
            warmth = WARMTH_LIKELY;
    }
    return warmth;
}

uint8_t *block_warmth(Arena *arena, const Shape *shape)
{
    const Function *fn = shape->fn;
    uint8_t *warmth = NEW(arena, uint8_t, fn->cfg.node_count);
    for (int i = 0; i < shape->search.count; i++) {
        int b = shape->search.postorder[i], shared = -1;
        FOR_OUT (e, &fn->cfg, b) {
            int to = edge_target(fn, e);
            if (edge_is_ordinary(fn, e) && shape->fate[to] >= shape->fate[b])
                shared = shared < 0 || shared == warmth[to] ? warmth[to] : WARMTH_NONE;
        }
        Warmth stated = stated_warmth(shape, b);
        warmth[b] = stated || shared < 0 ? (int)stated : shared;
    }
    return warmth;
}

/* Unlike a block's fate, this follows exceptions: a function may throw, catch and return. */
static bool can_return(Arena *arena, const Program *program, const Routine *routine)
{
    const Function *fn = routine->fn;
    bool *seen = NEW(arena, bool, fn->cfg.node_count);
    int *stack = NEW(arena, int, fn->cfg.node_count), depth = 1;
    seen[0] = true;
    while (depth > 0) {
        int b = stack[--depth];
        bool stops = final_call(program, routine, b);
        if (!stops && block_ending(fn, b, OP_RETURN))
            return true;
        FOR_OUT (e, &fn->cfg, b) {
            int to = edge_target(fn, e);
            if (!seen[to] && !(stops && edge_is_ordinary(fn, e))) {
                seen[to] = true;
                stack[depth++] = to;
            }
        }
    }
    return false;
}

static bool calls_any(const Routine *routine, const bool *routines)
{
    for (int c = 0; c < routine->fn->call_count; c++)
        if (routine->callees[c] >= 0 && routines[routine->callees[c]])
            return true;
    return false;
}

/* Each round looks again at the callers of the functions that the last round found. */
void program_infer_fates(Program *program)
{
    Arena arena = {0};
    int count = program->routines.count;
    bool *found_before = NULL;
    for (bool progress = true; progress;) {
        bool *found = NEW(&arena, bool, count);
        progress = false;
        for (int r = 0; r < count; r++) {
            Routine *routine = &program->routines.at[r];
            /* A weak function may be replaced by one that returns. */
            if (routine->fate != FATE_RETURNS || routine->fn->linkage == LINK_WEAK ||
                (found_before && !calls_any(routine, found_before)))
                continue;
            Arena scratch = {0};
            if (!can_return(&scratch, program, routine)) {
                bool works = shape_analyze(&scratch, program, routine).fate[0] == FATE_WORKS;
                routine->fate = works ? FATE_WORKS : FATE_DIES;
                progress = found[r] = true;
            }
            arena_free(&scratch);
        }
        found_before = found;
    }
    arena_free(&arena);
}
