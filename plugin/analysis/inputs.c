#include "analysis/inputs.h"

#include "analysis/call_sizes.h"

#define SOME_ADDRESS (1 << 30)

/* The inputs of one routine. Those that bound loops come first, as there is room for only a few. */
typedef struct {
    const Evolution *evolution;
    Inputs *inputs;
    bool is_size;   /* the expression being read bounds a loop */
    bool is_within; /* a recurrence is being read */
} Gatherer;

static Visit finds_unknown(void *context, const Atom *atom)
{
    (void)context;
    if (atom->kind == ATOM_LOAD || atom->kind == ATOM_LENGTH || atom->kind == ATOM_SELECT)
        return VISIT_NEXT;
    return atom->kind == ATOM_VALUE || atom->kind == ATOM_ADDRESS ? VISIT_STOP : VISIT_OPERANDS;
}

static void gather(Gatherer *in, const Expression *a);

static Visit add_input(void *context, const Atom *atom)
{
    Gatherer *in = context;
    Inputs *inputs = in->inputs;
    if (atom->kind == ATOM_PHI && !in->is_within) {
        const Recurrence *recurrence = evolution_recurrence(in->evolution, atom);
        in->is_within = true;
        gather(in, recurrence->is_autonomous ? recurrence->start : NULL);
        gather(in, recurrence->is_autonomous ? recurrence->next : NULL);
        in->is_within = false;
    }
    if (atom->kind == ATOM_LOAD)
        gather(in, atom->operands[1]);
    if (atom->kind != ATOM_PARAMETER && atom->kind != ATOM_LOAD && atom->kind != ATOM_LENGTH)
        return VISIT_OPERANDS;
    int i = 0;
    while (i < inputs->count && inputs->at[i]->hash != atom->hash)
        i++;
    if (i == inputs->count && i < MOST_INPUTS && (in->is_size || atom->kind == ATOM_PARAMETER) &&
        atom_is_input(atom))
        inputs->at[inputs->count++] = atom;
    return VISIT_NEXT;
}

static void gather(Gatherer *in, const Expression *a)
{
    if (!expression_visit(a, finds_unknown, NULL))
        expression_visit(a, add_input, in);
}

static void gather_call_sizes(Gatherer *in)
{
    const Function *fn = in->evolution->fn;
    for (int c = 0; c < fn->call_count; c++)
        for (int which = 0; which < SIZE_ARGUMENTS; which++)
            gather(in, evolution_expand(in->evolution,
                                        call_size(in->evolution, &fn->nodes[fn->calls[c]], which)));
}

typedef struct {
    Arena *arena;
    const ProgramAnalysis *analysis;
    Arcs arcs;
    const Graph *calls;
    ProgramInputs found;
    int *sizes; /* by routine: how many of its inputs bound loops */
} Finder;

/* The input that is the start of the vector whose finish is input `finish`; or -1. */
static int start_beside(const Inputs *inputs, int sizes, int finish)
{
    const Atom *end = inputs->at[finish];
    for (int i = 0; end->kind == ATOM_LOAD && is_vector_finish(end->node) && i < sizes; i++) {
        const Atom *start = inputs->at[i];
        if (start->kind == ATOM_LOAD && expressions_alike(start->operands[0], end->operands[0]) &&
            end->operands[0]->constant - start->operands[0]->constant == end->type.bits / 8)
            return i;
    }
    return -1;
}

/* Moves some pointers, so that the first lies at an address of our own. */
static void move_together(Arena *arena, unsigned pointers, const Expression *first,
                          const Expression **passed)
{
    for (int i = 0; i < MOST_INPUTS; i++)
        if (pointers >> i & 1)
            passed[i] =
                expression_offset(arena, expression_add(arena, passed[i], -1, first), SOME_ADDRESS);
}

/* The two ends of a range are known only beside each other, so they are moved together. If all the
 * pointers are ends of vectors, each vector is a range. Returns a bit for each input that is moved.
 */
