#include "view/reasons.h"

#include "base/text.h"
#include "format/json.h"
#include "view/expression.h"
#include "view/sentences.h"
#include "view/terminal.h"

#include <math.h>

typedef struct {
    Arena *arena;
    const ProgramProfile *program;
    const RoutineProfile *routine;
    const FunctionAnalysis *analysis;
    const char *function; /* its name, quoted */
} Writer;

static const char *quoted(Arena *arena, const char *code)
{
    return arena_printf(arena, "`%s`", code);
}

static const char *value_name(const Writer *in, const Node *value)
{
    const char *text = value_text(in->arena, in->program, in->routine, value);
    if (value->op == OP_INTEGER || value->op == OP_REAL)
        return type_is_pointer(value->type) && !value->number ? "null" : text;
    return text_equal(text, "...") ? "the tested value" : quoted(in->arena, text);
}

static const char *test_name(const Writer *in, int block)
{
    return quoted(in->arena, condition_text(in->arena, in->program, in->routine, block));
}

static const char *side_name(const Writer *in, int edge)
{
    const Function *fn = in->routine->fn;
    const CfgInfo *cfg = &in->analysis->cfg;
    int block = fn->cfg.edges[edge].from;
    if (!block_ending(fn, block, OP_IF))
        return quoted(in->arena, edge_text(in->arena, fn, edge));
    if (in->analysis->controls[block] && edge_exits_loop(cfg, edge))
        return "the code after the loop";
    if (in->analysis->controls[block] && !edge_goes_back(cfg, edge))
        return "the loop's body";
    return fn->kinds[edge] == KIND_TRUE ? "the true branch" : "the false branch";
}

/* Against a constant, a canonical `<` may have been written `<=`. */
static const char *comparison_name(const Function *fn, const CanonicalCondition *condition)
{
    static const char *const names[] = {"equals",      "differs from", "is below",
                                        "is at least", "is above",     "is at most"};
    int64_t written;
    Op op = condition->op;
    if (value_literal(fn, condition->right, &written) && written != condition->constant)
        op = op == OP_LT ? OP_LE : OP_GT;
    return names[op - OP_EQ];
}

/* All that can be said of any way of any branch. */
static Wording way_wording(const Writer *in, int edge)
{
    return (Wording){.test = test_name(in, in->routine->fn->cfg.edges[edge].from),
                     .function = in->function,
                     .sides = {side_name(in, edge)}};
}

static Wording subject_wording(const Writer *in, const ReasonSubject *subject)
{
    const Function *fn = in->routine->fn;
    const CanonicalCondition *condition = &subject->condition;
    Wording words = way_wording(in, condition->edge);
    words.sides[1] = side_name(in, other_edge(fn, condition->edge));
    for (int i = 0; i < 2; i++) {
        words.operands[i] = value_name(in, i ? condition->right : condition->left);
        words.sources[i] = value_name(in, subject->sources[i]);
        words.outcomes[i] = (fn->kinds[condition->edge] == KIND_TRUE) == !i ? "true" : "false";
        words.callees[i] = "a function";
        if (subject->callees[i] >= 0)
            words.callees[i] = quoted(
                in->arena,
                brief_name(in->arena, in->program->routines.at[subject->callees[i]].fn->name));
    }
    words.compares = comparison_name(fn, condition);
    words.rare = condition->op == OP_EQ || condition->op == OP_NE
                     ? arena_printf(in->arena, "exactly %s", words.operands[1])
                 : condition->constant ? "0 or less"
                                       : "negative";
    words.guard =
        subject->guard < 0
            ? "an earlier test allows"
            : arena_printf(in->arena, "%s is %s", test_name(in, fn->cfg.edges[subject->guard].from),
                           edge_kind_names[fn->kinds[subject->guard]]);
    words.ends_loop = staying_edge(&in->analysis->cfg, fn->cfg.edges[condition->edge].from) >= 0;
    return words;
}

