#include "view/formula.h"

#include "analysis/evolution.h"
#include "base/text.h"
#include "ir/values.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    bool is_numbered;
} Writer;

const char *wide_text(Arena *arena, Wide value)
{
    Wide magnitude = value < 0 ? -value : value;
    return magnitude > UINT64_MAX
               ? arena_printf(arena, "%.6g", (double)value)
               : arena_printf(arena, "%s%" PRIu64, value < 0 ? "-" : "", (uint64_t)magnitude);
}

const char *statement_name(Arena *arena, const Function *fn, const Node *node)
{
    return arena_printf(arena, "%s_%d", node->name ? node->name : "", (int)(node - fn->nodes) + 1);
}

static const char *sum_text(const Writer *writer, const Expression *a);
static const char *factor_text(const Writer *writer, const Atom *atom, bool is_nested);

/* In brackets unless it is one name or number. */
static const char *operand_text(const Writer *writer, const Expression *a)
{
    if (expression_base(a) && a->constant == 0)
        return factor_text(writer, expression_base(a), true);
    return a->count ? arena_printf(writer->arena, "(%s)", sum_text(writer, a))
                    : sum_text(writer, a);
}

static const char *value_text(const Writer *writer, const Atom *atom)
{
    const Node *node = atom->node;
    if (node->op == OP_STRING)
        return "\"...\"";
    if (node->op == OP_FIELD && atom->kind == ATOM_VALUE)
        return arena_printf(writer->arena, "offsetof(%s)", node->name ? node->name : "?");
    /* Where a function builds an object that it returns, the source's name is lost. */
    if (node->op == OP_UNKNOWN && type_is_pointer(node->type))
        return "result";
    if (node->block < 0)
        return node->name ? node->name : "unnamed";
    if (node->name && !writer->is_numbered)
        return node->name;
    const Node *callee = node->op == OP_CALL ? node_operand(atom->fn, node, 0) : NULL;
    const Node *place = node->op == OP_LOAD ? node_operand(atom->fn, node, 0) : NULL;
    if (!writer->is_numbered && callee && callee->op == OP_FUNCTION && callee->name)
        return arena_printf(writer->arena, "%s()", callee->name);
    return !writer->is_numbered && place && place->name
               ? place->name
               : statement_name(writer->arena, atom->fn, node);
}

static const char *load_text(const Writer *writer, const Atom *load)
{
    Arena *arena = writer->arena;
    const Expression *address = load->operands[0];
    const Term *base = address_base(address);
    if (!base)
        return arena_printf(arena, "*%s", operand_text(writer, address));
    const char *fields = "";
    const Node *place = load->node;
    Wide offset = address->constant;
    for (int depth = 0; depth < VALUE_DEPTH && place->op == OP_FIELD; depth++) {
        fields = place->name ? arena_printf(arena, ".%s%s", place->name, fields) : fields;
        offset -= place->number > 0 ? place->number : 0;
        place = node_operand(load->fn, place, 0);
    }
    const Atom *root = base->factors[0];
    bool is_variable = root->kind == ATOM_ADDRESS;
    const char *name = is_variable ? value_text(writer, root) : factor_text(writer, root, true);

    Expression index =
        *expression_add(arena, address, -1, &(Expression){.terms = base, .count = 1});
    index.constant = offset;
    bool is_indexed =
        place->op == OP_ELEMENT || (!*fields && offset) || (index.count && load->node->number >= 0);
    const Expression *scaled = place->size
                                   ? expression_operate(arena, OP_DIV, signed_type(MOST_BITS),
                                                        expression_unwrap(arena, &index),
                                                        expression_constant(arena, place->size))
                                   : NULL;
    if (is_indexed && scaled)
        return arena_printf(arena, "%s[%s]%s", name, sum_text(writer, scaled), fields);
    if (is_variable)
        return arena_printf(arena, "%s%s", name, fields);
    if (text_equal(name, OPENMP_DATA) && (!*fields || !writer->is_numbered))
        return openmp_variable(*fields ? fields + 1 : NULL, address->constant);
    return *fields ? arena_printf(arena, "%s->%s", name, fields + 1)
                   : arena_printf(arena, "*%s", name);
}

/* The terms that are added go on the left, and the others on the right. */
static const char *comparison_text(const Writer *writer, Op op, const Expression *difference)
{
    Arena *arena = writer->arena;
    const Expression *left = expression_constant(arena, 0);
    for (const Term *term = difference->terms; term < difference->terms + difference->count; term++)
        if (term->coefficient > 0)
            left = expression_add(arena, left, 1, &(Expression){.terms = term, .count = 1});
    if (left->count == 0)
        return comparison_text(writer, comparison_swap(op),
                               expression_scale(arena, difference, -1));
    return arena_printf(arena, "%s %s %s", sum_text(writer, left), op_info[op].spelling,
                        sum_text(writer, expression_add(arena, left, -1, difference)));
}

