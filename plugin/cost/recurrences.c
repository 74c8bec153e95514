#include "cost/recurrences.h"

#include "base/text.h"
#include "cost/slices.h"
#include "ir/values.h"

#include <math.h>

#define MOST_MEASURES 16 /* tests of one function that are tried as its base case */
#define USUAL_PART 4

/* The most calls on one path through the function; one in a loop counts as two. */
static int calls_on_path(const Sizer *sizer, Calls calls)
{
    const CfgInfo *cfg = sizer->cfg;
    Arena scratch = {0};
    int *most = NEW(&scratch, int, cfg->graph.node_count);
    for (int c = 0; c < calls.count; c++)
        most[calls.at[c]->block] += cfg->loops.of[calls.at[c]->block] >= 0 ? 2 : 1;
    for (int i = 0; i < cfg->search.count; i++) {
        int b = cfg->search.postorder[i], after = 0;
        FOR_OUT (e, &cfg->graph, b) {
            int to = cfg->graph.edges[e].to;
            after = cfg->search.post[to] < i && most[to] > after ? most[to] : after;
        }
        most[b] += after;
    }
    int count = most[0];
    arena_free(&scratch);
    return count;
}

/* How much an expression rises with an atom, through divisions by constants. */
static double slope(const Expression *a, const Atom *atom, bool *is_linear)
{
    double sum = 0;
    for (const Term *term = a->terms; term < a->terms + a->count; term++) {
        const Atom *own = term->factors[0];
        bool divides = own->kind == ATOM_OPERATION && (own->op == OP_DIV || own->op == OP_SHR) &&
                       own->operands[1]->count == 0 && own->operands[1]->constant > 0;
        double by = divides ? (double)own->operands[1]->constant : 1;
        if (term->degree == 1 && divides)
            sum += (double)term->coefficient * slope(own->operands[0], atom, is_linear) /
                   (own->op == OP_SHR ? exp2(by) : by);
        else if (term->degree == 1 && own->hash == atom->hash)
            sum += (double)term->coefficient;
        else
            *is_linear &= term->degree == 1 && own->kind == ATOM_PARAMETER;
    }
    return sum;
}

typedef enum {
    DESCENT_NONE,
    DESCENT_DIVIDES,
    DESCENT_SPLITS, /* at a point that is worked out, and is supposed to be the middle */
    DESCENT_STEPS,
} DescentKind;

typedef struct {
    DescentKind kind;
    double ratio; /* of the measure that a call passes on */
    bool rises;   /* the measure is to be negated */
} Descent;

static Descent descent_of(const Sizer *sizer, const Expression *measure, const Node *call)
{
    const Expression *next =
        expression_unwrap(sizer->arena, evolution_translate(sizer->evolution, call, measure));
    if (!next)
        return (Descent){0};
    if (expressions_alike(next, measure))
        return (Descent){next->constant == measure->constant ? DESCENT_NONE : DESCENT_STEPS, 1,
                         next->constant > measure->constant};
    const Atom *only = expression_base(next);
    if (only && only->kind == ATOM_OPERATION && only->op == OP_REM)
        return (Descent){DESCENT_DIVIDES, 0.5, false};
    bool is_linear = true;
    double ratio =
        slope(next, measure->terms->factors[0], &is_linear) / (double)measure->terms->coefficient;
    if (is_linear)
        return (Descent){ratio > 0 && ratio < 1 ? DESCENT_DIVIDES : DESCENT_NONE, ratio, false};
    return (Descent){DESCENT_SPLITS, 0.5, false};
}

static Visit finds_other_than_count(void *context, const Atom *atom)
{
    (void)context;
    return atom->kind == ATOM_PARAMETER || (atom->kind == ATOM_LOAD && atom_is_input(atom))
               ? VISIT_NEXT
               : VISIT_STOP;
}

/* The two sides of a test of the function's inputs, as their difference; or NULL. */
static const Expression *measure_of(const Sizer *sizer, int block)
{
    const Atom *test = sizer->cfg->loops.of[block] < 0
                           ? expression_base(expression_unwrap(
                                 sizer->arena, sizer->analysis->tests.at[block].exact))
                           : NULL;
    if (!test || test->kind != ATOM_OPERATION || !op_is_comparison(test->op) ||
        expression_visit(test->operands[0], finds_other_than_count, NULL))
        return NULL;
    const Expression *difference = test->operands[0];
    bool is_pointer =
        difference->count == 1 && type_is_pointer(difference->terms->factors[0]->node->type);
    return is_pointer ? NULL : difference;
}

static Visit finds_element(void *context, const Atom *atom)
{
    (void)context;
    return atom->kind == ATOM_LOAD && atom->operands[0]->count > 1 ? VISIT_STOP : VISIT_NEXT;
}

