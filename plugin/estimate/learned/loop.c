/* The loop around a branch, and the branch's part in it. */
#include "estimate/learned/scene.h"

#include "estimate/trips.h"

#define MOST_VARIABLES 3
#define MOST_LATCHES 16

/* How the loop's first variables change, such as "+(phi,k)" or, along a list, "field(at)". */
static void describe_variables(Clues *clues, const Scene *scene, int loop)
{
    const Function *fn = scene->fn;
    const Loops *loops = &scene->shape->loops;
    int count = 0;
    FOR_STATEMENTS (phi, fn, loops->at[loop].head) {
        if (phi->op != OP_PHI)
            break;
        for (int i = 0; count < MOST_VARIABLES && i < phi->operand_count && i < MOST_LATCHES; i++) {
            int source = phi_source(fn, phi, i);
            if (source >= 0 && loop_contains(loops, loop, source)) {
                clue_word(clues, "loop_step", "",
                          value_form(clues->arena, fn, node_operand(fn, phi, i), 2));
                break;
            }
        }
        count++;
    }
    clue(clues, "variables", count);
}

static void describe_counter(Clues *clues, const Scene *scene, int block)
{
    Induction induction = induction_of(scene->shape, block);
    if (!induction.counter)
        return;
    clue_size(clues, "step", (double)induction.step);
    clue(clues, "start_is_constant", induction.start.base ? -1 : 1);
    clue_size(clues, "start_offset", (double)induction.start.offset);
    clue(clues, "bound_is_constant", induction.bound.base ? -1 : 1);
    clue_size(clues, "bound_offset", (double)induction.bound.offset);
    if (induction.start.base)
        clue_word(clues, "loop_start", "",
                  value_form(clues->arena, scene->fn, induction.start.base, 2));
}

void describe_loop(Clues *clues, const Scene *scene, int block)
{
    const Shape *shape = scene->shape;
    int loop = shape->loops.of[block];
    if (loop < 0)
        return;
    const Loop *around = &shape->loops.at[loop];
    const LoopScene *measured = &scene->loops[loop];
    clues_begin(clues, "loop");
    clue(clues, "depth", around->depth);
    clue_size(clues, "blocks", measured->body.blocks);
    clue_size(clues, "instructions", measured->body.instructions);
    clue(clues, "share_of_function", measured->body.instructions / (1 + scene->summary->size));
    clue_size(clues, "calls", measured->body.calls);
    clue_size(clues, "stores", measured->body.stores);
    clue_size(clues, "messages", measured->body.messages);
    clue_size(clues, "inner_loops", measured->body.loops - 1);
    clue(clues, "nesting_below", measured->body.height - around->depth);
    clue_size(clues, "callee_work", measured->body.work);
    clue_size(clues, "code_owned", measured->body.owned);
    clue_size(clues, "exits", measured->exits);
    clue_size(clues, "known_passes", shape->passes[loop]);
    clue_size(clues, "array_length", (double)measured->length);
    clue(clues, "test_is_first", block == around->head);
    clue(clues, "test_is_its_own", shape->controls[block]);
    const double *first = scene->summary->first.block;
    clue(clues, "share_of_passes",
         first[around->head] > 0 ? first[block] / first[around->head] : 0);
    if (staying_edge(shape, block) < 0)
        return;
    clue(clues, "test_can_leave", 1);
    describe_counter(clues, scene, block);
    describe_variables(clues, scene, loop);
}
