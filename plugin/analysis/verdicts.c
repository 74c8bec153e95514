#include "analysis/verdicts.h"

#include "base/text.h"
#include "ir/values.h"

#include <math.h>

/* A size that is only typical is no reason to think that a loop hardly runs. */
#define LEAST_TYPICAL_STAYS 1
#define USUALLY_FULL 0.1 /* of the calls of push_back; the median of the training programs */

int switch_edge(const Function *fn, const Node *test, Wide value)
{
    const Node *index = node_operand(fn, test, 0);
    FOR_OUT (e, &fn->cfg, test->block) {
        CaseList cases = edge_cases(fn, e);
        for (int i = 0; i < cases.count; i++)
            if (value_in_type(index, cases.at[i].low) <= value &&
                value <= value_in_type(index, cases.at[i].high))
                return e;
    }
    return (int)test->number;
}

static Verdict trips_verdict(const Setting *setting, int block)
{
    const Tests *tests = setting->tests;
    Average stays = average_stays(setting, block);
    /* Without a number to go by, ends that cancel are more likely a guess gone wrong. */
    bool is_weak =
        stays.evidence == INPUT_TYPICAL ||
        (stays.evidence == INPUT_SUPPOSED && !setting->binding && tests->at[block].unwrapped);
    if (!stays.evidence || (is_weak && stays.mean < LEAST_TYPICAL_STAYS))
        return (Verdict){0};
    return (Verdict){stays.mean,
                     staying_edge(tests->evolution->cfg, block),
                     VERDICT_TRIPS,
                     stays.evidence >= INPUT_STATED,
                     stays.evidence == INPUT_STATED,
                     stays.varies};
}

/* A vector doubles, so its pushes move about two elements each, whatever its size. */
static Verdict fullness_verdict(const Setting *setting, int block)
{
    const Evolution *evolution = setting->tests->evolution;
    int element = evolution->all->vectors.members[evolution->routine].element;
    Average bytes = average_value(setting, setting->tests->at[block].bytes, block);
    return (Verdict){.value =
                         bytes.evidence ? 2 / (fmax(bytes.mean, 0) / element + 4) : USUALLY_FULL,
                     .edge = vector_full_edge(evolution->fn, block),
                     .kind = VERDICT_FULL,
                     .varies = true};
}

/* Every thread has a number, so a test of it goes both ways, though the analysis follows only
 * thread 0. */
static bool tests_thread_number(const Evolution *evolution, int block)
{
    const Node *test = block_ending(evolution->fn, block, OP_IF);
    test = test ? test : block_ending(evolution->fn, block, OP_SWITCH);
    const Node *number = test->op == OP_IF ? condition_of(evolution->fn, test).left
                                           : node_operand(evolution->fn, test, 0);
    number = value_origin(evolution->fn, number);
    if (number->op == OP_REM || number->op == OP_AND)
        number = value_origin(evolution->fn, node_operand(evolution->fn, number, 0));
    const char *symbol = number->op == OP_CALL ? call_symbol(evolution->fn, number) : NULL;
    return symbol && text_starts(symbol, "omp_get_");
}

/* Whether some way out of a block, other than `edge`, has code of its own. */
static bool has_other_side(const CfgInfo *cfg, int block, int edge)
{
    FOR_OUT (e, &cfg->fn->cfg, block)
        if (e != edge && !post_dominates(cfg, cfg->through[edge_target(cfg->fn, e)], block))
            return true;
    return false;
}

static Verdict outcome_verdict(const Setting *setting, int block)
{
    const Function *fn = setting->tests->evolution->fn;
    const Node *test = block_ending(fn, block, OP_SWITCH);
    Wide value;
    Average outcome = average_outcome(setting, block, &value);
    if (!outcome.evidence)
        return (Verdict){0};
    if (outcome.mean > 0 && outcome.mean < 1)
        return (Verdict){outcome.mean, block_edge(fn, block, KIND_TRUE), VERDICT_SHARE,
                         .varies = true};
    int edge = test ? switch_edge(fn, test, value)
                    : block_edge(fn, block, outcome.mean > 0 ? KIND_TRUE : KIND_FALSE);
    if (tests_thread_number(setting->tests->evolution, block) &&
        has_other_side(setting->tests->evolution->cfg, block, edge))
        return (Verdict){0};
    return (Verdict){1,
                     edge,
                     VERDICT_CONSTANT,
                     outcome.evidence >= INPUT_STATED,
                     outcome.evidence == INPUT_STATED,
                     false};
}

/* Of the tests that count a loop's passes, only the first to fail ever does. */
static double keep_least(const Tests *tests, int loop, Verdict *verdicts)
{
    int least = -1;
    for (int b = tests->first_exit[loop]; b >= 0; b = tests->at[b].next_exit)
        if (verdicts[b].kind == VERDICT_TRIPS &&
            (least < 0 || verdicts[b].value < verdicts[least].value))
            least = b;
    for (int b = tests->first_exit[loop]; b >= 0; b = tests->at[b].next_exit) {
        if (verdicts[b].kind != VERDICT_TRIPS || b == least)
            continue;
        bool is_proved = verdicts[b].is_proved && verdicts[least].is_proved;
        verdicts[b] = (Verdict){1,
                                verdicts[b].edge,
                                VERDICT_CONSTANT,
                                is_proved,
                                is_proved && (verdicts[b].is_stated || verdicts[least].is_stated),
                                false};
    }
    return least < 0 ? 0 : verdicts[least].value + 1;
}

Verdicts verdicts_find(Arena *arena, const Setting *setting)
{
    const Tests *tests = setting->tests;
    const CfgInfo *cfg = tests->evolution->cfg;
    Verdicts verdicts = {NEW(arena, Verdict, cfg->graph.node_count),
                         NEW(arena, double, cfg->loops.count)};
    for (int b = 0; b < cfg->graph.node_count; b++) {
        if (tests->at[b].bytes)
            verdicts.at[b] = fullness_verdict(setting, b);
        else if (tests->at[b].counts)
            verdicts.at[b] = trips_verdict(setting, b);
        else if (tests->at[b].exact)
            verdicts.at[b] = outcome_verdict(setting, b);
        /* A share of a loop's passes says nothing of when it is left. */
        if (verdicts.at[b].kind == VERDICT_SHARE && staying_edge(cfg, b) >= 0)
            verdicts.at[b] = (Verdict){0};
    }
    for (int loop = 0; loop < cfg->loops.count; loop++)
        verdicts.passes[loop] = keep_least(tests, loop, verdicts.at);
    return verdicts;
}
