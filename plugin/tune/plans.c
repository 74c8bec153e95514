#include "tune/plans.h"

#include "base/text.h"
#include "base/words.h"
#include "format/csv_header.h"
#include "format/csv_read.h"

#include <ctype.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CORES "{cores}"

static bool read_table(Arena *arena, const char *path, CsvColumns known, CsvTable *csv,
                       Strings *warnings, Error *error)
{
    if (!csv_read(arena, path, known.required, known.optional, csv, error))
        return false;
    for (int i = 0; i < csv->warnings.count; i++)
        PUSH(arena, *warnings, csv->warnings.at[i]);
    return true;
}

/* A cell of words, spelt in one way however it was spaced and quoted. */
static bool read_words(Arena *arena, const CsvTable *csv, int row, const char *column,
                       const char **text, Error *error)
{
    if (text_starts(csv_text(csv, row, column), "#NAME?"))
        return CSV_FAIL(error, csv, row,
                        "a spreadsheet took the cell '%s' for a formula, and lost it; format the "
                        "column as text, and type it again",
                        column);
    Strings words = {0};
    bool closed = words_split(arena, csv_text(csv, row, column), &words);
    *text = words_join(arena, words);
    return closed ||
           CSV_FAIL(error, csv, row, "a quote in the cell '%s' is never closed; close it", column);
}

static bool read_benchmark(Arena *arena, const CsvTable *csv, int row, Benchmark *benchmark,
                           Error *error)
{
    const char *function = csv_text(csv, row, "function");
    benchmark->function = *function ? function : NULL;
    benchmark->group = csv_text(csv, row, "group");
    benchmark->directory = path_join(arena, csv->path, "..");
    if (!csv_filled(csv, row, "program", &benchmark->name, error) ||
        !read_words(arena, csv, row, "sources", &benchmark->sources, error) ||
        !read_words(arena, csv, row, "support", &benchmark->support, error) ||
        !read_words(arena, csv, row, "flags", &benchmark->flags, error) ||
        !read_words(arena, csv, row, "arguments", &benchmark->arguments, error) ||
        !read_words(arena, csv, row, "units", &benchmark->units, error))
        return false;
    return *benchmark->sources || *benchmark->units ||
           CSV_FAIL(error, csv, row, "%s has no sources; name them in the column 'sources'",
                    benchmark->name);
}

bool suite_read(Arena *arena, const char *path, Suite *suite, Strings *warnings, Error *error)
{
    CsvTable csv;
    if (!read_table(arena, path,
                    (CsvColumns){LIST("program"), LIST("sources", "support", "flags", "arguments",
                                                       "function", "units", "group")},
                    &csv, warnings, error))
        return false;
    *suite = (Suite){0};
    Map seen = {0};
    for (int r = 0; r < csv.rows.count; r++) {
        Benchmark benchmark;
        if (!read_benchmark(arena, &csv, r, &benchmark, error))
            return false;
        int *earlier = map_slot(arena, &seen, text_lower(arena, benchmark.name), 0);
        if (*earlier >= 0)
            return CSV_FAIL(error, &csv, r, "line %d also lists %s; rename one", *earlier,
                            benchmark.name);
        *earlier = csv.rows.at[r].line;
        PUSH(arena, *suite, benchmark);
    }
    return true;
}

typedef struct {
    const char *dimension; /* in lower case; NULL once it has been used */
    Sequence sequence;
} Choice;

static bool read_sequence(Arena *arena, const CsvTable *csv, int row, Sequence *sequence,
                          Error *error)
{
    if (!read_words(arena, csv, row, "compiler", &sequence->compiler, error) ||
        !read_words(arena, csv, row, "flags", &sequence->flags, error))
        return false;
    if (!*sequence->compiler)
        sequence->compiler = "gcc";
    return true;
}

/* Under any other heading, clang's rows would pass for GCC's. */
static bool check_compilers(const CsvTable *csv, Error *error)
{
    if (text_find("compiler", csv->columns.at, csv->columns.count) >= 0)
        return true;
    for (int r = 0; r < csv->rows.count; r++) {
        Strings cells = csv->rows.at[r].cells;
        for (int c = 0; c < cells.count; c++) {
            const char *column = csv->columns.at[c], *name = path_base(cells.at[c]);
            bool is_compiler =
                strncasecmp(name, "clang", 5) == 0 && !isalpha((unsigned char)name[5]);
            if (is_compiler && !csv_is_remark(column) &&
                !text_lists("program dimension choice", column, strlen(column)))
                return CSV_FAIL(error, csv, r,
                                "the column '%s' names a compiler, %s, but would not be read as "
                                "one; name it 'compiler', or else 'remarks'",
                                column, cells.at[c]);
        }
    }
    return true;
}

