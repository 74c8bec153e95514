#include "estimate/supply.h"

#include "base/hash.h"
#include "ir/values.h"

#include <stdlib.h>

enum {
    NO_CELL = 0,
    GLOBAL_SCOPE = -1
};

static uint64_t variable_key(int scope, const char *symbol)
{
    return hash_string(hash_number(HASH_SEED, scope), symbol);
}

/* The hash of "STRUCTURE.FIELD", without joining the two. */
static uint64_t name_key(const char *structure, const char *field)
{
    uint64_t hash = HASH_SEED;
    const char *parts[] = {structure, field ? "." : "", field ? field : ""};
    for (int i = 0; i < LENGTH(parts); i++)
        for (const char *at = parts[i]; *at; at++)
            hash = hash_number(hash, (unsigned char)*at);
    return hash;
}

/* An array is one cell, and pointer arithmetic stays within one. */
static uint64_t place_key(const Program *program, int routine, const Node *node)
{
    const Function *fn = program->routines.at[routine].fn;
    int stars = 0;
    for (int depth = 0; depth < VALUE_DEPTH; depth++, node = node_operand(fn, node, 0)) {
        switch (node->op) {
        case OP_GLOBAL: {
            int scope =
                node->flags & NODE_STATIC ? program->routines.at[routine].unit : GLOBAL_SCOPE;
            return node->key ? variable_key(scope, node->key) + stars : NO_CELL;
        }
        case OP_FIELD:
            return node->key && node->name ? name_key(node->key, node->name) + stars : NO_CELL;
        case OP_LOCAL:
            return hash_number(hash_number(HASH_SEED, routine), node - fn->nodes) + stars;
        case OP_DEREFERENCE:
        case OP_ADDRESS:
            stars += node->op == OP_DEREFERENCE ? 1 : -1;
            break;
        case OP_ELEMENT:
        case OP_LOAD:
        case OP_COPY:
        case OP_CONVERT:
        case OP_ADD:
            break;
        default:
            return NO_CELL;
        }
    }
    return NO_CELL;
}

static const Cell *find(const Supply *supply, uint64_t key)
{
    int number = key == NO_CELL ? -1 : map_find(&supply->numbers, NULL, (int64_t)key);
    return number < 0 ? NULL : &supply->cells.at[number];
}

const Cell *place_cell(const Supply *supply, int routine, const Node *place)
{
    return find(supply, place_key(supply->program, routine, place));
}

const Cell *variable_cell(const Supply *supply, int unit, const char *symbol)
{
    const Cell *local = find(supply, variable_key(unit, symbol));
    return local && local->variable ? local : find(supply, variable_key(GLOBAL_SCOPE, symbol));
}

const Cell *named_cell(const Supply *supply, const char *name)
{
    return find(supply, name_key(name, NULL));
}

/* The pointer lasts until the next cell is made. */
static Cell *make_cell(Arena *arena, Supply *supply, uint64_t key)
{
    int *number = map_slot(arena, &supply->numbers, NULL, (int64_t)key);
    if (*number < 0) {
        *number = supply->cells.count;
        PUSH(arena, supply->cells, (Cell){0});
    }
    return &supply->cells.at[*number];
}

static void add_variable(Arena *arena, Supply *supply, int unit, const Variable *variable)
{
    uint64_t key =
        variable_key(variable->linkage == LINK_LOCAL ? unit : GLOBAL_SCOPE, variable->symbol);
    Cell *cell = make_cell(arena, supply, key);
    if (cell->variable && variable->linkage != LINK_LOCAL)
        return;
    cell->is_shared |= cell->variable != NULL;
    cell->variable = variable;
    cell->unit = unit;
    for (int i = 0; i < variable->pointers.count; i++) {
        const Pointer *pointer = &variable->pointers.at[i];
        int routine = program_find(supply->program, unit, pointer->symbol);
        if (routine < 0) {
            make_cell(arena, supply, variable_key(unit, pointer->symbol))->is_shared = true;
            continue;
        }
        cell = make_cell(arena, supply, pointer->cell ? name_key(pointer->cell, NULL) : key);
        PUSH(arena, cell->functions, routine);
    }
}

