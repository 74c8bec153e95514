#include "analysis/evaluate.h"

#include "analysis/sizes.h"
#include "ir/values.h"

#define MOST_NESTED 500   /* atoms; in a damaged unit, a variable can start from itself */
#define MOST_STRETCHES 80 /* of one loop; enough for 64 doublings */
#define MOST_FUEL 200000  /* atoms evaluated for one question */
#define GREATEST ((Wide)1 << 110)

Evaluator evaluator_make(const Tests *tests, const Inputs *inputs, const Binding *binding)
{
    return (Evaluator){tests,
                       inputs,
                       binding,
                       .running = -1,
                       .horizon = FOR_EVER,
                       .weakest = INPUT_PROVED,
                       .fuel = MOST_FUEL};
}

bool evaluator_push(Evaluator *evaluator, int loop, Wide counter)
{
    if (evaluator->count == MOST_COUNTERS)
        return false;
    evaluator->stepped = evaluator->is_stepping ? evaluator->stepped : NULL;
    evaluator->loops[evaluator->count] = loop;
    evaluator->counters[evaluator->count++] = counter;
    return true;
}

void evaluator_pop(Evaluator *evaluator)
{
    evaluator->count--;
}

static void rest_on(Evaluator *evaluator, InputKind kind)
{
    evaluator->weakest = kind < evaluator->weakest ? kind : evaluator->weakest;
}

static void hold_for(Evaluator *evaluator, Wide passes)
{
    evaluator->horizon = passes < evaluator->horizon ? passes : evaluator->horizon;
}

/* Makes a line a constant that holds for this pass alone. */
static Wide pinned(Evaluator *evaluator, Line line)
{
    if (line.step)
        hold_for(evaluator, 1);
    return line.at;
}

/* The line holds while it stays between two ends, as it now is. */
static void hold_within(Evaluator *evaluator, Line line, Wide least, Wide most)
{
    if (line.step)
        hold_for(evaluator,
                 (line.step > 0 ? (most - line.at) / line.step : (least - line.at) / line.step) +
                     1);
}

static void hold_sign(Evaluator *evaluator, Line line)
{
    if (line.at == 0)
        pinned(evaluator, line);
    else if ((line.at > 0) != (line.step > 0))
        hold_within(evaluator, line, 1, -1);
}

static bool multiply(Wide a, Wide b, Wide *product)
{
    __extension__ __int128 result;
    bool overflows = __builtin_mul_overflow(a, b, &result);
    *product = result;
    return !overflows && result < GREATEST && result > -GREATEST;
}

static bool find_counter(Evaluator *evaluator, int loop, Line *line)
{
    for (int i = evaluator->count - 1; i >= 0; i--) {
        if (evaluator->loops[i] == loop) {
            evaluator->touched |= 1U << i;
            *line = (Line){evaluator->counters[i], i == evaluator->running};
            return true;
        }
    }
    return false;
}

/* After its loop, a counter is where the loop's only test stopped it. */
static bool evaluate_counter(Evaluator *evaluator, int loop, Line *line)
{
    if (find_counter(evaluator, loop, line))
        return true;
    int test = evaluator->tests->first_exit[loop];
    rest_on(evaluator, INPUT_SUPPOSED);
    *line = (Line){0};
    return test >= 0 && evaluator->tests->exits[loop] == 1 &&
           evaluate_stays(evaluator, test, &line->at);
}

static bool evaluate_variable(Evaluator *evaluator, const Atom *phi, Line *line)
{
    if (evaluator->is_stepping) {
        *line = (Line){evaluator->stepped_value, 0};
        return phi == evaluator->stepped;
    }
    const Recurrence *recurrence = evolution_recurrence(evaluator->tests->evolution, phi);
    if (recurrence->closed)
        return evaluate_value(evaluator, recurrence->closed, line);
    Line counter;
    if (!recurrence->is_autonomous || !evaluate_counter(evaluator, phi->number, &counter))
        return false;
    Wide pass = pinned(evaluator, counter);
    if (evaluator->stepped != phi || evaluator->stepped_pass > pass) {
        if (pass > MOST_STRETCHES || !evaluate_value(evaluator, recurrence->start, line))
            return false;
        evaluator->stepped = phi;
        evaluator->stepped_pass = 0;
        evaluator->stepped_value = pinned(evaluator, *line);
    }
    bool known = pass <= MOST_STRETCHES;
    evaluator->is_stepping = true;
    for (; known && evaluator->stepped_pass < pass; evaluator->stepped_pass++)
        if ((known = evaluate_value(evaluator, recurrence->next, line)))
            evaluator->stepped_value = pinned(evaluator, *line);
    evaluator->is_stepping = false;
    evaluator->stepped = known ? phi : NULL;
    *line = (Line){evaluator->stepped_value, 0};
    return known;
}

