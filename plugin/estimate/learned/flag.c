/* Tests of flags: those that let something run once, and those that only an option changes. */
#include "estimate/learned/context.h"

#define MOST_STORES 16
#define MOST_CALLERS 4

/* Whether a statement runs only behind a side, or in a function that is called from there. */
static bool lies_behind(const FunctionContext *context, Reference statement, int side)
{
    References calls = context->flow->calls[statement.routine];
    if (statement.routine == context->routine)
        calls = (References){&statement, 1, 1};
    for (int i = 0; i < calls.count && i < MOST_CALLERS; i++)
        if (calls.at[i].routine == context->routine &&
            dominates(&context->analysis->cfg.dominators, side, calls.at[i].node->block))
            return true;
    return false;
}

static bool is_optional(const FunctionContext *context, Reference store)
{
    const RoutineOrigins *routines = context->whole->origins->routines;
    References calls = context->flow->calls[store.routine];
    bool by_callers = calls.count > 0 && calls.count <= MOST_CALLERS;
    for (int i = 0; by_callers && i < calls.count; i++)
        by_callers = routines[calls.at[i].routine].is_optional[calls.at[i].node->block];
    return by_callers || routines[store.routine].is_optional[store.node->block];
}

void describe_flag(Features *features, const FunctionContext *context,
                   const CanonicalCondition *condition)
{
    const Function *fn = context->fn;
    const Node *place = value_source(fn, condition->left);
    int64_t mask = -1;
    if (place->op == OP_AND && value_literal(fn, node_operand(fn, place, 1), &mask))
        place = value_source(fn, node_operand(fn, place, 0));
    const MemoryLocation *location =
        op_is_place(place->op) ? place_location(context->flow, context->routine, place) : NULL;
    if (!condition->is_constant || !location || location->stores.count > MOST_STORES)
        return;

    const Variable *variable = location->variable;
    bool at_first = canonical_holds(
        condition,
        mask & (variable && variable->has_value ? variable->value : location->first_value));
    int side = edge_target(fn, at_first ? condition->edge : other_edge(fn, condition->edge));
    int optional = 0, unknown = 0, settings[2] = {0}, sets_behind = 0;
    for (int i = 0; i < location->stores.count; i++) {
        Reference store = location->stores.at[i];
        const Function *storer = reference_function(context->flow, store);
        int64_t value;
        bool is_literal = value_literal(storer, node_operand(storer, store.node, 1), &value);
        bool holds = is_literal && canonical_holds(condition, value & mask);
        if (is_optional(context, store))
            optional++;
        else if ((!is_literal || holds != at_first) && graph_in_degree(&fn->cfg, side) == 1 &&
                 lies_behind(context, store, side))
            sets_behind++;
        else if (is_literal)
            settings[holds]++;
        else
            unknown++;
    }
    features_begin(features, "flag");
    double sign = at_first ? 1 : -1;
    if (sets_behind)
        feature(features, place->op == OP_GLOBAL ? "runs_once" : "runs_once_per_object",
                sign * (settings[at_first] ? 1 : 2));
    feature(features, "share_set_by_options",
            optional / (double)(location->stores.count + !optional));
    /* A table of options holds the addresses of flags that no statement names. */
    bool by_option = optional || (!location->stores.count && location->is_shared);
    if (by_option && !unknown && !sets_behind && !(settings[0] && settings[1]))
        feature(features, "holds_by_default", settings[1] ? 1 : settings[0] ? -1 : sign);
}
