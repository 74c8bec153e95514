#include "estimate/learned/describe.h"

#include "base/text.h"
#include "estimate/heuristics.h"

#include <inttypes.h>
#include <math.h>

#define MOST_PARTS 4 /* of a test that GCC has joined with & or | */

/* "ns::Class<T>::name(int)" gives "Class" and "name". */
static void split_name(Arena *arena, const char *name, const char **owner, const char **own)
{
    char *bare = NEW(arena, char, strlen(name) + 1), *end = bare;
    *owner = "";
    *own = bare;
    int depth = 0;
    for (const char *at = name; *at && (depth || *at != '(' || end == *own); at++) {
        if (!depth && text_starts(at, "operator")) {
            memcpy(end, at, 8 + strcspn(at + 8, "( "));
            return;
        }
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        if (depth || *at == '>' || *at == ')' || (*at == ':' && at[1] == ':'))
            continue;
        if (*at != ':' && *at != ' ') {
            *end++ = *at;
            continue;
        }
        *owner = *at == ':' ? *own : "";
        *own = ++end;
    }
}

static void describe_function(Clues *clues, const Scene *scene, int block, const char *relation,
                              const char *form)
{
    const Function *fn = scene->fn;
    const Summary *summary = scene->summary;
    const char *owner, *own;
    split_name(clues->arena, fn->name, &owner, &own);
    clues_begin(clues, "function");
    clue_size(clues, "instructions", summary->size);
    clue_size(clues, "blocks", fn->cfg.node_count);
    clue(clues, "place_in_it", (double)block / fn->cfg.node_count);
    clue(clues, "first_frequency", log2(fmax(summary->first.block[block], 1e-9)));
    clue(clues, "is_in_system_header", (fn->flags & FN_SYSTEM) != 0);
    clue(clues, "is_inline", (fn->flags & FN_INLINE) != 0);
    clue(clues, "is_static", fn->linkage == LINK_LOCAL);
    clue(clues, "is_cxx", text_starts(fn->symbol, "_Z"));
    clue_words(clues, "function_word", relation, own);
    clue_word(clues, "function_result", relation,
              arena_printf(clues->arena, "%.*s", (int)strcspn(fn->signature, "("), fn->signature));
    /* The standard library's tests are the same in every program. */
    clue_word(clues, "very_test", relation,
              text_join(clues->arena, (const char *[]){owner, own, form}, 3, " "));

    clues_begin(clues, "callers");
    clue_size(clues, "count", summary->callers);
    clue(clues, "heat", summary->heat);
    clue(clues, "heat_here", summary->heat + log2(fmax(summary->first.block[block], 1e-9)));
    clue(clues, "nesting_above", summary->depth);
    clue(clues, "nesting_below", summary->height);
    clue(clues, "usual_frequency", summary->usual);
    clue_size(clues, "code_owned", summary->owned);
    clue(clues, "is_recursive", summary->recursive);
    clue(clues, "is_called_indirectly", summary->addressed);
}

static void describe_type(Clues *clues, const Node *value)
{
    static const char *const types[TY_COUNT] = {
        [TY_BOOL] = "is_boolean",
        [TY_SIGNED] = "is_signed",
        [TY_UNSIGNED] = "is_unsigned",
        [TY_ENUM] = "is_enum",
        [TY_REAL] = "is_real",
        [TY_POINTER] = "is_pointer",
        [TY_CODE] = "is_function_pointer",
    };
    if (types[value->type])
        clue(clues, types[value->type], 1);
    clue(clues, "bits", value->bits);
}

/* How often the question would hold if every bit of its left operand were random; or -1. */
static double random_chance(const Function *fn, const Question *question)
{
    const Node *source = value_source(fn, question->left);
    int64_t by;
    double values = source->bits > 0 && source->bits <= 16 ? exp2(source->bits) : 0;
    if ((source->op == OP_AND || source->op == OP_REM) &&
        value_constant(fn, node_operand(fn, source, 1), &by))
        values = source->op == OP_AND ? exp2(__builtin_popcountll(by)) : fabs((double)by);
    if (source->op == OP_SHR && value_constant(fn, node_operand(fn, source, 1), &by) && by >= 0 &&
        by < source->bits)
        values = exp2((double)(source->bits - by));
    if (values < 1)
        return -1;
    bool is_equality = question->op == OP_EQ || question->op == OP_NE;
    double chance = fmin((is_equality ? 1 : fmax((double)question->constant, 0)) / values, 1);
    return question->op == OP_EQ || question->op == OP_LT ? chance : 1 - chance;
}

