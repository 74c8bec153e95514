/* Reads the facts of a unit, and none of its estimates, which are computed again after linking.
 * A C++ inline function is in every unit that uses it; only copies that differ are parsed.
 * The long lines, those of facts and of machine code, are parsed last and in parallel. */
#include "format/unit.h"

#include "base/parallel.h"
#include "base/text.h"
#include "format/json_lists.h"
#include "format/machine.h"
#include "ir/checksum.h"
#include "ir/verify.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

/* A long line that waits, and the place that it fills in one of the reader's units. */
typedef struct {
    Lines lines;
    enum {
        EARLY_FACTS,
        OPTIMIZED_FACTS,
        MACHINE_CODE
    } kind;
    int unit, index;
    int names; /* how many functions its unit had named by then */
} LongLine;

typedef VECTOR(LongLine) LongLines;

typedef struct {
    Arena *arena;
    UnitReader *reader;
    Lines lines;
    Unit unit;
    Arena *scratch;
    LongLines waiting;
    int first_damaged; /* of those */
} Parser;

/* Guards the reader's strings, and the error, while long lines are parsed. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static const char *intern(Parser *parser, const char *text)
{
    if (!text)
        return NULL;
    UnitReader *reader = parser->reader;
    int known = map_find(&reader->texts, text, 0);
    if (known >= 0)
        return reader->strings.at[known];
    text = arena_string(parser->arena, text);
    *map_slot(parser->arena, &reader->texts, text, 0) = reader->strings.count;
    PUSH(parser->arena, reader->strings, text);
    return text;
}

static bool defer(Parser *parser, int kind, int index)
{
    LongLine line = {.kind = kind,
                     .unit = parser->reader->units.count,
                     .index = index,
                     .names = parser->unit.machine.names.count};
    if (!lines_defer(&parser->lines, &line.lines))
        return false;
    PUSH(parser->scratch, parser->waiting, line);
    return true;
}

static bool read_cfg(Parser *parser, Function *fn, const List *statements, const List *edges)
{
    int blocks = statements->integers.count, count = edges->row_ends.count;
    bool sound = blocks > 0;
    fn->first_statement = NEW(parser->arena, int, blocks + 1);
    Row sizes = list_whole(statements, &sound);
    for (int b = 0; b < blocks; b++)
        fn->first_statement[b + 1] =
            fn->first_statement[b] +
            (int)row_take(&sizes, 0, fn->node_count - fn->first_statement[b]);

    Edge *ends = NEW(parser->arena, Edge, count);
    fn->kinds = NEW(parser->arena, uint8_t, count);
    for (int e = 0; e < count; e++) {
        Row row = list_row(edges, e, &sound);
        ends[e].from = (int)row_take(&row, e ? ends[e - 1].from + 1 : 1, blocks) - 1;
        ends[e].to = (int)row_take(&row, 1, blocks) - 1;
        fn->kinds[e] = row_take(&row, 0, KIND_COUNT - 1);
    }
    if (sound)
        fn->cfg = graph_make(parser->arena, blocks, ends, count);
    return sound;
}

static bool read_cases(Parser *parser, Function *fn, const List *cases)
{
    bool sound = true;
    fn->case_count = cases->row_ends.count;
    fn->cases = NEW(parser->arena, Case, fn->case_count);
    for (int i = 0; i < fn->case_count; i++) {
        Row row = list_row(cases, i, &sound);
        fn->cases[i].edge = (int)row_take(&row, 0, INT_MAX);
        fn->cases[i].low = row_take(&row, INT64_MIN, INT64_MAX);
        fn->cases[i].high = row_take(&row, INT64_MIN, INT64_MAX);
    }
    return sound;
}

/* Version 1 does not say whether signed arithmetic wraps, so it may. */
static int assumed_behaviour(int type)
{
    if (type_is_pointer(type))
        return TYPE_IS_UNSIGNED;
    if (type == TY_ENUM)
        return TYPE_WRAPS | TYPE_SIGN_UNKNOWN;
    return !type_is_integer(type) ? 0
           : type == TY_SIGNED    ? TYPE_WRAPS
                                  : TYPE_WRAPS | TYPE_IS_UNSIGNED;
}

