#include "analysis/expression.h"

#include "base/hash.h"
#include "ir/values.h"

#define WIDTH_OF_INT 32

/* Terms that are being summed. */
typedef struct {
    Wide constant;
    Term terms[MOST_TERMS];
    int count;
    Premises premises;
    bool failed;
} Sum;

static Sum *sum_start(Sum *sum, Premises premises)
{
    sum->constant = sum->count = 0;
    sum->premises = premises;
    sum->failed = false;
    return sum;
}

static int compare_factors(const Term *a, const Term *b)
{
    for (int i = 0; a->degree == b->degree && i < a->degree; i++)
        if (a->factors[i]->hash != b->factors[i]->hash)
            return a->factors[i]->hash < b->factors[i]->hash ? -1 : 1;
    return b->degree - a->degree;
}

/* Keeps far from the ends of a Wide, so that two may be added unchecked. */
static Wide checked_product(Sum *sum, Wide a, Wide b)
{
    __extension__ __int128 product;
    const Wide limit = (Wide)1 << 100;
    sum->failed |= __builtin_mul_overflow(a, b, &product) || product > limit || product < -limit;
    return sum->failed ? 0 : product;
}

static void sum_term(Sum *sum, const Term *term, Wide factor)
{
    Wide coefficient = checked_product(sum, term->coefficient, factor);
    int at = 0, order = 1;
    while (at < sum->count && (order = compare_factors(term, &sum->terms[at])) > 0)
        at++;
    Term *here = &sum->terms[at];
    if (order == 0) {
        if ((here->coefficient += coefficient) == 0)
            memmove(here, here + 1, (--sum->count - at) * sizeof(Term));
    } else if (sum->count == MOST_TERMS) {
        sum->failed = true;
    } else if (coefficient != 0) {
        memmove(here + 1, here, (sum->count++ - at) * sizeof(Term));
        *here = *term;
        here->coefficient = coefficient;
    }
}

static void sum_add(Sum *sum, const Expression *a, Wide factor)
{
    sum->failed |= !a;
    if (!a)
        return;
    sum->premises |= a->premises;
    sum->constant += checked_product(sum, a->constant, factor);
    for (int i = 0; i < a->count; i++)
        sum_term(sum, &a->terms[i], factor);
}

static uint64_t hash_wide(uint64_t hash, Wide value)
{
    return hash_number(hash_number(hash, (uint64_t)value), (uint64_t)(value >> 64));
}

static const Expression *sum_finish(Arena *arena, const Sum *sum)
{
    Expression made = {.constant = sum->constant, .count = sum->count, .premises = sum->premises};
    for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
        made.hash = hash_wide(made.hash + HASH_SEED, term->coefficient);
        for (int i = 0; i < term->degree; i++) {
            made.hash = hash_number(made.hash, term->factors[i]->hash);
            made.size += term->factors[i]->size;
        }
    }
    if (sum->failed || made.size > MOST_ATOMS)
        return NULL;
    made.terms = sum->count ? COPY(arena, sum->terms, sum->count) : NULL;
    return COPY(arena, &made, 1);
}

static const Expression *constant_like(Arena *arena, Wide value, Premises premises)
{
    return COPY(arena, (&(Expression){.constant = value, .premises = premises}), 1);
}

const Expression *expression_constant(Arena *arena, Wide value)
{
    return constant_like(arena, value, 0);
}

const Expression *expression_of(Arena *arena, const Atom *atom)
{
    Sum sum;
    bool reads = atom->kind == ATOM_LOAD || atom->kind == ATOM_LENGTH;
    sum_term(sum_start(&sum, reads ? PREMISE_SUPPOSED : 0), &(Term){1, 1, {atom}}, 1);
    for (int i = 0; i < LENGTH(atom->operands) && atom->operands[i]; i++)
        sum.premises |= atom->operands[i]->premises;
    return sum_finish(arena, &sum);
}

