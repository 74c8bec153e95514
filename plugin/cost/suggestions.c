#include "cost/suggestions.h"

#include "base/file.h"
#include "base/text.h"
#include "ir/demangled.h"
#include "ir/values.h"

#include <math.h>

#define EXAMPLE_DEPTH 10 /* for the parameter that ends a recursion */

Suggester suggester_make(Arena *arena, Outlines *outlines)
{
    const ProgramProfile *program = outlines->program;
    Suggester in = {arena, .outlines = outlines};
    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        const Function *fn = routine->fn;
        ++*map_slot(arena, &in.names, fn->name, 0);
        if (strstr(fn->name, "{lambda"))
            *map_slot(arena, &in.starts, path_base(fn->files[0]), fn->line) = r;
        for (int f = 0; f < fn->file_count; f++) {
            const char *path = routine_path(arena, program, routine, fn->files[f]);
            int *number = map_slot(arena, &in.numbers, path_base(path), 0);
            if (*number < 0) {
                *number = in.paths.count;
                PUSH(arena, in.paths, (Strings){0});
            }
            Strings *paths = &in.paths.at[*number];
            if (text_find(path, paths->at, paths->count) < 0)
                PUSH(arena, *paths, path);
        }
    }
    return in;
}

/* The shortest end of a file's path that no other has. */
static const char *file_name(const Suggester *in, int r, const char *file)
{
    const ProgramProfile *program = in->outlines->program;
    const char *path = routine_path(in->arena, program, &program->routines.at[r], file),
               *tail = path_base(path);
    Strings others = in->paths.at[map_find(&in->numbers, tail, 0)];
    for (int i = 0; i < others.count; i++)
        while (tail > path && !text_equal(others.at[i], path) && text_ends(others.at[i], tail - 1))
            for (tail--; tail > path && tail[-1] != '/';)
                tail--;
    return tail;
}

static const char *quoted_if_need_be(Arena *arena, const char *text)
{
    return strpbrk(text, " #") ? arena_printf(arena, "\"%s\"", text) : text;
}

/* A line alone will do for its first loop or condition, unless a lambda starts on it. */
static const char *place_name(const Suggester *in, const ChainFactor *factor, int column,
                              bool is_first)
{
    Location place = factor->place;
    bool is_shared = !is_first || map_find(&in->starts, path_base(place.file), place.line) >= 0;
    return quoted_if_need_be(
        in->arena, arena_printf(in->arena, is_shared && column ? "%s:%d:%d" : "%s:%d",
                                file_name(in, factor->routine, place.file), place.line, column));
}

static const char *function_name(const Suggester *in, int r)
{
    const Program *code = in->outlines->program->code;
    const Routine *routine = &code->routines.at[r];
    const char *name = routine->fn->name;
    if (strpbrk(name, "<{["))
        name = routine->fn->symbol;
    if (map_find(&in->names, routine->fn->name, 0) > 0)
        name = arena_printf(in->arena, "%s:%s", file_name(in, r, routine->fn->files[0]), name);
    return quoted_if_need_be(in->arena, name);
}

static const char *loop_line(const Suggester *in, const ChainFactor *factor, const Outline *outline)
{
    const RoutineProfile *routine = &outline->program->routines.at[factor->routine];
    const FunctionAnalysis *analysis = &outline->program->analysis->functions[factor->routine];
    StatedLoop shape = loop_site_shape(in->arena, analysis, outline->loops, factor->site);
    double runs = factor->is_endless ? factor->value
                                     : loop_body_runs(routine->fn, &shape, routine->profile.edge);
    bool is_first = loop_site_at(analysis, outline->loops, factor->place, 0) == factor->site;
    return arena_printf(in->arena, runs < 100 ? "loop %s %.2g" : "loop %s %.0f",
                        place_name(in, factor, factor->site->column, is_first),
                        runs < 100 && runs >= 99.5 ? 99 : runs);
}

