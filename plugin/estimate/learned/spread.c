/* The values that an operand may take. A bounded walk follows it back through PHIs, arguments,
 * returns and stores, sharing a weight of 1 among their sources by their first frequencies. */
#include "estimate/learned/scene.h"

#include <math.h>

#define MOST_STEPS 160
#define MOST_SUPPLIERS 12 /* of one value; more are sampled */
#define MOST_DEPTH 7

typedef struct {
    Reference value;
    double weight;
    int depth;
} Step;

typedef struct {
    const Scene *scene;
    Clues *clues;
    const Question *question; /* of the left operand against a constant, or NULL */
    const char *relation;
    int64_t mask;
    Step steps[MOST_STEPS];
    int count;
    double holds, fails, constant, magnitude, greatest, stepped, compared;
    int holding, failing; /* sources, whatever their weights */
    const Node *heaviest; /* of the sources that are not constants */
    const Function *heaviest_fn;
    double most;
} Spread;

static void add_outcome(Spread *spread, bool holds, double weight)
{
    *(holds ? &spread->holds : &spread->fails) += weight;
    ++*(holds ? &spread->holding : &spread->failing);
}

static void add_constant(Spread *spread, int64_t value, double weight)
{
    double magnitude = log2(1 + fabs((double)value));
    spread->constant += weight;
    spread->magnitude += weight * magnitude;
    spread->greatest = fmax(spread->greatest, magnitude);
    if (spread->question)
        add_outcome(spread, question_holds(spread->question, value & spread->mask), weight);
}

static void add_leaf(Spread *spread, const Function *fn, const Node *node, double weight)
{
    int64_t bits;
    bool is_address = node->op == OP_ADDRESS || node->op == OP_STRING || node->op == OP_FUNCTION ||
                      (node->op == OP_CALL && node->flags & NODE_MALLOC) ||
                      (node->op == OP_ADD && node->type == TY_POINTER);
    if (spread->question && is_address)
        add_outcome(spread, question_holds(spread->question, INT32_MAX), weight);
    else if (spread->question && spread->mask != -1 && node->op == OP_OR &&
             value_constant(fn, node_operand(fn, node, 1), &bits) && bits & spread->mask)
        add_outcome(spread, question_holds(spread->question, bits & spread->mask), weight);
    spread->stepped += (node->op == OP_ADD || node->op == OP_SUB) * weight;
    spread->compared += op_is_comparison(node->op) * weight;
    if (weight > spread->most) {
        spread->most = weight;
        spread->heaviest = node;
        spread->heaviest_fn = fn;
    }
}

/* Shares a step's weight among sources whose weights are only in proportion. */
static void fan_out(Spread *spread, const Step *from, const Step *next, int count, double total)
{
    for (int i = 0; i < count && spread->count < MOST_STEPS; i++)
        spread->steps[spread->count++] =
            (Step){next[i].value, from->weight * next[i].weight / total, from->depth + 1};
}

static double tempered(double frequency)
{
    return 1e-3 + (frequency < 1 ? frequency : sqrt(frequency));
}

static void follow_phi(Spread *spread, const Step *step, const Function *fn, const Node *phi)
{
    const Profile *first = &spread->scene->survey->summaries[step->value.routine].first;
    Step next[MOST_SUPPLIERS];
    int count = 0, skipped = phi->block == 0;
    double total = 0;
    for (; count < phi->operand_count && count < MOST_SUPPLIERS; count++) {
        int i = phi->operand_count <= MOST_SUPPLIERS ? count
                                                     : count * phi->operand_count / MOST_SUPPLIERS;
        double frequency =
            i < skipped ? 1 : first->edge[fn->cfg.in[fn->cfg.first_in[phi->block] + i - skipped]];
        next[count] = (Step){{step->value.routine, node_operand(fn, phi, i)}, 1e-9 + frequency, 0};
        total += next[count].weight;
    }
    fan_out(spread, step, next, count, total);
}

