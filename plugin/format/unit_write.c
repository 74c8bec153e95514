/* This runs inside the compiler, so the long lists are streamed, not built as JSON values. */
#include "format/unit.h"

#include "features/block_vector.h"
#include "format/machine.h"

const char *const linkage_names[LINK_COUNT] = {"local", "external", "comdat", "weak", "global"};

static void put_record(FILE *out, json_t *record)
{
    json_put(out, record);
    putc_unlocked('\n', out);
}

static void put_comma(FILE *out, int index)
{
    if (index > 0)
        putc_unlocked(',', out);
}

static void put_field(FILE *out, int64_t value)
{
    putc_unlocked(',', out);
    json_put_integer(out, value);
}

/* Opens the index-th row of a list with its first number. */
static void open_row(FILE *out, int index, int64_t first)
{
    put_comma(out, index);
    putc_unlocked('[', out);
    json_put_integer(out, first);
}

static void put_row(FILE *out, int index, const int64_t *values, int count)
{
    open_row(out, index, values[0]);
    for (int i = 1; i < count; i++)
        put_field(out, values[i]);
    putc_unlocked(']', out);
}

static void put_reals(FILE *out, const char *opening, const double *values, int count)
{
    fputs(opening, out);
    for (int i = 0; i < count; i++) {
        put_comma(out, i);
        json_put_real(out, values[i]);
    }
    putc_unlocked(']', out);
}

typedef struct {
    Arena arena;
    Map numbers;
    Strings list;
} StringTable;

/* Strings are numbered from 1, and 0 is none. */
static int string_number(StringTable *table, const char *text)
{
    if (!text)
        return 0;
    int *number = map_slot(&table->arena, &table->numbers, text, 0);
    if (*number < 0) {
        PUSH(&table->arena, table->list, text);
        *number = table->list.count;
    }
    return *number;
}

static int type_code(int type, int bits, int behaviour)
{
    return (bits * 16 + type) * 4 + behaviour;
}

static void put_node(FILE *out, StringTable *strings, int index, const Node *node)
{
    int fields = op_info[node->op].fields;
    open_row(out, index, node->op);
    if (fields & HAS_TYPE)
        put_field(out, type_code(node->type, node->bits, node->behaviour));
    if (fields & HAS_FLAGS)
        put_field(out, node->flags);
    if (fields & HAS_LINE) {
        put_field(out, (int64_t)node->file << 32 | (uint32_t)node->line);
        put_field(out, node->column);
    }
    if (fields & HAS_NAME)
        put_field(out, string_number(strings, node->name));
    if (fields & HAS_KEY)
        put_field(out, string_number(strings, node->key));
    if (fields & HAS_NUMBER)
        put_field(out, node->number);
    if (fields & HAS_SIZE)
        put_field(out, node->size);
    if (fields & HAS_EXTRA)
        put_field(out, node->extra);
    for (int i = 0; i < node->operand_count; i++)
        put_field(out, node->operands[i]);
    putc_unlocked(']', out);
}

static void put_facts(FILE *out, const Function *fn)
{
    fputs("{\"statements\":[", out);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        put_comma(out, b);
        json_put_integer(out, fn->first_statement[b + 1] - fn->first_statement[b]);
    }
    fputs("],\"edges\":[", out);
    for (int e = 0; e < fn->cfg.edge_count; e++)
        put_row(out, e,
                (int64_t[]){fn->cfg.edges[e].from + 1, edge_target(fn, e) + 1, fn->kinds[e]}, 3);
    fputs("],\"cases\":[", out);
    for (int i = 0; i < fn->case_count; i++)
        put_row(out, i, (int64_t[]){fn->cases[i].edge, fn->cases[i].low, fn->cases[i].high}, 3);

    StringTable strings = {0};
    fputs("],\"parameters\":[", out);
    for (int i = 0; i < fn->parameter_count; i++) {
        const Parameter *parameter = &fn->parameters[i];
        put_row(out, i,
                (int64_t[]){string_number(&strings, parameter->name),
                            type_code(parameter->type, parameter->bits, parameter->behaviour),
                            parameter->size, true},
                3 + parameter->is_restrict);
    }
    fputs("],\"nodes\":[", out);
    for (int i = 0; i < fn->node_count; i++)
        put_node(out, &strings, i, &fn->nodes[i]);
    fputs("],\"strings\":[", out);
    for (int i = 0; i < strings.list.count; i++) {
        put_comma(out, i);
        json_put_text(out, strings.list.at[i]);
    }
    putc_unlocked(']', out);
    arena_free(&strings.arena);

    if (fn->gcc_guess)
        put_reals(out, ",\"gcc\":[", fn->gcc_guess, fn->cfg.edge_count);
    fputs("}\n", out);
}

