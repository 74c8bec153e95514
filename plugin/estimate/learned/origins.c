/* The sets only grow, so passes over the program are repeated until none does. */
#include "estimate/learned/origins.h"

#include "base/text.h"
#include "estimate/learned/condition.h"
#include "estimate/learned/options.h"

#define MOST_PASSES 12
#define MOST_POSITIONS 16 /* of parameters */
#define SMALL_MASK 0xff   /* a value that is cut down this far is no size */

#define FROM(origin) (((1u << NEAREST) - 1) << (origin)*NEAREST)

typedef struct {
    Origins *origins;
    int routine;
    const Function *fn;
    bool has_grown;
} Pass;

static OriginSet farther(OriginSet set)
{
    OriginSet kept = 0;
    for (int origin = 0; origin < ORIGIN_COUNT; origin++)
        kept |= FROM(origin) >> 1 & FROM(origin);
    return set >> 1 & kept;
}

static void grow(Pass *pass, OriginSet *set, OriginSet more)
{
    if (set && (more & ~*set)) {
        *set |= more;
        pass->has_grown = true;
    }
}

static OriginSet *location_set(const Origins *origins, int routine, const Node *place)
{
    const ValueFlow *flow = &origins->analysis->flow;
    const MemoryLocation *location = place_location(flow, routine, place);
    return location ? &origins->locations[location - flow->locations.at] : NULL;
}

static bool has_position(const Node *parameter)
{
    return parameter->op == OP_PARAMETER && parameter->number >= 0 &&
           parameter->number < MOST_POSITIONS;
}

/* A pointer stands for what it points at, but a field is known by its name alone. */
OriginSet origins_of(const Origins *origins, int routine, const Node *value)
{
    const Function *fn = origins->analysis->functions[routine].fn;
    OriginSet set = 0;
    for (int depth = 0; depth < VALUE_DEPTH; depth++, value = node_operand(fn, value, 0)) {
        if (value->block >= 0)
            return set | origins->routines[routine].nodes[value - fn->nodes];
        if (has_position(value))
            return set | origins->routines[routine].parameters[value->number];
        const OriginSet *held =
            op_is_place(value->op) ? location_set(origins, routine, value) : NULL;
        set |= held ? *held : 0;
        if (value->op != OP_ADDRESS && value->op != OP_DEREFERENCE && value->op != OP_ELEMENT)
            break;
    }
    return set;
}

static OriginSet set_of(const Pass *pass, const Node *user, int operand)
{
    return origins_of(pass->origins, pass->routine, node_operand(pass->fn, user, operand));
}

static void write_through(Pass *pass, const Node *pointer, OriginSet set)
{
    pointer = value_origin(pass->fn, pointer);
    if (pointer->op == OP_ADD)
        pointer = value_origin(pass->fn, node_operand(pass->fn, pointer, 0));
    if (has_position(pointer) && pointer->type == TY_POINTER)
        grow(pass, &pass->origins->routines[pass->routine].written[pointer->number], set);
    else if (pointer->op == OP_ADDRESS || (pointer->op == OP_LOAD && pointer->type == TY_POINTER))
        grow(pass, location_set(pass->origins, pass->routine, node_operand(pass->fn, pointer, 0)),
             set);
}

static OriginSet follow_call(Pass *pass, const Node *call)
{
    static const OriginSet gifts[] = {[GIVES_INPUT] = FROM(ORIGIN_INPUT),
                                      [GIVES_NUMBER] = FROM(ORIGIN_NUMBER),
                                      [GIVES_OPTION] = FROM(ORIGIN_OPTION)};
    int callee = pass->origins->analysis->functions[pass->routine].routine->callees[call->number];
    if (callee < 0) {
        LibraryGift gives = pass->origins->routines[pass->routine].gives[call->number];
        OriginSet set = gifts[gives];
        if (gives == GIVES_NUMBER && call->operand_count > 1)
            set |= set_of(pass, call, 1);
        for (int i = 1; set && i < call->operand_count; i++)
            write_through(pass, node_operand(pass->fn, call, i), set);
        return set;
    }
    RoutineOrigins *called = &pass->origins->routines[callee];
    for (int i = 1; i < call->operand_count && i <= MOST_POSITIONS; i++) {
        grow(pass, &called->parameters[i - 1], farther(set_of(pass, call, i)));
        if (called->written[i - 1])
            write_through(pass, node_operand(pass->fn, call, i), farther(called->written[i - 1]));
    }
    return farther(called->result);
}