static bool follow_suppliers(Spread *spread, const Step *step, Reference value)
{
    const Survey *survey = spread->scene->survey;
    Suppliers suppliers = suppliers_of(&survey->supply, value);
    const Variable *variable = suppliers.cell ? suppliers.cell->variable : NULL;
    bool starts = variable && variable->has_value;
    Step next[MOST_SUPPLIERS];
    int count = 0, sampled = suppliers.count < MOST_SUPPLIERS ? suppliers.count : MOST_SUPPLIERS;
    double total = starts;
    for (int s = 0; s < sampled; s++) {
        int i = (int)((int64_t)s * suppliers.count / sampled);
        Reference statement = suppliers.at[i];
        next[count].value = supplied_value(&survey->supply, &suppliers, i);
        next[count].weight =
            tempered(survey->summaries[statement.routine].first.block[statement.node->block]);
        if (next[count].value.node)
            total += next[count++].weight;
    }
    if (starts)
        add_constant(spread, variable->value, step->weight / total);
    if (starts && step->depth == 0 && spread->question)
        clue(spread->clues, "holds_at_start",
             question_holds(spread->question, variable->value & spread->mask) ? 1 : -1);
    fan_out(spread, step, next, count, total);
    return count || starts;
}

static void spread_walk(Spread *spread, const Node *operand)
{
    const Scene *scene = spread->scene;
    spread->steps[spread->count++] = (Step){{scene->routine, operand}, 1, 0};
    for (const Step *step = spread->steps; step < spread->steps + spread->count; step++) {
        const Function *fn = reference_function(&scene->survey->supply, step->value);
        const Node *node = value_origin(fn, step->value.node);
        if (node->op == OP_INTEGER)
            add_constant(spread, node->number, step->weight);
        else if (node->op == OP_PHI && step->depth < MOST_DEPTH)
            follow_phi(spread, step, fn, node);
        else if (step->depth == MOST_DEPTH ||
                 !follow_suppliers(spread, step, (Reference){step->value.routine, node}))
            add_leaf(spread, fn, node, step->weight);
    }
}

static void describe_spread(Spread *spread, const Node *operand, const char *bag)
{
    Clues *clues = spread->clues;
    spread_walk(spread, operand);
    clue(clues, "share_that_holds", spread->holds);
    clue(clues, "share_that_fails", spread->fails);
    clue(clues, "balance", spread->holds - spread->fails);
    clue_size(clues, "sources_that_hold", spread->holding);
    clue_size(clues, "sources_that_fail", spread->failing);
    clue(clues, "share_constant", spread->constant);
    clue(clues, "share_stepped", spread->stepped);
    clue(clues, "share_compared", spread->compared);
    clue(clues, "usual_magnitude",
         spread->constant > 0 ? 1 + spread->magnitude / spread->constant : 0);
    clue(clues, "greatest_magnitude", spread->greatest);
    const Node *source = spread->heaviest;
    if (source)
        clue_word(clues, bag, spread->relation,
                  source->op == OP_CALL ? node_operand(spread->heaviest_fn, source, 0)->name
                                        : value_form(clues->arena, spread->heaviest_fn, source, 2));
}

void describe_values(Clues *clues, const Scene *scene, const Question *question,
                     const char *relation)
{
    const Function *fn = scene->fn;
    Spread spread = {.scene = scene, .clues = clues, .relation = relation, .mask = -1};
    spread.question = question->is_constant ? question : NULL;
    const Node *left = value_origin(fn, question->left);
    int64_t mask;
    if (left->op == OP_AND && value_constant(fn, node_operand(fn, left, 1), &mask)) {
        spread.mask = mask;
        left = node_operand(fn, left, 0);
    }
    clues_begin(clues, "left_values");
    describe_spread(&spread, left, "left_source");

    const Node *bound = question->is_constant ? NULL : value_affine(fn, question->right).base;
    if (bound) {
        spread = (Spread){.scene = scene, .clues = clues, .relation = relation, .mask = -1};
        clues_begin(clues, "right_values");
        describe_spread(&spread, bound, "right_source");
    }
}