static void describe_question(Clues *clues, const Scene *scene, const Question *question,
                              const char *relation)
{
    static const char *const operators[] = {"is_eq", "is_ne", "is_lt", "is_ge", "is_gt", "is_le"};
    const Function *fn = scene->fn;
    Arena *arena = clues->arena;
    clue(clues, operators[question->op - OP_EQ], 1);
    describe_type(clues, question->left);
    if (question->is_constant) {
        clue(clues, "has_constant", 1);
        clue(clues, "random_chance", 1 + random_chance(fn, question));
        clue_size(clues, "constant", (double)question->constant);
        clue(clues, "constant_bits", __builtin_popcountll(question->constant));
        const Node *source = value_source(fn, question->left);
        int64_t by = 0;
        if (source->op >= OP_ADD && source->op <= OP_SHR &&
            !value_constant(fn, node_operand(fn, source, 1), &by))
            by = 0;
        clue_word(clues, "constant", op_info[question->op].spelling,
                  arena_printf(arena, "%" PRId64 " of %d bits, by %" PRId64, question->constant,
                               source->bits, by));
    } else if (question->right->op == OP_REAL) {
        clue(clues, "real_constant",
             log2(1e-30 + fmin(fabs(node_real(question->right)), 1e30)) + 0.5);
    }
    static const char *const bags[] = {"form", "form_2", "form_3"};
    for (int depth = 1; depth <= LENGTH(bags); depth++) {
        const char *forms[] = {value_form(arena, fn, question->left, depth),
                               value_form(arena, fn, question->right, depth)};
        clue_word(clues, bags[depth - 1], relation, text_join(arena, forms, 2, " "));
    }
}

/* Above -O0, GCC joins simple tests: `a < b && c` is `(a < b) & (c != 0)`. Describes the parts as
 * they stand on this side, and gives the first, which is then described in full. */
static Question describe_parts(Clues *clues, const Scene *scene, const Question *whole)
{
    const Function *fn = scene->fn;
    const Node *joined = value_origin(fn, whole->left);
    if (joined->type != TY_BOOL || (joined->op != OP_AND && joined->op != OP_OR) ||
        !whole->is_constant)
        return *whole;
    bool outcome = question_holds(whole, 1);
    const Node *waiting[2 * MOST_PARTS] = {joined};
    Question first = *whole;
    int count = 1, parts = 0;
    while (count > 0 && parts < MOST_PARTS) {
        const Node *node = value_origin(fn, waiting[--count]);
        if (node->op == joined->op && count + 2 <= LENGTH(waiting) && node->type == TY_BOOL) {
            waiting[count++] = node_operand(fn, node, 1);
            waiting[count++] = node_operand(fn, node, 0);
            continue;
        }
        if (!op_is_comparison(node->op)) {
            parts++;
            continue;
        }
        Question part = question_from(fn, node->op, node_operand(fn, node, 0),
                                      node_operand(fn, node, 1), outcome);
        const char *relation = question_relation(clues->arena, &part);
        clue_word(clues, "part", relation, value_form(clues->arena, fn, part.left, 2));
        clue_words(clues, "part_word", relation, value_source(fn, part.left)->name);
        part.edge = whole->edge;
        first = first.left == whole->left ? part : first;
        parts++;
    }
    clue(clues, outcome == (joined->op == OP_AND) ? "all_of_parts" : "any_of_parts", parts);
    return first;
}

static void describe_votes(Clues *clues, const Scene *scene, int block, int edge)
{
    Votes votes = heuristics_vote(scene->shape, block);
    clues_begin(clues, "votes");
    for (int h = 0; h < HEURISTIC_COUNT; h++)
        clue(clues, heuristic_info[h].name,
             scene->fn->kinds[edge] == KIND_TRUE ? votes.of[h] : -votes.of[h]);
}

static double region_size(const Scene *scene, int edge)
{
    return edge_owns_target(scene, edge)
               ? scene->dominated[edge_target(scene->fn, edge)].instructions
               : 0;
}

