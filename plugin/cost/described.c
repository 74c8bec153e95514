#include "cost/described.h"

#include "base/text.h"
#include "cost/library_calls.h"
#include "ir/values.h"

#define LARGEST_MOVE 64 /* bytes; a larger structure is copied as by memcpy */

static const Node *argument(const Sizer *sizer, const Node *call, int number)
{
    return number > 0 && number < call->operand_count ? node_operand(sizer->fn, call, number)
                                                      : NULL;
}

static Polynomial argument_extent(const Sizer *sizer, const Node *call, int number, ExtentKind kind)
{
    const Node *given = argument(sizer, call, number);
    return extent_make(
        sizer, (Extent){kind, .of = given ? evolution_value(sizer->evolution, given) : NULL});
}

static Polynomial shaped(Arena *arena, Shape shape, Polynomial size)
{
    if (shape == SHAPE_LOGARITHM)
        return polynomial_logarithm(arena, size);
    if (shape == SHAPE_SORTING)
        return polynomial_multiply(arena, size, polynomial_logarithm(arena, size));
    return polynomial_flag(arena, size, shape == SHAPE_SEARCH ? FACTOR_PARTIAL : 0);
}

/* A comparison stops at the first difference, so it is constant. memmove shifts a part of what it
 * is given, as a search walks a part. */
static Polynomial library_units(const Sizer *sizer, const LibraryCost *cost, const Node *call)
{
    const char *symbol = call_symbol(sizer->fn, call);
    if (cost->size == SIZE_LENGTH) {
        Polynomial length = argument_extent(sizer, call, cost->argument, EXTENT_STRING);
        bool stops_soon = word_is_among(symbol, "strspn");
        bool searches = word_is_among(symbol, "strchr strchrnul index rawmemchr strstr strcasestr "
                                              "strcspn strpbrk");
        return polynomial_flag(sizer->arena, length,
                               stops_soon ? FACTOR_SPENT
                               : searches ? FACTOR_PARTIAL
                                          : 0);
    }
    if ((cost->size != SIZE_VALUE && cost->size != SIZE_SORTED && cost->size != SIZE_SEARCHED) ||
        strstr(symbol, "cmp"))
        return (Polynomial){0};
    Polynomial size = argument_extent(sizer, call, cost->argument, EXTENT_VALUE);
    if (cost->other)
        size = polynomial_multiply(sizer->arena, size,
                                   argument_extent(sizer, call, cost->other, EXTENT_VALUE));
    Shape shape = cost->size == SIZE_SORTED                            ? SHAPE_SORTING
                  : cost->size == SIZE_SEARCHED                        ? SHAPE_LOGARITHM
                  : strstr(symbol, "chr") || strstr(symbol, "memmove") ? SHAPE_SEARCH
                                                                       : SHAPE_LINEAR;
    return polynomial_flag(sizer->arena, shaped(sizer->arena, shape, size), FACTOR_NUMBER);
}

Polynomial library_call_growth(const Sizer *sizer, const ProgramProfile *program, const Node *call)
{
    const LibraryCost *cost =
        &library_find(&sizer->analysis->whole->library, call_symbol(sizer->fn, call))->cost;
    Arena *arena = sizer->arena;
    Polynomial sum = {0};
    for (; cost; cost = cost->next) {
        Polynomial units = library_units(sizer, cost, call);
        double size =
            units.count
                ? 0
                : library_call_size(program, &program->routines.at[sizer->routine], call, cost);
        double fixed = units.count ? cost->fixed : library_price(cost, size).instructions;
        sum = polynomial_add(arena, sum, 1, polynomial_constant(arena, fixed));
        sum = polynomial_add(arena, sum, cost->each, polynomial_flag(arena, units, FACTOR_CALLED));
    }
    return sum;
}

/* The type of a parameter, counted from 0. */
static const char *parameter_type(Arena *arena, const char *parameters, int position)
{
    const char *start = parameters + (*parameters == '('), *end = start;
    for (int depth = 0; *end && (depth > 0 || *end != ')'); end++) {
        depth += (*end == '<' || *end == '(') - (*end == '>' || *end == ')');
        if (depth > 0 || *end != ',')
            continue;
        if (position-- == 0)
            break;
        start = end + strspn(end, ", ");
    }
    return position > 0 ? "" : arena_printf(arena, "%.*s", (int)(end - start), start);
}

/* The size of an argument that is a C string, or a container that is not moved from. */
static Polynomial passed_extent(const Sizer *sizer, const StandardFunction *called,
                                const Node *call, int position, int operand)
{
    const char *type = parameter_type(sizer->arena, called->parameters, position);
    bool is_text = called->family & (FAMILY_STRING | FAMILY_ALGORITHM);
    if (text_equal(type, "char const*"))
        return argument_extent(sizer, call, operand, EXTENT_STRING);
    const char *kind = strstr(type, is_text ? "string" : called->owner);
    if (!kind || memchr(type, '<', kind - type) || !text_ends(type, "const&") ||
        !argument(sizer, call, operand))
        return (Polynomial){0};
    return polynomial_flag(sizer->arena,
                           extent_of_container(sizer, argument(sizer, call, operand), is_text),
                           called->cost->effect == SIZE_GROWS ? 0 : FACTOR_COPIED);
}

