#include "features/overlap.h"

/* The pointer or the variable from which a pointer was loaded, or NULL. */
static const Atom *holder_of(const Atom *base)
{
    const Term *term = base->kind == ATOM_LOAD ? address_base(base->operands[0]) : NULL;
    return term ? term->factors[0] : NULL;
}

static bool is_container_field(const Atom *atom)
{
    return atom->kind == ATOM_LOAD && atom->node->op == OP_FIELD && atom->node->flags & NODE_SYSTEM;
}

/* Nothing else in the function leads to it. */
static bool is_private(const FunctionAnalysis *analysis, const Atom *base)
{
    if (is_container_field(base) && holder_of(base))
        return holder_of(base)->kind == ATOM_ADDRESS && holder_of(base)->node->op == OP_LOCAL;
    if (base->kind == ATOM_PARAMETER)
        return base->number < analysis->fn->parameter_count &&
               analysis->fn->parameters[base->number].is_restrict;
    return base->kind == ATOM_ADDRESS
               ? base->node->op == OP_LOCAL
               : base->node && base->node->op == OP_CALL && base->node->flags & NODE_MALLOC;
}

bool accesses_may_overlap(const FunctionAnalysis *analysis, const MemoryAccess *a,
                          const MemoryAccess *b)
{
    bool types_mix =
        a->bytes == 1 || b->bytes == 1 ||
        (a->bytes == b->bytes && (a->place->type == TY_REAL) == (b->place->type == TY_REAL));
    return a->base && b->base && a->base->hash != b->base->hash && types_mix &&
           (a->base->kind != ATOM_ADDRESS || b->base->kind != ATOM_ADDRESS) &&
           !unit_is_fortran(&analysis->whole->program->units.at[analysis->routine->unit]) &&
           !is_private(analysis, a->base) && !is_private(analysis, b->base);
}

const char *access_array_name(const MemoryAccess *access)
{
    const Atom *base = access->base;
    while (base && base->node && (is_container_field(base) || !base->node->name))
        base = holder_of(base);
    return base && base->node ? base->node->name : NULL;
}
