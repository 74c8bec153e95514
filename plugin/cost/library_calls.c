#include "cost/library_calls.h"

#include "analysis/analysis.h"
#include "analysis/averages.h"
#include "analysis/call_sizes.h"
#include "ir/values.h"

#include <math.h>

#define LARGEST_SIZE 1e12 /* anything larger means "no limit" */

static const LibraryCost *cost_of(const ProgramProfile *program, const char *symbol)
{
    static const LibraryCost unlisted;
    return symbol ? &library_find(&program->analysis->library, symbol)->cost : &unlisted;
}

LibraryPrice library_price(const LibraryCost *cost, double size)
{
    if (cost->size == SIZE_UNLISTED)
        return (LibraryPrice){UNLISTED_COST, LIBRARY_UNLISTED};
    if (cost->size == SIZE_NONE)
        return (LibraryPrice){cost->fixed, LIBRARY_KNOWN};
    bool is_known = size >= 0 && size <= LARGEST_SIZE;
    double n = is_known ? size : cost->usual;
    double steps = cost->size == SIZE_SORTED     ? n * log2(fmax(n, 1))
                   : cost->size == SIZE_SEARCHED ? log2(n + 1)
                                                 : n;
    return (LibraryPrice){cost->fixed + cost->each * steps,
                          is_known ? LIBRARY_KNOWN : LIBRARY_DEFAULT_SIZE};
}

/* The mean value of an integer argument, or the length of a literal; -1 if it is not known. */
static double argument_size(const ProgramProfile *program, const RoutineProfile *routine,
                            const Node *call, const LibraryCost *cost, int which)
{
    const Function *fn = routine->fn;
    int argument = which ? cost->other : cost->argument;
    if (argument >= call->operand_count)
        return -1;
    const Node *value = value_origin(fn, node_operand(fn, call, argument));
    if (value->op == OP_STRING)
        return (double)value->number;
    const FunctionAnalysis *analysis =
        &program->analysis->functions[routine - program->routines.at];
    which += 2 * cost->term;
    const Expression *size = call_size(analysis->evolution, call, which);
    if (!size)
        return -1;
    Average average = average_value(&(Setting){.tests = &analysis->tests}, size, call->block);
    if (average.evidence != INPUT_UNKNOWN)
        return average.mean;
    const double *from_callers = routine->profile.sizes;
    return from_callers ? from_callers[(call->number * SIZE_ARGUMENTS) + which] : -1;
}

static double combined(const LibraryCost *cost, double first, double second)
{
    if (cost->size == SIZE_SHORTER && (first < 0 || second < 0))
        return fmax(first, second) <= cost->usual ? fmax(first, second) : -1;
    if (cost->size == SIZE_SHORTER)
        return fmin(first, second);
    return first < 0 || second < 0 ? -1 : first * second;
}

double library_call_size(const ProgramProfile *program, const RoutineProfile *routine,
                         const Node *call, const LibraryCost *cost)
{
    if (!cost->argument)
        return -1;
    if (cost->size == SIZE_FORMATTED)
        return fmax(call->operand_count - 1 - cost->argument, 0);
    double first = argument_size(program, routine, call, cost, 0);
    return cost->other ? combined(cost, first, argument_size(program, routine, call, cost, 1))
                       : first;
}

bool calls_library(const ProgramProfile *program, const RoutineProfile *routine, const Node *call)
{
    int callee = routine->callees[call->number];
    return callee < 0 ? call_symbol(routine->fn, call) != NULL
                      : program->routines.at[callee].fn->linkage == LINK_EXTERNAL;
}

static void add_price(LibraryPrice *sum, LibraryPrice term)
{
    sum->instructions += term.instructions;
    sum->ground = term.ground > sum->ground ? term.ground : sum->ground;
}

LibraryPrice library_call_price(const ProgramProfile *program, const RoutineProfile *routine,
                                const Node *call)
{
    const LibraryCost *cost = cost_of(program, call_symbol(routine->fn, call));
    LibraryPrice sum = {0};
    for (; cost; cost = cost->next)
        add_price(&sum, library_price(cost, library_call_size(program, routine, call, cost)));
    return sum;
}

double statement_bytes(const Function *fn, const Node *statement)
{
    if (statement->op == OP_STORE)
        return node_operand(fn, statement, 0)->size;
    double bytes = 0;
    for (int i = 1; statement->op == OP_CALL && i < statement->operand_count; i++)
        bytes = fmax(bytes, node_operand(fn, statement, i)->size);
    const Node *result = statement->op == OP_CALL ? node_extra(fn, statement) : NULL;
    return result ? fmax(bytes, result->size) : bytes;
}

static double recorded_size(const MachineCall *call, const LibraryCost *cost)
{
    if (!cost->argument || cost->size == SIZE_FORMATTED || cost->argument > MACHINE_ARGUMENTS ||
        cost->other > MACHINE_ARGUMENTS)
        return -1;
    double first = (double)call->arguments[cost->argument - 1];
    return cost->other ? combined(cost, first, (double)call->arguments[cost->other - 1]) : first;
}

/* GCC may have put one function in another's place, as memcpy for strcpy or calloc for malloc. */
static double source_size(const ProgramProfile *program, const LibraryCost *cost,
                          const RoutineProfile *routine, const Node *source, double passes)
{
    if (source->op == OP_CALL && calls_library(program, routine, source)) {
        const LibraryCost *written = cost_of(program, call_symbol(routine->fn, source));
        for (int i = 0; i < cost->term && written->next; i++)
            written = written->next;
        bool is_alike = (written->size == SIZE_FORMATTED) == (cost->size == SIZE_FORMATTED);
        return is_alike ? library_call_size(program, routine, source, written) : -1;
    }
    double bytes = statement_bytes(routine->fn, source);
    return bytes > 0 ? bytes * (source->op == OP_STORE ? fmax(passes, 1) : 1) : -1;
}

LibraryPrice machine_call_price(const ProgramProfile *program, const MachineCall *call,
                                const RoutineProfile *routine, const Node *source, double passes)
{
    LibraryPrice sum = {0};
    for (const LibraryCost *cost = cost_of(program, call->symbol); cost; cost = cost->next) {
        double size = recorded_size(call, cost);
        if (size < 0 && source && cost->argument)
            size = source_size(program, cost, routine, source, passes);
        add_price(&sum, library_price(cost, size));
    }
    return sum;
}
