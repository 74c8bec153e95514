#include "analysis/call_sizes.h"

#define FORTRAN_INTEGER_BITS 32

const LibraryCost *call_row(const Evolution *evolution, const Node *call)
{
    const char *symbol = call_symbol(evolution->fn, call);
    return symbol ? &library_find(evolution->all->library, symbol)->cost : NULL;
}

const Expression *call_size(const Evolution *evolution, const Node *call, int which)
{
    if (which >= 2 && !evolution->all->library->stated.count)
        return NULL;
    int callee = evolution_routine(evolution)->callees[call->number];
    if (callee >= 0 && evolution->all->routines[callee].fn->linkage != LINK_EXTERNAL)
        return NULL;
    const LibraryCost *row = call_row(evolution, call);
    for (; row && which >= 2; which -= 2)
        row = row->next;
    int argument = !row || row->size == SIZE_FORMATTED ? 0 : which ? row->other : row->argument;
    if (!argument || argument >= call->operand_count)
        return NULL;
    const Node *value = node_operand(evolution->fn, call, argument);
    if (type_is_integer(value->type))
        return evolution_value(evolution, value);
    /* Fortran passes a number by its address. */
    const Unit *unit = &evolution->all->flow->program->units.at[evolution_routine(evolution)->unit];
    if (!unit_is_fortran(unit) || !evolution->all->library->stated.count ||
        row->size == SIZE_LENGTH)
        return NULL;
    const Node *place = value->op == OP_ADDRESS ? node_operand(evolution->fn, value, 0) : NULL;
    if (place ? !type_is_integer(place->type) : value->op != OP_PARAMETER)
        return NULL;
    Access access = {evolution_value(evolution, value),
                     place ? place_location(evolution->all->flow, evolution->routine, place) : NULL,
                     place ? node_integer_type(place) : signed_type(FORTRAN_INTEGER_BITS),
                     evolution->fn, place ? place : value};
    return memory_read(evolution, &access, call->block, (int)(call - evolution->fn->nodes));
}
