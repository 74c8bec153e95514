#include "cost/extents.h"

#include "base/hash.h"
#include "base/text.h"
#include "ir/values.h"

#include <math.h>

#define SMALL_LIMIT 256 /* a count that is kept below this is a constant */
#define SMALL_OFFSET 4  /* a greater constant that is taken from a size is left out */
#define NO_LIMIT 1e9    /* a constant above this stands for a size that is not known */
#define USUAL_CHAIN 2   /* the nodes in one bucket of a hash table */
#define MOST_TRACED 8   /* definitions between an iterator and its container */

static bool defines_first_argument(const Function *fn, const Node *call)
{
    return call_constructs(fn, call) && node_operand(fn, call, 1)->op == OP_ADDRESS;
}

Sizer sizer_make(Arena *arena, Containers *containers, const FunctionAnalysis *analysis)
{
    const Function *fn = analysis->fn;
    Sizer sizer = {arena,
                   containers,
                   routine_number(analysis),
                   analysis,
                   fn,
                   &analysis->cfg,
                   analysis->evolution,
                   NEW(arena, const Node *, fn->node_count),
                   NEW(arena, bool, fn->node_count)};
    for (const Node *node = fn->nodes + statement_count(fn); node-- > fn->nodes;) {
        const Node *place = node->op == OP_STORE ? node_operand(fn, node, 0) : NULL;
        if (node->op == OP_CALL)
            place = defines_first_argument(fn, node)
                        ? node_operand(fn, node_operand(fn, node, 1), 0)
                        : node_extra(fn, node);
        if (place && place->op == OP_LOCAL) {
            sizer.is_reassigned[place - fn->nodes] = sizer.definitions[place - fn->nodes];
            sizer.definitions[place - fn->nodes] = node;
        }
    }
    return sizer;
}

static bool at_entry(void *arena, const Atom *atom, const Expression **replacement)
{
    const Access *access = atom->kind == ATOM_PHI ? &atom->recurrence->access : NULL;
    const Expression *address = access ? access->address : atom->operands[0];
    if (access ? !address : atom->kind != ATOM_LOAD || atom->number == AT_ENTRY)
        return false;
    Atom load = {ATOM_LOAD,
                 .type = atom->type,
                 .number = AT_ENTRY,
                 .block = -1,
                 .operands = {expression_timeless(arena, address)},
                 .fn = atom->fn,
                 .node = atom->node,
                 .location = access ? access->location : atom->location};
    *replacement = load.operands[0] ? expression_atom(arena, load, 0) : NULL;
    return true;
}

const Expression *expression_timeless(Arena *arena, const Expression *a)
{
    const Expression *timeless = expression_substitute(arena, a, at_entry, arena);
    return timeless ? timeless : a;
}

static Polynomial symbol(const Sizer *sizer, Extent extent)
{
    const Expression *of = expression_timeless(sizer->arena, extent.of);
    extent.routine = sizer->routine;
    /* A list is the same whether it is walked by a loop or by recursion. */
    int kind = extent.kind == EXTENT_TREE ? EXTENT_LIST : (int)extent.kind;
    extent.hash = hash_number(hash_number(HASH_SEED, map_pair(sizer->routine, extent.loop)),
                              kind * 2 + extent.is_total);
    if (of)
        extent.hash = hash_number(hash_number(extent.hash, of->hash), (uint64_t)of->constant);
    return polynomial_of_factor(sizer->arena, (Factor){COPY(sizer->arena, &extent, 1), .power = 1});
}

const Extent *polynomial_extent(Polynomial a)
{
    return a.count == 1 && a.terms->count == 1 ? a.terms->factors[0].extent : NULL;
}

static const Expression *term_alone(Arena *arena, const Term *term)
{
    return expression_add(arena, expression_constant(arena, 0), 1,
                          &(Expression){.terms = term, .count = 1});
}

/* The address that a load or a variable in memory reads, or NULL. */
static const Expression *address_read(const Atom *atom)
{
    return atom->kind == ATOM_PHI    ? atom->recurrence->access.address
           : atom->kind == ATOM_LOAD ? atom->operands[0]
                                     : NULL;
}

static bool reads_field(const Atom *atom, const char *name)
{
    return address_read(atom) && text_equal(atom->node->name, name);
}

