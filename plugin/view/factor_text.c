#include "view/factor_text.h"

#include "base/text.h"
#include "cost/cost.h"
#include "format/json.h"
#include "view/expression.h"
#include "view/sources.h"
#include "view/terminal.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#define MOST_QUOTED 64 /* bytes of a header */
#define MOST_NAMED 3   /* other callers */

const char *routine_name(Arena *arena, const ProgramProfile *program, int routine)
{
    return routine < 0 ? "outside the program"
                       : brief_name(arena, program->routines.at[routine].fn->name);
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* Where the line has `keyword (`, if it does so just once. */
static const char *find_header(const char *line, const char *keyword)
{
    const char *found = NULL;
    for (const char *at = line; (at = strstr(at, keyword)); at++) {
        const char *after = at + strlen(keyword);
        if ((at > line && is_word_character(at[-1])) || after[strspn(after, " \t")] != '(')
            continue;
        if (found)
            return NULL;
        found = at;
    }
    return found;
}

/* A line of a routine's source, or "" if it may have changed. */
static const char *written_line(Outlines *outlines, int r, Location place)
{
    const RoutineProfile *routine = &outlines->program->routines.at[r];
    const Unit *unit = &outlines->program->code->units.at[routine->unit];
    const char *path = routine_path(outlines->arena, outlines->program, routine, place.file);
    return source_is_newer(outlines->arena, path, unit) ? ""
                                                        : source_line(&outlines->text, unit, place);
}

/* Fortran's has no parentheses, and a line to itself. */
static const char *written_do(Outlines *outlines, const ChainFactor *loop)
{
    const Unit *unit =
        &outlines->program->code->units.at[outlines->program->routines.at[loop->routine].unit];
    const char *line = written_line(outlines, loop->routine, loop->place);
    line += strspn(line, " \t");
    if (!unit_is_fortran(unit) || strncasecmp(line, "do ", strlen("do ")) != 0)
        return NULL;
    int length = (int)strcspn(line, "!;\r");
    while (line[length - 1] == ' ')
        length--;
    return arena_printf(outlines->arena, "%.*s", length, line);
}

/* A statement's keyword and parentheses as the source has them, or NULL if that is in doubt. */
static const char *header_on_line(Arena *arena, const char *line, const char *keyword)
{
    const char *start = find_header(line, keyword);
    if (!start)
        return NULL;
    const char *at = strchr(start, '(');
    char *text = NEW(arena, char, strlen(start) + 2), *end = stpcpy(stpcpy(text, keyword), " ");
    int depth = 0;
    for (char quote = 0; *at && (depth > 0 || end[-1] == ' '); at++) {
        if (isspace((unsigned char)*at) && !quote) {
            if (end[-1] != ' ')
                *end++ = ' ';
            continue;
        }
        /* It is cut between words, so never within a character. */
        if (end - text > MOST_QUOTED && end[-1] == ' ')
            break;
        *end++ = *at;
        if (quote && *at == '\\' && at[1])
            *end++ = *++at;
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = quote ? 0 : *at;
        else if (!quote)
            depth += (*at == '(') - (*at == ')');
    }
    return depth > 0 ? arena_printf(arena, "%s%s...)", text, end[-1] == ' ' ? "" : " ") : text;
}

static const char *written_header(Outlines *outlines, const ChainFactor *factor,
                                  const char *keyword)
{
    return header_on_line(outlines->arena, written_line(outlines, factor->routine, factor->place),
                          keyword);
}

const char *written_test(Outlines *outlines, int routine, Location place)
{
    const char *line = written_line(outlines, routine, place), *found = NULL;
    for (const char *const *keyword = (const char *[]){"if", "while", "for", "switch", NULL};
         *keyword; keyword++) {
        const char *header = header_on_line(outlines->arena, line, *keyword);
        if (header && found)
            return NULL;
        found = header ? header : found;
    }
    return found;
}

static bool is_alone_on_line(const Outline *outline, const BranchSite *site)
{
    const BranchSites *sites = &outline->branches;
    for (const BranchSite *other = sites->all.at; other < sites->all.at + sites->all.count; other++)
        if (other != site && other->place.line == site->place.line &&
            other->place.file == site->place.file)
            return false;
    return true;
}

/* From the IR. Of a condition with several tests it shows one. */
static const char *compiled_test(Outlines *outlines, int r, int block, const BranchSite *site)
{
    bool is_part = site && (site->tests.blocks.count > 1 || site->operands.blocks.count);
    block = site && site->operands.blocks.count ? site->operands.blocks.at[0] : block;
    Arena *arena = outlines->arena;
    const RoutineProfile *routine = &outlines->program->routines.at[r];
    const Node *test = block_ending(routine->fn, block, OP_IF);
    const char *text = condition_text(arena, outlines->program, routine, block);
    if (!test)
        return text;
    return arena_printf(arena, is_part ? "(... %s ...)" : "(%s)", text);
}

const char *test_text(Outlines *outlines, const ChainFactor *branch)
{
    const Function *fn = outlines->program->routines.at[branch->routine].fn;
    int block = fn->cfg.edges[branch->edge].from;
    const Node *test = block_ending(fn, block, OP_IF);
    const char *written = NULL;
    if (block_ending(fn, block, OP_SWITCH))
        written = written_header(outlines, branch, "switch");
    else if (branch->branch &&
             is_alone_on_line(outline_of(outlines, branch->routine), branch->branch))
        for (const char *const *keyword = (const char *[]){"if", "while", "for", NULL};
             *keyword && !written; keyword++)
            written = written_header(outlines, branch, *keyword);
    if (written)
        return written;
    const char *text = compiled_test(outlines, branch->routine, block, branch->branch);
    return !test       ? text
           : test->key ? arena_printf(outlines->arena, "if %s, in %s,", text, test->key)
                       : arena_printf(outlines->arena, "if %s", text);
}

const char *outcome_text(Outlines *outlines, const ChainFactor *branch)
{
    const Function *fn = outlines->program->routines.at[branch->routine].fn;
    if (!branch->branch || branch->branch->is_unclear)
        return edge_text(outlines->arena, fn, branch->edge);
    return branch->holds ? "true" : "false";
}

bool is_two_way(const ProgramProfile *program, const ChainFactor *branch)
{
    const Function *fn = program->routines.at[branch->routine].fn;
    return block_ending(fn, fn->cfg.edges[branch->edge].from, OP_IF);
}

static const char *branch_phrase(Outlines *outlines, const ChainFactor *branch)
{
    const char *test = test_text(outlines, branch), *outcome = outcome_text(outlines, branch);
    if (is_two_way(outlines->program, branch))
        return arena_printf(outlines->arena, "%s is %s", test, outcome);
    bool has_others =
        branch->value >
        (1 + 1e-6) *
            outlines->program->routines.at[branch->routine].profile.probability[branch->edge];
    return arena_printf(outlines->arena, "%s goes to %s%s", test, outcome,
                        has_others ? ", among others" : "");
}

static const char *tests_phrase(Outlines *outlines, const ChainFactor *tests)
{
    if (tests->value > 1)
        return "jumps lead back here now and then";
    if (tests->edge < 0)
        return "no call on the way throws or ends the program";
    return arena_printf(outlines->arena, "past %d tests, chiefly: %s", tests->count,
                        branch_phrase(outlines, tests));
}

static const char *loop_phrase(Outlines *outlines, const ChainFactor *loop)
{
    const Function *fn = outlines->program->routines.at[loop->routine].fn;
    const BranchSite *test = loop->site ? loop->site->test : NULL;
    const char *text = written_do(outlines, loop);
    if (!text) {
        const char *counted = written_header(outlines, loop, "for"),
                   *tested = written_header(outlines, loop, "while");
        text = !tested ? counted : !counted ? tested : NULL;
    }
    if (text)
        text =
            arena_printf(outlines->arena, "loop: %s%s",
                         test && !loop->site->is_top_tested && *text == 'w' ? "do ... " : "", text);
    else if (test)
        text =
            arena_printf(outlines->arena,
                         fn->kinds[test->holds] == KIND_TRUE ? "loop: while %s" : "loop: until %s",
                         compiled_test(outlines, loop->routine, test->last, test));
    else
        text = "loop";
    return loop->is_endless
               ? arena_printf(outlines->arena, "endless %s; the count is a stand-in", text)
               : text;
}

static const char *call_phrase(Outlines *outlines, const ChainFactor *factor)
{
    Arena *arena = outlines->arena;
    const ProgramProfile *program = outlines->program;
    const Arc *arc = &program->arcs.at[factor->arc];
    const RoutineProfile *caller = &program->routines.at[arc->caller];
    const Node *call = &caller->fn->nodes[caller->fn->calls[arc->call]];
    const char *callee = routine_name(arena, program, arc->callee),
               *symbol = call_symbol(caller->fn, call);
    if (factor->kind == FACTOR_INLINED)
        return arena_printf(arena, "in its inlined copy of %s", callee);
    const char *note = fabs(factor->value - 1) < SLIGHT_FACTOR ? ""
                       : program->routines.at[arc->callee].damped && routine_is_estimated(caller)
                           ? ", less often so that the recursion ends"
                           : ", as often as fits what was measured";
    if (caller->callees[arc->call] == arc->callee)
        return arena_printf(arena, "calls %s%s", callee, note);
    if (symbol)
        return arena_printf(
            arena, "calls %s by way of %s", callee,
            brief_name(arena, program_symbol_name(program->code, caller->unit, symbol)));
    int targets = 0;
    for (const Arc *other = arc;
         other >= program->arcs.at && other->caller == arc->caller && other->call == arc->call;
         other--)
        targets += other->count > 0;
    for (const Arc *other = arc + 1; other < program->arcs.at + program->arcs.count &&
                                     other->caller == arc->caller && other->call == arc->call;
         other++)
        targets += other->count > 0;
    const char *pointer = value_text(arena, program, caller, node_operand(caller->fn, call, 0));
    const char *way = text_equal(pointer, "virtual") ? "a virtual call"
                      : text_equal(pointer, "...")   ? "a pointer"
                                                     : pointer;
    return arena_printf(
        arena, targets > 1 ? "calls %s through %s, one of %d targets" : "calls %s through %s",
        callee, way, targets);
}

static const char *callers_text(Arena *arena, const ProgramProfile *program,
                                const ChainFactor *factor)
{
    Strings names = {0};
    for (const Part *part = factor->parts.at; part < factor->parts.at + factor->parts.count;
         part++) {
        if (names.count == MOST_NAMED ||
            (names.count && (part->share < 0.01 || strlen(names.at[0]) * names.count > 40)))
            break;
        PUSH(arena, names,
             arena_printf(arena, "%s (%s)",
                          part->routine == factor->routine
                              ? "itself"
                              : routine_name(arena, program, part->routine),
                          format_share(arena, part->share)));
    }
    const char *list = text_join(arena, names.at, names.count, ", ");
    return names.count == factor->parts.count
               ? list
               : arena_printf(arena, "%s and %d more", list, factor->parts.count - names.count);
}

static const char *root_phrase(Arena *arena, const ProgramProfile *program, const ChainFactor *root)
{
    const Function *fn = program->routines.at[root->routine].fn;
    const char *name = routine_name(arena, program, root->routine);
    if (text_equal(fn->symbol, "main"))
        return "a run starts in main";
    if (fn->flags & FN_CONSTRUCTOR)
        return arena_printf(arena, "%s runs at start-up or at exit", name);
    return arena_printf(arena,
                        root->evidence == EVIDENCE_STATED ? "%s is a root"
                        : root->evidence == EVIDENCE_GUESSED
                            ? "%s is taken to be called from outside the program"
                            : "%s is called from outside the program",
                        name);
}

static const char *work_phrase(Arena *arena, const ProgramProfile *program, const ChainFactor *work)
{
    return arena_printf(arena,
                        work->library >= 0.05 ? "%s %s, %s of them in library calls" : "%s %s",
                        cost_unit(program), work->loop < 0 ? "a call" : "a pass",
                        format_share(arena, work->library));
}

static const char *phrase_of(Outlines *outlines, const ChainFactor *factor)
{
    Arena *arena = outlines->arena;
    const ProgramProfile *program = outlines->program;
    switch (factor->kind) {
    case FACTOR_ROOT:
        return root_phrase(arena, program, factor);
    case FACTOR_BRANCH:
        return branch_phrase(outlines, factor);
    case FACTOR_TESTS:
        return tests_phrase(outlines, factor);
    case FACTOR_LOOP:
        return loop_phrase(outlines, factor);
    case FACTOR_CYCLE:
        return "jumps lead back here, as in a loop with several ways in";
    case FACTOR_CALL:
    case FACTOR_INLINED:
        return call_phrase(outlines, factor);
    case FACTOR_SITES:
        return arena_printf(arena, "and from %d other place%s in %s", factor->count,
                            factor->count == 1 ? "" : "s",
                            routine_name(arena, program, factor->parts.at->routine));
    case FACTOR_CALLERS:
        return arena_printf(arena, "also called from %s", callers_text(arena, program, factor));
    case FACTOR_RECURSION:
        return arena_printf(arena, "recursion: called again from %s",
                            callers_text(arena, program, factor));
    case FACTOR_ELSEWHERE:
        return "without the calls that ran another copy of it, such as a library's";
    case FACTOR_WORK:
        return work_phrase(arena, program, factor);
    case FACTOR_REST:
        return "with the function's work outside that loop";
    default:
        return "without its inlined copies, which their callers hold";
    }
}

static json_t *function_value(const ProgramProfile *program, int r)
{
    const Function *fn = r < 0 ? NULL : program->routines.at[r].fn;
    return json_pack("{so so}", "name", json_text(fn ? fn->name : NULL), "symbol",
                     json_text(fn ? fn->symbol : NULL));
}

json_t *factor_row(const Suggester *suggester, const ChainFactor *factor)
{
    static const char *const kinds[FACTOR_KINDS] = {
#define FACTOR(id, name) name,
#include "cost/factors.def"
#undef FACTOR
    };
    Outlines *outlines = suggester->outlines;
    const ProgramProfile *program = outlines->program;
    const RoutineProfile *routine = &program->routines.at[factor->routine];
    Location place = factor->place;
    json_t *row = json_pack("{ss sf ss}", "kind", kinds[factor->kind], "factor", factor->value,
                            "evidence", evidence_names[factor->evidence]);
    json_object_update_new(row, function_value(program, factor->routine));
    json_object_update_new(
        row, json_pack("{so so so so}", "file",
                       place.file
                           ? json_path(display_path(outlines->arena, program, routine, place.file))
                           : json_null(),
                       "line", place.file ? json_integer(place.line) : json_null(), "text",
                       json_text(phrase_of(outlines, factor)), "assumption",
                       json_text(factor->evidence == EVIDENCE_GUESSED
                                     ? factor_assumption(suggester, factor)
                                     : NULL)));
    if (factor->kind == FACTOR_CALL || factor->kind == FACTOR_INLINED)
        json_object_set_new(row, "callee",
                            function_value(program, program->arcs.at[factor->arc].callee));
    if (factor->kind == FACTOR_SITES || factor->kind == FACTOR_TESTS)
        json_object_set_new(row, "count", json_integer(factor->count));
    if (factor->parts.count)
        json_object_set_new(row, "callers", json_array());
    for (const Part *part = factor->parts.at; part < factor->parts.at + factor->parts.count;
         part++) {
        json_t *caller = function_value(program, part->routine);
        json_object_set_new(caller, "share", json_real(part->share));
        json_array_append_new(json_object_get(row, "callers"), caller);
    }
    return row;
}