/* Returns the sequence's place in the list, to which it is added if it is new. */
static int intern(Arena *arena, Map *seen, Sequences *sequences, Sequence sequence)
{
    int *slot =
        map_slot(arena, seen, arena_printf(arena, "%s\n%s", sequence.compiler, sequence.flags), 0);
    if (*slot < 0) {
        *slot = sequences->count;
        PUSH(arena, *sequences, sequence);
    }
    return *slot;
}

/* The product of the dimensions of the first choice's compiler, or some part of it that is larger
 * than MOST_SEQUENCES. */
static Strings combine(Arena *arena, Choice *choices, int count)
{
    const char *compiler = choices[0].sequence.compiler;
    Strings product = {0};
    PUSH(arena, product, "");
    for (int first = 0; first < count && product.count <= MOST_SEQUENCES; first++) {
        const char *dimension = choices[first].dimension;
        if (!dimension || !text_equal(choices[first].sequence.compiler, compiler))
            continue;
        Strings longer = {0};
        for (int c = first; c < count; c++) {
            const char *flags = choices[c].sequence.flags;
            if (!text_equal(choices[c].dimension, dimension) ||
                !text_equal(choices[c].sequence.compiler, compiler))
                continue;
            choices[c].dimension = NULL;
            for (int i = 0; i < product.count; i++)
                PUSH(arena, longer,
                     arena_printf(arena, "%s%s%s", product.at[i],
                                  *product.at[i] && *flags ? " " : "", flags));
        }
        product = longer;
    }
    return product;
}

static const char *fill_in_cores(Arena *arena, const char *flags, int cores)
{
    Strings words = {0};
    words_split(arena, flags, &words);
    for (int i = 0; i < words.count; i++)
        for (const char *at; (at = strcasestr(words.at[i], CORES));)
            words.at[i] = arena_printf(arena, "%.*s%d%s", (int)(at - words.at[i]), words.at[i],
                                       cores, at + strlen(CORES));
    return words_join(arena, words);
}

bool space_read(Arena *arena, const char *path, int cores, Sequences *sequences, Strings *warnings,
                Error *error)
{
    CsvTable csv;
    if (!read_table(arena, path,
                    (CsvColumns){LIST("dimension", "flags"), LIST("choice", "compiler")}, &csv,
                    warnings, error) ||
        !check_compilers(&csv, error))
        return false;
    *sequences = (Sequences){0};
    Map seen = {0};
    Choice *choices = NEW(arena, Choice, csv.rows.count);
    for (int r = 0; r < csv.rows.count; r++) {
        Choice *choice = &choices[r];
        if (!csv_filled(&csv, r, "dimension", &choice->dimension, error) ||
            !read_sequence(arena, &csv, r, &choice->sequence, error))
            return false;
        choice->dimension = text_lower(arena, choice->dimension);
        choice->sequence.flags = fill_in_cores(arena, choice->sequence.flags, cores);
        if (!text_equal(choice->dimension, "baseline"))
            continue;
        if (sequences->count)
            return CSV_FAIL(error, &csv, r, "this is a second %s; keep one", "baseline");
        intern(arena, &seen, sequences, choice->sequence);
        choice->dimension = NULL;
    }
    if (!sequences->count)
        return FAIL(error,
                    "%s: no row has the dimension 'baseline'; add one, with flags such as -O2",
                    path);

    for (int r = 0; r < csv.rows.count; r++) {
        if (!choices[r].dimension)
            continue;
        Strings product = combine(arena, choices + r, csv.rows.count - r);
        if (sequences->count + product.count > MOST_SEQUENCES)
            return FAIL(error, "%s: the space has over %d sequences; remove some choices", path,
                        MOST_SEQUENCES);
        for (int i = 0; i < product.count; i++)
            intern(arena, &seen, sequences,
                   (Sequence){choices[r].sequence.compiler, product.at[i]});
    }
    return sequences->count > 1 ||
           FAIL(error, "%s: the space has only its baseline; add a row for each choice", path);
}

