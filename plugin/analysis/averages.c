/* A sum over a loop's passes is found from a few of them: if their differences are those of a
 * polynomial, Newton's forward formula gives the sum exactly, as Faulhaber's would. Otherwise the
 * range is halved, and what is left at the end of a budget is sampled. */
#include "analysis/averages.h"

#include <math.h>

#define MOST_LEVELS 8      /* of loops around a block; those beyond have unknown counters */
#define MOST_SUMMED 4      /* of them */
#define DEGREE 4           /* of the polynomials that are recognised */
#define MOST_STRETCHES 840 /* of one test's outcomes; a multiple of most small periods */

typedef struct {
    double sum, weight;
} Total;

typedef struct Nest Nest;

/* Gives a value, or the sum of several with their number. */
typedef bool Quantity(Nest *nest, Total *total);

struct Nest {
    Evaluator evaluator;
    int block;
    const Expression *value;
    Quantity *quantity;
    int loops[MOST_LEVELS + 1], count; /* outermost first */
    unsigned summed;                   /* the levels whose counters matter */
    int budget;                        /* of passes looked at, for one sum */
    int innermost;                     /* the loop that `quantity` runs through itself */
};

/* The loops around `loop`, itself included, under the calls of the binding. */
static void nest_start(Nest *nest, const Setting *setting, int block, int loop)
{
    const Loops *loops = &setting->tests->evolution->cfg->loops;
    nest->evaluator = evaluator_make(setting->tests, setting->inputs, setting->binding);
    nest->block = block;
    nest->summed = 0;
    nest->count = loop < 0                              ? 0
                  : loops->at[loop].depth < MOST_LEVELS ? loops->at[loop].depth
                                                        : MOST_LEVELS;
    int first = setting->binding && setting->binding->calls > 0;
    nest->loops[0] = CALLS_LOOP;
    nest->count += first;
    for (int level = nest->count - 1; level >= first; level--, loop = loops->at[loop].parent)
        nest->loops[level] = loop;
}

static bool total_from(Nest *nest, int level, Total *total);

static bool total_at(Nest *nest, int level, Wide pass, Total *total)
{
    evaluator_push(&nest->evaluator, nest->loops[level], pass);
    bool known = total_from(nest, level + 1, total);
    evaluator_pop(&nest->evaluator);
    return known;
}

static void total_add(Total *total, Total more, double times)
{
    total->sum += times * more.sum;
    total->weight += times * more.weight;
}

/* The polynomial with these forward differences at x, or with `sums` its sum below x. */
static Total newton(const Total *differences, double x, bool sums)
{
    Total total = {0};
    double binomial = sums ? x : 1;
    for (int k = 0; k <= DEGREE; k++) {
        total_add(&total, differences[k], binomial);
        binomial *= (x - k - sums) / (k + sums + 1);
    }
    return total;
}

static bool is_near(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fabs(b);
}

static bool sum_passes(Nest *nest, int level, Wide first, Wide count, int budget, Total *total)
{
    const int tried = DEGREE + 3;
    Total samples[DEGREE + 1], one;
    bool is_short = count <= tried, is_polynomial = !is_short;
    for (int k = 0; !is_short && k <= DEGREE; k++)
        if (!total_at(nest, level, first + k, &samples[k]))
            return false;
    for (int k = 1; !is_short && k <= DEGREE; k++)
        for (int i = DEGREE; i >= k; i--)
            total_add(&samples[i], samples[i - 1], -1);
    for (int i = 0; is_polynomial && i < 2; i++) {
        Wide pass = i ? count - 1 : (count + DEGREE) / 2;
        if (!total_at(nest, level, first + pass, &one))
            return false;
        Total expected = newton(samples, (double)pass, false);
        is_polynomial = is_near(expected.sum, one.sum) && is_near(expected.weight, one.weight);
    }
    if (is_polynomial) {
        total_add(total, newton(samples, (double)count, true), 1);
        return true;
    }
    budget -= tried;
    if (!is_short && count > budget && budget >= 4 * tried)
        return sum_passes(nest, level, first, count / 2, budget / 2, total) &&
               sum_passes(nest, level, first + count / 2, count - count / 2, budget / 2, total);

    int taken = is_short || count <= budget ? (int)count : budget < tried ? tried : budget;
    for (int i = 0; i < taken; i++) {
        if (!total_at(nest, level, first + (2 * i + 1) * count / (2 * taken), &one))
            return false;
        total_add(total, one, (double)count / taken);
    }
    return true;
}

