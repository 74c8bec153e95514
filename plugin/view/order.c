#include "view/order.h"

#include "base/file.h"
#include "base/text.h"
#include "cost/trips.h"
#include "view/formula.h"

#include <math.h>
#include <stdlib.h>

#define MOST_ORDER_TERMS 3

typedef struct {
    Arena *arena;
    const ProgramProfile *program;
    bool is_order; /* in which the passes that a loop has made so far are as good as all of them */
} Writer;

static bool reads_library_field(const Expression *a)
{
    for (int i = 0; i < a->count; i++) {
        const Atom *atom = a->terms[i].factors[0];
        const Node *node = atom->node;
        const Expression *address = atom->kind == ATOM_LOAD ? atom->operands[0] : NULL;
        if (address && !node->name && reads_library_field(address))
            return true;
        if (node && node->name &&
            (text_starts(node->name, "_M_") || text_starts(node->name, "__for_")))
            return true;
    }
    return false;
}

/* The variable of a range-based `for` that refers to the object around an address, or NULL. */
static const char *reference_to(Arena *arena, const FunctionAnalysis *analysis,
                                const Expression *address)
{
    const Function *fn = analysis->fn;
    for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++)
        if (node->op == OP_CALL && node->name && type_is_pointer(node->type) &&
            expressions_alike(
                address, expression_timeless(arena, evolution_value(analysis->evolution, node))))
            return node->name;
    return NULL;
}

/* The object at an address, as the routine itself spells it if it does. */
static const char *object_text(const Writer *writer, const Extent *extent, bool *is_pointer)
{
    Arena *arena = writer->arena;
    const FunctionAnalysis *analysis = &writer->program->analysis->functions[extent->routine];
    const Function *fn = analysis->fn;
    const Expression *address = expression_timeless(arena, extent->of);
    const Atom *base = expression_base(address);
    const char *element =
        reads_library_field(address) ? reference_to(arena, analysis, address) : NULL;
    if (element)
        return extent->member ? arena_printf(arena, "%s.%s", element, extent->member) : element;
    bool is_whole = base && address->constant == 0 && !extent->member;
    for (const Node *node = fn->nodes + statement_count(fn);
         !is_whole && node < fn->nodes + fn->node_count; node++) {
        const Node *place = node->op == OP_ADDRESS ? node_operand(fn, node, 0) : NULL;
        if (place && place->op == OP_FIELD && place->name &&
            (!extent->member || text_equal(place->name, extent->member)) &&
            expressions_equal(
                address, expression_timeless(arena, evolution_value(analysis->evolution, node))))
            return atom_text(arena,
                             &(Atom){ATOM_LOAD, .operands = {address}, .fn = fn, .node = place});
    }
    if (reads_library_field(address))
        return extent->member ? extent->member : "element";
    const char *text = base ? atom_text(arena, base) : formula_text(arena, address);
    bool is_variable = *text == '&';
    if (extent->member)
        return arena_printf(arena, "%s%s%s", text + is_variable, is_variable ? "." : "->",
                            extent->member);
    if (!is_whole)
        return arena_printf(arena, "(%s)", formula_text(arena, address));
    *is_pointer = text_equal(text, "this");
    return text + is_variable;
}

static const char *size_text(const Writer *writer, const Extent *extent)
{
    Arena *arena = writer->arena;
    const FunctionAnalysis *analysis = &writer->program->analysis->functions[extent->routine];
    const Atom *base = extent->of && extent->of->constant == 0 ? expression_base(extent->of) : NULL;
    bool is_pointer = false;
    if (!extent->of) {
        Location place = loop_location(&analysis->cfg, extent->loop);
        return arena_printf(arena, "%s(%s:%d)", extent->kind == EXTENT_COUNTER ? "pass" : "passes",
                            path_base(place.file), place.line);
    }
    if (extent->kind == EXTENT_VALUE)
        return base ? atom_text(arena, base)
                    : arena_printf(arena, "(%s)", formula_text(arena, extent->of));
    if (extent->kind == EXTENT_RANGE)
        return arena_printf(arena, "distance(%s)", object_text(writer, extent, &is_pointer));
    if (extent->kind == EXTENT_CONTAINER) {
        const char *object = object_text(writer, extent, &is_pointer);
        return arena_printf(arena, "%s%ssize()", object, is_pointer ? "->" : ".");
    }
    const char *start = formula_text(arena, extent->of);
    if (expression_base(extent->of) && !base)
        start = object_text(writer, extent, &is_pointer);
    return arena_printf(arena, "%s(%s)", extent->kind == EXTENT_TREE ? "nodes" : "len",
                        start + (*start == '&'));
}

/* Fortran passes everything by address, and does not write that. */
static const char *without_stars(Arena *arena, const char *text)
{
    char *plain = NEW(arena, char, strlen(text) + 1), *end = plain;
    for (const char *at = text; *at; at++)
        if (*at != '*' || (at > text && !strchr("( *", at[-1])))
            *end++ = *at;
    return plain;
}