static Visit finds_vector_end(void *context, const Atom *atom)
{
    (void)context;
    return reads_field(atom, "_M_finish") ? VISIT_STOP : VISIT_NEXT;
}

static Polynomial higher(Polynomial a, Polynomial b)
{
    int order = order_compare(polynomial_order(a), polynomial_order(b));
    return order > 0 || (order == 0 && polynomial_value(a) >= polynomial_value(b)) ? a : b;
}

static Polynomial least_of(Polynomial a, Polynomial b)
{
    Polynomial high = higher(a, b), low = high.terms == a.terms ? b : a;
    return polynomial_is_constant(low) && polynomial_value(low) > SMALL_LIMIT &&
                   !polynomial_is_constant(high)
               ? high
               : low;
}

static Polynomial quotient_of(const Sizer *sizer, const Atom *atom)
{
    Arena *arena = sizer->arena;
    const Expression *dividend = atom->operands[0], *divisor = atom->operands[1];
    if (divisor->count == 0) {
        double by = fabs((double)divisor->constant);
        by = atom->op == OP_SHR ? ldexp(1, (int)fmin(by, MOST_BITS)) : fmax(by, 1);
        return polynomial_scale(arena, extent_of_value(sizer, dividend),
                                expression_visit(dividend, finds_vector_end, NULL) ? 1 : 1 / by);
    }
    /* Rounding up adds the divisor to the dividend. */
    const Expression *unrounded = expression_add(arena, dividend, -1, divisor);
    Polynomial whole = extent_of_value(
        sizer, unrounded && unrounded->count < dividend->count ? unrounded : dividend);
    if (atom->op == OP_SHR || polynomial_is_constant(whole))
        return whole;
    Monomial leader = *polynomial_leader(whole);
    return polynomial_multiply(
        arena, polynomial_of_term(arena, &leader),
        polynomial_raise(arena, extent_of_value(sizer, divisor), &(Factor){.power = -1}));
}

static Polynomial operation_extent(const Sizer *sizer, const Atom *atom)
{
    const Expression *const *parts = atom->operands;
    switch (atom->op) {
    case OP_DIV:
    case OP_SHR:
        return quotient_of(sizer, atom);
    case OP_REM:
        return polynomial_scale(sizer->arena, extent_of_value(sizer, parts[1]), 0.5);
    case OP_AND:
        if (parts[1]->count == 0 && (parts[1]->constant < 0 || parts[1]->constant > INT32_MAX))
            return extent_of_value(sizer, parts[0]);
        return least_of(extent_of_value(sizer, parts[0]), extent_of_value(sizer, parts[1]));
    case OP_MIN:
        return least_of(extent_of_value(sizer, parts[0]), extent_of_value(sizer, parts[1]));
    case OP_MAX:
    case OP_OR:
    case OP_XOR:
        return higher(extent_of_value(sizer, parts[0]), extent_of_value(sizer, parts[1]));
    case OP_SHL:
        return symbol(sizer, (Extent){EXTENT_VALUE, .of = expression_of(sizer->arena, atom)});
    default:
        return polynomial_constant(sizer->arena, 1);
    }
}

/* The field that the routine names at an address, or NULL. */
static const char *member_at(const Sizer *sizer, const Expression *address)
{
    const Function *fn = sizer->fn;
    for (const Node *node = fn->nodes + statement_count(fn); node < fn->nodes + fn->node_count;
         node++) {
        const Node *place = node->op == OP_ADDRESS ? node_operand(fn, node, 0) : node;
        if (place != node && place->op == OP_FIELD && place->name &&
            expressions_equal(address, evolution_value(sizer->evolution, node)))
            return place->name;
    }
    return NULL;
}