const Expression *expression_atom(Arena *arena, Atom atom, uint64_t identity)
{

    atom.size = 1;
    atom.hash =
        hash_number(hash_number(HASH_SEED, identity),
                    (uint64_t)(uint32_t)atom.number << 32 | atom.kind << 24 | atom.op << 16 |
                        atom.type.bits << 8 | (atom.type.behaviour & ~TYPE_WRAPS));
    for (int i = 0; i < LENGTH(atom.operands) && atom.operands[i]; i++) {

        atom.size += atom.operands[i]->size;
        atom.hash =
            hash_wide(hash_number(atom.hash, atom.operands[i]->hash), atom.operands[i]->constant);
    }
    return expression_of(arena, COPY(arena, &atom, 1));
}

const Expression *expression_offset(Arena *arena, const Expression *a, Wide offset)
{
    if (!a || offset == 0)
        return a;
    Expression moved = *a;
    moved.constant += offset;
    return COPY(arena, &moved, 1);
}

const Expression *expression_resting(Arena *arena, const Expression *a, Premises premises)
{
    if (!a || !(premises & ~a->premises))
        return a;
    Expression marked = *a;
    marked.premises |= premises;
    return COPY(arena, &marked, 1);
}

const Expression *expression_suppose(Arena *arena, const Expression *a)
{
    return expression_resting(arena, a, PREMISE_SUPPOSED);
}

const Expression *expression_add(Arena *arena, const Expression *a, Wide factor,
                                 const Expression *b)
{
    Sum sum;
    sum_add(sum_start(&sum, 0), b, factor);
    if (!sum.failed && b->count == 0)
        return expression_resting(arena, expression_offset(arena, a, sum.constant), b->premises);
    sum_add(&sum, a, 1);
    return sum_finish(arena, &sum);
}

const Expression *expression_scale(Arena *arena, const Expression *a, Wide factor)
{
    Sum sum;
    sum_add(sum_start(&sum, 0), a, factor);
    return sum_finish(arena, &sum);
}

const Expression *expression_multiply(Arena *arena, const Expression *a, const Expression *b)
{
    if (!a || !b)
        return NULL;
    Sum sum;
    sum_add(sum_start(&sum, b->premises), a, b->constant);
    for (const Term *right = b->terms; right < b->terms + b->count; right++) {
        sum_term(&sum, right, a->constant);
        for (const Term *left = a->terms; left < a->terms + a->count; left++) {
            Term product = {left->coefficient, left->degree + right->degree, {0}};
            if (product.degree > MOST_FACTORS)
                return NULL;
            for (int i = 0, j = 0; i + j < product.degree;) {
                const Atom **next = &product.factors[i + j];
                bool is_left =
                    j == right->degree ||
                    (i < left->degree && left->factors[i]->hash <= right->factors[j]->hash);
                *next = is_left ? left->factors[i++] : right->factors[j++];
            }
            sum_term(&sum, &product, right->coefficient);
        }
    }
    return sum_finish(arena, &sum);
}

bool operation_fold(Op op, IntegerType type, Wide a, Wide b, Wide *result)
{
    bool shifts = op == OP_SHL || op == OP_SHR;
    if (((op == OP_DIV || op == OP_REM) && b == 0) || (shifts && (b < 0 || b >= type.bits)))
        return false;
    // clang-format off
    switch (op) {
    case OP_DIV: *result = a / b; return true;
    case OP_REM: *result = a % b; return true;
    case OP_AND: *result = a & b; return true;
    case OP_OR:  *result = a | b; return true;
    case OP_XOR: *result = a ^ b; return true;
    case OP_SHL: *result = integer_wrap(type, (uint64_t)a << b); return true;
    case OP_SHR: *result = a >> b; return true;
    case OP_MIN: *result = a < b ? a : b; return true;
    case OP_MAX: *result = a > b ? a : b; return true;
    default: return false;
    }
    // clang-format on
}