Clues describe_branch(Arena *arena, const Scene *scene, int block)
{
    const Function *fn = scene->fn;
    const Node *test = block_ending(fn, block, OP_IF);
    Clues clues = {.arena = arena};
    Question whole = question_of(scene->shape, block);
    int edge = whole.edge, other = other_edge(fn, edge);
    bool as_written = fn->kinds[edge] == KIND_TRUE;

    clues_begin(&clues, "test");
    Question question = describe_parts(&clues, scene, &whole);
    const char *relation = question_relation(arena, &question);
    if (staying_edge(scene->shape, block) >= 0)
        relation = text_join(arena, (const char *[]){"while", relation}, 2, " ");
    describe_question(&clues, scene, &question, relation);
    clue(&clues, "this_is_true", as_written);
    clue(&clues, "this_comes_first", edge_target(fn, edge) < edge_target(fn, other));
    clue(&clues, "is_from_macro", (test->key != NULL) + ((test->flags & NODE_SYSTEM) != 0) * 2);
    clue(&clues, "size_ratio",
         log2((1 + region_size(scene, edge)) / (1 + region_size(scene, other))));
    clue_word(&clues, "macro", relation, test->key);
    clue_words(&clues, "macro_word", as_written ? "true" : "false", test->key);

    describe_operand(&clues, scene, question.left, block, relation, true);
    if (!question.is_constant)
        describe_operand(&clues, scene, question.right, block, relation, false);
    describe_names(&clues, scene, &question);
    describe_values(&clues, scene, &question, relation);
    clues_begin(&clues, "this");
    describe_side(&clues, scene, edge, &question);
    clues_begin(&clues, "other");
    clues.sign = -1;
    describe_side(&clues, scene, other, &question);
    describe_loop(&clues, scene, block);
    describe_history(&clues, scene, block, &question, relation);
    describe_votes(&clues, scene, block, edge);
    describe_function(&clues, scene, block, relation, value_form(arena, fn, question.left, 2));
    return clues;
}

static void describe_cases(Clues *clues, const Scene *scene, const Node *test, int edge)
{
    const Function *fn = scene->fn;
    const Node *index = node_operand(fn, test, 0);
    CaseList cases = edge_cases(fn, edge);
    describe_type(clues, value_source(fn, index));
    clue(clues, "is_default", test->number == edge);
    clue_size(clues, "labels", cases.count);
    double values = 0;
    for (int i = 0; i < cases.count; i++) {
        values += (double)cases.at[i].high - (double)cases.at[i].low + 1;
        if (i < MOST_PARTS)
            clue_word(clues, "case", "", arena_printf(clues->arena, "%" PRId64, cases.at[i].low));
    }
    clue_size(clues, "values", values);
    const char *setting = test->number == edge ? "default" : "case";
    clue_word(clues, "form", setting, value_form(clues->arena, fn, index, 2));

    Question question = {
        .edge = edge, .op = OP_EQ, .left = index, .right = index, .is_constant = true};
    question.constant = cases.count ? cases.at[0].low : INT32_MIN;
    clue_size(clues, "first_value", cases.count ? (double)cases.at[0].low : 0);
    describe_operand(clues, scene, index, test->block, setting, true);
    describe_values(clues, scene, &question, setting);

    Peers all, peers = survey_peers(scene->survey, scene->shape, &question, &all);
    clues_begin(clues, "peers");
    clue_size(clues, "same_tests", peers.count);
    clue(clues, "share_of_tests", peers.count / (all.count + 1.0));
}

Clues describe_way(Arena *arena, const Scene *scene, int edge)
{
    const Function *fn = scene->fn;
    int block = fn->cfg.edges[edge].from, ways = graph_out_degree(&fn->cfg, block);
    const Node *test = block_ending(fn, block, OP_SWITCH);
    Clues clues = {.arena = arena};
    clues_begin(&clues, "test");
    clue_size(&clues, "ways", ways);
    clue(&clues, "place_among_ways", (double)(edge - fn->cfg.first_out[block]) / ways);
    clue_size(&clues, "number_of_way", edge - fn->cfg.first_out[block]);
    clue(&clues, "is_computed", !test);
    clue(&clues, "size_ratio",
         log2((1 + region_size(scene, edge)) * ways / (1 + scene->dominated[block].instructions)));
    if (test)
        describe_cases(&clues, scene, test, edge);
    clues_begin(&clues, "this");
    describe_side(&clues, scene, edge, NULL);
    describe_loop(&clues, scene, block);
    describe_function(&clues, scene, block, test && test->number == edge ? "default" : "case", "");
    return clues;
}