static bool evaluate_input(Evaluator *evaluator, const Atom *atom, Line *line)
{
    const Binding *binding = evaluator->binding;
    for (int i = 0; binding && i < evaluator->inputs->count; i++) {
        if (evaluator->inputs->at[i]->hash != atom->hash ||
            binding->kinds[i] < (evaluator->takes_typical ? INPUT_TYPICAL : INPUT_SUPPOSED))
            continue;
        Line call = {0}, value = binding->values[i];
        rest_on(evaluator, binding->kinds[i]);
        if (value.step && !find_counter(evaluator, CALLS_LOOP, &call))
            return false;
        *line = (Line){value.at + call.at * value.step, call.step * value.step};
        return true;
    }
    if (atom->kind != ATOM_LOAD || !evaluator->takes_typical)
        return false;
    rest_on(evaluator, INPUT_TYPICAL);
    if (atom->operands[1] && evaluate_value(evaluator, atom->operands[1], line))
        return true;
    *line = (Line){0};
    return size_of_load(evaluator->tests->evolution->all, atom, &line->at);
}

static Line wrapped(Evaluator *evaluator, IntegerType type, Line line)
{
    line = (Line){integer_wrap(type, line.at),
                  type.bits > 1 ? integer_wrap(signed_type(type.bits), line.step) : line.step & 1};
    hold_within(evaluator, line, type_least(type), type_most(type));
    return line;
}

static bool evaluate_operation(Evaluator *evaluator, const Atom *atom, Line *line)
{
    Line a, b;
    bool has_a = evaluate_value(evaluator, atom->operands[0], &a);
    if (has_a && op_is_comparison(atom->op)) {
        hold_sign(evaluator, a);
        *line = (Line){comparison_holds(atom->op, a.at, 0), 0};
        return true;
    }
    bool is_logical = atom->type.bits == 1 && (atom->op == OP_AND || atom->op == OP_OR);
    bool has_b = (has_a || is_logical) && evaluate_value(evaluator, atom->operands[1], &b);
    if (!has_a || !has_b) {
        /* One operand can decide a && b or a || b. */
        *line = (Line){has_a ? pinned(evaluator, a) : has_b ? pinned(evaluator, b) : 0, 0};
        return is_logical && (has_a || has_b) && line->at == (atom->op == OP_OR);
    }
    if (atom->op == OP_MIN || atom->op == OP_MAX) {
        hold_sign(evaluator, (Line){a.at - b.at, a.step - b.step});
        *line = (a.at < b.at) == (atom->op == OP_MIN) ? a : b;
        return true;
    }
    Wide by = pinned(evaluator, b);
    bool is_remainder = (atom->op == OP_REM && by > 0 && a.at >= 0 && a.step >= 0) ||
                        (atom->op == OP_AND && by > 0 && (by & (by + 1)) == 0 && a.step >= 0);
    Wide modulus = by + (atom->op == OP_AND);
    line->step = is_remainder ? a.step % modulus : 0;
    if (!operation_fold(atom->op, atom->type, is_remainder ? a.at : pinned(evaluator, a), by,
                        &line->at))
        return false;
    hold_within(evaluator, *line, 0, modulus - 1);
    return true;
}

static bool evaluate_exactly(Evaluator *evaluator, const Atom *atom, Line *line)
{
    switch (atom->kind) {
    case ATOM_PARAMETER:
    case ATOM_LOAD:
    case ATOM_LENGTH:
        return evaluate_input(evaluator, atom, line);
    case ATOM_PHI:
        return evaluate_variable(evaluator, atom, line);
    case ATOM_COUNTER:
        return evaluate_counter(evaluator, atom->number, line);
    case ATOM_WRAP:
        if (!evaluate_value(evaluator, atom->operands[0], line))
            return false;
        *line = wrapped(evaluator, atom->type, *line);
        return true;
    case ATOM_OPERATION:
        return evaluate_operation(evaluator, atom, line);
    case ATOM_SELECT:
        return evaluate_value(evaluator, atom->operands[0], line) &&
               evaluate_value(evaluator, atom->operands[pinned(evaluator, *line) ? 1 : 2], line);
    default:
        return false;
    }
}

static bool evaluate_atom(Evaluator *evaluator, const Atom *atom, Line *line)
{
    if (--evaluator->fuel < 0)
        return false;
    if (evaluate_exactly(evaluator, atom, line))
        return true;
    const Expression *usual =
        evaluator->takes_typical ? size_by_default(evaluator->tests->evolution, atom) : NULL;
    if (usual)
        rest_on(evaluator, INPUT_TYPICAL);
    return evaluate_value(evaluator, usual, line);
}

