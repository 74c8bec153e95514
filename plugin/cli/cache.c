/* An entry's key is this program's file, the working directory and the command line. It holds a
 * line of JSON, with each look that the command took and what that saw; then the warnings; then the
 * output. It is good if every look still sees the same. */
#include "cli/cache.h"

#include "base/digest.h"
#include "base/map.h"
#include "base/text.h"
#include "cli/fingerprint.h"
#include "cli/store.h"
#include "format/json.h"

#include <stdlib.h>
#include <unistd.h>

#define SELF "/proc/self/exe"
#define MOST_OUTPUT_BYTES (32 << 20)

/* These only print, the same to a terminal as to a file, and note all their looks. */
static bool is_cached(const Command *command, const Arguments *arguments)
{
    static const char *const names[] = {"compare", "contexts", "dump",   "explain",
                                        "growth",  "paths",    "report", "why"};
    return text_find(command->name, names, LENGTH(names)) >= 0 &&
           !argument_text(arguments, "output") && !argument_text(arguments, "html");
}

static uint64_t add_texts(uint64_t key, Strings texts)
{
    for (int i = 0; i < texts.count; i++)
        key = digest_text(key, texts.at[i]);
    return hash_number(key, texts.count);
}

static bool make_key(const Command *command, const Arguments *arguments, uint64_t *key)
{
    uint64_t here;
    if (access(SELF, R_OK) != 0 || !look_fingerprint((Look){LOOK_CONTENT, SELF, ""}, key) ||
        !look_fingerprint((Look){LOOK_PLACE, ".", ""}, &here))
        return false;
    *key = add_texts(digest_text(hash_number(*key, here), command->name), arguments->operands);
    *key = add_texts(add_texts(*key, arguments->names), arguments->values);
    return true;
}

static bool sees_the_same(Arena *arena, json_t *row)
{
    int kind;
    const char *path, *suffix;
    json_int_t seen;
    uint64_t now;
    return json_unpack(row, "[issI]", &kind, &path, &suffix, &seen) == 0 &&
           look_fingerprint((Look){kind, percent_decode(arena, path), suffix}, &now) &&
           now == (uint64_t)seen;
}

static bool is_current(Arena *arena, Bytes entry, Bytes *warnings, Bytes *answer)
{
    Error ignored;
    Lines lines = {.path = "", .remedy = "", .rest = entry, .error = &ignored};
    json_t *looks = NULL;
    json_int_t size = 0;
    bool holds = lines_next(&lines) &&
                 lines_unpack(&lines, "{so sI}", "looks", &looks, "warnings", &size) &&
                 (size_t)size <= lines.rest.size;
    for (size_t i = 0; holds && i < json_array_size(looks); i++)
        holds = sees_the_same(arena, json_array_get(looks, i));
    lines_close(&lines);
    if (holds) {
        *warnings = (Bytes){lines.rest.at, size};
        *answer = (Bytes){lines.rest.at + size, lines.rest.size - size};
    }
    return holds;
}

static Status repeat(Arena *arena, Bytes warnings, Bytes answer, Error *error)
{
    Output output;
    fwrite(warnings.at, 1, warnings.size, stderr);
    if (!output_open(arena, &output, NULL, error))
        return STATUS_BAD_INPUT;
    fwrite(answer.at, 1, answer.size, output.stream);
    return status_of(output_close(&output, error));
}

typedef struct {
    Look look;
    uint64_t seen, stamp;
} Sighting;

typedef struct {
    Arena *arena;
    VECTOR(Sighting) sightings;
    Map taken; /* by path, kind and suffix */
    bool is_spoilt;
} Record;

static void note(void *context, Look look)
{
    Record *record = context;
    int64_t how = (int64_t)hash_string(look.kind, look.suffix);
    if (record->is_spoilt || map_find(&record->taken, look.path, how) >= 0)
        return;
    look.path = arena_string(record->arena, look.path);
    look.suffix = arena_string(record->arena, look.suffix);
    *map_slot(record->arena, &record->taken, look.path, how) = 0;
    Sighting sighting = {look, .stamp = file_stamp(look.path)};
    record->is_spoilt = !look_fingerprint(look, &sighting.seen);
    PUSH(record->arena, record->sightings, sighting);
}

