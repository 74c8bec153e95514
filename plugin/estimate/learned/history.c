/* The tests that come before a branch, beside it in a chain, and like it elsewhere. */
#include "estimate/learned/scene.h"

#include "base/text.h"

#define MOST_EARLIER 24 /* dominators looked at */
#define MOST_PAST 48    /* statements looked at */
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

static const Node *bound_of(const Function *fn, const Question *question)
{
    const Node *base = value_affine(fn, question->right).base;
    return base ? base : question->right;
}

static void describe_earlier(Clues *clues, const Scene *scene, int block, const Question *question,
                             const char *relation)
{
    const Function *fn = scene->fn;
    const int *parent = scene->shape->dominators.parent;
    int guards = 0, same = 0, passed = 0, implied = 0, steps = 0;
    bool same_bound = false;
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
        /* A counter is often compared with its loop's bound, or with one less. */
        if (!question->is_constant && !known.is_constant && !same_bound &&
            (same_bound = values_alike(fn, bound_of(fn, &known), bound_of(fn, question))))
            clue_word(clues, "same_bound", relation,
                      arena_printf(clues->arena, "%s %d", parts[0], alike));
        if (alike && !implied && known.is_constant && question->is_constant)
            implied = implication(&known, question);
    }
    clue(clues, "steps_from_entry", steps);
    clue(clues, "guards", guards);
    clue(clues, "guards_on_same_value", same);
    clue(clues, "tests_of_same_value", passed);
    clue(clues, "implied", implied);
}

/* What the statements that must have run did with the tested value. */
static void describe_past_uses(Clues *clues, const Scene *scene, int block,
                               const Question *question, const char *relation)
{
    const Function *fn = scene->fn;
    bool dereferenced = false, stored = false, passed = false;
    int budget = MOST_PAST;
    for (int b = block; b >= 0 && !stored && budget-- > 0; b = scene->shape->dominators.parent[b]) {
        for (int i = fn->first_statement[b + 1] - 1;
             i >= fn->first_statement[b] && !stored && budget-- > 0; i--) {
            const Node *node = &fn->nodes[i];
            for (int a = 1; node->op == OP_CALL && a < node->operand_count && a < 8; a++) {
                const Node *argument = node_operand(fn, node, a);
                passed |= values_alike(
                    fn, argument->op == OP_ADDRESS ? node_operand(fn, argument, 0) : argument,
                    question->left);
            }
            if (node->op != OP_LOAD && node->op != OP_STORE)
                continue;
            const Node *place = node_operand(fn, node, 0), *root = place_root(fn, place);
            dereferenced |= root->op == OP_DEREFERENCE &&
                            values_alike(fn, node_operand(fn, root, 0), question->left);
            if (!(stored = node->op == OP_STORE && values_alike(fn, place, question->left)))
                continue;
            const Node *value = value_origin(fn, node_operand(fn, node, 1));
            clue_word(clues, "just_stored", relation,
                      value->op == OP_CALL ? node_operand(fn, value, 0)->name
                                           : value_form(clues->arena, fn, value, 2));
            if (value->op == OP_INTEGER && question->is_constant)
                clue(clues, "holds_as_stored", question_holds(question, value->number) ? 1 : -1);
        }
    }
    clue(clues, "dereferenced", dereferenced);
    clue(clues, "stored", stored);
    clue(clues, "passed_to_a_call", passed);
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
    describe_past_uses(clues, scene, block, question, relation);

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