bool evaluate_value(Evaluator *evaluator, const Expression *a, Line *line)
{
    if (!a)
        return false;
    Line sum = {a->constant, 0};
    for (const Term *term = a->terms; term < a->terms + a->count; term++) {
        Line product = {term->coefficient, 0}, factor;
        for (int i = 0; i < term->degree; i++) {
            bool known = ++evaluator->depth <= MOST_NESTED &&
                         evaluate_atom(evaluator, term->factors[i], &factor);
            evaluator->depth--;
            if (!known)
                return false;
            if (product.step && factor.step)
                factor = (Line){pinned(evaluator, factor), 0};
            if (!(factor.step ? multiply(product.at, factor.step, &product.step)
                              : multiply(product.step, factor.at, &product.step)) ||
                !multiply(product.at, factor.at, &product.at))
                return false;
        }
        sum = (Line){sum.at + product.at, sum.step + product.step};
    }
    rest_on(evaluator, a->premises & PREMISE_SUPPOSED ? INPUT_SUPPOSED
                       : a->premises                  ? INPUT_STATED
                                                      : INPUT_PROVED);
    *line = sum;
    return true;
}

bool evaluate_test(Evaluator *evaluator, int block, Line *line)
{
    const Test *test = &evaluator->tests->at[block];
    return evaluate_value(evaluator, test->exact, line) ||
           evaluate_value(evaluator, test->unwrapped, line);
}

/* Whether the test stays in its loop at the pass that the running counter is at. */
static bool stays_at(Evaluator *evaluator, int block, Wide pass, bool *stays)
{
    const CfgInfo *cfg = evaluator->tests->evolution->cfg;
    Line outcome;
    evaluator->counters[evaluator->running] = pass;
    evaluator->horizon = FOR_EVER;
    if (!evaluate_test(evaluator, block, &outcome))
        return false;
    *stays = (pinned(evaluator, outcome) != 0) ==
             (cfg->fn->kinds[staying_edge(cfg, block)] == KIND_TRUE);
    return true;
}

/* For a test such as i * i < n, which is supposed to fail for good once it fails. */
static bool bisect_stays(Evaluator *evaluator, int block, Wide *count)
{
    Wide low = *count, high = low;
    bool stays = true;
    rest_on(evaluator, INPUT_SUPPOSED);
    for (; stays; high *= stays ? 2 : 1)
        if (high > INT64_MAX || !stays_at(evaluator, block, high, &stays))
            return false;
    while (low < high) {
        Wide middle = (low + high) / 2;
        if (!stays_at(evaluator, block, middle, &stays))
            return false;
        low = stays ? middle + 1 : low;
        high = stays ? high : middle;
    }
    *count = low;
    return true;
}

static bool run_loop(Evaluator *evaluator, int block, Wide *count)
{
    bool stays = true;
    *count = 0;
    for (int i = 0; i < MOST_STRETCHES; i++) {
        if (!stays_at(evaluator, block, *count, &stays))
            return false;
        if (!stays)
            return true;
        /* A counter that must go round twice or more is no count that anyone meant. */
        if ((*count += evaluator->horizon) > (Wide)UINT64_MAX)
            return false;
    }
    return bisect_stays(evaluator, block, count);
}

bool evaluate_stays(Evaluator *evaluator, int block, Wide *stays)
{
    int running = evaluator->running;
    unsigned touched = evaluator->touched;
    Wide horizon = evaluator->horizon;
    if (evaluator->is_stepping ||
        !evaluator_push(evaluator, evaluator->tests->evolution->cfg->loops.of[block], 0))
        return false;
    evaluator->running = evaluator->count - 1;
    evaluator->touched = 0;
    bool known = run_loop(evaluator, block, stays);
    evaluator_pop(evaluator);

    bool moves = running >= 0 && evaluator->touched >> running & 1;
    evaluator->horizon = moves ? 1 : horizon;
    evaluator->touched = touched | (evaluator->touched & ((1U << evaluator->count) - 1));
    evaluator->running = running;
    evaluator->stepped = NULL;
    return known;
}

bool evaluate_passes(Evaluator *evaluator, int loop, int block, Wide *passes)
{
    const Tests *tests = evaluator->tests;
    *passes = loop == CALLS_LOOP ? evaluator->binding->calls : FOR_EVER;
    for (int b = loop == CALLS_LOOP ? -1 : tests->first_exit[loop]; b >= 0;
         b = tests->at[b].next_exit) {
        Wide stays;
        if (!evaluate_stays(evaluator, b, &stays))
            continue;
        stays += b == block || !dominates(&tests->evolution->cfg->dominators, b, block);
        *passes = stays < *passes ? stays : *passes;
    }
    return *passes < FOR_EVER;
}