static void read_type(Row *row, bool is_old, Node *node)
{
    int behaviours = is_old ? 1 : 4;
    int64_t code = row_take(row, 0, (UINT16_MAX + 1) * 16 * behaviours - 1);
    node->type = code / behaviours % 16;
    node->bits = code / behaviours / 16;
    node->behaviour = is_old ? assumed_behaviour(node->type) : code % behaviours;
}

static Node read_node(Parser *parser, Row row, Strings strings)
{
    Node node = {.op = row_take(&row, 0, OP_COUNT - 1)};
    bool is_old = parser->unit.version == 1;
    int fields = op_info[node.op].fields & ~(is_old ? op_info[node.op].added : 0);
    if (fields & HAS_TYPE)
        read_type(&row, is_old, &node);
    if (fields & HAS_FLAGS)
        node.flags = row_take(&row, 0, UINT16_MAX);
    if (fields & HAS_LINE) {
        int64_t place = row_take(&row, 0, (int64_t)UINT16_MAX << 32 | INT_MAX);
        node.file = place >> 32;
        node.line = (int)(uint32_t)place;
        node.column = is_old ? 0 : row_take(&row, 0, UINT8_MAX);
    }
    if (fields & HAS_NAME)
        node.name = strings.at[row_take(&row, 0, strings.count - 1)];
    if (fields & HAS_KEY)
        node.key = strings.at[row_take(&row, 0, strings.count - 1)];
    if (fields & HAS_NUMBER)
        node.number = row_take(&row, INT64_MIN, INT64_MAX);
    else if (node.op == OP_FIELD || node.op == OP_STRING)
        node.number = -1;
    if (fields & HAS_SIZE)
        node.size = row_take(&row, 0, UINT32_MAX);
    else if (op_is_place(node.op))
        node.size = node.bits / CHAR_BIT;
    if (fields & HAS_EXTRA)
        node.extra = (int)row_take(&row, 0, INT_MAX);

    node.operand_count = *row.sound ? row.left : 0;
    node.operands = NEW(parser->arena, int, node.operand_count);
    for (int i = 0; i < node.operand_count; i++)
        node.operands[i] = (int)row_take(&row, 0, INT_MAX);
    return node;
}

static bool read_nodes(Parser *parser, Function *fn, const List *nodes, Strings texts,
                       const List *parameters)
{
    Strings strings = {.count = texts.count + 1};
    strings.at = NEW(parser->scratch, const char *, strings.count);
    pthread_mutex_lock(&lock);
    for (int i = 1; i < strings.count; i++)
        strings.at[i] = intern(parser, texts.at[i - 1]);
    pthread_mutex_unlock(&lock);

    bool sound = true;
    fn->node_count = nodes->row_ends.count;
    fn->nodes = NEW(parser->arena, Node, fn->node_count);
    for (int i = 0; i < fn->node_count; i++)
        fn->nodes[i] = read_node(parser, list_row(nodes, i, &sound), strings);
    fn->parameter_count = parameters->row_ends.count;
    fn->parameters = NEW(parser->arena, Parameter, fn->parameter_count);
    for (int i = 0; i < fn->parameter_count; i++) {
        Row row = list_row(parameters, i, &sound);
        Node typed = {.name = strings.at[row_take(&row, 0, strings.count - 1)]};
        read_type(&row, false, &typed);
        sound &= typed.type < TY_COUNT;
        uint32_t size = row_take(&row, 0, UINT32_MAX);
        fn->parameters[i] =
            (Parameter){typed.name, typed.type, typed.behaviour,
                        typed.bits, size,       row_has_more(&row) && row_take(&row, 0, 1)};
    }
    return sound;
}