/* a / divisor if that divides every term, or else NULL. */
static const Expression *exact_quotient(Arena *arena, const Expression *a, Wide divisor)
{
    Sum sum;
    sum_add(sum_start(&sum, 0), a, 1);
    sum.failed |= sum.constant % divisor != 0;
    sum.constant /= divisor;
    for (int i = 0; i < sum.count; i++) {
        sum.failed |= sum.terms[i].coefficient % divisor != 0;
        sum.terms[i].coefficient /= divisor;
    }
    return sum_finish(arena, &sum);
}

const Expression *expression_operate(Arena *arena, Op op, IntegerType type, const Expression *a,
                                     const Expression *b)
{
    if (!a || !b)
        return NULL;
    Wide result, by = b->constant;
    const Expression *simple = NULL;
    if (a->count == 0 && b->count == 0)
        return operation_fold(op, type, a->constant, by, &result)
                   ? constant_like(arena, result, a->premises | b->premises)
                   : NULL;
    if (b->count == 0 && by >= 0 && by < type.bits && op == OP_SHL)
        simple = expression_wrap(arena, type, expression_scale(arena, a, (Wide)1 << by));
    else if (b->count == 0 && by >= 0 && by < type.bits && op == OP_SHR)
        simple = exact_quotient(arena, a, (Wide)1 << by);
    else if (b->count == 0 && by != 0 && op == OP_DIV)
        simple = exact_quotient(arena, a, by);
    else if (b->count == 0 && by != 0 && op == OP_REM && exact_quotient(arena, a, by))
        simple = constant_like(arena, 0, a->premises);
    else if ((op == OP_MIN || op == OP_MAX) && expressions_alike(a, b))
        simple =
            expression_resting(arena, (a->constant < by) == (op == OP_MIN) ? a : b, a->premises);
    if (simple)
        return expression_resting(arena, simple, b->premises);
    return expression_atom(arena, (Atom){ATOM_OPERATION, op, type, .block = -1, .operands = {a, b}},
                           0);
}

const Expression *expression_compare(Arena *arena, Op op, const Expression *difference)
{
    if (!difference)
        return NULL;
    bool at_zero = comparison_holds(op, difference->constant, 0);
    Premises premises = difference->premises;
    if (difference->count == 0)
        return constant_like(arena, at_zero, premises);

    /* A test of the result of a comparison is that comparison, or its opposite. */
    const Term *only =
        difference->count == 1 && difference->terms->degree == 1 ? difference->terms : NULL;
    const Atom *inner = only ? only->factors[0] : NULL;
    if (inner && inner->kind == ATOM_OPERATION && op_is_comparison(inner->op)) {
        if (at_zero == comparison_holds(op, difference->constant + only->coefficient, 0))
            return constant_like(arena, at_zero, premises);
        op = at_zero ? comparison_negate(inner->op) : inner->op;
        difference = expression_resting(arena, inner->operands[0], premises);
    }
    return expression_atom(
        arena,
        (Atom){ATOM_OPERATION, op, {1, TYPE_IS_UNSIGNED}, .block = -1, .operands = {difference}},
        0);
}

const Expression *expression_select(Arena *arena, IntegerType type, const Expression *condition,
                                    const Expression *if_true, const Expression *if_false)
{
    if (expression_is_constant(condition))
        return expression_resting(arena, condition->constant ? if_true : if_false,
                                  condition->premises);
    if (!condition || !if_true || !if_false)
        return NULL;
    return expression_atom(
        arena,
        (Atom){ATOM_SELECT, .type = type, .block = -1, .operands = {condition, if_true, if_false}},
        0);
}

const Expression *expression_length(Arena *arena, const Expression *address)
{
    const Atom *base = expression_base(address);
    if (base && base->kind == ATOM_VALUE && base->node->op == OP_STRING && address->constant >= 0 &&
        address->constant <= base->node->number)
        return constant_like(arena, base->node->number - address->constant, PREMISE_SUPPOSED);
    Atom atom = {ATOM_LENGTH, .type = {MOST_BITS - 2, TYPE_IS_UNSIGNED}, .block = -1,
                 .operands = {address}};
    return address ? expression_atom(arena, atom, 0) : NULL;
}