const char *extent_text(Arena *arena, const ProgramProfile *program, const Extent *extent)
{
    const char *text = size_text(&(Writer){arena, program, false}, extent);
    if (unit_is_fortran(&program->code->units.at[program->routines.at[extent->routine].unit]))
        text = without_stars(arena, text);
    return extent->is_total ? arena_printf(arena, "sum(%s)", text) : text;
}

static const char *product_text(const Writer *writer, const Monomial *term)
{
    Arena *arena = writer->arena;
    const char *text = "", *tail = "";
    FOR_FACTORS (factor, term) {
        Extent extent = *factor->extent;
        if (writer->is_order && extent.kind == EXTENT_COUNTER)
            extent.kind = EXTENT_PASSES;
        const char *size = extent_text(arena, writer->program, &extent);
        size = *size == '*' && term->count + factor->power > 2 ? arena_printf(arena, "(%s)", size)
                                                               : size;
        float power = fabsf(factor->power);
        const char *raised = power == 1 ? size : arena_printf(arena, "%s^%.3g", size, power);
        if (factor->power > 0)
            text = arena_printf(arena, "%s%s%s", text, *text ? "*" : "", raised);
        if (factor->power < 0)
            tail = arena_printf(arena, "/%s%s", raised, tail);
        if (factor->logarithms)
            tail = arena_printf(
                arena, "%s log%s %s", tail,
                factor->logarithms > 1 ? arena_printf(arena, "^%d", factor->logarithms) : "", size);
    }
    return !*text && *tail == ' ' ? tail + 1
                                  : arena_printf(arena, "%s%s", *text ? text : "1", tail);
}

static bool is_outgrown(Polynomial a, const Monomial *term)
{
    FOR_TERMS (other, a)
        if (other != term && other->coefficient > 0 && monomial_covers(other, term))
            return true;
    return false;
}

const char *order_text(Arena *arena, const ProgramProfile *program, Polynomial a)
{
    Strings parts = {0};
    FOR_TERMS (term, a) {
        if (term->coefficient <= 0 || is_outgrown(a, term) ||
            monomial_order(term).degree < polynomial_order(a).degree)
            continue;
        const char *text = product_text(&(Writer){arena, program, true}, term);
        bool is_listed = text_find(text, parts.at, parts.count) >= 0;
        for (int i = 0; i < parts.count; i++)
            is_listed |= text_equal(text, arena_printf(arena, "sum(%s)", parts.at[i]));
        if (parts.count <= MOST_ORDER_TERMS && !is_listed)
            PUSH(arena, parts, parts.count == MOST_ORDER_TERMS ? "..." : text);
    }
    return parts.count ? text_join(arena, parts.at, parts.count, " + ") : "1";
}

const char *polynomial_text(Arena *arena, const ProgramProfile *program, Polynomial a)
{
    if (a.is_cut)
        return arena_printf(arena, "O(%s)", order_text(arena, program, a));
    const char *text = "";
    FOR_TERMS (term, a) {
        double amount = fabs(term->coefficient);
        const char *number =
            arena_printf(arena, amount >= 100 && amount < 1e9 ? "%.0f" : "%.3g", amount);
        const char *product = product_text(&(Writer){arena, program, false}, term);
        if (term->count && !text_equal(number, "1"))
            product = arena_printf(arena, "%s%s%s", number, text_starts(product, "log") ? " " : "*",
                                   product);
        const char *sign = term->coefficient < 0 ? (*text ? " - " : "-") : (*text ? " + " : "");
        text = arena_printf(arena, "%s%s%s", text, sign, term->count ? product : number);
    }
    return *text ? text : "0";
}

const char *growth_order_text(Arena *arena, const ProgramProfile *program, const Growth *growth)
{
    if (growth->bound == BOUND_EXPONENTIAL)
        return "exponential";
    const char *order = order_text(arena, program, growth->cost);
    if (growth->bound == BOUND_KNOWN)
        return order;
    return polynomial_is_constant(growth->cost) ? "unknown"
                                                : arena_printf(arena, "%s + unknown", order);
}

json_t *degree_value(Bound bound, Order order)
{
    double degree = round(order.degree * 100) / 100;
    if (bound != BOUND_KNOWN)
        return json_null();
    return degree == floor(degree) && fabs(degree) < INT32_MAX ? json_integer((json_int_t)degree)
                                                               : json_real(degree);
}

json_t *loop_formulas(Arena *arena, const ProgramProfile *program, const Growth *growths,
                      int routine, int loop)
{
    const LoopGrowth *own = growths[routine].loops ? &growths[routine].loops[loop] : NULL;
    const char *trips =
        formula_text(arena, loop_formula(&program->analysis->functions[routine].tests, loop));
    const Extent *walked = own ? polynomial_extent(own->trips) : NULL;
    if (own && (!trips || strstr(trips, "_M_")))
        trips = walked && walked->kind == EXTENT_PASSES
                    ? NULL
                    : polynomial_text(arena, program, own->trips);
    return json_pack(
        "{so so}", "trips", json_text(trips), "order",
        json_text(own && own->cost.count ? order_text(arena, program, own->cost) : NULL));
}