/* What changed while the command ran may have been read as it was before, or after. */
static bool stood_still(const Sighting *sighting)
{
    uint64_t now;
    return sighting->look.kind == LOOK_CONTENT
               ? file_stamp(sighting->look.path) == sighting->stamp
               : look_fingerprint(sighting->look, &now) && now == sighting->seen;
}

/* Takes the place of stdout or stderr, and keeps a copy of what it passes on. */
typedef struct {
    Record *record;
    FILE **standard, *real;
    VECTOR(Bytes) parts;
    size_t size;
} Tee;

static ssize_t tee_write(void *cookie, const char *bytes, size_t size)
{
    Tee *tee = cookie;
    tee->record->is_spoilt |= (tee->size += size) > MOST_OUTPUT_BYTES;
    if (!tee->record->is_spoilt)
        PUSH(tee->record->arena, tee->parts,
             (Bytes){arena_copy(tee->record->arena, bytes, size, 1), size});
    return fwrite(bytes, 1, size, tee->real) == size && fflush(tee->real) == 0 ? (ssize_t)size : 0;
}

static void tee_open(Tee *tee, Record *record, FILE **standard, int buffering)
{
    *tee = (Tee){.record = record, .standard = standard, .real = *standard};
    if (!(*standard = fopencookie(tee, "w", (cookie_io_functions_t){.write = tee_write})))
        out_of_memory();
    setvbuf(*standard, NULL, buffering, BUFSIZ);
}

static void tee_close(Tee *tee)
{
    fclose(*tee->standard);
    *tee->standard = tee->real;
}

static void tee_copy(const Tee *tee, FILE *out)
{
    for (int i = 0; i < tee->parts.count; i++)
        fwrite(tee->parts.at[i].at, 1, tee->parts.at[i].size, out);
}

static void keep(const Store *store, uint64_t key, const Tee *warnings, const Tee *answer)
{
    const Record *record = answer->record;
    for (int i = 0; i < record->sightings.count; i++)
        if (!stood_still(&record->sightings.at[i]))
            return;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return;
    json_t *looks = json_array();
    for (int i = 0; i < record->sightings.count; i++) {
        const Sighting *it = &record->sightings.at[i];
        json_array_append_new(looks, json_pack("[iosI]", it->look.kind, json_path(it->look.path),
                                               it->look.suffix, (json_int_t)it->seen));
    }
    json_put(out, json_pack("{so sI}", "looks", looks, "warnings", (json_int_t)warnings->size));
    fputc('\n', out);
    tee_copy(warnings, out);
    tee_copy(answer, out);
    bool is_whole = !ferror(out);
    if (fclose(out) == 0 && is_whole)
        store_put(record->arena, store, key, (Bytes){text, size});
    free(text);
}

Status cache_run(Arena *arena, const Command *command, const Arguments *arguments, Error *error)
{
    Store store;
    uint64_t key;
    if (!is_cached(command, arguments) || !store_open(arena, &store) ||
        !make_key(command, arguments, &key))
        return command->run(arena, arguments, error);
    Bytes entry, old_warnings, old_answer;
    if (store_get(arena, &store, key, &entry) &&
        is_current(arena, entry, &old_warnings, &old_answer))
        return repeat(arena, old_warnings, old_answer, error);

    Record record = {.arena = arena};
    Tee warnings, answer;
    tee_open(&warnings, &record, &stderr, _IONBF);
    tee_open(&answer, &record, &stdout, _IOFBF);
    looks_watch(note, &record);
    Status status = command->run(arena, arguments, error);
    looks_watch(NULL, NULL);
    tee_close(&answer);
    tee_close(&warnings);
    if (status == STATUS_OK && !record.is_spoilt)
        keep(&store, key, &warnings, &answer);
    return status;
}