/* A loop whose counter does not matter only weighs what lies within it. */
static bool total_from(Nest *nest, int level, Total *total)
{
    *total = (Total){0};
    if (level == nest->count)
        return nest->quantity(nest, total);
    Evaluator *evaluator = &nest->evaluator;
    bool is_summed = nest->summed >> level & 1, takes_typical = evaluator->takes_typical;
    Wide passes = 1;
    evaluator->takes_typical = true;
    bool is_counted = (nest->summed & ((2U << level) - 1)) &&
                      evaluate_passes(evaluator, nest->loops[level], nest->block, &passes);
    evaluator->takes_typical = takes_typical;
    if (is_summed)
        return is_counted && sum_passes(nest, level, 0, passes, nest->budget, total);
    Total one = {0};
    if (passes > 0 && !total_at(nest, level, 0, &one))
        return false;
    total_add(total, one, is_counted ? (double)passes : 1);
    return true;
}

/* Sums over more loops until it has all those whose counters were read. */
static Average average(Nest *nest)
{
    static const int budgets[MOST_SUMMED + 1] = {0, 512, 40, 14, 7};
    Total total;
    for (;;) {
        int levels = __builtin_popcount(nest->summed);
        if (levels > MOST_SUMMED)
            return (Average){0};
        nest->budget = budgets[levels];
        if (!total_from(nest, 0, &total))
            return (Average){0};
        unsigned touched = nest->evaluator.touched & ((1U << nest->count) - 1);
        if (!(touched & ~nest->summed))
            break;
        nest->summed |= touched;
    }
    if (!(total.weight > 0))
        return (Average){0};
    InputKind evidence = nest->evaluator.weakest;
    return (Average){total.sum / total.weight,
                     nest->summed && evidence > INPUT_SUPPOSED ? INPUT_SUPPOSED : evidence,
                     nest->summed};
}

static bool stays_once(Nest *nest, Total *total)
{
    Wide stays;
    bool known = evaluate_stays(&nest->evaluator, nest->block, &stays);
    *total = (Total){known ? (double)stays : 0, 1};
    return known;
}

Average average_stays(const Setting *setting, int block)
{
    const Loops *loops = &setting->tests->evolution->cfg->loops;
    Nest nest;
    nest_start(&nest, setting, block, loops->at[loops->of[block]].parent);
    nest.evaluator.takes_typical = true;
    nest.quantity = stays_once;
    return average(&nest);
}

/* Sets every counter to 0, so that an evaluation shows which it reads. */
static void nest_enter(Nest *nest)
{
    for (int level = 0; level < nest->count; level++)
        evaluator_push(&nest->evaluator, nest->loops[level], 0);
}

static int deepest_touched(const Nest *nest)
{
    return nest->evaluator.touched ? 31 - __builtin_clz(nest->evaluator.touched) : -1;
}

static bool holds_over_passes(Nest *nest, Total *total)
{
    Evaluator *evaluator = &nest->evaluator;
    Wide passes, pass = 0, held = 0;
    evaluator->takes_typical = true;
    bool known = evaluate_passes(evaluator, nest->innermost, nest->block, &passes);
    evaluator->takes_typical = false;
    evaluator_push(evaluator, nest->innermost, 0);
    evaluator->running = evaluator->count - 1;
    for (int i = 0; known && pass < passes && i < MOST_STRETCHES / (nest->summed ? 14 : 1); i++) {
        Line outcome = {0};
        evaluator->counters[evaluator->running] = pass;
        evaluator->horizon = passes - pass;
        known = evaluate_test(evaluator, nest->block, &outcome);
        held += outcome.at ? evaluator->horizon : 0;
        pass += evaluator->horizon;
    }
    evaluator->running = -1;
    evaluator_pop(evaluator);
    *total = (Total){pass ? (double)held / (double)pass * (double)passes : 0,
                     known ? (double)passes : 0};
    return known;
}

