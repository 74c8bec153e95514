#include "analysis/sizes.h"

#include "ir/values.h"

#define MOST_SOURCES 8 /* stores to one place, or calls of one function */
#define MOST_CALLERS 3 /* through which one stored value is followed */
#define MOST_MERGES 16 /* PHIs that one variable passes through */
#define LEAST_SIZE 2
#define MOST_DEFAULT 1000000000 /* a greater one means that there is no limit */

enum {
    NOT_ASKED,
    NO_SIZE
};

typedef struct {
    const Evolution *evolution;
    int callers; /* followed so far */
} Scope;

static bool is_parsed(const Evolutions *all, const Function *fn, const Node *value)
{
    value = value_origin(fn, value);
    const char *symbol = value->op == OP_CALL ? call_symbol(fn, value) : NULL;
    return symbol && library_find(all->library, symbol)->gives == GIVES_NUMBER;
}

static bool is_parsed_value(const Evolutions *all, const Expression *value)
{
    const Atom *atom = expression_base(value);
    if (atom && atom->kind == ATOM_WRAP)
        return is_parsed_value(all, atom->operands[0]);
    return atom && atom->kind == ATOM_VALUE && is_parsed(all, atom->fn, atom->node);
}

/* The only value that reaches a PHI, apart from parsed ones, of which there must be some. */
static const Node *default_of_phi(const Evolution *evolution, const Node *phi)
{
    const Node *phis[MOST_MERGES] = {phi}, *other = NULL;
    int count = 1;
    bool has_parsed = false;
    for (int p = 0; p < count; p++) {
        for (int i = 0; i < phis[p]->operand_count; i++) {
            const Node *value =
                value_origin(evolution->fn, node_operand(evolution->fn, phis[p], i));
            int seen = 0;
            while (seen < count && phis[seen] != value)
                seen++;
            if (seen < count || value == other)
                continue;
            if (is_parsed(evolution->all, evolution->fn, value))
                has_parsed = true;
            else if (value->op == OP_PHI && count < MOST_MERGES)
                phis[count++] = value;
            else if (!other && value->op == OP_INTEGER)
                other = value;
            else
                return NULL;
        }
    }
    return has_parsed ? other : NULL;
}

const Expression *size_by_default(const Evolution *evolution, const Atom *atom)
{
    const Expression *size = NULL;
    if (atom->kind == ATOM_SELECT) {
        for (int i = 1; i <= 2; i++)
            size =
                is_parsed_value(evolution->all, atom->operands[i]) ? atom->operands[3 - i] : size;
    } else if ((atom->kind == ATOM_VALUE || atom->kind == ATOM_PHI) && atom->node->op == OP_PHI &&
               atom->fn == evolution->fn) {
        const Node *given = default_of_phi(evolution, atom->node);
        size = given ? evolution_value(evolution, given) : NULL;
    }
    return expression_is_constant(size) && size->constant >= LEAST_SIZE &&
                   size->constant <= MOST_DEFAULT
               ? size
               : NULL;
}

static bool settle(void *context, const Atom *atom, const Expression **replacement);

/* Whether a value is one number, which `known` must then be 0 or equal to. */
static bool agrees(Scope scope, const Expression *value, Wide *known)
{
    value = expression_substitute(scope.evolution->all->arena, value, settle, &scope);
    if (!expression_is_constant(value) || (*known && value->constant && value->constant != *known))
        return false;
    *known = value->constant ? value->constant : *known;
    return true;
}

static bool passed_by_all(const Scope *scope, const Atom *parameter, Wide *known)
{
    Evolutions *all = scope->evolution->all;
    References calls = all->flow->calls[scope->evolution->routine];
    bool same = calls.count > 0 && calls.count <= MOST_SOURCES && scope->callers < MOST_CALLERS &&
                !all->flow->is_addressed[scope->evolution->routine];
    for (int i = 0; same && i < calls.count; i++) {
        const Evolution *caller = &all->routines[calls.at[i].routine];
        same = agrees(
            (Scope){caller, scope->callers + 1},
            evolution_translate(caller, calls.at[i].node, expression_of(all->arena, parameter)),
            known);
    }
    return same;
}

static bool settle(void *context, const Atom *atom, const Expression **replacement)
{
    const Scope *scope = context;
    Evolutions *all = scope->evolution->all;
    Wide value = 0;
    if (atom->kind != ATOM_PARAMETER && atom->kind != ATOM_LOAD)
        return (*replacement = size_by_default(scope->evolution, atom)) != NULL;
    bool known = (atom->kind == ATOM_LOAD && size_of_load(all, atom, &value)) ||
                 (atom_is_input(atom) && passed_by_all(scope, atom, &value));
    *replacement = known ? expression_constant(all->arena, value) : NULL;
    return true;
}

static int64_t stored_size(Evolutions *all, const MemoryLocation *location)
{
    Wide known = location->first_value, most = INT64_MAX;
    bool same = !location->starts_variously && location->stores.count <= MOST_SOURCES;
    for (int i = 0; same && i < location->stores.count; i++) {
        const Evolution *evolution = &all->routines[location->stores.at[i].routine];
        const Node *value = node_operand(evolution->fn, location->stores.at[i].node, 1);
        if (is_parsed(all, evolution->fn, value))
            most = MOST_DEFAULT;
        else
            same = agrees((Scope){evolution, 0}, evolution_value(evolution, value), &known);
    }
    return same && known >= LEAST_SIZE && known <= most ? (int64_t)known : NO_SIZE;
}

bool size_of_load(Evolutions *all, const Atom *load, Wide *size)
{
    const MemoryLocation *location = load->location;
    if (!location || location->escapes || location->is_shared ||
        (load->node->op != OP_FIELD && load->node->op != OP_GLOBAL))
        return false;

    /* A field that nothing stores to keeps what its own variable starts with. */
    const Atom *base = expression_base(load->operands[0]);
    int64_t first, *kept = &all->sizes[location - all->flow->locations.at];
    if (!location->stores.count && base && base->kind == ATOM_ADDRESS &&
        variable_first_value(base->location->variable, (int64_t)load->operands[0]->constant,
                             &first))
        return (*size = first) >= LEAST_SIZE;

    if (*kept == NOT_ASKED && evolution_enter(all->routines)) {
        *kept = NO_SIZE;
        *kept = stored_size(all, location);
        evolution_leave(all->routines);
    }
    return (*size = *kept) >= LEAST_SIZE;
}
