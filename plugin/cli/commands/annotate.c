#include "view/annotate.h"
#include "base/text.h"
#include "cli/load.h"
#include "view/table.h"
#include "view/terminal.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum {
    COLOUR_AUTO,
    COLOUR_ALWAYS,
    COLOUR_NEVER,
    COLOUR_COUNT
} Colour;

static const char *const colours[COLOUR_COUNT] = {"auto", "always", "never"};

static bool wants_colour(Colour choice, FILE *out)
{
    const char *refusal = getenv("NO_COLOR");
    if (choice != COLOUR_AUTO)
        return choice == COLOUR_ALWAYS;
    return isatty(fileno(out)) && !(refusal && *refusal) && !text_equal(getenv("TERM"), "dumb");
}

static bool same_file(const char *a, const char *b)
{
    struct stat left, right;
    return stat(a, &left) == 0 && stat(b, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

/* How many steps two paths share at their ends. */
static int common_steps(const char *a, const char *b)
{
    int steps = 0;
    for (size_t i = strlen(a), j = strlen(b); i && j && a[i - 1] == b[j - 1];) {
        i--, j--;
        steps += a[i] != '/' && (!i || a[i - 1] == '/') && (!j || b[j - 1] == '/');
    }
    return steps;
}

/* Takes the file itself, or else the one whose path ends most like it: the sources may have moved
 * since the build. */
static bool find_source(Arena *arena, const Sources *sources, const char *source, int *found,
                        Error *error)
{
    const char *wanted = path_join(arena, "", source);
    Strings best = {0};
    int most = 1;
    for (int f = 0; f < sources->files.count; f++) {
        const char *path = sources->files.at[f].path;
        if (same_file(source, path)) {
            *found = f;
            return true;
        }
        int steps = common_steps(wanted, path);
        if (steps < most)
            continue;
        best.count = steps > most ? 0 : best.count;
        PUSH(arena, best, path);
        most = steps;
        *found = f;
    }
    if (best.count > 1)
        return FAIL(error, "%s: could be any of %s; give more of its path", source,
                    text_join(arena, best.at, best.count, ", "));
    return best.count || FAIL(error,
                              "%s: no function to show has code in this file; check the name and "
                              "any --function, or build the file with the plugin",
                              source);
}

/* A name that is no file here stands for the file that was compiled. */
static bool read_source(Arena *arena, const char *source, Annotation *annotation, Error *error)
{
    const SourceFile *file = &annotation->sources->files.at[annotation->file];
    const char *path = access(source, F_OK) == 0 ? source : file->path;
    if (access(path, F_OK) != 0)
        return FAIL(error, "%s: the source is missing; if it has moved, give its new path", path);
    if (!source_read(arena, path, &annotation->text, error))
        return false;
    if (!same_file(path, file->path))
        fprintf(stderr, "staticprof: warning: taking %s to be a copy of %s\n",
                printable(arena, path), printable(arena, file->path));
    const char *doubt = source_doubt(arena, annotation->program, file, path, annotation->text);
    if (doubt)
        fprintf(stderr, "staticprof: warning: %s\n", printable(arena, doubt));
    return true;
}

static Status run(Arena *arena, const Arguments *arguments, Error *error)
{
    if (arguments->operands.count < 2)
        return USAGE(error, "annotate takes a source file, then the inputs");
    int colour = COLOUR_AUTO;
    if (!argument_choice(arguments, "color", colours, COLOUR_COUNT, &colour, error))
        return STATUS_BAD_USAGE;
    const char *source = arguments->operands.at[0];
    Strings patterns = argument_list(arena, arguments, "function");
    bool json = argument_text(arguments, "json");

    Arguments rest = *arguments;
    rest.operands = (Strings){rest.operands.at + 1, rest.operands.count - 1, 0};
    Estimator estimator;
    ProgramProfile program;
    Status status = load_estimator(arena, arguments, true, &estimator, error);
    if (status == STATUS_OK)
        status = load_costed(arena, &rest, &program, error);
    if (status != STATUS_OK)
        return status;

    Sources sources = sources_find(arena, &program, patterns);
    Annotation annotation = {
        .program = &program,
        .estimator = &estimator,
        .sources = &sources,
        .excerpt = patterns.count > 0,
        .branches = json || argument_text(arguments, "branches"),
    };
    Output output;
    if (!find_source(arena, &sources, source, &annotation.file, error) ||
        !read_source(arena, source, &annotation, error) ||
        !argument_output(arena, arguments, &output, error))
        return STATUS_BAD_INPUT;
    annotation.colour = wants_colour(colour, output.stream);
    if (json)
        json_write(output.stream, annotation_make(&annotation));
    else
        annotation_write(output.stream, &annotation);
    return status_of(output_close(&output, error));
}

const Command annotate_command = {
    .name = "annotate",
    .operands = "SOURCE INPUT...",
    .summary = "show a source file with the work of each line",
    .description =
        "Shows SOURCE, a path or the end of one, with each line's share of all instructions run\n"
        "and how often it runs. 'inclusive' adds the functions that the line calls.\n\n" INPUT_HELP,
    .options =
        (const Option[]){
            {"branches", NULL, "show each branch's probabilities and reasons"},
            {"color", "WHEN", "always, never or auto (on a terminal, unless NO_COLOR is set)"},
            OPTION_FUNCTION,
            COST_OPTIONS,
            PROFILE_OPTIONS,
            OPTION_JSON,
            OPTION_OUTPUT,
            {0},
        },
    .run = run,
};