static Polynomial atom_extent(const Sizer *sizer, const Atom *atom)
{
    Arena *arena = sizer->arena;
    int offset = address_read(atom) ? container_size_offset(atom->node) : -1;
    if (offset >= 0) {
        const Expression *object = expression_offset(arena, address_read(atom), -offset);
        return extent_make(sizer, (Extent){EXTENT_CONTAINER, .of = object,
                                           .member = member_at(sizer, object),
                                           .is_text = reads_field(atom, "_M_string_length")});
    }
    switch (atom->kind) {
    case ATOM_COUNTER:
        return symbol(sizer, (Extent){EXTENT_COUNTER, .loop = atom->number});
    case ATOM_ADDRESS:
        return polynomial_constant(arena, 1);
    case ATOM_LENGTH:
        return extent_make(sizer, (Extent){EXTENT_STRING, .of = atom->operands[0]});
    case ATOM_WRAP:
        return extent_of_value(sizer, atom->operands[0]);
    case ATOM_LOGARITHM:
        return polynomial_scale(
            arena, polynomial_logarithm(arena, extent_of_value(sizer, atom->operands[0])),
            1 / log2(atom->number));
    case ATOM_SELECT:
        return higher(extent_of_value(sizer, atom->operands[1]),
                      extent_of_value(sizer, atom->operands[2]));
    case ATOM_OPERATION:
        return operation_extent(sizer, atom);
    default:
        break;
    }
    if (atom->kind == ATOM_VALUE && atom->node->op == OP_CALL && atom->fn == sizer->fn) {
        const StandardFunction *called =
            containers_find(sizer->containers, sizer->routine, atom->node);
        if (called->family && atom->node->operand_count == 2 &&
            word_is_among(called->own, "size length"))
            return extent_of_container(sizer, node_operand(sizer->fn, atom->node, 1),
                                       called->family == FAMILY_STRING);
    }
    if (atom->type.bits <= 8)
        return polynomial_constant(arena, atom->type.bits == 1 ? 1 : NOMINAL_SIZE);
    return symbol(sizer, (Extent){EXTENT_VALUE, .of = expression_of(arena, atom)});
}

static Polynomial term_extent(const Sizer *sizer, const Term *term)
{
    Polynomial product = polynomial_constant(sizer->arena, (double)term->coefficient);
    for (int i = 0; i < term->degree; i++)
        product = polynomial_multiply(sizer->arena, product, atom_extent(sizer, term->factors[i]));
    return product;
}

static bool is_counter(const Term *term)
{
    return term->degree == 1 && term->factors[0]->kind == ATOM_COUNTER;
}

static Visit finds_size(void *context, const Atom *atom)
{
    (void)context;
    bool divides = atom->kind == ATOM_OPERATION && (atom->op == OP_DIV || atom->op == OP_SHR) &&
                   atom->operands[1]->count == 0;
    if (divides)
        return VISIT_OPERANDS;
    return !atom->node || container_size_offset(atom->node) >= 0 ? VISIT_STOP : VISIT_NEXT;
}

/* A variable or a fraction of some, which may be a position as well as a size. */
static bool is_plain(const Term *term)
{
    return term->degree == 1 &&
           !expression_visit(&(Expression){.terms = term, .count = 1}, finds_size, NULL);
}

/* A tile runs from its start to min(start + width, end). This gives the width, or NULL. */
static const Expression *tile_width(Arena *arena, const Expression *a)
{
    for (int i = 0; a && a->count > 1 && i < a->count; i++) {
        const Atom *least = expression_base(&(Expression){.terms = &a->terms[i], .count = 1});
        bool is_least = least && least->kind == ATOM_OPERATION && least->op == OP_MIN;
        const Expression *rest =
            is_least ? expression_add(arena, a, -1, expression_of(arena, least)) : NULL;
        for (int k = 0; rest && k < 2; k++) {
            const Expression *width = expression_add(arena, rest, 1, least->operands[k]);
            if (width && width->count < rest->count + least->operands[k]->count &&
                width->count <= 1 &&
                (width->count ? width->terms->coefficient > 0 && !is_counter(width->terms)
                              : width->constant > 0))
                return width;
        }
    }
    return NULL;
}

/* A difference such as `end - start` is one size. Whatever else is subtracted is left out, but for
 * a counter, which makes a nest triangular. */