static bool read_facts(Parser *parser, Function *fn)
{
    Lines *lines = &parser->lines;
    List statements = {.key = "statements"}, edges = {.key = "edges", LIST_OF_ROWS},
         cases = {.key = "cases", LIST_OF_ROWS}, nodes = {.key = "nodes", LIST_OF_ROWS},
         strings = {.key = "strings", LIST_OF_TEXTS},
         guess = {.key = "gcc", LIST_OF_REALS, .is_optional = true},
         parameters = {.key = "parameters", LIST_OF_ROWS, .is_optional = true};
    List *lists[] = {&statements, &edges, &cases, &nodes, &strings, &guess, &parameters};
    if (!lines_next_lists(parser->scratch, lines, lists, LENGTH(lists)))
        return false;
    if (!read_nodes(parser, fn, &nodes, strings.texts, &parameters) ||
        !read_cfg(parser, fn, &statements, &edges) || !read_cases(parser, fn, &cases) ||
        (guess.is_present && guess.reals.count != fn->cfg.edge_count))
        return lines_damaged(lines, "a number is missing or out of range");
    if (guess.is_present)
        fn->gcc_guess = COPY(parser->arena, guess.reals.at, guess.reals.count);

    function_index(parser->arena, fn);
    const char *broken = function_verify(fn);
    if (!broken && function_checksum(fn) != fn->checksum)
        broken = "a function does not match its checksum";
    return !broken || lines_damaged(lines, broken);
}

static bool read_linkage(Parser *parser, Linkage *linkage)
{
    const char *name = json_string_value(json_object_get(parser->lines.record, "linkage"));
    int found = text_find(name, linkage_names, LINK_COUNT);
    *linkage = found < 0 ? LINK_LOCAL : (Linkage)found;
    return found >= 0 || lines_damaged(&parser->lines, "unknown linkage");
}

static bool is_repeat(Parser *parser, const Function *fn, bool is_early)
{
    if (parser->reader->keeps_repeats ||
        (fn->linkage != LINK_COMDAT && fn->linkage != LINK_EXTERNAL))
        return false;
    int *strongest = map_slot(parser->arena, &parser->reader->shared, fn->symbol,
                              (int64_t)(fn->checksum ^ fn->hash ^ is_early));
    if (*strongest >= (int)fn->linkage)
        return true;
    *strongest = (int)fn->linkage;
    return false;
}

static bool read_function(Parser *parser)
{
    Lines *lines = &parser->lines;
    Function fn = {0};
    bool is_early = json_object_get(lines->record, "function");
    const char *checksum, *hash = "0";
    json_t *files;
    if (!lines_unpack(lines, "{ss ss so si si ss ss s?s}", is_early ? "function" : "optimized",
                      &fn.symbol, "name", &fn.name, "files", &files, "line", &fn.line, "flags",
                      &fn.flags, "signature", &fn.signature, "checksum", &checksum, "hash",
                      &hash) ||
        !read_linkage(parser, &fn.linkage))
        return false;
    fn.symbol = intern(parser, fn.symbol);
    fn.checksum = strtoull(checksum, NULL, 16);
    fn.hash = strtoull(hash, NULL, 16);
    if (is_early)
        PUSH(parser->arena, parser->unit.machine.names, (FunctionName){fn.symbol, fn.checksum});
    if (is_repeat(parser, &fn, is_early))
        return lines_skip(lines) && (!is_early || lines_skip(lines));

    fn.name = intern(parser, fn.name);
    fn.signature = intern(parser, fn.signature);
    fn.file_count = (int)json_array_size(files);
    fn.files = NEW(parser->arena, const char *, fn.file_count);
    for (int i = 0; i < fn.file_count || i == 0; i++) {
        const char *file = json_string_value(json_array_get(files, i));
        if (!file)
            return lines_damaged(lines, "a file name is missing");
        fn.files[i] =
            intern(parser, strchr(file, '%') ? percent_decode(parser->arena, file) : file);
    }

    Functions *functions = is_early ? &parser->unit.functions : &parser->unit.optimized;
    PUSH(parser->arena, *functions, fn);
    return defer(parser, is_early ? EARLY_FACTS : OPTIMIZED_FACTS, functions->count - 1) &&
           (!is_early || lines_skip(lines));
}