/* Whether the expression lies in the type's range, whatever its atoms' values. */
static bool fits(const Expression *a, IntegerType type)
{
    Sum checks;
    sum_start(&checks, 0);
    Wide least = a->constant, most = a->constant;
    for (const Term *term = a->terms; term < a->terms + a->count; term++) {
        Wide low = term->coefficient, high = low;
        for (int i = 0; i < term->degree; i++) {
            Wide ends[] = {type_least(term->factors[i]->type), type_most(term->factors[i]->type)};
            Wide corners[4];
            for (int c = 0; c < 4; c++)
                corners[c] = checked_product(&checks, c / 2 ? low : high, ends[c % 2]);
            low = high = corners[0];
            for (int c = 1; c < 4; c++) {
                low = corners[c] < low ? corners[c] : low;
                high = corners[c] > high ? corners[c] : high;
            }
        }
        least += low;
        most += high;
    }
    if (type.behaviour & TYPE_SIGN_UNKNOWN)
        type = (IntegerType){type.bits - 1, TYPE_IS_UNSIGNED};
    return !checks.failed && least >= type_least(type) && most <= type_most(type);
}

static bool drop_wide_wrap(void *context, const Atom *atom, const Expression **replacement)
{
    bool drops = atom->kind == ATOM_WRAP && atom->type.bits >= *(const int *)context;
    *replacement = drops ? atom->operands[0] : NULL;
    return drops;
}

static const Expression *substitute(Arena *arena, const Expression *a, Replacer *replace,
                                    void *context, bool is_deep);

const Expression *expression_modulo(Arena *arena, const Expression *a, int bits)
{
    a = substitute(arena, a, drop_wide_wrap, &bits, false);
    if (!a)
        return NULL;
    IntegerType type = signed_type(bits);
    Sum sum;
    sum_start(&sum, a->premises)->constant = integer_wrap(type, a->constant);
    bool changed = sum.constant != a->constant;
    for (int i = 0; i < a->count; i++) {
        Term term = a->terms[i];
        term.coefficient = bits > 1 ? integer_wrap(type, term.coefficient) : term.coefficient & 1;
        changed |= term.coefficient != a->terms[i].coefficient;
        sum_term(&sum, &term, 1);
    }
    return changed ? sum_finish(arena, &sum) : a;
}

const Expression *expression_wrap(Arena *arena, IntegerType type, const Expression *a)
{
    if (!a || fits(a, type))
        return a;
    a = expression_modulo(arena, a, type.bits);
    if (!a || fits(a, type))
        return a;
    if (type.behaviour & TYPE_SIGN_UNKNOWN)
        return NULL;
    if (a->count == 0)
        return constant_like(arena, integer_wrap(type, a->constant), a->premises);
    return expression_atom(arena, (Atom){ATOM_WRAP, .type = type, .block = -1, .operands = {a}}, 0);
}

static bool drop_wrap(void *arena, const Atom *atom, const Expression **replacement)
{
    if (atom->kind != ATOM_WRAP || atom->type.bits < WIDTH_OF_INT)
        return false;
    *replacement = expression_suppose(arena, expression_unwrap(arena, atom->operands[0]));
    return true;
}

const Expression *expression_unwrap(Arena *arena, const Expression *a)
{
    return expression_substitute(arena, a, drop_wrap, arena);
}