Polynomial extent_of_value(const Sizer *sizer, const Expression *a)
{
    Arena *arena = sizer->arena;
    a = expression_unwrap(arena, evolution_expand(sizer->evolution, a));
    const Expression *width = tile_width(arena, a);
    a = width ? width : a;
    if (a && a->count > 1 && expression_timeless(arena, a)->count < a->count)
        a = expression_timeless(arena, a);
    if (!a || (a->count == 0 && fabs((double)a->constant) > NO_LIMIT))
        return polynomial_constant(arena, NOMINAL_SIZE);
    if (a->count == 0)
        return polynomial_constant(arena, fmax((double)a->constant, 1));
    const Expression *plain = expression_constant(arena, 0);
    Polynomial added = {0}, counted = {0};
    int signs = 0;
    for (const Term *term = a->terms; term < a->terms + a->count; term++) {
        if (is_plain(term) && !reads_field(term->factors[0], "_M_start")) {
            plain = expression_add(arena, plain, 1, term_alone(arena, term));
            signs |= term->coefficient > 0 ? 1 : 2;
        } else if (term->coefficient > 0) {
            added = polynomial_add(arena, added, 1, term_extent(sizer, term));
        } else if (is_counter(term)) {
            counted = polynomial_add(arena, counted, 1, term_extent(sizer, term));
        }
    }
    if (plain && signs == 3)
        added = polynomial_add(arena, added, 1, symbol(sizer, (Extent){EXTENT_VALUE, .of = plain}));
    bool is_negated = signs == 2 && !added.count && a->constant <= 1;
    for (int i = 0; plain && (signs == 1 || is_negated) && i < plain->count; i++)
        added =
            polynomial_add(arena, added, is_negated ? -1 : 1, term_extent(sizer, &plain->terms[i]));
    if (a->constant >= -SMALL_OFFSET && a->constant < NO_LIMIT)
        added = polynomial_add(arena, added, (double)a->constant, polynomial_constant(arena, 1));
    Polynomial rest = polynomial_add(arena, added, 1, counted);
    bool holds = !polynomial_is_constant(added) || polynomial_value(added) > NOMINAL_SIZE;
    return holds && polynomial_value(rest) > 0 ? rest
           : polynomial_value(added) > 0       ? added
                                               : polynomial_constant(arena, 1);
}

static Visit finds_hashing(void *context, const Atom *atom)
{
    (void)context;
    if (atom->kind == ATOM_OPERATION && (atom->op == OP_REM || atom->op == OP_AND))
        return VISIT_STOP;
    if (atom->kind == ATOM_VALUE && atom->node->op == OP_CALL && type_is_integer(atom->node->type))
        return VISIT_STOP;
    bool is_named = atom->node && atom->node->name && type_is_integer(atom->node->type) &&
                    strcasestr(atom->node->name, "hash");
    return is_named ? VISIT_STOP : atom->kind == ATOM_LOAD ? VISIT_NEXT : VISIT_OPERANDS;
}

static Polynomial list_extent(const Sizer *sizer, Extent list)
{
    const Atom *base = expression_base(list.of);
    /* The rest of a list is as long as the list. */
    while (base && base->kind == ATOM_LOAD && list.link && base->location == list.link &&
           expression_base(base->operands[0]))
        base = expression_base(list.of =
                                   expression_of(sizer->arena, expression_base(base->operands[0])));
    if (base && base->kind == ATOM_LOAD && expression_visit(base->operands[0], finds_hashing, NULL))
        return polynomial_constant(sizer->arena, USUAL_CHAIN);
    return symbol(sizer, list);
}

static Polynomial string_extent(const Sizer *sizer, Extent string)
{
    const Expression *length = expression_length(sizer->arena, string.of);
    if (expression_is_constant(length))
        return extent_of_value(sizer, length);
    for (int i = 0; i < string.of->count; i++) {
        const Atom *root = string.of->terms[i].factors[0];
        const Variable *table = root->location ? root->location->variable : NULL;
        if (root->node &&
            (root->node->op == OP_STRING ||
             (root->kind == ATOM_ADDRESS && root->node->op == OP_GLOBAL &&
              ((root->node->flags & NODE_CONSTANT) || (table && table->pointers.count)))))
            return polynomial_constant(sizer->arena, NOMINAL_SIZE);
    }
    /* So is the rest of a string, but not a member that lies further into a structure. */
    if (string.of->constant <= SMALL_OFFSET)
        string.of = expression_offset(sizer->arena, string.of, -string.of->constant);
    return symbol(sizer, string);
}

static Polynomial source_extent(const Sizer *sizer, IteratorSource source)
{
    const StandardFunction *called =
        containers_find(sizer->containers, sizer->routine, source.call);
    return extent_of_container(sizer, node_operand(sizer->fn, source.call, 1),
                               called->family == FAMILY_STRING);
}