static json_t *reason_of(Arena *arena, const Reason *reason, const Wording *words)
{
    static const char *const names[][2] = {
        [REASON_FEATURE] = {"feature"},
        [REASON_OTHER_FEATURES] = {"the rest", "rest"},
        [REASON_TRIP_COUNT] = {"trip count", "trips"},
        [REASON_ARGUMENTS] = {"arguments", "arguments"},
        [REASON_HOTTER] = {"whole program", "hotter"},
        [REASON_LONGER] = {"whole program", "longer"},
    };
    const char *name = names[reason->kind][0];
    Feature line = {"reason", names[reason->kind][1], .value = (float)reason->number};
    if (reason->kind == REASON_FEATURE)
        line = reason->feature;
    if (reason->kind == REASON_HEURISTIC) {
        name = heuristic_info[reason->heuristic].name;
        line = (Feature){"votes", name, .value = reason->favours_true ? 1 : -1};
    }
    const char *text = sentence_of(arena, &line, words);
    text = text ? text : feature_column(arena, &line);
    if (reason->kind == REASON_HEURISTIC)
        text = arena_printf(arena, "%s (right %.0f%% of the time)", text,
                            100 * heuristic_info[reason->heuristic].rate);
    return json_pack("{ss so ss sf}", "name", name, "text", json_text(text), "favours",
                     reason->favours_true ? "true" : "false", "probability", reason->probability);
}

/* The number of a fact's sentence is how often the test is passed before it goes this way. */
static const char *fact_sentence(const Writer *in, Fact fact, int edge)
{
    static const char *const names[FACT_COUNT] = {
#define FACT(id, evidence, description) #id,
#include "estimate/facts.def"
#undef FACT
    };
    const CfgInfo *cfg = &in->analysis->cfg;
    int block = cfg->fn->cfg.edges[edge].from;
    double passes = 1 / fmax(in->routine->profile.probability[edge], 1e-30) - 1 +
                    (staying_edge(cfg, block) >= 0 && passes_beyond_stays(cfg, block));
    Wording words = way_wording(in, edge);
    const char *text =
        sentence_of(in->arena, &(Feature){"fact", names[fact], .value = (float)passes}, &words);
    return text ? text : fact_descriptions[fact];
}

/* `is_bound` tells that the callers' arguments have a say, which only a trip count takes in. */
static json_t *way_of(const Writer *in, int edge, bool is_bound)
{
    const Function *fn = in->routine->fn;
    const Profile *profile = &in->routine->profile;
    int to = edge_target(fn, edge);
    Fact fact = profile->fact ? profile->fact[edge] : FACT_NONE;
    bool holds = fact && (!is_bound || fact == FACT_TRIP_COUNT || fact == FACT_SUPPOSED_TRIPS);
    return json_pack("{si so si sf so so}", "to", to + 1, "label",
                     json_text(edge_text(in->arena, fn, edge)), "line",
                     block_location(fn, in->analysis->cfg.through[to]).line, "probability",
                     profile->probability[edge], "fact", json_text(fact_descriptions[fact]),
                     "reason", json_text(holds ? fact_sentence(in, fact, edge) : NULL));
}

static json_t *branch_of(const Writer *in, int block, const BranchReasons *reasons)
{
    Arena *arena = in->arena;
    const Function *fn = in->routine->fn;
    json_t *ways = json_array(), *steps = json_array();
    bool is_bound =
        reasons->list.count && reasons->list.at[reasons->list.count - 1].kind == REASON_ARGUMENTS;
    FOR_OUT (e, &fn->cfg, block)
        if (edge_is_ordinary(fn, e))
            json_array_insert_new(ways, fn->kinds[e] == KIND_TRUE ? 0 : json_array_size(ways),
                                  way_of(in, e, is_bound));
    Wording words = reasons->list.count ? subject_wording(in, &reasons->subject) : (Wording){0};
    for (int i = 0; i < reasons->list.count; i++)
        json_array_append_new(steps, reason_of(arena, &reasons->list.at[i], &words));
    Location place = branch_location(fn, block);
    return json_pack("{si so si so sf so so}", "block", block + 1, "file",
                     json_path(display_path(arena, in->program, in->routine, place.file)), "line",
                     place.line, "text",
                     json_text(branch_text(arena, in->program, in->routine, block)), "frequency",
                     in->routine->profile.block[block], "ways", ways, "reasons", steps);
}

json_t *routine_branches(const ProgramProfile *program, const RoutineProfile *routine,
                         const BranchReasons *reasons)
{
    Arena arena = {0};
    Writer in = {&arena, program, routine,
                 &program->analysis->functions[routine - program->routines.at],
                 quoted(&arena, brief_name(&arena, routine->fn->name))};
    json_t *branches = json_array();
    for (int b = 0; b < routine->fn->cfg.node_count; b++)
        if (block_ways(routine->fn, b) > 1)
            json_array_append_new(branches, branch_of(&in, b, &reasons[b]));
    arena_free(&arena);
    return branches;
}
