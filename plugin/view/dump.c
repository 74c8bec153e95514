#include "view/dump.h"

#include "analysis/analysis.h"
#include "base/text.h"
#include "ir/values.h"
#include "view/expression.h"
#include "view/formula.h"
#include "view/terminal.h"

#define NOTE_COLUMN 44

typedef struct {
    Arena *arena;
    FILE *out;
    const ProgramProfile *program;
    const RoutineProfile *routine;
    const FunctionAnalysis *analysis;
} Dumper;

static const char *type_text(Arena *arena, int type, int bits, int behaviour)
{
    static const char *const names[TY_COUNT] = {
        [TY_VOID] = "void", [TY_BOOL] = "bool",        [TY_POINTER] = "ptr",
        [TY_CODE] = "ptr",  [TY_AGGREGATE] = "struct", [TY_VECTOR] = "vector"};
    const char *letter = type == TY_REAL                 ? "f"
                         : behaviour & TYPE_SIGN_UNKNOWN ? "enum"
                         : behaviour & TYPE_IS_UNSIGNED  ? "u"
                                                         : "i";
    return names[type] ? names[type] : arena_printf(arena, "%s%d", letter, bits);
}

static const char *operand_text(const Dumper *in, const Node *node, int depth)
{
    Arena *arena = in->arena;
    const Function *fn = in->routine->fn;
    if (node->block >= 0)
        return statement_name(arena, fn, node);
    if (depth == VALUE_DEPTH)
        return "...";
    const char *inner =
        node->operand_count ? operand_text(in, node_operand(fn, node, 0), depth + 1) : NULL;
    switch (node->op) {
    case OP_INTEGER:
        return wide_text(arena, value_in_type(node, node->number));
    case OP_REAL:
        return arena_printf(arena, "%g", node_real(node));
    case OP_STRING:
        return arena_printf(arena, "\"%s%s\"", node->name ? node->name : "",
                            node->name && node->number > (int64_t)strlen(node->name) ? "..." : "");
    case OP_FUNCTION:
        return node->name ? node->name : node->key;
    case OP_METHOD:
        return arena_printf(arena, "virtual %s", node->key);
    case OP_ADDRESS:
        return arena_printf(arena, "&%s", inner);
    case OP_DEREFERENCE:
        return node->number
                   ? arena_printf(arena, "*(%s + %s)", inner, wide_text(arena, node->number))
                   : arena_printf(arena, "*%s", inner);
    case OP_FIELD:
        return arena_printf(arena, "%s%s%s", inner + (*inner == '*'), *inner == '*' ? "->" : ".",
                            node->name ? node->name : "base");
    case OP_ELEMENT:
        return arena_printf(arena, *inner == '*' ? "(%s)[%s]" : "%s[%s]", inner,
                            operand_text(in, node_operand(fn, node, 1), depth + 1));
    default:
        return node->name ? node->name
               : node->op == OP_LOCAL
                   ? arena_printf(arena, "tmp%s", statement_name(arena, fn, node))
                   : "?";
    }
}

static const char *operand_list(const Dumper *in, const Node *node, int first)
{
    Strings items = {0};
    for (int i = first; i < node->operand_count; i++) {
        const char *text = operand_text(in, node_operand(in->routine->fn, node, i), 0);
        PUSH(in->arena, items,
             node->op == OP_PHI ? arena_printf(in->arena, "%s from %d", text,
                                               phi_source(in->routine->fn, node, i) + 1)
                                : text);
    }
    return text_join(in->arena, items.at, items.count, ", ");
}

