#include "features/overlap.h"

#include "base/text.h"

#define MOST_HEADER_LINES 64

/* Whether a word of the parameter's declaration holds "restrict", as __restrict__ and most macros
 * for it do. */
static bool is_restrict(SourceText *text, const FunctionAnalysis *analysis, const char *name)
{
    const Unit *unit = &analysis->whole->program->units.at[analysis->routine->unit];
    const Function *fn = analysis->fn;
    bool named = false, qualified = false, in_comment = false;
    for (int line = fn->line; name && line < fn->line + MOST_HEADER_LINES; line++) {
        const char *at = source_line(text, unit, (Location){fn->files[0], line});
        for (size_t length; *at && (in_comment || !text_starts(at, "//"));
             at += length ? length : 1) {
            length = source_word_length(at);
            in_comment = in_comment ? !text_starts(at, "*/") : text_starts(at, "/*");
            if (in_comment)
                continue;
            if (*at == '{')
                return false;
            if (*at == ',')
                named = qualified = false;
            const char *word = arena_printf(text->arena, "%.*s", (int)length, at);
            named |= text_equal(word, name);
            qualified |= strcasestr(word, "restrict") != NULL;
            if (named && qualified)
                return true;
        }
    }
    return false;
}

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
static bool is_private(SourceText *text, const FunctionAnalysis *analysis, const Atom *base)
{
    if (is_container_field(base) && holder_of(base))
        return holder_of(base)->kind == ATOM_ADDRESS && holder_of(base)->node->op == OP_LOCAL;
    if (base->kind == ATOM_PARAMETER)
        return is_restrict(text, analysis, base->node->name);
    return base->kind == ATOM_ADDRESS
               ? base->node->op == OP_LOCAL
               : base->node && base->node->op == OP_CALL && base->node->flags & NODE_MALLOC;
}

bool accesses_may_overlap(SourceText *text, const FunctionAnalysis *analysis, const MemoryAccess *a,
                          const MemoryAccess *b)
{
    bool types_mix =
        a->bytes == 1 || b->bytes == 1 ||
        (a->bytes == b->bytes && (a->place->type == TY_REAL) == (b->place->type == TY_REAL));
    return a->base && b->base && a->base->hash != b->base->hash && types_mix &&
           (a->base->kind != ATOM_ADDRESS || b->base->kind != ATOM_ADDRESS) &&
           !unit_is_fortran(&analysis->whole->program->units.at[analysis->routine->unit]) &&
           !is_private(text, analysis, a->base) && !is_private(text, analysis, b->base);
}

const char *access_array_name(const MemoryAccess *access)
{
    const Atom *base = access->base;
    while (base && base->node && (is_container_field(base) || !base->node->name))
        base = holder_of(base);
    return base && base->node ? base->node->name : NULL;
}
