/* Puts the sizes in a callee's cost in its caller's terms. */
#include "cost/extents.h"

Polynomial extent_translate(const Sizer *sizer, const Node *call, int callee, const Extent *extent)
{
    if (extent->routine != callee || !extent->of)
        return (Polynomial){0};
    Extent own = *extent;
    own.of = evolution_translate(sizer->evolution, call, expression_timeless(sizer->arena, own.of));
    return own.of ? extent_make(sizer, own) : (Polynomial){0};
}

Polynomial polynomial_translate(const Sizer *sizer, const Node *call, int callee, Polynomial a)
{
    if (polynomial_is_constant(a))
        return a;
    Arena *arena = sizer->arena;
    struct {
        uint64_t hash;
        Polynomial size;
    } done[MOST_MONOMIALS * MOST_EXTENTS];
    int count = 0;
    Polynomial result = {.is_cut = a.is_cut};
    FOR_TERMS (term, a) {
        Monomial kept = {.coefficient = term->coefficient, .steps = term->steps};
        Polynomial product = {&(Monomial){.coefficient = 1}, 1, false};
        FOR_FACTORS (factor, term) {
            int i = 0;
            while (i < count && done[i].hash != factor->extent->hash)
                i++;
            if (i == count) {
                done[count].hash = factor->extent->hash;
                done[count++].size = extent_translate(sizer, call, callee, factor->extent);
            }
            Factor called = *factor;
            called.flags |= factor->extent->kind == EXTENT_VALUE ? FACTOR_NUMBER : 0;
            called.flags |= FACTOR_CALLED | (done[i].size.count ? 0 : FACTOR_SPENT);
            if (done[i].size.count)
                product = polynomial_multiply(arena, product,
                                              polynomial_raise(arena, done[i].size, &called));
            else
                kept.factors[kept.count++] = called;
        }
        result = polynomial_add(arena, result, 1,
                                polynomial_multiply(arena, product, (Polynomial){&kept, 1, false}));
    }
    return result;
}