static const char *operation_text(const Dumper *in, const Node *node)
{
    static const char *const words[OP_COUNT] = {[OP_HINT] = "hint",
                                                [OP_EXPECT] = "expect",
                                                [OP_RESUME] = "resume",
                                                [OP_UNREACHABLE] = "unreachable",
                                                [OP_CONVERT] = "convert"};
    Arena *arena = in->arena;
    const Function *fn = in->routine->fn;
    const char *first = node->operand_count ? operand_text(in, node_operand(fn, node, 0), 0) : "";
    const char *word = words[node->op]                     ? words[node->op]
                       : node->op == OP_OTHER && node->key ? node->key
                                                           : op_info[node->op].spelling;
    if (node->op == OP_LABEL)
        return arena_printf(arena, "%s:", node->name ? node->name : "label");
    if (node->op == OP_COPY || node->op == OP_LOAD)
        return first;
    if (node->op == OP_CALL)
        return arena_printf(arena, "%s(%s)", first, operand_list(in, node, 1));
    if (node->op == OP_IF)
        return arena_printf(arena, "if %s %s %s", first, op_info[node->number].spelling,
                            operand_list(in, node, 1));
    if (node->op == OP_STORE || op_is_binary(node->op) || op_is_comparison(node->op))
        return arena_printf(arena, "%s %s %s", first, word, operand_list(in, node, 1));
    return arena_printf(arena, "%s%s%s", word, node->operand_count ? " " : "",
                        operand_list(in, node, 0));
}

static const char *with_evidence(const Dumper *in, const char *text, Premises premises)
{
    return arena_printf(in->arena, "%s (%s)", text,
                        premises & PREMISE_SUPPOSED ? "supposed"
                        : premises                  ? "stated"
                                                    : "proved");
}

static const char *recurrence_text(const Dumper *in, const Atom *phi)
{
    const Recurrence *it = evolution_recurrence(in->analysis->evolution, phi);
    const Expression *course = it->step ? it->step : it->next;
    if (!it->start || !(it->step || it->is_autonomous))
        return NULL;
    const Atom *wrap = expression_base(it->next);
    const char *text =
        arena_printf(in->arena, "from %s, %s %s%s", formula_numbered(in->arena, it->start),
                     it->step ? "by" : "then", formula_numbered(in->arena, course),
                     it->step && wrap && wrap->kind == ATOM_WRAP ? ", wrapping" : "");
    return with_evidence(in, text, it->start->premises | it->next->premises);
}

/* What is known of a statement's result, or NULL if that says no more than the statement. */
static const char *note_of(const Dumper *in, const Node *node, const char *written)
{
    const Evolution *evolution = in->analysis->evolution;
    const Expression *value = op_info[node->op].kind == CLASS_CONTROL
                                  ? evolution_test(evolution, node->block)
                                  : evolution_value(evolution, node);
    const Atom *atom = value && value->constant == 0 ? expression_base(value) : NULL;
    if (atom && atom->kind == ATOM_PHI && (atom->node == node || node->op == OP_LOAD))
        return recurrence_text(in, atom);
    if (!value || (atom && atom->kind == ATOM_VALUE && atom->node == node))
        return NULL;
    const char *text = formula_numbered(in->arena, value);
    return text_equal(text, written + (node->op == OP_IF ? strlen("if ") : 0))
               ? NULL
               : with_evidence(in, text, value->premises);
}

static void write_line(const Dumper *in, const char *text, const char *note)
{
    text = printable(in->arena, text);
    int padding = NOTE_COLUMN - text_width(text);
    fprintf(in->out, note ? "%s%*s; %s\n" : "%s\n", text, padding > 1 ? padding : 1, "",
            note ? printable(in->arena, note) : "");
}

static void write_statement(const Dumper *in, const Node *node)
{
    Arena *arena = in->arena;
    const Function *fn = in->routine->fn;
    const char *operation = operation_text(in, node), *result = "";
    if (node->extra)
        result = arena_printf(arena, "%s = ", operand_text(in, node_extra(fn, node), 0));
    else if ((op_info[node->op].fields & HAS_TYPE) && node->type != TY_VOID)
        result = arena_printf(arena,
                              "%s %s = ", type_text(arena, node->type, node->bits, node->behaviour),
                              statement_name(arena, fn, node));
    write_line(in, arena_printf(arena, "    %s%s", result, operation),
               note_of(in, node, operation));
}

