#include "tune/trial.h"

#include "base/hash.h"
#include "base/words.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A program that writes this and a number of seconds to standard error has timed itself. */
#define OWN_TIME "staticprof-time:"
#define VERSION_TIMEOUT 60 /* seconds */
#define MOST_QUOTED 300    /* bytes of a tool's complaint */

/* How the command ended, with the line of its complaint that is likeliest to say why. */
static const char *explain(Arena *arena, const Outcome *outcome)
{
    const char *text = outcome->errors.at, *line = strstr(text, "error");
    if (!outcome->failure || !*text)
        return outcome->failure;
    line = line ? line : text;
    while (line > text && line[-1] != '\n')
        line--;
    size_t length = strcspn(line, "\n");
    return arena_printf(arena, "%s: %.*s", outcome->failure,
                        length < MOST_QUOTED ? (int)length : MOST_QUOTED, line);
}

/* The flags follow the inputs, since they may name libraries. A library that goes unused must not
 * tell two binaries apart. */
static const char *compile(Arena *arena, const Benchmark *benchmark, const Sequence *sequence,
                           Strings inputs, const char *mode, const char *output, double timeout)
{
    Strings words = {0};
    words_split(arena, sequence->compiler, &words);
    PUSH(arena, words, mode);
    for (int i = 0; i < inputs.count; i++)
        PUSH(arena, words, inputs.at[i]);
    words_split(arena, benchmark->flags, &words);
    words_split(arena, sequence->flags, &words);
    PUSH(arena, words, "-o");
    PUSH(arena, words, output);
    Outcome outcome = process_run(arena, words, benchmark->directory, timeout);
    return explain(arena, &outcome);
}

#define COMPILE "-c"
#define LINK "-Wl,--as-needed"

bool benchmark_compile(Arena *arena, const Benchmark *benchmark, const char *sources,
                       const Sequence *sequence, const char *directory, double timeout,
                       Strings *objects, Error *error)
{
    Strings files = {0};
    words_split(arena, sources, &files);
    if (!file_make_directory(directory, error))
        return false;
    for (int i = 0; i < files.count; i++) {
        const char *object = arena_printf(arena, "%s/%d.o", directory, i);
        const char *failure = compile(arena, benchmark, sequence, (Strings){files.at + i, 1, 1},
                                      COMPILE, object, timeout);
        if (failure)
            return FAIL(error, "%s: %s cannot compile %s (%s); mend it or its row in the suite",
                        benchmark->name, sequence->compiler, files.at[i], failure);
        PUSH(arena, *objects, object);
    }
    return true;
}

const char *compiler_version(Arena *arena, const char *compiler)
{
    Strings words = {0};
    words_split(arena, compiler, &words);
    PUSH(arena, words, "--version");
    return process_run(arena, words, ".", VERSION_TIMEOUT).output.at;
}

const char *sequence_probe(Arena *arena, const Sequence *sequence, const char *scratch,
                           double timeout)
{
    const char *source = path_join(arena, scratch, "probe.c"), *text = "int main(void) {}\n";
    Error error;
    if (!file_write(source, (Bytes){text, strlen(text)}, &error))
        return arena_string(arena, error.message);
    return compile(arena, &(Benchmark){.directory = scratch, .flags = ""}, sequence,
                   (Strings){&source, 1, 1}, LINK, "probe", timeout);
}

const char *trial_binary_path(Arena *arena, const Trial *trial, uint64_t binary)
{
    return arena_printf(arena, "%s/%016" PRIx64, trial->directory, binary);
}

const char *trial_build(Arena *arena, const Trial *trial, const Sequence *sequence,
                        uint64_t *binary)
{
    Strings inputs = {0};
    words_split(arena, trial->benchmark->sources, &inputs);
    for (int i = 0; i < trial->support.count; i++)
        PUSH(arena, inputs, trial->support.at[i]);
    const char *output = path_join(arena, trial->scratch, "program");
    const char *failure =
        compile(arena, trial->benchmark, sequence, inputs, LINK, output, trial->timeout);
    if (failure)
        return arena_printf(arena, "build: %s", failure);

    Bytes bytes;
    Error error;
    if (!file_read(arena, output, &bytes, &error))
        return "build: the compiler wrote no program";
    *binary = HASH_SEED;
    for (size_t i = 0; i < bytes.size; i++)
        *binary = hash_number(*binary, (unsigned char)bytes.at[i]);
    return rename(output, trial_binary_path(arena, trial, *binary)) == 0
               ? NULL
               : arena_printf(arena, "build: %s", strerror(errno));
}

/* The length of the number with a decimal point that begins here, or 0. Without a point it might be
 * part of a hexadecimal digest. */
static size_t real_length(const char *text, double *value)
{
    const char *digits = text + (*text == '-');
    size_t count = strspn(digits, "0123456789");
    if (!count || digits[count] != '.')
        return 0;
    char *end;
    *value = strtod(text, &end);
    return end - text;
}

bool outputs_agree(Bytes expected, Bytes actual, double tolerance)
{
    size_t i = 0, j = 0;
    while (i < expected.size && j < actual.size) {
        double x, y;
        size_t x_length = real_length(expected.at + i, &x);
        size_t y_length = real_length(actual.at + j, &y);
        if (x_length && y_length) {
            if (x != y && !(fabs(x - y) <= tolerance * fmax(1, fabs(x))))
                return false;
            i += x_length;
            j += y_length;
            continue;
        }
        size_t length = strspn(expected.at + i, "0123456789");
        length += !length;
        if (length > actual.size - j || memcmp(expected.at + i, actual.at + j, length) != 0)
            return false;
        i += length;
        j += length;
    }
    return i == expected.size && j == actual.size;
}

Strings trial_command(Arena *arena, const Trial *trial, uint64_t binary)
{
    Strings words = {0};
    PUSH(arena, words, trial_binary_path(arena, trial, binary));
    words_split(arena, trial->benchmark->arguments, &words);
    return words;
}

static Outcome execute(Arena *arena, const Trial *trial, uint64_t binary)
{
    return process_run(arena, trial_command(arena, trial, binary), trial->benchmark->directory,
                       trial->timeout);
}

const char *trial_run(Arena *arena, const Trial *trial, uint64_t binary, double *seconds)
{
    Outcome outcome = execute(arena, trial, binary);
    if (outcome.failure)
        return arena_printf(arena, "run: %s", outcome.failure);
    if (!outputs_agree(trial->expected, outcome.output, trial->tolerance))
        return WRONG_OUTPUT;
    const char *own = strstr(outcome.errors.at, OWN_TIME);
    *seconds = own ? strtod(own + strlen(OWN_TIME), NULL) : outcome.seconds;
    return *seconds > 0 && isfinite(*seconds) ? NULL : "run: no time above 0 follows " OWN_TIME;
}

bool trial_begin(Arena *arena, Trial *trial, const Sequence *baseline, Error *error)
{
    const Benchmark *benchmark = trial->benchmark;
    if (!file_make_directory(trial->directory, error) ||
        !benchmark_compile(arena, benchmark, benchmark->support, baseline, trial->scratch,
                           trial->timeout, &trial->support, error))
        return false;
    const char *failure = trial_build(arena, trial, baseline, &trial->baseline);
    if (!failure) {
        Outcome outcome = execute(arena, trial, trial->baseline);
        trial->expected = outcome.output;
        failure = outcome.failure ? arena_printf(arena, "run: %s", explain(arena, &outcome)) : NULL;
    }
    return !failure ||
           FAIL(error,
                "%s: the baseline fails (%s); mend the program or its row in the suite, "
                "or raise --timeout",
                benchmark->name, failure);
}