static void follow_store(Pass *pass, const Node *store, OriginSet set)
{
    const Node *place = node_operand(pass->fn, store, 0);
    grow(pass, location_set(pass->origins, pass->routine, place), set);
    if (set && place->op == OP_DEREFERENCE &&
        value_origin(pass->fn, node_operand(pass->fn, place, 0))->op == OP_PARAMETER)
        write_through(pass, node_operand(pass->fn, place, 0), set);
}

static void follow_statement(Pass *pass, const Node *node)
{
    RoutineOrigins *own = &pass->origins->routines[pass->routine];
    OriginSet *set = &own->nodes[node - pass->fn->nodes];
    int64_t by;
    if (node->op == OP_CALL)
        grow(pass, set, follow_call(pass, node));
    else if (node->op == OP_STORE)
        follow_store(pass, node, *set | farther(set_of(pass, node, 1)));
    else if (node->op == OP_RETURN && node->operand_count)
        grow(pass, &own->result, *set | set_of(pass, node, 0));
    else if (op_info[node->op].kind != CLASS_CONTROL &&
             !((node->op == OP_AND || node->op == OP_REM) &&
               value_literal(pass->fn, node_operand(pass->fn, node, 1), &by) && by >= 0 &&
               by < SMALL_MASK))
        for (int i = 0; i < node->operand_count; i++)
            grow(pass, set, set_of(pass, node, i));
}

/* Whether a store or a return hands on `n + 1` for n, or a loop's counter after the loop. */
static bool hands_on_tally(const FunctionAnalysis *analysis, const Node *node)
{
    const Function *fn = analysis->fn;
    const Node *value = value_origin(fn, node_operand(fn, node, node->op == OP_STORE));
    const Node *base = type_is_integer(value->type) ? value_base(fn, value) : NULL;
    const Loops *loops = &analysis->cfg.loops;
    if (base && base->op == OP_PHI && loops_is_head(loops, base->block))
        return !loop_contains(loops, loops->of[base->block], node->block);
    return base && value->op == OP_ADD && node->op == OP_STORE &&
           values_alike(fn, base, node_operand(fn, node, 0));
}

static RoutineOrigins start_routine(Arena *arena, const FunctionAnalysis *analysis)
{
    const Function *fn = analysis->fn;
    RoutineOrigins own = {.nodes = NEW(arena, OriginSet, statement_count(fn)),
                          .parameters = NEW(arena, OriginSet, MOST_POSITIONS),
                          .written = NEW(arena, OriginSet, MOST_POSITIONS),
                          .gives = NEW(arena, uint8_t, fn->call_count)};
    if (text_equal(fn->symbol, "main"))
        own.parameters[0] = own.parameters[1] = FROM(ORIGIN_OPTION);
    for (int c = 0; c < fn->call_count; c++) {
        const char *symbol = call_symbol(fn, &fn->nodes[fn->calls[c]]);
        if (!symbol || analysis->routine->callees[c] >= 0)
            continue;
        const LibraryFunction *known = library_find(&analysis->whole->library, symbol);
        own.gives[c] = known->gives;
        own.nodes[fn->calls[c]] = known->returns == RETURNS_LENGTH ? FROM(ORIGIN_LENGTH) : 0;
    }
    own.is_optional = blocks_optional(arena, analysis, own.gives);
    for (int i = 0; i < statement_count(fn); i++) {
        const Node *node = &fn->nodes[i];
        if ((node->op == OP_STORE || (node->op == OP_RETURN && node->operand_count)) &&
            hands_on_tally(analysis, node))
            own.nodes[i] |= FROM(ORIGIN_TALLY);
        if ((node->op == OP_STORE || node->op == OP_PHI) && own.is_optional[node->block])
            own.nodes[i] |= FROM(ORIGIN_OPTION);
    }
    return own;
}

const Origins *origins_find(Arena *arena, const ProgramAnalysis *analysis)
{
    int count = analysis->program->routines.count;
    Origins *origins = NEW(arena, Origins, 1);
    *origins = (Origins){analysis, NEW(arena, RoutineOrigins, count),
                         NEW(arena, OriginSet, analysis->flow.locations.count)};
    for (int r = 0; r < count; r++)
        origins->routines[r] = start_routine(arena, &analysis->functions[r]);

    Pass pass = {.origins = origins, .has_grown = true};
    for (int passes = 0; pass.has_grown && passes < MOST_PASSES; passes++) {
        pass.has_grown = false;
        for (int i = 0; i < count; i++) {
            pass.routine = analysis->flow.order[i];
            pass.fn = analysis->functions[pass.routine].fn;
            for (int n = 0; n < statement_count(pass.fn); n++)
                follow_statement(&pass, &pass.fn->nodes[n]);
        }
    }
    return origins;
}