static void write_loop(const Dumper *in, int loop)
{
    const FunctionAnalysis *analysis = in->analysis;
    const char *formula = formula_text(in->arena, loop_formula(&analysis->tests, loop)),
               *note = NULL;
    if (formula)
        note =
            with_evidence(in, arena_printf(in->arena, "trip count %s", formula), PREMISE_SUPPOSED);
    for (int b = analysis->tests.first_exit[loop]; b >= 0; b = analysis->tests.at[b].next_exit) {
        const Verdict *verdict = &analysis->verdicts.at[b];
        if (verdict->kind == VERDICT_TRIPS && !(verdict->varies && formula))
            note = with_evidence(
                in,
                arena_printf(in->arena, "trip count %s%s", verdict->varies ? "about " : "",
                             format_count(in->arena,
                                          verdict->value + passes_beyond_stays(&analysis->cfg, b))),
                !verdict->is_proved  ? PREMISE_SUPPOSED
                : verdict->is_stated ? PREMISE_STATED
                                     : 0);
    }
    if (note && analysis->tests.exits[loop] > 1)
        note = arena_printf(in->arena, "%s, unless it is left early", note);
    const StatedLoop *stated = stated_loop(analysis, loop);
    if (stated)
        note = with_evidence(
            in, arena_printf(in->arena, "trip count %s", format_count(in->arena, stated->runs)),
            PREMISE_STATED);
    write_line(
        in,
        arena_printf(in->arena, "  head of a loop at depth %d", analysis->cfg.loops.at[loop].depth),
        note ? note : "trip count unknown");
}

static void write_block(const Dumper *in, int block)
{
    const Function *fn = in->routine->fn;
    const Profile *profile = &in->routine->profile;
    int line = block_location(fn, block).line;
    fputc('\n', in->out);
    write_line(
        in, arena_printf(in->arena, line ? "block %d, line %d" : "block %d", block + 1, line),
        arena_printf(in->arena, "frequency %s", format_count(in->arena, profile->block[block])));
    if (loops_is_head(&in->analysis->cfg.loops, block))
        write_loop(in, in->analysis->cfg.loops.of[block]);
    FOR_STATEMENTS (node, fn, block)
        write_statement(in, node);
    FOR_OUT (e, &fn->cfg, block) {
        bool is_plain = fn->kinds[e] == KIND_FALLTHROUGH;
        const char *note =
            arena_printf(in->arena, "%s (%s)", format_share(in->arena, profile->probability[e]),
                         evidence_names[edge_evidence(profile, e)]);
        write_line(in,
                   arena_printf(in->arena, "    %s%sgoto %d",
                                is_plain ? "" : edge_text(in->arena, fn, e), is_plain ? "" : ": ",
                                edge_target(fn, e) + 1),
                   is_plain ? NULL : note);
    }
}

static void write_heading(const Dumper *in)
{
    Arena *arena = in->arena;
    const Function *fn = in->routine->fn;
    double calls = in->routine->invocations;
    fprintf(in->out, "%s (%s:%d): %s call%s, %s\n",
            printable(arena, short_name(arena, fn->name, USUAL_NAME_WIDTH)),
            printable(arena, display_path(arena, in->program, in->routine, fn->files[0])), fn->line,
            format_count(arena, calls), calls == 1 ? "" : "s", format_origin(arena, in->program));
    Strings parameters = {0};
    for (int i = 0; i < fn->parameter_count; i++) {
        const Parameter *it = &fn->parameters[i];
        PUSH(arena, parameters,
             arena_printf(arena, "%s %s", type_text(arena, it->type, it->bits, it->behaviour),
                          it->name ? it->name : "?"));
    }
    if (parameters.count)
        write_line(in,
                   arena_printf(arena, "parameters: %s",
                                text_join(arena, parameters.at, parameters.count, ", ")),
                   NULL);
    if (in->program->code->units.at[in->routine->unit].version < 2)
        fputs("Its unit file is of version 1, which lacks sizes and signs: rebuild it to know "
              "more.\n",
              in->out);
}

void dump_write(FILE *out, const ProgramProfile *program, const char *pattern)
{
    const char *separator = "";
    for (int r = 0; r < program->routines.count; r++) {
        if (!function_matches(program->routines.at[r].fn, pattern))
            continue;
        Arena arena = {0};
        Dumper in = {&arena, out, program, &program->routines.at[r],
                     &program->analysis->functions[r]};
        fputs(separator, out);
        write_heading(&in);
        for (int b = 0; b < in.routine->fn->cfg.node_count; b++)
            write_block(&in, b);
        separator = "\n\n";
        arena_free(&arena);
    }
}
