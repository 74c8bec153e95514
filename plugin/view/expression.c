#include "view/expression.h"

#include "base/text.h"
#include "ir/values.h"
#include "view/formula.h"
#include "view/terminal.h"

#include <inttypes.h>

#define DEPTH 6 /* of operations shown; deeper ones are "..." */
#define MOST_CASES 4
#define CALLEE_WIDTH 40

typedef struct {
    Arena *arena;
    const ProgramProfile *program;
    const RoutineProfile *routine;
} Writer;

static const char *integer_text(Arena *arena, const Node *typed, int64_t bits)
{
    Wide value = value_in_type(typed, bits);
    return value > INT64_MAX ? arena_printf(arena, "%" PRIu64, (uint64_t)value)
                             : arena_printf(arena, "%" PRId64, (int64_t)value);
}

static const char *callee_text(const Writer *writer, const Node *callee)
{
    if (callee->name && !text_starts(callee->name, "__"))
        return callee->name;
    const char *name =
        program_symbol_name(writer->program->code, writer->routine->unit, callee->key);
    name = short_name(writer->arena, name, CALLEE_WIDTH);
    return arena_printf(writer->arena, "%.*s", (int)strcspn(name, "("), name);
}

static const char *text_of(const Writer *writer, const Node *node, int depth, bool nested);

static const char *operand_text(const Writer *writer, const Node *node, int operand, int depth)
{
    return text_of(writer, node_operand(writer->routine->fn, node, operand), depth, true);
}

/* What a pointer points at: "*p", or "p[i]" after arithmetic. */
static const char *pointee_text(const Writer *writer, const Node *place, int depth)
{
    const Function *fn = writer->routine->fn;
    const Node *sum = node_operand(fn, place, 0);
    if (sum->op == OP_CALL && text_equal(call_symbol(fn, sum), "__errno_location"))
        return "errno";
    if (sum->op != OP_ADD || sum->name)
        return arena_printf(writer->arena, "*%s", operand_text(writer, place, 0, depth));
    const Node *offset = value_origin(fn, node_operand(fn, sum, 1));
    const char *base = operand_text(writer, sum, 0, depth), *index = "...";
    if (offset->op == OP_INTEGER && place->bits >= 8)
        index = arena_printf(writer->arena, "%" PRId64, offset->number / (place->bits / 8));
    else if (offset->op == OP_MUL || place->bits == 8)
        index =
            text_of(writer, place->bits == 8 ? offset : node_operand(fn, offset, 0), depth, false);
    return arena_printf(writer->arena, *base == '*' ? "(%s)[%s]" : "%s[%s]", base, index);
}

static const char *field_text(const Writer *writer, const Node *field, int depth)
{
    const char *whole = operand_text(writer, field, 0, depth);
    if (text_equal(whole, "*" OPENMP_DATA))
        return openmp_variable(field->name, field->number);
    if (!field->name)
        return whole;
    return arena_printf(writer->arena, "%s%s%s", whole + (*whole == '*'),
                        *whole == '*' ? "->" : ".", field->name);
}

static const char *operation_text(const Writer *writer, const Node *node, int depth, bool nested)
{
    Arena *arena = writer->arena;
    const Function *fn = writer->routine->fn;
    if (node->op == OP_DEREFERENCE || node->op == OP_FIELD)
        return (node->op == OP_FIELD ? field_text : pointee_text)(writer, node, depth - 1);
    const char *spelling = op_info[node->op].spelling,
               *left = operand_text(writer, node, 0, depth - 1);
    switch (node->op) {
    case OP_ELEMENT:
        return arena_printf(arena, "%s[%s]", left,
                            text_of(writer, node_operand(fn, node, 1), depth - 1, false));
    case OP_CALL:
        return arena_printf(arena, "%s(%s)", left, node->operand_count > 1 ? "..." : "");
    case OP_NOT:
        return arena_printf(arena, "%s%s", node->type == TY_BOOL ? "!" : spelling, left);
    case OP_ABS:
        return arena_printf(arena, "abs(%s)", left);
    case OP_MIN:
    case OP_MAX:
        return arena_printf(arena, "%s(%s, %s)", spelling, left,
                            operand_text(writer, node, 1, depth - 1));
    case OP_ADD:
        if (node_operand(fn, node, 1)->op == OP_INTEGER) {
            const Node as_signed = {.type = TY_SIGNED, .bits = node->bits};
            Wide added = value_in_type(&as_signed, node_operand(fn, node, 1)->number);
            if (added < 0)
                return arena_printf(arena, nested ? "(%s - %" PRIu64 ")" : "%s - %" PRIu64, left,
                                    (uint64_t)-added);
        }
        /* fall through */
    default:
        if (op_info[node->op].operands == 1)
            return arena_printf(arena, "%s%s", spelling, left);
        return arena_printf(arena, nested ? "(%s %s %s)" : "%s %s %s", left, spelling,
                            operand_text(writer, node, 1, depth - 1));
    }
}