/* With the later parameter positive, as in `high - low`. */
static const Expression *oriented(const Sizer *sizer, const Expression *measure)
{
    const Term *last = measure->terms;
    for (const Term *term = measure->terms; term < measure->terms + measure->count; term++)
        last = term->factors[0]->number > last->factors[0]->number ? term : last;
    return expression_scale(sizer->arena, measure, last->coefficient < 0 ? -1 : 1);
}

/* Splits a term into the power of the measure and the rest. A size of the function's own making is
 * supposed to be a part of the measure. */
static double power_in(const Sizer *sizer, const Monomial *term, Polynomial size, Monomial *rest)
{
    double power = 0;
    *rest = (Monomial){.coefficient = term->coefficient, .steps = term->steps};
    FOR_FACTORS (factor, term) {
        const Extent *extent = factor->extent;
        bool is_part = polynomial_mentions(size, extent) || (factor->flags & FACTOR_SPENT) ||
                       extent->routine != sizer->routine;
        for (int i = 0; extent->kind == EXTENT_VALUE && i < extent->of->count; i++)
            is_part |= extent->of->count > 1 || !atom_is_input(extent->of->terms[i].factors[0]);
        if (is_part)
            power += factor->power;
        else
            rest->factors[rest->count++] = *factor;
    }
    return power;
}

static Polynomial by_master_theorem(const Sizer *sizer, Polynomial body, Polynomial size,
                                    double critical)
{
    Arena *arena = sizer->arena;
    Polynomial cost = {.is_cut = body.is_cut};
    FOR_TERMS (term, body) {
        Monomial rest;
        double power = power_in(sizer, term, size, &rest);
        Factor solved = {NULL, (float)fmax(power, critical), fabs(power - critical) < 1e-3, 0};
        if (power > 0)
            solved.logarithms += monomial_order(term).logarithms - monomial_order(&rest).logarithms;
        cost = polynomial_add(arena, cost, 1,
                              polynomial_multiply(arena, polynomial_raise(arena, size, &solved),
                                                  (Polynomial){&rest, 1, false}));
    }
    return cost;
}

/* Each of `count` calls runs the body. What a call uses up, or finds at its own node, is added. */
static Polynomial for_each_call(const Sizer *sizer, Polynomial body, Polynomial count,
                                const Atom *node)
{
    Arena *arena = sizer->arena;
    Polynomial cost = {.is_cut = body.is_cut};
    const Extent *whole = polynomial_extent(count);
    FOR_TERMS (term, body) {
        Monomial rest = {.coefficient = term->coefficient, .steps = term->steps};
        FOR_FACTORS (factor, term) {
            const Extent *extent = factor->extent;
            const Atom *root =
                extent->of && extent->of->count ? extent->of->terms->factors[0] : NULL;
            for (int depth = 0;
                 root && root->kind == ATOM_LOAD && root->operands[0]->count && depth < VALUE_DEPTH;
                 depth++)
                root = root->operands[0]->terms->factors[0];
            bool is_whole = whole && extent->hash == whole->hash && whole->kind != EXTENT_TREE;
            if (!is_whole && ((factor->flags & FACTOR_SPENT) ||
                              (node && root && (root->hash == node->hash || !atom_is_input(root)))))
                rest.coefficient *= USUAL_PART;
            else
                rest.factors[rest.count++] = *factor;
        }
        cost = polynomial_add(arena, cost, 1,
                              polynomial_multiply(arena, count, (Polynomial){&rest, 1, false}));
    }
    return cost;
}

static Recursion by_measure(const Sizer *sizer, Calls calls, Polynomial body,
                            const Expression *measure)
{
    Descent worst = {0};
    for (int c = 0; c < calls.count; c++) {
        Descent own = descent_of(sizer, measure, calls.at[c]);
        if (!own.kind)
            return (Recursion){.bound = BOUND_UNKNOWN};
        worst = own.kind > worst.kind || (own.kind == worst.kind && own.ratio > worst.ratio)
                    ? own
                    : worst;
    }
    int branches = calls_on_path(sizer, calls);
    Polynomial size =
        extent_of_value(sizer, expression_scale(sizer->arena, measure, worst.rises ? -1 : 1));
    if (polynomial_is_constant(size) ||
        (worst.kind == DESCENT_SPLITS && measure->count < 2 && calls.count < 2))
        return (Recursion){.bound = BOUND_UNKNOWN};
    if (worst.kind == DESCENT_STEPS)
        return branches > 1
                   ? (Recursion){BOUND_EXPONENTIAL, body, size}
                   : (Recursion){BOUND_KNOWN, for_each_call(sizer, body, size, NULL), size};
    size = polynomial_of_term(sizer->arena, polynomial_leader(size));
    double critical = log(branches) / -log(worst.ratio);
    return (Recursion){BOUND_KNOWN, by_master_theorem(sizer, body, size, critical),
                       polynomial_logarithm(sizer->arena, size)};
}