static bool read_code(Parser *parser, int names, MachineBody *body)
{
    if (!machine_read(parser->arena, parser->scratch, &parser->lines, names, body))
        return false;
    pthread_mutex_lock(&lock);
    for (int c = 0; c < body->calls.count; c++)
        body->calls.at[c].symbol = intern(parser, body->calls.at[c].symbol);
    pthread_mutex_unlock(&lock);
    return true;
}

static bool read_machine(Parser *parser)
{
    Lines *lines = &parser->lines;
    MachineCode *code = &parser->unit.machine;
    MachineBody body = {0};
    int is_shared = false;
    if (!lines_unpack(lines, "{ss s?b}", "machine", &body.symbol, "shared", &is_shared))
        return false;
    body.symbol = intern(parser, body.symbol);
    body.is_shared = is_shared;
    if (is_shared && !parser->reader->keeps_repeats) {
        int *seen = map_slot(parser->arena, &parser->reader->shared_bodies, body.symbol, 0);
        if (++*seen > 0)
            return lines_skip(lines);
    }
    PUSH(parser->arena, code->bodies, body);
    return defer(parser, MACHINE_CODE, code->bodies.count - 1);
}

static bool read_alias(Parser *parser)
{
    const char *symbol, *target;
    Linkage linkage;
    int is_ifunc = false;
    if (!lines_unpack(&parser->lines, "{ss ss s?b}", "alias", &symbol, "target", &target, "ifunc",
                      &is_ifunc) ||
        !read_linkage(parser, &linkage))
        return false;
    PUSH(parser->arena, parser->unit.aliases,
         (Alias){intern(parser, symbol), intern(parser, target), linkage, is_ifunc});
    return true;
}

static bool read_declaration(Parser *parser)
{
    const char *symbol, *name;
    if (!lines_unpack(&parser->lines, "{ss ss}", "declaration", &symbol, "name", &name))
        return false;
    PUSH(parser->arena, parser->unit.declarations,
         (Declaration){intern(parser, symbol), intern(parser, name)});
    return true;
}

static bool read_variable(Parser *parser)
{
    Variable variable = {0};
    json_t *value = NULL, *pointers, *fields = NULL;
    int is_kept = false;
    if (!lines_unpack(&parser->lines, "{ss s?o so s?o s?b s?s}", "variable", &variable.symbol,
                      "value", &value, "pointers", &pointers, "fields", &fields, "kept", &is_kept,
                      "section", &variable.section) ||
        !read_linkage(parser, &variable.linkage))
        return false;
    variable.symbol = intern(parser, variable.symbol);
    variable.section = intern(parser, variable.section);
    variable.is_kept = is_kept;
    variable.has_value = value;
    variable.value = json_integer_value(value);

    for (size_t i = 0; i < json_array_size(pointers); i++) {
        const json_t *pair = json_array_get(pointers, i);
        Pointer pointer = {intern(parser, json_string_value(json_array_get(pair, 0))),
                           intern(parser, json_string_value(json_array_get(pair, 1)))};
        if (!pointer.symbol)
            return lines_damaged(&parser->lines, "a symbol is missing");
        PUSH(parser->arena, variable.pointers, pointer);
    }
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const char *cell;
        json_int_t offset, number;
        if (json_unpack(json_array_get(fields, i), "[sII]", &cell, &offset, &number) != 0)
            return lines_damaged(&parser->lines, "a field is not a name and two numbers");
        PUSH(parser->arena, variable.fields, (FieldValue){intern(parser, cell), offset, number});
    }
    PUSH(parser->arena, parser->unit.variables, variable);
    return true;
}