static const char *branch_line(const Suggester *in, const ChainFactor *factor,
                               const Outline *outline)
{
    const RoutineProfile *routine = &outline->program->routines.at[factor->routine];
    const FunctionAnalysis *analysis = &outline->program->analysis->functions[factor->routine];
    double holds = branch_site_probability(factor->branch, routine->profile.edge);
    bool is_first =
        branch_site_at(analysis, &outline->branches, factor->place, 0) == factor->branch;
    /* Two digits of the rarer outcome. */
    int digits = 1 + (int)ceil(-log10(fmax(fmin(holds, 1 - holds), 1e-12)));
    return arena_printf(in->arena, "branch %s %.*f",
                        place_name(in, factor, factor->branch->column, is_first), digits, holds);
}

static const char *target_line(const Suggester *in, const ChainFactor *factor)
{
    const ProgramProfile *program = in->outlines->program;
    const Arc *arc = &program->arcs.at[factor->arc];
    const Function *fn = program->routines.at[arc->caller].fn;
    const Node *call = &fn->nodes[fn->calls[arc->call]];
    if (call_symbol(fn, call) || !call->line)
        return NULL;
    bool is_alone = true;
    for (const int *c = fn->calls; c < fn->calls + fn->call_count; c++)
        is_alone &= &fn->nodes[*c] == call || fn->nodes[*c].line != call->line ||
                    call_symbol(fn, &fn->nodes[*c]);
    return arena_printf(in->arena, "target %s %s", place_name(in, factor, call->column, is_alone),
                        function_name(in, arc->callee));
}

/* The parameter that a test compares with a constant, and that a call of the same function passes
 * on changed by one; or NULL. */
static const Node *counting_parameter(const Function *fn, const ChainFactor *guard,
                                      const Node *call)
{
    const Node *test = block_ending(fn, fn->cfg.edges[guard->edge].from, OP_IF);
    Condition condition = condition_of(fn, test);
    const Node *parameter = value_base(fn, condition.left);
    int64_t constant;
    if (!parameter || parameter->op != OP_PARAMETER || !parameter->name ||
        !type_is_integer(parameter->type) || !value_literal(fn, condition.right, &constant) ||
        parameter->number + 1 >= call->operand_count)
        return NULL;
    const Node *passed = value_origin(fn, node_operand(fn, call, (int)parameter->number + 1));
    return op_is_binary(passed->op) && value_origin(fn, node_operand(fn, passed, 0)) == parameter &&
                   value_literal(fn, node_operand(fn, passed, 1), &constant)
               ? parameter
               : NULL;
}

/* No statement gives a depth. It follows from the parameter that counts it, or else from the least
 * sure guess on the way to the recursive call. */
static const char *recursion_line(const Suggester *in, const ChainFactor *factor)
{
    const ProgramProfile *program = in->outlines->program;
    const Arc *arc = &program->arcs.at[factor->arc];
    const Function *fn = program->routines.at[arc->caller].fn;
    ChainFactors way = {0};
    factors_to_arc(in->arena, outline_of(in->outlines, arc->caller), factor->arc, &way);
    const char *line = NULL;
    double least = INFINITY;
    for (const ChainFactor *step = way.at; step < way.at + way.count; step++) {
        const Node *parameter = step->branch && arc->caller == arc->callee
                                    ? counting_parameter(fn, step, &fn->nodes[fn->calls[arc->call]])
                                    : NULL;
        if (parameter)
            return arena_printf(in->arena, "value %s:%s %d", function_name(in, arc->caller),
                                parameter->name, EXAMPLE_DEPTH);
        const char *own = step->evidence == EVIDENCE_GUESSED ? factor_assumption(in, step) : NULL;
        if (own && step->value < least) {
            least = step->value;
            line = own;
        }
    }
    return line;
}

const char *factor_assumption(const Suggester *in, const ChainFactor *factor)
{
    const Outline *outline = outline_of(in->outlines, factor->routine);
    if (!routine_is_estimated(&outline->program->routines.at[factor->routine]))
        return NULL;
    switch (factor->kind) {
    case FACTOR_LOOP:
        return factor->site ? loop_line(in, factor, outline) : NULL;
    case FACTOR_BRANCH:
        return factor->branch && !factor->branch->is_unclear ? branch_line(in, factor, outline)
                                                             : NULL;
    case FACTOR_CALL:
        return target_line(in, factor);
    case FACTOR_RECURSION:
        return recursion_line(in, factor);
    case FACTOR_ROOT:
        return arena_printf(in->arena, "root %s %.0f", function_name(in, factor->routine),
                            ceil(factor->value));
    default:
        return NULL;
    }
}
