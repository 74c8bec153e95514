/* The tests that come before a branch, beside it in a chain, and like it elsewhere. */
#include "estimate/learned/scene.h"

#include "base/text.h"

#define MOST_EARLIER 24 /* dominators looked at */
#define MOST_CHAIN 16

/* 1 if `known` makes `asked` hold, -1 if it makes it fail, or else 0. Their answers change only at
 * their constants, so the values beside those stand for all. */
static int implication(const Question *known, const Question *asked)
{
    bool can[2] = {false, false};
    for (int i = 0; i < 6; i++) {
        int64_t value = (int64_t)((uint64_t)(i < 3 ? known : asked)->constant + i % 3 - 1);
        if (question_holds(known, value))
            can[question_holds(asked, value)] = true;
    }
    return can[true] - can[false];
}

/* The edge of an `if` that is the only way into a block, or -1. */
static int guarding_edge(const Function *fn, int block)
{
    int edge = graph_in_degree(&fn->cfg, block) == 1 ? fn->cfg.in[fn->cfg.first_in[block]] : -1;
    return edge >= 0 && block_ending(fn, fn->cfg.edges[edge].from, OP_IF) ? edge : -1;
}

static void describe_earlier(Clues *clues, const Scene *scene, int block, const Question *question,
                             const char *relation)
{
    const Function *fn = scene->fn;
    const int *parent = scene->shape->dominators.parent;
    int guards = 0, same = 0, passed = 0, implied = 0, steps = 0;
    for (int b = block; parent[b] >= 0 && steps < MOST_EARLIER; b = parent[b], steps++) {
        if (!block_ending(fn, parent[b], OP_IF))
            continue;
        int edge = guarding_edge(fn, b);
        Question known = question_along(fn, edge >= 0 ? edge : fn->cfg.first_out[parent[b]]);
        bool alike = values_alike(fn, known.left, question->left);
        passed += alike && edge < 0;
        if (edge < 0)
            continue;
        const char *parts[] = {question_relation(clues->arena, &known),
                               value_form(clues->arena, fn, known.left, 1)};
        if (guards++ == 0)
            clue_word(clues, "guard", relation, text_join(clues->arena, parts, 2, " "));
        if (alike && same++ == 0)
            clue_word(clues, "earlier_test", relation, parts[0]);
        if (alike && !implied && known.is_constant && question->is_constant)
            implied = implication(&known, question);
    }
    clue(clues, "steps_from_entry", steps);
    clue(clues, "guards", guards);
    clue(clues, "guards_on_same_value", same);
    clue(clues, "tests_of_same_value", passed);
    clue(clues, "implied", implied);
}

/* Whether `next` is a test with a way to where `edge` leads, as in a && b or a || b. */
static int shared_way(const Shape *shape, int edge, int next)
{
    const Function *fn = shape->fn;
    if (!block_ending(fn, next, OP_IF))
        return -1;
    FOR_OUT (e, &fn->cfg, next)
        if (shape->through[edge_target(fn, e)] == shape->through[edge_target(fn, edge)])
            return e;
    return -1;
}

/* How many more tests can take the place of `edge`. */
static int tests_after(const Shape *shape, int edge)
{
    const Function *fn = shape->fn;
    int count = 0;
    while (count < MOST_CHAIN &&
           (edge = shared_way(shape, edge, edge_target(fn, other_edge(fn, edge)))) >= 0)
        count++;
    return count;
}

static int tests_before(const Shape *shape, int edge)
{
    const Function *fn = shape->fn;
    int count = 0;
    for (int in; count < MOST_CHAIN && (in = guarding_edge(fn, fn->cfg.edges[edge].from)) >= 0 &&
                 shared_way(shape, other_edge(fn, in), fn->cfg.edges[edge].from) == edge;
         count++)
        edge = other_edge(fn, in);
    return count;
}

/* How many tests of the same value follow along the false edges, as in `else if`. */
static int alternatives_after(const Scene *scene, const Question *question)
{
    const Function *fn = scene->fn;
    int count = 0, block = edge_target(fn, other_edge(fn, question->edge));
    for (; count < MOST_CHAIN && block_ending(fn, block, OP_IF); count++) {
        Question next = question_of(scene->shape, block);
        const Node *a = value_source(fn, next.left), *b = value_source(fn, question->left);
        if (!values_alike(fn, a, b) &&
            !(a->op == OP_CALL && b->op == OP_CALL && a->operands[0] == b->operands[0]))
            break;
        block = edge_target(fn, other_edge(fn, next.edge));
    }
    return count;
}

void describe_history(Clues *clues, const Scene *scene, int block, const Question *question,
                      const char *relation)
{
    const Shape *shape = scene->shape;
    int other = other_edge(scene->fn, question->edge);
    clues_begin(clues, "earlier");
    describe_earlier(clues, scene, block, question, relation);

    clues_begin(clues, "chain");
    clue(clues, "or_after", tests_after(shape, question->edge));
    clue(clues, "and_after", tests_after(shape, other));
    clue(clues, "or_before", tests_before(shape, question->edge));
    clue(clues, "and_before", tests_before(shape, other));
    clue(clues, "else_if_after", alternatives_after(scene, question));

    Peers all, peers = survey_peers(scene->survey, shape, question, &all);
    clues_begin(clues, "peers");
    clue_size(clues, "same_tests", peers.count);
    clue(clues, "leaning", (peers.sum - peers.count / 2.0) / (peers.count + 1));
    clue(clues, "certain_leaning", (peers.certain_sum - peers.certain / 2.0) / (peers.certain + 1));
    clue_size(clues, "tests_of_value", all.count);
    clue_size(clues, "questions_of_value", all.constants);
    clue(clues, "share_of_tests", (peers.count + 1.0) / (all.count + 1));
}