Average average_outcome(const Setting *setting, int block, Wide *value)
{
    const CfgInfo *cfg = setting->tests->evolution->cfg;
    Nest nest;
    nest_start(&nest, setting, block, cfg->loops.of[block]);
    nest_enter(&nest);
    Line first;
    if (!evaluate_test(&nest.evaluator, block, &first))
        return (Average){0};
    int level = deepest_touched(&nest);
    *value = first.at;
    if (level < 0)
        return (Average){first.at != 0, nest.evaluator.weakest, false};
    if (!block_ending(cfg->fn, block, OP_IF))
        return (Average){0};

    int loop = nest.loops[level];
    nest_start(&nest, setting, block, cfg->loops.of[block]);
    nest.count = level;
    nest.innermost = loop;
    nest.quantity = holds_over_passes;
    Average share = average(&nest);
    /* Earlier tests choose the passes that reach this one, so only "always" or "never" holds. */
    bool is_fair =
        loop == CALLS_LOOP ? post_dominates(cfg, block, 0) : runs_on_every_pass(cfg, block, loop);
    if (!share.evidence || (!is_fair && share.mean > 0 && share.mean < 1))
        return (Average){0};
    return (Average){share.mean, INPUT_SUPPOSED, true};
}

static bool evaluate_either(Evaluator *evaluator, const Expression *value, Line *line)
{
    return evaluate_value(evaluator, value, line) ||
           evaluate_value(evaluator,
                          expression_unwrap(evaluator->tests->evolution->all->arena, value), line);
}

static bool value_once(Nest *nest, Total *total)
{
    Line line;
    bool known = evaluate_either(&nest->evaluator, nest->value, &line);
    *total = (Total){known ? (double)line.at : 0, 1};
    return known;
}

Average average_value(const Setting *setting, const Expression *value, int block)
{
    const Evolution *evolution = setting->tests->evolution;
    Nest nest;
    nest_start(&nest, setting, block, evolution->cfg->loops.of[block]);
    nest.evaluator.takes_typical = true;
    nest.value = value;
    nest.quantity = value_once;
    return average(&nest);
}

InputKind value_line(const Setting *setting, const Expression *value, int block, Line *line,
                     int *loop, Wide *passes)
{
    Nest nest;
    Evaluator *evaluator = &nest.evaluator;
    nest_start(&nest, setting, block, setting->tests->evolution->cfg->loops.of[block]);
    nest_enter(&nest);
    evaluator->takes_typical = true;
    if (!evaluate_either(evaluator, value, line))
        return INPUT_UNKNOWN;
    int level = deepest_touched(&nest);
    if (level < 0)
        return evaluator->weakest;

    Wide count = 0;
    evaluator->count = level;
    bool is_line = (*loop == -1 || *loop == nest.loops[level]) &&
                   evaluate_passes(evaluator, nest.loops[level], block, &count) && count > 0;
    evaluator->count = 0;
    nest_enter(&nest);
    evaluator->running = level;
    evaluator->horizon = FOR_EVER;
    if (is_line && evaluate_either(evaluator, value, line) && evaluator->horizon >= count &&
        evaluator->touched == 1U << level) {
        *loop = nest.loops[level];
        *passes = count;
        return evaluator->weakest == INPUT_TYPICAL ? INPUT_TYPICAL : INPUT_SUPPOSED;
    }
    Average typical = average_value(setting, value, block);
    *line = (Line){(Wide)round(fmin(fmax(typical.mean, -0x1p63), 0x1p63)), 0};
    return typical.evidence ? INPUT_TYPICAL : INPUT_UNKNOWN;
}
