#include "analysis/receivers.h"

#include "base/text.h"
#include "ir/values.h"

#include <ctype.h>
#include <stdlib.h>

#define TABLE "_ZTV"

/* "Doc" for _ZTV3Doc or _ZTVN3xml3DocE. NULL for a template, or any other symbol. */
static const char *class_of(Arena *arena, const char *symbol)
{
    const char *name = NULL;
    if (!text_starts(symbol, TABLE))
        return NULL;
    char *at = (char *)symbol + strlen(TABLE);
    bool is_nested = *at == 'N';
    for (at += is_nested; isdigit((unsigned char)*at); at += strlen(name)) {
        unsigned long length = strtoul(at, &at, 10);
        name = arena_printf(arena, "%.*s", (int)strnlen(at, length), at);
    }
    return text_equal(at, is_nested ? "E" : "") ? name : NULL;
}

ClassTables class_tables_find(Arena *arena, const Program *program)
{
    ClassTables classes = {0};
    for (const Unit *unit = program->units.at; unit < program->units.at + program->units.count;
         unit++) {
        for (int v = 0; v < unit->variables.count; v++) {
            const char *table = unit->variables.at[v].symbol, *name = class_of(arena, table);
            int *number = name ? map_slot(arena, &classes.numbers, name, 0) : NULL;
            if (number && *number < 0) {
                *number = classes.tables.count;
                PUSH(arena, classes.tables, table);
            } else if (number && !text_equal(classes.tables.at[*number], table)) {
                classes.tables.at[*number] = NULL;
            }
        }
    }
    return classes;
}

/* A base is a field without a name. One at the start shares the slots of its derived class. */
static const char *derived_class(const Function *fn, const Node *call)
{
    const Node *object =
        call->operand_count > 1 ? value_origin(fn, node_operand(fn, call, 1)) : call;
    const char *name = NULL;
    if (object->op != OP_ADDRESS)
        return NULL;
    const Node *place = node_operand(fn, object, 0);
    for (int depth = 0;
         depth < VALUE_DEPTH && place->op == OP_FIELD && !place->name && place->number == 0;
         depth++, place = node_operand(fn, place, 0))
        name = place->key;
    return name;
}

Ints virtual_targets(PointerTracer *tracer, const ClassTables *classes, const Function *fn,
                     const Node *call, const char *slot)
{
    const char *name = derived_class(fn, call);
    int number = name ? map_find(&classes->numbers, name, 0) : -1;
    Ints all = trace_slot(tracer, slot).routines;
    if (number < 0 || !classes->tables.at[number])
        return all;
    const char *own_slot =
        arena_printf(tracer->arena, "%s%s", classes->tables.at[number], slot + strcspn(slot, "#"));
    Ints own = trace_slot(tracer, own_slot).routines;
    /* The name may be that of another class, which no unit holds a table of. */
    for (int i = 0; own.count && i < all.count; i++)
        if (all.at[i] == own.at[0])
            return own;
    return all;
}