static Polynomial given_extent(const Sizer *sizer, const StandardFunction *called, const Node *call)
{
    const Node *first = argument(sizer, call, 2), *second = argument(sizer, call, 3);
    const Node *last = argument(sizer, call, call->operand_count - 1);
    if (!first || (type_is_integer(first->type) && first->bits <= 8))
        return (Polynomial){0};
    if (type_is_integer(first->type))
        return argument_extent(sizer, call, 2, EXTENT_VALUE);
    if (second && type_is_integer(second->type))
        return argument_extent(
            sizer, call, type_is_integer(last->type) ? call->operand_count - 1 : 3, EXTENT_VALUE);
    if (second && text_equal(parameter_type(sizer->arena, called->parameters, 0),
                             parameter_type(sizer->arena, called->parameters, 1)))
        return extent_of_range(sizer, first, second);
    return passed_extent(sizer, called, call, 0, 2);
}

/* Inserting or erasing moves what follows, and copies any range that is inserted. */
static Polynomial moved_extent(const Sizer *sizer, const StandardFunction *called, const Node *call)
{
    bool is_text = called->family == FAMILY_STRING, grows = called->cost->effect == SIZE_GROWS;
    const Node *position = argument(sizer, call, grows || call->operand_count < 4 ? 2 : 3);
    IteratorSource source =
        position ? iterator_source(sizer, position) : (IteratorSource){.is_end = true};
    bool cuts_tail = is_text && !grows && position && type_is_integer(position->type) &&
                     value_origin(sizer->fn, position)->op == OP_INTEGER &&
                     value_origin(sizer->fn, position)->number < 0;
    if (!source.is_end && !cuts_tail &&
        !(called->cost->subject == SUBJECT_MIDDLE && source.is_begin && !source.is_moved))
        return extent_of_container(sizer, argument(sizer, call, 1), is_text);
    return grows && call->operand_count == 5 && argument(sizer, call, 3)->type == TY_AGGREGATE
               ? extent_of_range(sizer, argument(sizer, call, 3), argument(sizer, call, 4))
               : (Polynomial){0};
}

/* A search from a moving position, or a piece of stated length, uses the string up. */
static Polynomial part_extent(const Sizer *sizer, const StandardFunction *called, const Node *call)
{
    const Node *last = argument(sizer, call, call->operand_count - 1);
    int64_t value;
    bool is_fixed = evolution_constant(sizer->evolution, last, &value);
    if (called->cost->shape == SHAPE_LINEAR && !(is_fixed && value < 0))
        return argument_extent(sizer, call, call->operand_count - 1, EXTENT_VALUE);
    return polynomial_flag(sizer->arena, extent_of_container(sizer, argument(sizer, call, 1), true),
                           is_fixed ? 0 : FACTOR_SPENT);
}

static Polynomial subject_extent(const Sizer *sizer, const StandardFunction *called,
                                 const Node *call)
{
    if (called->cost->shape == SHAPE_CONSTANT || call->operand_count < 2)
        return (Polynomial){0};
    switch (called->cost->subject) {
    case SUBJECT_GIVEN:
        return given_extent(sizer, called, call);
    case SUBJECT_TAIL:
    case SUBJECT_MIDDLE:
        return moved_extent(sizer, called, call);
    case SUBJECT_PART:
        return part_extent(sizer, called, call);
    case SUBJECT_RANGE:
        return call->operand_count < 3
                   ? (Polynomial){0}
                   : extent_of_range(sizer, argument(sizer, call, 1), argument(sizer, call, 2));
    case SUBJECT_JOINED:
        return polynomial_add(sizer->arena, passed_extent(sizer, called, call, 0, 1), 1,
                              passed_extent(sizer, called, call, 1, 2));
    default:
        return extent_of_container(sizer, argument(sizer, call, 1),
                                   called->family == FAMILY_STRING);
    }
}

Polynomial standard_call_growth(const Sizer *sizer, const StandardFunction *called,
                                const Node *call, Polynomial each)
{
    Arena *arena = sizer->arena;
    const StatedCost *cost = called->cost;
    Polynomial size = subject_extent(sizer, called, call);
    bool is_empty = cost->subject == SUBJECT_GIVEN && cost->effect == SIZE_RESETS && !size.count &&
                    (call->operand_count == 2 || strstr(called->parameters, "&&)"));
    Polynomial fixed = polynomial_constant(arena, is_empty ? 5 : cost->fixed);
    if (!size.count)
        return fixed;
    Polynomial units = polynomial_flag(arena, shaped(arena, cost->shape, size), FACTOR_CALLED);
    each = polynomial_add(arena, each, cost->each, polynomial_constant(arena, 1));
    return polynomial_add(arena, fixed, 1, polynomial_multiply(arena, units, each));
}

double copying_cost(const Sizer *sizer, const Node *statement)
{
    double bytes = statement_bytes(sizer->fn, statement);
    if (bytes <= LARGEST_MOVE || (statement->op == OP_CALL && node_extra(sizer->fn, statement) &&
                                  node_extra(sizer->fn, statement)->size == bytes))
        return 0;
    return library_price(&library_find(&sizer->analysis->whole->library, "memcpy")->cost, bytes)
        .instructions;
}