static const char *operation_text(const Writer *writer, const Atom *atom)
{
    const Expression *const *parts = atom->operands;
    if (atom->kind == ATOM_SELECT)
        return arena_printf(writer->arena, "%s ? %s : %s", sum_text(writer, parts[0]),
                            operand_text(writer, parts[1]), operand_text(writer, parts[2]));
    if (op_is_comparison(atom->op))
        return comparison_text(writer, atom->op, parts[0]);
    return arena_printf(writer->arena, atom->op == OP_DIV ? "%s%s%s" : "%s %s %s",
                        operand_text(writer, parts[0]), op_info[atom->op].spelling,
                        operand_text(writer, parts[1]));
}

static const char *factor_text(const Writer *writer, const Atom *atom, bool is_nested)
{
    Arena *arena = writer->arena;
    const Expression *first = atom->operands[0];
    switch (atom->kind) {
    case ATOM_PARAMETER:
        return atom->node->name ? atom->node->name : arena_printf(arena, "arg%d", atom->number);
    case ATOM_ADDRESS:
        return arena_printf(arena, "&%s", value_text(writer, atom));
    case ATOM_LOAD:
        return load_text(writer, atom);
    case ATOM_PHI:
        return atom->recurrence->access.address && !atom->node->name
                   ? load_text(writer,
                               &(Atom){ATOM_LOAD, .operands = {atom->recurrence->access.address},
                                       .fn = atom->fn, .node = atom->node})
                   : value_text(writer, atom);
    case ATOM_LENGTH:
        return arena_printf(arena, "len(%s)", sum_text(writer, first));
    case ATOM_COUNTER:
        return arena_printf(arena, "pass(%d)", atom->block + 1);
    case ATOM_WRAP:
        return arena_printf(arena, "%c%d(%s)", atom->type.behaviour & TYPE_IS_UNSIGNED ? 'u' : 'i',
                            atom->type.bits, sum_text(writer, first));
    case ATOM_LOGARITHM:
        return arena_printf(arena, "log%d(%s)", atom->number, sum_text(writer, first));
    case ATOM_OPERATION:
    case ATOM_SELECT:
        if (op_info[atom->op].kind == CLASS_EXTREME)
            return arena_printf(arena, "%s(%s, %s)", op_info[atom->op].spelling,
                                sum_text(writer, first), sum_text(writer, atom->operands[1]));
        return arena_printf(arena, is_nested ? "(%s)" : "%s", operation_text(writer, atom));
    default:
        return value_text(writer, atom);
    }
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Without its sign. */
static const char *term_text(const Writer *writer, const Term *term, bool is_alone)
{
    Arena *arena = writer->arena;
    Wide magnitude = term->coefficient < 0 ? -term->coefficient : term->coefficient;
    const char *factors[MOST_FACTORS + 1] = {wide_text(arena, magnitude)};
    int first = magnitude != 1, count = first;
    for (int i = 0, power; i < term->degree; i += power) {
        const Atom *atom = term->factors[i];
        for (power = 1; i + power < term->degree && term->factors[i + power]->hash == atom->hash;)
            power++;
        const char *text = factor_text(
            writer, atom, first || term->degree > 1 || !(is_alone || atom->op == OP_DIV));
        factors[count++] = power > 1 ? arena_printf(arena, "%s^%d", text, power) : text;
    }
    qsort(factors + first, count - first, sizeof *factors, by_text);
    return text_join(arena, factors, count, "*");
}

/* What is added comes before what is subtracted, and then the highest power first. */
static const char *sum_text(const Writer *writer, const Expression *a)
{
    Arena *arena = writer->arena;
    const char *parts[MOST_TERMS + 1];
    int count = a->count;
    bool any_added = false;
    for (int i = 0; i < count; i++) {
        const Term *term = &a->terms[i];
        any_added |= term->coefficient > 0;
        parts[i] = arena_printf(
            arena, "%c%d%s", term->coefficient > 0 ? '+' : '-', MOST_FACTORS - term->degree,
            term_text(writer, term, count == 1 && !a->constant && term->coefficient > 0));
    }
    if (a->constant || !count)
        parts[count++] =
            arena_printf(arena, "%c9%s", a->constant < 0 ? '-' : '+',
                         wide_text(arena, a->constant < 0 ? -a->constant : a->constant));
    qsort(parts, any_added && a->constant ? count - 1 : count, sizeof *parts, by_text);
    const char *text = arena_printf(arena, "%s%s", *parts[0] == '-' ? "-" : "", parts[0] + 2);
    for (int i = 1; i < count; i++)
        text = arena_printf(arena, "%s %c %s", text, *parts[i], parts[i] + 2);
    return text;
}

const char *formula_text(Arena *arena, const Expression *a)
{
    return a ? sum_text(&(Writer){arena, false}, a) : NULL;
}

const char *formula_numbered(Arena *arena, const Expression *a)
{
    return a ? sum_text(&(Writer){arena, true}, a) : NULL;
}

const char *atom_text(Arena *arena, const Atom *atom)
{
    return factor_text(&(Writer){arena, false}, atom, true);
}