static void put_estimate(FILE *out, const Function *fn, const Profile *profile)
{
    put_reals(out, "{\"probabilities\":[", profile->probability, fn->cfg.edge_count);
    put_reals(out, ",\"frequencies\":[", profile->block, fn->cfg.node_count);
    fputs(",\"features\":[", out);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        BlockVector features = block_vector(fn, b);
        open_row(out, b, features.count[0]);
        for (int i = 1; i < FEATURE_COUNT; i++)
            put_field(out, features.count[i]);
        putc_unlocked(']', out);
    }
    fputs(profile->capped ? "],\"capped\":true" : "],\"capped\":false", out);
    fputs(profile->approximate ? ",\"approximate\":true}\n" : "}\n", out);
}

static void put_text(FILE *out, const char *key, const char *text)
{
    fputs(key, out);
    json_put_text(out, text);
}

void unit_write_function(FILE *out, const char *key, const Function *fn)
{
    put_text(out, "{", key);
    put_text(out, ":", fn->symbol);
    put_text(out, ",\"name\":", fn->name);
    fputs(",\"files\":[", out);
    for (int i = 0; i < fn->file_count; i++) {
        put_comma(out, i);
        json_put(out, json_path(fn->files[i]));
    }
    fputs("],\"line\":", out);
    json_put_integer(out, fn->line);
    put_text(out, ",\"linkage\":", linkage_names[fn->linkage]);
    fputs(",\"flags\":", out);
    json_put_integer(out, fn->flags);
    put_text(out, ",\"signature\":", fn->signature);
    fputs(",\"checksum\":", out);
    json_put(out, json_checksum(fn->checksum));
    fputs(",\"hash\":", out);
    json_put(out, json_checksum(fn->hash));
    fputs("}\n", out);
    put_facts(out, fn);
}

static void put_variable(FILE *out, const Variable *variable)
{
    json_t *pointers = json_array();
    for (int i = 0; i < variable->pointers.count; i++) {
        const Pointer *pointer = &variable->pointers.at[i];
        json_array_append_new(
            pointers, json_pack("[oo]", json_text(pointer->symbol), json_text(pointer->cell)));
    }
    json_t *fields = variable->fields.count ? json_array() : NULL;
    for (int i = 0; i < variable->fields.count; i++) {
        const FieldValue *field = &variable->fields.at[i];
        json_array_append_new(fields,
                              json_pack("[oII]", json_text(field->cell), (json_int_t)field->offset,
                                        (json_int_t)field->value));
    }
    put_record(out,
               json_pack("{so ss so* so so* so* so*}", "variable", json_text(variable->symbol),
                         "linkage", linkage_names[variable->linkage], "value",
                         variable->has_value ? json_integer(variable->value) : NULL, "pointers",
                         pointers, "fields", fields, "kept", variable->is_kept ? json_true() : NULL,
                         "section", variable->section ? json_text(variable->section) : NULL));
}

int unit_write(FILE *out, const ProgramProfile *program)
{
    const Unit *unit = &program->code->units.at[0];
    put_record(out, json_pack("{ss si so so so ss ss si ss ss so* so*}", "format", UNIT_FORMAT,
                              "version", UNIT_VERSION, "source", json_path(unit->source),
                              "directory", json_path(unit->directory), "output",
                              json_path(unit->output), "language", unit->language, "compiler",
                              unit->compiler, "optimize", unit->level, "estimator",
                              program->estimator, "code", machine_state_names[unit->machine.state],
                              "snapshot", unit->has_optimized ? json_true() : NULL, "discarded",
                              unit->discarded.count
                                  ? json_texts(unit->discarded.at, unit->discarded.count)
                                  : NULL));

    for (int r = 0; r < program->routines.count; r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        unit_write_function(out, "function", routine->fn);
        put_estimate(out, routine->fn, &routine->profile);
    }
    for (int i = 0; i < unit->aliases.count; i++) {
        const Alias *alias = &unit->aliases.at[i];
        put_record(out,
                   json_pack("{so so ss so*}", "alias", json_text(alias->symbol), "target",
                             json_text(alias->target), "linkage", linkage_names[alias->linkage],
                             "ifunc", alias->is_ifunc ? json_true() : NULL));
    }
    for (int i = 0; i < unit->declarations.count; i++) {
        const Declaration *declaration = &unit->declarations.at[i];
        put_record(out, json_pack("{so so}", "declaration", json_text(declaration->symbol), "name",
                                  json_text(declaration->name)));
    }
    for (int i = 0; i < unit->variables.count; i++)
        put_variable(out, &unit->variables.at[i]);

    return program->routines.count + unit->aliases.count + unit->declarations.count +
           unit->variables.count;
}

void unit_write_end(FILE *out, int records)
{
    put_record(out, json_pack("{si}", "end", records));
}