static void add_node(Arena *arena, Supply *supply, Reference here)
{
    const Routine *routine = &supply->program->routines.at[here.routine];
    const Node *node = here.node;
    if (node->op == OP_CALL && routine->callees[node->number] >= 0)
        PUSH(arena, supply->calls[routine->callees[node->number]], here);
    if (node->op == OP_RETURN && node->operand_count)
        PUSH(arena, supply->returns[here.routine], here);
    if (node->op != OP_STORE && node->op != OP_LOAD && node->op != OP_ADDRESS)
        return;

    uint64_t key = place_key(supply->program, here.routine, node_operand(routine->fn, node, 0));
    Cell *cell = make_cell(arena, supply, key);
    cell->loads += node->op == OP_LOAD;
    cell->addresses += node->op == OP_ADDRESS;
    if (node->op == OP_STORE && key != NO_CELL)
        PUSH(arena, cell->stores, here);
}

static int by_symbol(const void *a, const void *b, void *context)
{
    const Program *program = context;
    const Routine *left = &program->routines.at[*(const int *)a],
                  *right = &program->routines.at[*(const int *)b];
    int order = strcmp(left->fn->symbol, right->fn->symbol);
    if (!order)
        order = strcmp(program->units.at[left->unit].source, program->units.at[right->unit].source);
    return order ? order : (int)(left - right);
}

Supply supply_find(Arena *arena, const Program *program)
{
    Supply supply = {
        .program = program,
        .calls = NEW(arena, References, program->routines.count),
        .returns = NEW(arena, References, program->routines.count),
    };
    for (int u = 0; u < program->units.count; u++)
        for (int v = 0; v < program->units.at[u].variables.count; v++)
            add_variable(arena, &supply, u, &program->units.at[u].variables.at[v]);
    supply.order = NEW(arena, int, program->routines.count);
    for (int r = 0; r < program->routines.count; r++)
        supply.order[r] = r;
    qsort_r(supply.order, program->routines.count, sizeof(int), by_symbol, (void *)program);
    for (int i = 0; i < program->routines.count; i++) {
        int r = supply.order[i];
        const Function *fn = program->routines.at[r].fn;
        for (const Node *node = fn->nodes; node < fn->nodes + fn->node_count; node++)
            add_node(arena, &supply, (Reference){r, node});
    }
    return supply;
}

Suppliers suppliers_of(const Supply *supply, Reference value)
{
    const Routine *routine = &supply->program->routines.at[value.routine];
    const Node *node = value.node;
    if (node->op == OP_PARAMETER && node->number >= 0 && node->number < INT16_MAX) {
        References calls = supply->calls[value.routine];
        return (Suppliers){calls.at, calls.count, (int)node->number + 1, NULL};
    }
    if (node->op == OP_CALL && routine->callees[node->number] >= 0) {
        References returns = supply->returns[routine->callees[node->number]];
        return (Suppliers){returns.at, returns.count, 0, NULL};
    }
    if (node->op == OP_LOAD)
        node = node_operand(routine->fn, node, 0);
    const Cell *cell = op_is_place(node->op) ? place_cell(supply, value.routine, node) : NULL;
    return cell ? (Suppliers){cell->stores.at, cell->stores.count, 1, cell} : (Suppliers){0};
}

Reference supplied_value(const Supply *supply, const Suppliers *suppliers, int index)
{
    Reference statement = suppliers->at[index];
    const Function *fn = reference_function(supply, statement);
    bool has_it = suppliers->operand < statement.node->operand_count;
    return (Reference){statement.routine,
                       has_it ? node_operand(fn, statement.node, suppliers->operand) : NULL};
}