/* Like a Replacer. An atom whose operands change is made again, which may simplify it. */
static bool rebuild(Arena *arena, const Atom *atom, Replacer *replace, void *context,
                    const Expression **result)
{
    Atom copy = *atom;
    const Expression **parts = copy.operands;
    bool changed = false;
    for (int i = 0; i < LENGTH(copy.operands) && atom->operands[i]; i++) {
        parts[i] = substitute(arena, parts[i], replace, context, true);
        changed |= parts[i] != atom->operands[i];
    }
    if (!changed)
        return false;
    if (atom->kind == ATOM_WRAP)
        *result = expression_wrap(arena, atom->type, parts[0]);
    else if (atom->kind == ATOM_OPERATION && op_is_comparison(atom->op))
        *result = expression_compare(arena, atom->op, parts[0]);
    else if (atom->kind == ATOM_OPERATION)
        *result = expression_operate(arena, atom->op, atom->type, parts[0], parts[1]);
    else if (atom->kind == ATOM_SELECT)
        *result = expression_select(arena, atom->type, parts[0], parts[1], parts[2]);
    else if (atom->kind == ATOM_LENGTH)
        *result = expression_length(arena, parts[0]);
    else
        *result = parts[0] ? expression_atom(arena, copy, 0) : NULL;
    return true;
}

/* Gives `a` itself if nothing is replaced. */
static const Expression *substitute(Arena *arena, const Expression *a, Replacer *replace,
                                    void *context, bool is_deep)
{
    if (!a || a->count == 0)
        return a;
    Sum sum;
    sum_start(&sum, a->premises)->constant = a->constant;
    bool changed = false;
    for (const Term *term = a->terms; term < a->terms + a->count; term++) {
        Term kept = {.coefficient = 1};
        const Expression *product = NULL;
        for (int i = 0; i < term->degree; i++) {
            const Atom *atom = term->factors[i];
            const Expression *part;
            if (!replace(context, atom, &part) &&
                !(is_deep && rebuild(arena, atom, replace, context, &part)))
                kept.factors[kept.degree++] = atom;
            else if (!(product = product ? expression_multiply(arena, product, part) : part))
                return NULL;
        }
        changed |= product != NULL;
        if (product && kept.degree)
            product =
                expression_multiply(arena, product, &(Expression){.terms = &kept, .count = 1});
        if (kept.degree == term->degree)
            sum_term(&sum, term, 1);
        else
            sum_add(&sum, product, term->coefficient);
    }
    return changed ? sum_finish(arena, &sum) : a;
}

const Expression *expression_substitute(Arena *arena, const Expression *a, Replacer *replace,
                                        void *context)
{
    return substitute(arena, a, replace, context, true);
}

bool expression_visit(const Expression *a, Visitor *visit, void *context)
{
    for (int t = 0; a && t < a->count; t++) {
        for (int i = 0; i < a->terms[t].degree; i++) {
            const Atom *atom = a->terms[t].factors[i];
            Visit next = visit(context, atom);
            for (int o = 0; next == VISIT_OPERANDS && o < LENGTH(atom->operands); o++)
                next = expression_visit(atom->operands[o], visit, context) ? VISIT_STOP : next;
            if (next == VISIT_STOP)
                return true;
        }
    }
    return false;
}

static Visit finds_other_than_input(void *context, const Atom *atom)
{
    (void)context;
    bool is_own = atom->kind == ATOM_ADDRESS && atom->node->op == OP_LOCAL &&
                  !(atom->node->flags & NODE_PARAMETER);
    bool is_later = atom->kind == ATOM_PHI || atom->kind == ATOM_COUNTER ||
                    (atom->kind == ATOM_VALUE && atom->number >= 0) ||
                    (atom->kind == ATOM_LOAD && atom->number != AT_ENTRY);
    return is_own || is_later ? VISIT_STOP : VISIT_OPERANDS;
}

bool atom_is_input(const Atom *atom)
{
    return !expression_visit(&(Expression){.terms = &(Term){1, 1, {atom}}, .count = 1},
                             finds_other_than_input, NULL);
}

const Term *address_base(const Expression *address)
{
    for (const Term *term = address->terms; term < address->terms + address->count; term++)
        if (term->degree == 1 && term->coefficient == 1 &&
            (term->factors[0]->kind == ATOM_ADDRESS || address->count == 1 ||
             (term->factors[0]->node && type_is_pointer(term->factors[0]->node->type))))
            return term;
    return NULL;
}
