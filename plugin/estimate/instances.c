#include "estimate/instances.h"

#include "analysis/call_sizes.h"
#include "base/hash.h"
#include "estimate/branches.h"
#include "estimate/frequencies.h"
#include "graph/flow.h"

#include <math.h>

static Setting setting_of(const Binder *binder, const Instance *instance)
{
    int r = instance->routine;
    return (Setting){&binder->unbound->analysis->functions[r].tests, &binder->inputs.of[r],
                     &instance->binding};
}

bool binding_is_empty(const Binding *binding)
{
    for (int i = 0; i < MOST_INPUTS; i++)
        if (binding->kinds[i] != INPUT_UNKNOWN)
            return false;
    return true;
}

/* What the binding leaves open keeps the probability that it had without one. */
Profile instance_solve(Arena *arena, const Binder *binder, const Instance *instance, double doubt)
{
    const Profile *unbound = &binder->unbound->routines.at[instance->routine].profile;
    if (binding_is_empty(&instance->binding))
        return *unbound;
    Arena scratch = {0};
    Setting setting = setting_of(binder, instance);
    FunctionAnalysis bound = binder->unbound->analysis->functions[instance->routine];
    bound.verdicts = verdicts_find(&scratch, &setting);
    BranchProbabilities branches =
        branches_decide(&scratch, &bound, (Facts){true, binder->facts.only_proved, doubt},
                        (Guesser){weigh_as_given, unbound->probability});
    Profile profile = frequencies_solve(arena, bound.fn, &branches);
    arena_free(&scratch);
    return profile;
}

void instance_assume(const Binder *binder, Instance *instance)
{
    const Inputs *inputs = &binder->inputs.of[instance->routine];
    const StatedRoutine *routine = binder->unbound->analysis->functions[instance->routine].stated;
    for (int i = 0; i < inputs->count; i++) {
        StatedValue stated = stated_parameter(routine, inputs->at[i]->number);
        if (inputs->at[i]->kind == ATOM_PARAMETER && stated.kind == STATED_AT_ENTRY) {
            instance->binding.kinds[i] = INPUT_STATED;
            instance->binding.values[i] =
                (Line){integer_wrap(inputs->at[i]->type, stated.value), 0};
        }
    }
}

Instance instance_called(const Binder *binder, const Instance *caller, int arc)
{
    const Arc *share = &binder->shares.at[arc];
    const Function *fn = binder->unbound->routines.at[share->caller].fn;
    Setting setting = setting_of(binder, caller);
    Instance callee = {.routine = share->callee,
                       .calls = fmin(caller->calls * caller->profile.call[share->call], FLOW_MAX) *
                                share->count};
    Binding *binding = &callee.binding;
    int loop = -1;
    unsigned ends = 0;
    for (int i = 0; i < binder->inputs.of[share->callee].count; i++) {
        binding->kinds[i] = value_line(&setting, binder->inputs.passed[arc][i],
                                       fn->nodes[fn->calls[share->call]].block, &binding->values[i],
                                       &loop, &binding->calls);
        if (binding->kinds[i] == INPUT_UNKNOWN)
            binding->values[i] = (Line){0};
        else
            ends += binder->inputs.relative[arc] >> i & 1;
    }
    /* The address of one end is made up, and says nothing unless another is known beside it. */
    InputKind most = ends > 1 ? INPUT_SUPPOSED : INPUT_TYPICAL;
    for (int i = 0; i < binder->inputs.of[share->callee].count; i++)
        if (binder->inputs.relative[arc] >> i & 1 && binding->kinds[i] > most)
            binding->kinds[i] = most;
    return callee;
}

/* Calls whose size is unknown count as 0, unless at the usual size they would be most of the work.
 */
static double mean_size(const Binder *binder, Instances instances, int r, const Node *call,
                        const Expression *size)
{
    double sum = 0, calls = 0, unknown = 0;
    for (const Instance *part = instances.at; part < instances.at + instances.count; part++) {
        if (part->routine != r)
            continue;
        Setting setting = setting_of(binder, part);
        Average average = average_value(&setting, size, call->block);
        double runs = fmin(part->calls * part->profile.call[call->number], FLOW_MAX);
        calls += runs;
        if (average.evidence == INPUT_UNKNOWN || average.mean < 0)
            unknown += runs;
        else
            sum += runs * average.mean;
    }
    const LibraryCost *row = call_row(binder->unbound->analysis->functions[r].evolution, call);
    return calls > unknown && sum >= unknown * row->usual ? sum / calls : -1;
}

double *instances_call_sizes(Arena *arena, const Binder *binder, Instances instances, int r)
{
    const Evolution *evolution = binder->unbound->analysis->functions[r].evolution;
    const Function *fn = evolution->fn;
    int count = fn->call_count * SIZE_ARGUMENTS;
    double *sizes = NEW(arena, double, count);
    for (int i = 0; i < count; i++) {
        const Node *call = &fn->nodes[fn->calls[i / SIZE_ARGUMENTS]];
        const Expression *size = call_size(evolution, call, i % SIZE_ARGUMENTS);
        sizes[i] = size ? mean_size(binder, instances, r, call, size) : -1;
    }
    return sizes;
}

int64_t instance_key(const Instance *instance)
{
    const Binding *binding = &instance->binding;
    uint64_t key = hash_number(hash_number(HASH_SEED, instance->routine), (uint64_t)binding->calls);
    for (int i = 0; i < MOST_INPUTS; i++)
        key = hash_number(
            hash_number(hash_number(key, binding->kinds[i]), (uint64_t)binding->values[i].at),
            (uint64_t)binding->values[i].step);
    return (int64_t)key;
}