static bool import_timing(const CsvTable *csv, int row, Timing *timing, Error *error)
{
    double seconds;
    const char *text = csv_text(csv, row, "seconds");
    if (!*text || strcasecmp(text, "failed") == 0) {
        timing->failure = "failed";
        return true;
    }
    if (!csv_number(csv, row, "seconds", &seconds, error))
        return false;
    timing_add(timing, seconds);
    return seconds > 0 || CSV_FAIL(error, csv, row,
                                   "a run cannot take %s seconds; write 'failed' if it did "
                                   "not finish",
                                   text);
}

bool timings_import(Arena *arena, const char *path, const char *baseline, Experiment *experiment,
                    Strings *warnings, Error *error)
{
    CsvTable csv;
    if (!read_table(arena, path,
                    (CsvColumns){LIST("program", "flags", "seconds"), LIST("compiler")}, &csv,
                    warnings, error) ||
        !check_compilers(&csv, error))
        return false;
    Map seen = {0};
    int *sequence_of = NEW(arena, int, csv.rows.count);
    for (int r = 0; r < csv.rows.count; r++) {
        Sequence sequence;
        if (!read_sequence(arena, &csv, r, &sequence, error))
            return false;
        sequence_of[r] = intern(arena, &seen, &experiment->sequences, sequence);
    }
    if (experiment->sequences.count < 2 || experiment->sequences.count > MOST_SEQUENCES)
        return FAIL(error, "%s: it has %d sets of flags; give from 2 to %d", path,
                    experiment->sequences.count, MOST_SEQUENCES);

    for (int p = 0; p < experiment->subjects.count; p++)
        experiment->subjects.at[p].timings = NEW(arena, Timing, experiment->sequences.count);
    for (int r = 0; r < csv.rows.count; r++) {
        const char *name;
        if (!csv_filled(&csv, r, "program", &name, error))
            return false;
        int p = experiment_find(experiment, name);
        if (p < 0)
            return CSV_FAIL(error, &csv, r,
                            "the suite has no program '%s'; add it to the "
                            "file that --suite names",
                            name);
        if (!import_timing(&csv, r, &experiment->subjects.at[p].timings[sequence_of[r]], error))
            return false;
    }
    return experiment_set_baseline(arena, experiment, baseline, error) ||
           FAIL(error, "%s: %s", path, error->message);
}

bool groups_import(Arena *arena, const char *path, Experiment *experiment, Strings *warnings,
                   Error *error)
{
    CsvTable csv;
    if (!read_table(arena, path, (CsvColumns){LIST("program", "group"), LIST(NULL)}, &csv, warnings,
                    error))
        return false;
    int *lines = NEW(arena, int, experiment->subjects.count);
    for (int r = 0; r < csv.rows.count; r++) {
        const char *name = csv_text(&csv, r, "program");
        int p = experiment_find(experiment, name);
        if (p < 0)
            return CSV_FAIL(error, &csv, r, "the table has no program '%s'; remove the row", name);
        if (lines[p])
            return CSV_FAIL(error, &csv, r, "line %d also lists %s; keep one", lines[p], name);
        lines[p] = csv.rows.at[r].line;
        experiment->subjects.at[p].group = csv_text(&csv, r, "group");
    }
    return true;
}

bool counters_import(Arena *arena, const char *path, Experiment *experiment, Error *error)
{
    CsvTable csv;
    if (!csv_read(arena, path, LIST("program"), NULL, &csv, error))
        return false;
    Strings names = {0};
    for (int c = 0; c < csv.columns.count; c++)
        if (!text_equal(csv.columns.at[c], "program") && !csv_is_remark(csv.columns.at[c]))
            PUSH(arena, names, csv.columns.at[c]);
    if (!names.count)
        return FAIL(error, "%s: there are no counters; add a column for each", path);
    experiment->counter_names = names;

    for (int p = 0; p < experiment->subjects.count; p++)
        experiment->subjects.at[p].counters = NULL;
    for (int r = 0; r < csv.rows.count; r++) {
        int p = experiment_find(experiment, csv_text(&csv, r, "program"));
        if (p < 0)
            continue;
        TimedProgram *subject = &experiment->subjects.at[p];
        if (subject->counters)
            return CSV_FAIL(error, &csv, r, "%s has a second row; keep one", subject->name);
        subject->counters = NEW(arena, double, names.count);
        for (int c = 0; c < names.count; c++)
            if (!csv_number(&csv, r, names.at[c], &subject->counters[c], error))
                return false;
    }
    for (int p = 0; p < experiment->subjects.count; p++)
        if (!experiment->subjects.at[p].counters)
            return FAIL(error, "%s: %s has no row; add one", path, experiment->subjects.at[p].name);
    return true;
}
