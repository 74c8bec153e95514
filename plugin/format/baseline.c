/* JSON lines: a header, and then an array for each function. baseline.h describes them. */
#include "format/baseline.h"

#include "base/text.h"
#include "format/json.h"

#include <sys/stat.h>

#define FORMAT "staticprof-baseline"
#define VERSION 1
#define MOST_BASELINE_MIB 1024

static json_t *entry_value(const Account *account, const Entry *entry)
{
    json_t *value = json_pack("[i I i i [ff] f i]", entry->kind, (json_int_t)entry->key,
                              entry->place.line, entry->loop, entry->value.nominal,
                              entry->value.small, entry->order.degree, entry->order.logarithms);
    bool is_elsewhere = !text_equal(entry->place.file, account->place.file);
    if (entry->kind == PART_CALL || is_elsewhere) {
        json_array_append_new(value, json_integer(entry->target));
        json_array_append_new(value, entry->target < 0 ? json_text(entry->callee) : json_null());
    }
    if (is_elsewhere)
        json_array_append_new(value, json_path(entry->place.file));
    return value;
}

static void write_account(FILE *out, const Account *account)
{
    json_t *guesses = json_array(), *entries = json_array();
    for (int g = 0; g < account->guesses.count; g++) {
        const Guess *guess = &account->guesses.at[g];
        json_t *value = json_pack("[I]", (json_int_t)guess->key);
        for (int e = 0; e < guess->count; e++)
            json_array_append_new(value, json_real(guess->probability[e]));
        json_array_append_new(guesses, value);
    }
    for (int i = 0; i < account->entries.count; i++)
        json_array_append_new(entries, entry_value(account, &account->entries.at[i]));
    bool has_name = !account->is_system && !text_equal(account->name, account->symbol);
    json_t *record = json_pack(
        "[o o o i b I i f i o [ff] i o o]", json_path(account->symbol),
        json_path(has_name ? account->name : ""), json_path(account->place.file),
        account->place.line, account->is_system, (json_int_t)account->shape, account->bound,
        account->order.degree, account->order.logarithms, json_text(account->order_text),
        account->cost.nominal, account->cost.small, account->sizes, guesses, entries);
    json_dumpf(record, out, JSON_COMPACT | JSON_REAL_PRECISION(7));
    json_decref(record);
    fputc('\n', out);
}

void baseline_write(FILE *out, const Ledger *ledger)
{
    json_put(out, json_pack("{ss si ss si}", "format", FORMAT, "version", VERSION, "estimator",
                            ledger->estimator, "functions", ledger->accounts.count));
    fputc('\n', out);
    for (int i = 0; i < ledger->accounts.count; i++)
        write_account(out, &ledger->accounts.at[i]);
}

bool baseline_is_at(const char *path)
{
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    char start[64] = "";
    if (!stream)
        return false;
    size_t size = fread(start, 1, sizeof start - 1, stream);
    fclose(stream);
    return memmem(start, size, "\"" FORMAT "\"", strlen(FORMAT) + 2);
}

static bool read_guess(Arena *arena, const json_t *value, Account *account)
{
    int count = (int)json_array_size(value) - 1;
    if (count < 1 || !json_is_integer(json_array_get(value, 0)))
        return false;
    double *probability = NEW(arena, double, count);
    for (int e = 0; e < count; e++) {
        probability[e] = json_number_value(json_array_get(value, e + 1));
        if (!json_is_number(json_array_get(value, e + 1)) || probability[e] < 0 ||
            probability[e] > 1)
            return false;
    }
    PUSH(arena, account->guesses,
         (Guess){(uint32_t)json_integer_value(json_array_get(value, 0)), -1, count, probability});
    return true;
}