static unsigned make_relative(Arena *arena, const Inputs *inputs, int sizes,
                              const Expression **passed)
{
    unsigned pointers = 0, paired = 0;
    for (int i = 0; i < sizes; i++) {
        int start = start_beside(inputs, sizes, i);
        paired |= start < 0 ? 0 : 1U << i | 1U << start;
        if (type_is_pointer(inputs->at[i]->node ? inputs->at[i]->node->type : TY_VOID) && passed[i])
            pointers |= 1U << i;
    }
    if (pointers & ~paired) {
        if (__builtin_popcount(pointers) < 2)
            return 0;
        move_together(arena, pointers, passed[__builtin_ctz(pointers)], passed);
        return pointers;
    }
    for (int i = 0, start; i < sizes; i++)
        if ((start = start_beside(inputs, sizes, i)) >= 0)
            move_together(arena, 1U << i | 1U << start, passed[start], passed);
    return paired;
}

static void translate(Finder *finder, int r)
{
    const Evolution *caller = finder->analysis->functions[r].evolution;
    Arena *lasting = caller->all->arena;
    FOR_OUT (a, finder->calls, r) {
        const Arc *arc = &finder->arcs.at[a];
        const Inputs *inputs = &finder->found.of[arc->callee];
        const Expression **passed = finder->found.passed[a] =
            NEW(finder->arena, const Expression *, inputs->count);
        for (int i = 0; i < inputs->count; i++)
            passed[i] = evolution_expand(
                caller,
                evolution_translate(caller, &caller->fn->nodes[caller->fn->calls[arc->call]],
                                    expression_of(lasting, inputs->at[i])));
        finder->found.relative[a] =
            make_relative(lasting, inputs, finder->sizes[arc->callee], passed);
    }
}

static Inputs wanted_by(Finder *finder, int r, int *sizes)
{
    const FunctionAnalysis *function = &finder->analysis->functions[r];
    Inputs inputs = {0};
    translate(finder, r);
    for (int is_size = 1; is_size >= 0; is_size--) {
        Gatherer in = {function->evolution, &inputs, is_size, false};
        for (int b = 0; b < function->fn->cfg.node_count; b++) {
            const Test *test = &function->tests.at[b];
            gather(&in, is_size ? test->bytes : NULL);
            if (test->bytes || test->counts != is_size)
                continue;
            gather(&in, test->unwrapped);
            gather(&in, test->exact);
        }
        FOR_OUT (a, finder->calls, r)
            for (int i = 0, callee = finder->arcs.at[a].callee; i < finder->found.of[callee].count;
                 i++)
                if ((i < finder->sizes[callee]) == is_size)
                    gather(&in, finder->found.passed[a][i]);
        if (is_size)
            gather_call_sizes(&in);
        *sizes = is_size ? inputs.count : *sizes;
    }
    return inputs;
}

/* Within a recursion, a second round finds what is wanted through the calls that close it. */
ProgramInputs inputs_find(Arena *arena, const ProgramAnalysis *analysis, Arcs arcs,
                          const Graph *calls, const Components *components)
{
    int count = analysis->program->routines.count;
    Finder finder = {arena,
                     analysis,
                     arcs,
                     calls,
                     {NEW(arena, Inputs, count), NEW(arena, const Expression **, arcs.count),
                      NEW(arena, unsigned, arcs.count)},
                     NEW(arena, int, count)};
    for (int c = components->count - 1; c >= 0; c--) {
        bool is_cyclic = component_is_cyclic(calls, components, c);
        for (int round = 0; round <= is_cyclic; round++) {
            for (int i = components->first[c + 1] - 1; i >= components->first[c]; i--) {
                int r = components->nodes[i], sizes;
                finder.found.of[r] = wanted_by(&finder, r, &sizes);
                finder.sizes[r] = sizes;
            }
        }
        for (int i = components->first[c]; is_cyclic && i < components->first[c + 1]; i++)
            translate(&finder, components->nodes[i]);
    }
    return finder.found;
}