Polynomial extent_make(const Sizer *sizer, Extent extent)
{
    if (extent.kind >= EXTENT_PASSES)
        return symbol(sizer, extent);
    if (extent.kind == EXTENT_VALUE && !extent.is_total)
        return extent_of_value(sizer, extent.of);
    extent.of = expression_unwrap(sizer->arena, extent.of);
    if (!extent.of || extent.of->count == 0)
        return polynomial_constant(sizer->arena, extent.of ? 1 : NOMINAL_SIZE);
    const Atom *base = expression_base(extent.of);
    if (extent.kind == EXTENT_RANGE && base && base->kind == ATOM_ADDRESS &&
        base->fn == sizer->fn) {
        IteratorSource source = iterator_source(sizer, base->node);
        if (source.call)
            return source_extent(sizer, source);
        if (source.last->op == OP_LOCAL)
            extent.of = evolution_address(sizer->evolution, source.last);
    }
    if (extent.kind == EXTENT_LIST)
        return list_extent(sizer, extent);
    return extent.kind == EXTENT_STRING ? string_extent(sizer, extent) : symbol(sizer, extent);
}

Polynomial extent_of_container(const Sizer *sizer, const Node *pointer, bool is_text)
{
    const Node *origin = value_origin(sizer->fn, pointer);
    const Node *place = origin->op == OP_ADDRESS ? node_operand(sizer->fn, origin, 0) : origin;
    return extent_make(
        sizer, (Extent){EXTENT_CONTAINER, .of = evolution_value(sizer->evolution, pointer),
                        .member = place->op == OP_FIELD ? place->name : NULL, .is_text = is_text});
}

IteratorSource iterator_source(const Sizer *sizer, const Node *iterator)
{
    const Function *fn = sizer->fn;
    IteratorSource source = {0};
    for (int i = 0; i < MOST_TRACED; i++) {
        iterator = value_origin(fn, iterator);
        source.last = iterator =
            iterator->op == OP_ADDRESS ? node_operand(fn, iterator, 0) : iterator;
        const Node *from = sizer->definitions[iterator - fn->nodes];
        source.is_reassigned |= sizer->is_reassigned[iterator - fn->nodes];
        if (!from || from->operand_count < 2)
            break;
        if (from->op == OP_STORE) {
            iterator = node_operand(fn, from, 1);
            continue;
        }
        const StandardFunction *called = containers_find(sizer->containers, sizer->routine, from);
        bool is_begin = word_is_among(called->own, "begin cbegin rbegin crbegin"),
             is_end = word_is_among(called->own, "end cend rend crend");
        if (is_begin || is_end || (called->family && called->family != FAMILY_ALGORITHM))
            return (IteratorSource){from,   iterator,        is_begin,
                                    is_end, source.is_moved, source.is_reassigned};
        if (!*called->own || (defines_first_argument(fn, from) && from->operand_count < 3))
            break;
        source.is_moved |= !defines_first_argument(fn, from);
        iterator = node_operand(fn, from, defines_first_argument(fn, from) ? 2 : 1);
    }
    return source;
}

Polynomial extent_of_range(const Sizer *sizer, const Node *first, const Node *last)
{
    if (type_is_pointer(last->type) && !op_is_place(last->op) && !op_is_place(first->op) &&
        !(last->op == OP_ADDRESS && sizer->definitions[last->operands[0]])) {
        const Expression *distance =
            expression_add(sizer->arena, evolution_value(sizer->evolution, last), -1,
                           evolution_value(sizer->evolution, first));
        /* The elements' size is not recorded, but is likely what multiplies their count. */
        Polynomial bytes = extent_of_value(sizer, distance);
        return polynomial_is_constant(bytes)
                   ? bytes
                   : polynomial_scale(sizer->arena, bytes,
                                      1 / polynomial_leader(bytes)->coefficient);
    }
    IteratorSource end = iterator_source(sizer, last), start = iterator_source(sizer, first);
    if (end.call || start.call)
        return polynomial_flag(sizer->arena, source_extent(sizer, end.call ? end : start),
                               start.is_reassigned ? FACTOR_SPENT : 0);
    return op_is_place(end.last->op) && end.last->type == TY_AGGREGATE
               ? symbol(sizer,
                        (Extent){EXTENT_RANGE, .of = evolution_address(sizer->evolution, end.last)})
               : (Polynomial){0};
}