typedef enum {
    LEADS_NOWHERE,
    LEADS_ITSELF,
    LEADS_ALONG, /* a string */
    LEADS_DOWN,
} Lead;

/* How an argument is got from a parameter. Sets `link` to the field that it is loaded from. */
static Lead lead_of(const Sizer *sizer, const Node *argument, const Node *parameter,
                    const Node **link)
{
    Slice slice = slice_of(sizer->cfg, argument, -1, THROUGH_LOADS | THROUGH_CALLS);
    bool is_from = slice_has(&slice, parameter), loads = false, adds = false;
    FOR_SLICE (node, slice) {
        loads |= (node->op == OP_LOAD || node->op == OP_CALL) && node->type == TY_POINTER;
        adds |= node->op == OP_ADD && node->type == TY_POINTER;
        if (node->op == OP_FIELD && node->type == TY_POINTER && !*link)
            *link = node;
    }
    return !is_from ? LEADS_NOWHERE : loads ? LEADS_DOWN : adds ? LEADS_ALONG : LEADS_ITSELF;
}

static Recursion by_pointer(const Sizer *sizer, Calls calls, bool is_mutual, Polynomial body,
                            const Node *parameter)
{
    const Node *first = NULL;
    Lead least = LEADS_DOWN;
    bool has_links = false;
    for (int c = 0; c < calls.count; c++) {
        const Node *link = NULL, *call = calls.at[c];
        Lead best = LEADS_NOWHERE;
        for (int i = 1; i < call->operand_count; i++) {
            Lead own = is_mutual || i == parameter->number + 1
                           ? lead_of(sizer, node_operand(sizer->fn, call, i), parameter, &link)
                           : LEADS_NOWHERE;
            best = own > best ? own : best;
        }
        least = best < least ? best : least;
        has_links |= first && link && first->number != link->number;
        first = first ? first : link;
    }
    int branches = calls_on_path(sizer, calls);
    if (least < (is_mutual ? LEADS_DOWN : LEADS_ALONG) || (least == LEADS_ALONG && branches > 1))
        return (Recursion){.bound = BOUND_UNKNOWN};
    Extent walked = {least == LEADS_ALONG                     ? EXTENT_STRING
                     : has_links || branches > 1 || is_mutual ? EXTENT_TREE
                                                              : EXTENT_LIST,
                     .of = evolution_value(sizer->evolution, parameter)};
    if (first)
        walked.link = place_location(sizer->evolution->all->flow, sizer->routine, first);
    Polynomial count = extent_make(sizer, walked);
    if (has_links && branches == 1)
        count = polynomial_logarithm(sizer->arena, count);
    return (Recursion){BOUND_KNOWN, for_each_call(sizer, body, count, expression_base(walked.of)),
                       count};
}

Recursion recursion_solve(const Sizer *sizer, Calls calls, bool is_mutual, Polynomial body)
{
    const Function *fn = sizer->fn;
    Recursion found = {.bound = BOUND_UNKNOWN};
    for (const Node *node = fn->nodes + statement_count(fn);
         node < fn->nodes + fn->node_count && found.bound == BOUND_UNKNOWN; node++)
        if (node->op == OP_PARAMETER && node->type == TY_POINTER)
            found = by_pointer(sizer, calls, is_mutual, body, node);
    /* A count says more than a pointer that moves with it, but not than a tree. */
    const Extent *walked = polynomial_extent(found.calls);
    if (is_mutual || (found.bound == BOUND_KNOWN && !(walked && walked->kind == EXTENT_STRING)))
        return found.bound == BOUND_UNKNOWN ? (Recursion){BOUND_UNKNOWN, body, {0}} : found;
    /* A test of a table's element is no measure, and may spare any call, as a memo does. */
    bool has_memo = false;
    for (int b = 0, tried = 0; b < fn->cfg.node_count && tried < MOST_MEASURES; b++) {
        const Expression *measure = measure_of(sizer, b);
        tried += measure != NULL;
        if (expression_visit(measure, finds_element, NULL)) {
            has_memo = true;
            continue;
        }
        Recursion own = measure ? by_measure(sizer, calls, body, oriented(sizer, measure))
                                : (Recursion){.bound = BOUND_UNKNOWN};
        if (own.bound == BOUND_KNOWN)
            return own;
        found = own.bound == BOUND_EXPONENTIAL ? own : found;
    }
    return found.bound == BOUND_UNKNOWN || (has_memo && found.bound == BOUND_EXPONENTIAL)
               ? (Recursion){BOUND_UNKNOWN, body, {0}}
               : found;
}