static bool read_entry(Arena *arena, json_t *value, int functions, Account *account)
{
    Entry entry = {.place = account->place, .target = -1};
    int kind;
    json_int_t key;
    if (json_unpack(value, "[i I i i [FF] F i]", &kind, &key, &entry.place.line, &entry.loop,
                    &entry.value.nominal, &entry.value.small, &entry.order.degree,
                    &entry.order.logarithms) != 0 ||
        kind < 0 || kind > PART_RECURSION || entry.loop < -1)
        return false;
    json_int_t target =
        json_array_size(value) > 7 ? json_integer_value(json_array_get(value, 7)) : -1;
    const char *callee = json_string_value(json_array_get(value, 8)),
               *file = json_string_value(json_array_get(value, 9));
    entry.kind = kind;
    entry.key = (uint32_t)key;
    entry.target = (int)target;
    entry.callee = callee ? arena_string(arena, callee) : NULL;
    entry.place.file = file ? percent_decode(arena, file) : entry.place.file;
    PUSH(arena, account->entries, entry);
    return target >= -1 && target < functions;
}

static bool read_account(Arena *arena, const Lines *lines, int functions, Account *account)
{
    const char *symbol, *name, *file, *order;
    int is_system, bound;
    json_int_t shape;
    json_t *guesses, *entries, *value;
    if (!lines_unpack(lines, "[s s s i b I i F i s [FF] i o o]", &symbol, &name, &file,
                      &account->place.line, &is_system, &shape, &bound, &account->order.degree,
                      &account->order.logarithms, &order, &account->cost.nominal,
                      &account->cost.small, &account->sizes, &guesses, &entries))
        return false;
    account->symbol = percent_decode(arena, symbol);
    account->name = *name ? percent_decode(arena, name) : account->symbol;
    account->place.file = percent_decode(arena, file);
    account->order_text = arena_string(arena, order);
    account->is_system = is_system;
    account->shape = (uint32_t)shape;
    account->bound = bound;
    bool is_sound = bound >= 0 && bound <= BOUND_EXPONENTIAL && json_is_array(guesses) &&
                    json_is_array(entries);
    size_t i;
    json_array_foreach (guesses, i, value)
        is_sound = is_sound && read_guess(arena, value, account);
    json_array_foreach (entries, i, value)
        is_sound = is_sound && read_entry(arena, value, functions, account);
    for (int e = 0; e < account->entries.count; e++)
        is_sound &= account->entries.at[e].loop < account->entries.count;
    return is_sound || lines_damaged(lines, "a guess or an entry is out of range");
}

bool baseline_parse(Arena *arena, const char *path, Bytes bytes, Ledger *ledger, Error *error)
{
    Lines lines = {path, "write it again with 'staticprof export --format baseline'", bytes,
                   .error = error};
    const char *estimator = "";
    int count = 0;
    bool ok = lines_header(&lines, FORMAT, VERSION, "a baseline") &&
              lines_unpack(&lines, "{ss si}", "estimator", &estimator, "functions", &count);
    *ledger = (Ledger){.estimator = arena_string(arena, estimator)};
    while (ok && ledger->accounts.count < count) {
        Account account = {0};
        ok = lines_next(&lines) && read_account(arena, &lines, count, &account);
        PUSH(arena, ledger->accounts, account);
    }
    ok = ok && (!lines_remain(&lines) || lines_damaged(&lines, "something else follows its end"));
    lines_close(&lines);
    for (int a = 0; ok && a < count; a++) {
        for (int e = 0; e < ledger->accounts.at[a].entries.count; e++) {
            Entry *entry = &ledger->accounts.at[a].entries.at[e];
            entry->callee =
                entry->target >= 0 ? ledger->accounts.at[entry->target].name : entry->callee;
        }
    }
    return ok;
}

bool baseline_read(Arena *arena, const char *path, Ledger *ledger, Error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > (off_t)MOST_BASELINE_MIB << 20)
        return FAIL(error,
                    "%s: over the limit of %d MiB for a baseline; compare the builds themselves",
                    path, MOST_BASELINE_MIB);
    Bytes bytes;
    return file_read(arena, path, &bytes, error) &&
           baseline_parse(arena, path, bytes, ledger, error);
}