static const char *text_of(const Writer *writer, const Node *node, int depth, bool nested)
{
    for (int i = 0; i < VALUE_DEPTH && !node->name &&
                    (node->op == OP_COPY || node->op == OP_CONVERT || node->op == OP_LOAD ||
                     node->op == OP_EXPECT);
         i++)
        node = node_operand(writer->routine->fn, node, 0);
    if (node->op == OP_INTEGER)
        return integer_text(writer->arena, node, node->number);
    if (node->op == OP_REAL)
        return arena_printf(writer->arena, "%g", node_real(node));
    if (node->op == OP_STRING)
        return "\"...\"";
    if (node->op == OP_FUNCTION)
        return callee_text(writer, node);
    if (node->op == OP_METHOD)
        return "virtual";
    if (node->name && node->op != OP_FIELD)
        return node->name;
    if (depth == 0 || op_info[node->op].operands == 0)
        return "...";
    return operation_text(writer, node, depth, nested);
}

const char *value_text(Arena *arena, const ProgramProfile *program, const RoutineProfile *routine,
                       const Node *value)
{
    return text_of(&(Writer){arena, program, routine}, value, DEPTH, false);
}

/* GCC joins simple tests: `a < b && c` is `(a < b) & (c != 0)`. */
static bool is_joined(const Node *node)
{
    return node->type == TY_BOOL && !node->name && (node->op == OP_AND || node->op == OP_OR);
}

static const char *joined_text(const Writer *writer, const Node *node, int depth, int within)
{
    const Function *fn = writer->routine->fn;
    if (!is_joined(node) || depth == 0)
        return text_of(writer, node, DEPTH, false);
    return arena_printf(writer->arena, within && within != node->op ? "(%s %s %s)" : "%s %s %s",
                        joined_text(writer, node_operand(fn, node, 0), depth - 1, node->op),
                        node->op == OP_AND ? "&&" : "||",
                        joined_text(writer, node_operand(fn, node, 1), depth - 1, node->op));
}

/* GCC tests `c >= 97 && c <= 122` as `(unsigned)(c - 97) <= 25`. NULL if it is no such test. */
static const char *range_text(const Writer *writer, Condition condition)
{
    const Function *fn = writer->routine->fn;
    const Node *sum = condition.left;
    int64_t added, span;
    if (sum->op != OP_ADD || sum->name || !(sum->behaviour & TYPE_IS_UNSIGNED) ||
        (condition.op != OP_LE && condition.op != OP_GT) ||
        !value_literal(fn, node_operand(fn, sum, 1), &added) ||
        !value_literal(fn, condition.right, &span))
        return NULL;
    Wide low = -value_in_type(&(Node){.type = TY_SIGNED, .bits = sum->bits}, added);
    const char *value = operand_text(writer, sum, 0, DEPTH);
    return arena_printf(writer->arena,
                        condition.op == OP_LE ? "%s >= %s && %s <= %s" : "%s < %s || %s > %s",
                        value, wide_text(writer->arena, low), value,
                        wide_text(writer->arena, low + value_in_type(sum, span)));
}

const char *condition_text(Arena *arena, const ProgramProfile *program,
                           const RoutineProfile *routine, int block)
{
    const Function *fn = routine->fn;
    Writer writer = {arena, program, routine};
    const Node *test = block_ending(fn, block, OP_IF);
    if (!test)
        return branch_text(arena, program, routine, block);
    Condition condition = condition_of(fn, test);
    int64_t right;
    if (is_joined(condition.left) && value_literal(fn, condition.right, &right))
        return arena_printf(arena, comparison_holds(condition.op, 1, right) ? "%s" : "!(%s)",
                            joined_text(&writer, condition.left, DEPTH, 0));
    const char *range = range_text(&writer, condition);
    if (range)
        return range;
    return arena_printf(arena, "%s %s %s", text_of(&writer, condition.left, DEPTH, true),
                        op_info[condition.op].spelling,
                        text_of(&writer, condition.right, DEPTH, true));
}

const char *branch_text(Arena *arena, const ProgramProfile *program, const RoutineProfile *routine,
                        int block)
{
    const Function *fn = routine->fn;
    if (block_ending(fn, block, OP_IF))
        return arena_printf(arena, "if (%s)", condition_text(arena, program, routine, block));
    const Node *test = block_ending(fn, block, OP_SWITCH);
    if (test)
        return arena_printf(arena, "switch (%s)",
                            value_text(arena, program, routine, node_operand(fn, test, 0)));
    if ((test = block_ending(fn, block, OP_GOTO)))
        return test->flags & NODE_VOLATILE ? "asm goto" : "computed goto";
    return block_ending(fn, block, OP_CATCH) ? "catch" : "jump";
}

const char *edge_text(Arena *arena, const Function *fn, int edge)
{
    const Node *test = block_ending(fn, fn->cfg.edges[edge].from, OP_SWITCH);
    if (!test || fn->kinds[edge] != KIND_CASE) {
        if (fn->kinds[edge] == KIND_COMPUTED)
            FOR_STATEMENTS (node, fn, edge_target(fn, edge))
                if (node->op == OP_LABEL && node->name)
                    return node->name;
        return edge_kind_names[fn->kinds[edge]];
    }
    if (test->number == edge)
        return "default";

    const Node *index = node_operand(fn, test, 0);
    Strings values = {0};
    CaseList cases = edge_cases(fn, edge);
    for (int i = 0; i < cases.count && i < MOST_CASES; i++) {
        const char *low = integer_text(arena, index, cases.at[i].low);
        PUSH(
            arena, values,
            cases.at[i].low == cases.at[i].high
                ? low
                : arena_printf(arena, "%s..%s", low, integer_text(arena, index, cases.at[i].high)));
    }
    return arena_printf(arena, "case %s%s", text_join(arena, values.at, values.count, ", "),
                        cases.count > MOST_CASES ? ", ..." : "");
}
