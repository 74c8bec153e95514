/* A line of JSON, and then a line of words for each function. hotness.h describes them. Every
 * compiler process reads the whole file, so those lines are not JSON, which is slow to parse. */
#include "format/hotness.h"

#include "base/hash.h"
#include "base/text.h"
#include "format/json.h"

#include <inttypes.h>
#include <sys/stat.h>

#define FORMAT "staticprof-hotness"
#define VERSION 1
#define MOST_HOTNESS_MIB 256
#define REMEDY "write it again with 'staticprof export --format hotness'"
#define BLANKS " \t\r"
#define HASH_DIGITS 16

static void put_word(Arena *arena, FILE *out, const char *text)
{
    fputc(' ', out);
    for (const char *at = percent_encode(arena, text); *at; at++)
        *at == ' ' ? fputs("%20", out) : fputc(*at, out);
}

void hotness_write(FILE *out, RatedFunctions functions, const char *estimator)
{
    json_put(out, json_pack("{ss si ss si}", "format", FORMAT, "version", VERSION, "estimator",
                            estimator, "functions", functions.count));
    fputc('\n', out);
    Arena arena = {0};
    for (int i = 0; i < functions.count; i++) {
        const RatedFunction *function = &functions.at[i];
        fprintf(out, "%-4s %016" PRIx64 " %016" PRIx64, tier_names[function->tier],
                function->checksum, function->hash);
        put_word(&arena, out, function->symbol);
        if (*function->source)
            put_word(&arena, out, function->source);
        fputc('\n', out);
    }
    arena_free(&arena);
}

static bool read_hash(const char *word, uint64_t *hash)
{
    if (!word || strspn(word, "0123456789abcdef") != HASH_DIGITS || word[HASH_DIGITS])
        return false;
    *hash = 0;
    for (; *word; word++)
        *hash = *hash << 4 | (uint64_t)((*word & 15) + (*word >> 6) * 9);
    return true;
}

static const char *decoded(Arena *arena, const char *word)
{
    return strchr(word, '%') ? percent_decode(arena, word) : word;
}

static bool read_function(Arena *arena, Lines *lines, RatedFunction *function)
{
    if (!lines_remain(lines))
        return lines_skip(lines);
    const char *start = lines->rest.at;
    lines_skip(lines);
    size_t size = lines->rest.at - start;
    char *line = memcpy(NEW(arena, char, size + 1), start, size), *rest;
    if (strlen(line) != size)
        return lines_damaged(lines, "it is not text");

    int tier = text_find(strtok_r(line, BLANKS "\n", &rest), tier_names, TIER_COUNT);
    if (tier < 0)
        return lines_damaged(lines, "a line must start with cold, warm or hot");
    function->tier = tier;
    const char *words[5];
    for (int i = 0; i < LENGTH(words); i++)
        words[i] = strtok_r(NULL, BLANKS "\n", &rest);
    if (!read_hash(words[0], &function->checksum) || !read_hash(words[1], &function->hash) ||
        !words[2] || words[4])
        return lines_damaged(lines, "two hashes, a symbol and at most one source must follow");
    function->symbol = decoded(arena, words[2]);
    function->source = words[3] ? decoded(arena, words[3]) : "";
    return true;
}

static uint64_t hash_function(uint64_t hash, const RatedFunction *function)
{
    hash = hash_string(hash_string(hash, function->symbol), function->source);
    return hash_number(hash_number(hash_number(hash, function->checksum), function->hash),
                       function->tier);
}

bool hotness_parse(Arena *arena, const char *path, Bytes bytes, HotnessFile *file, Error *error)
{
    Lines lines = {path, REMEDY, bytes, .error = error};
    int count = 0;
    bool ok = lines_header(&lines, FORMAT, VERSION, "a hotness file") &&
              lines_unpack(&lines, "{si}", "functions", &count);
    lines_close(&lines);
    *file = (HotnessFile){0};
    uint64_t digest = HASH_SEED;
    while (ok && file->functions.count < count) {
        RatedFunction function = {0};
        if (!read_function(arena, &lines, &function))
            return false;
        digest = hash_function(digest, &function);
        PUSH(arena, file->functions, function);
    }
    file->digest = arena_printf(arena, "%016" PRIx64, digest);
    if (!ok || !lines_remain(&lines))
        return ok;
    lines.line++;
    return lines_damaged(&lines, "it has more functions than its first line says");
}

bool hotness_read(Arena *arena, const char *path, HotnessFile *file, Error *error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return FAIL(error, "%s: not a regular file, which every compiler could read; " REMEDY,
                    path);
    if (exists && status.st_size > (off_t)MOST_HOTNESS_MIB << 20)
        return FAIL(error,
                    "%s: over the limit of %d MiB for a hotness file; export one for each "
                    "executable or library",
                    path, MOST_HOTNESS_MIB);
    Bytes bytes;
    return file_read(arena, path, &bytes, error) && hotness_parse(arena, path, bytes, file, error);
}