static bool read_record(Parser *parser)
{
    static const struct {
        const char *key;
        bool (*read)(Parser *);
    } kinds[] = {
        {"function", read_function}, {"alias", read_alias},     {"declaration", read_declaration},
        {"variable", read_variable}, {"machine", read_machine}, {"optimized", read_function},
    };
    for (int i = 0; i < LENGTH(kinds); i++)
        if (json_object_get(parser->lines.record, kinds[i].key))
            return kinds[i].read(parser);
    return lines_damaged(&parser->lines, "an unknown kind of record");
}

static bool read_unit(Parser *parser)
{
    Lines *lines = &parser->lines;
    Unit *unit = &parser->unit;
    *unit = (Unit){0};
    if (!lines_header(lines, UNIT_FORMAT, UNIT_VERSION, "a unit file") ||
        !lines_unpack(lines, "{si ss ss ss ss ss si}", "version", &unit->version, "source",
                      &unit->source, "directory", &unit->directory, "output", &unit->output,
                      "language", &unit->language, "compiler", &unit->compiler, "optimize",
                      &unit->level))
        return false;
    unit->source = percent_decode(parser->arena, unit->source);
    unit->directory = percent_decode(parser->arena, unit->directory);
    unit->output = percent_decode(parser->arena, unit->output);
    unit->language = intern(parser, unit->language);
    unit->compiler = intern(parser, unit->compiler);
    int state = text_find(json_string_value(json_object_get(lines->record, "code")),
                          machine_state_names, MACHINE_STATES);
    unit->machine.state = state < 0 ? MACHINE_UNRECORDED : (MachineState)state;
    unit->has_optimized = json_is_true(json_object_get(lines->record, "snapshot"));
    const json_t *discarded = json_object_get(lines->record, "discarded");
    for (size_t i = 0; json_is_string(json_array_get(discarded, i)); i++)
        PUSH(parser->arena, unit->discarded,
             intern(parser, json_string_value(json_array_get(discarded, i))));

    for (int records = 0; lines_next(lines); records++) {
        const json_t *end = json_object_get(lines->record, "end");
        if (end)
            return json_integer_value(end) == records || lines_damaged(lines, "lines are missing");
        if (!read_record(parser))
            break;
    }
    return false;
}

/* The first damage in the file is the one that is told, whichever thread meets it. */
static void read_long_line(Arena *arena, void *context, int i)
{
    Parser *whole = context;
    const LongLine *line = &whole->waiting.at[i];
    const Unit *unit = &whole->reader->units.at[line->unit];
    Arena scratch = {0};
    Error error;
    Parser parser = {arena, whole->reader, line->lines, *unit, .scratch = &scratch};
    parser.lines.error = &error;
    const Functions *functions = line->kind == EARLY_FACTS ? &unit->functions : &unit->optimized;
    bool sound = line->kind == MACHINE_CODE
                     ? read_code(&parser, line->names, &unit->machine.bodies.at[line->index])
                     : read_facts(&parser, &functions->at[line->index]);
    arena_free(&scratch);
    if (sound)
        return;
    pthread_mutex_lock(&lock);
    if (i < whole->first_damaged) {
        whole->first_damaged = i;
        *whole->lines.error = error;
    }
    pthread_mutex_unlock(&lock);
}

bool unit_read(Arena *arena, UnitReader *reader, const char *path, Bytes bytes, Error *error)
{
    Arena scratch = {0};
    Parser parser = {
        .arena = arena,
        .reader = reader,
        .lines = {.path = path, .rest = bytes, .error = error},
        .scratch = &scratch,
        .first_damaged = INT_MAX,
    };
    parser.lines.remedy = "compile with $(staticprof flags) to get a fresh " UNIT_SUFFIX " file";
    bool sound;
    do {
        sound = read_unit(&parser);
        PUSH(arena, reader->units, parser.unit);
    } while (sound && lines_remain(&parser.lines));
    lines_close(&parser.lines);
    parallel_for(arena, parser.waiting.count, read_long_line, &parser);
    arena_free(&scratch);
    return sound && parser.first_damaged == INT_MAX;
}
