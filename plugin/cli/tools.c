#include "cli/tools.h"

#include "base/text.h"
#include "format/gcov.h"
#include "format/perf.h"
#include "tune/process.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_COMPLAINT 2000 /* bytes of a tool's errors */

/* A program whose output is read as it comes, since perf's can run to gigabytes. */
typedef struct {
    pid_t child;
    FILE *output;
    int errors;
} Tool;

/* Leaves the cause of a failure in errno. */
static bool tool_start(Tool *tool, const char *const *words)
{
    int ends[2];
    tool->errors = memfd_create("errors", MFD_CLOEXEC);
    if (tool->errors < 0 || pipe2(ends, O_CLOEXEC) != 0)
        out_of_memory();
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, no status is kept */
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, tool->errors, STDERR_FILENO);
    int failure =
        posix_spawnp(&tool->child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    tool->output = fdopen(ends[0], "r");
    if (failure) {
        fclose(tool->output);
        close(tool->errors);
    }
    errno = failure;
    return !failure;
}

/* Returns whether it ended well, or only because its output was no longer read. */
static bool tool_finish(Arena *arena, Tool *tool, const char **complaint)
{
    int status = 0;
    fclose(tool->output);
    waitpid(tool->child, &status, 0);
    char *text = NEW(arena, char, MOST_COMPLAINT + 1);
    ssize_t size = pread(tool->errors, text, MOST_COMPLAINT, 0);
    close(tool->errors);
    for (ssize_t i = 0; i < size; i++)
        if (text[i] == '\n')
            text[i] = i + 1 < size ? ' ' : '\0';
    *complaint = text;
    return status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE);
}

/* So that no tool takes it for an option. */
static const char *as_operand(Arena *arena, const char *path)
{
    return *path == '/' ? path : arena_printf(arena, "./%s", path);
}

static const char *choose_gcov(Arena *arena, const Program *program)
{
    const char *chosen = getenv("GCOV");
    if (chosen && *chosen)
        return chosen;
    const char *version = program->units.count ? program->units.at[0].compiler : "";
    const char *versioned =
        arena_printf(arena, "gcov-%ld", strtol(version + strcspn(version, "0123456789"), NULL, 10));
    return command_exists(versioned) ? versioned : "gcov";
}

/* gcov quotes the version of GCC 12.2 as 'B22*'. Returns 0 if the text does not start so. */
static int quoted_major(const char *text)
{
    return text && text[0] == '\'' && isupper((unsigned char)text[1]) &&
                   isdigit((unsigned char)text[2])
               ? 10 * (text[1] - 'A') + text[2] - '0'
               : 0;
}

static bool explain_gcov(const char *path, const char *gcov, const char *complaint, Error *error)
{
    const char *version = strstr(complaint, "version '");
    int major = quoted_major(version ? strchr(version, '\'') : NULL);
    if (version)
        return FAIL(error,
                    "%s: it is from another version of GCC than %s; rebuild with --coverage and "
                    "this GCC, or name that GCC's gcov, as in GCOV=gcov-%d",
                    path, gcov, major);
    if (strstr(complaint, "stamp mismatch"))
        return FAIL(error,
                    "%s: its .gcno file is from another compilation (gcov: stamp mismatch); "
                    "delete the .gcda files and run this build, or keep each with its own .gcno",
                    path);
    return FAIL(error, "%s: %s cannot read it (%s); delete it and run the program again", path,
                gcov, complaint);
}

static const char *with_suffix(Arena *arena, const char *gcda, const char *suffix)
{
    return arena_printf(arena, "%.*s%s", (int)(strlen(gcda) - strlen(".gcda")), gcda, suffix);
}

/* $GCOV_PREFIX puts counts elsewhere, under the whole or the end of their objects' paths. */
static const char *find_notes(Arena *arena, const Program *program, const char *path)
{
    const char *wanted = with_suffix(arena, path, ".gcno"), *best = NULL;
    for (const Unit *unit = program->units.at; unit < program->units.at + program->units.count;
         unit++) {
        if (!text_equal(path_base(unit->output), path_base(with_suffix(arena, path, ""))))
            continue;
        const char *notes =
            arena_printf(arena, "%s.gcno", path_join(arena, unit->directory, unit->output));
        if (access(notes, R_OK) == 0 &&
            (!best || text_common_suffix(notes, wanted) > text_common_suffix(best, wanted)))
            best = notes;
    }
    return best;
}

/* gcov takes a file that is cut short for one in which the rest never ran. A whole one ends in a
 * word of zeros. */
static bool is_cut_short(const char *path)
{
    uint32_t last = 0;
    FILE *file = fopen(path, "rb");
    bool is_whole = file && fseek(file, -(long)sizeof last, SEEK_END) == 0 &&
                    ftell(file) % sizeof last == 0 && fread(&last, sizeof last, 1, file) == 1 &&
                    !last;
    if (file)
        fclose(file);
    return !is_whole;
}

static bool run_gcov(Arena *arena, const char *gcov, const char *path, const char *operand,
                     CoveredUnit *unit, Error *error)
{
    Tool tool;
    const char *words[] = {gcov,       "--json-format", "--branch-probabilities",
                           "--stdout", operand,         NULL};
    if (!tool_start(&tool, words))
        return FAIL(error,
                    "%s: cannot run %s to read it: %s; install the gcov that comes with your GCC, "
                    "or name it in GCOV",
                    path, gcov, strerror(errno));
    const char *complaint;
    bool sound = gcov_read(arena, tool.output, path, unit, error);
    if (!tool_finish(arena, &tool, &complaint) || strstr(complaint, "version '") ||
        strstr(complaint, "mismatch") || strstr(complaint, "corrupted"))
        return explain_gcov(path, gcov, complaint, error);
    return sound &&
           (!is_cut_short(path) ||
            FAIL(error, "%s: the file is cut short; delete it and run the program again", path));
}

/* gcov takes the two files only from one directory. */
static bool run_gcov_apart(Arena *arena, const char *gcov, const char *path, const char *notes,
                           CoveredUnit *unit, Error *error)
{
    const char *parent = getenv("TMPDIR");
    char *directory =
        arena_printf(arena, "%s/staticprof-XXXXXX", parent && *parent ? parent : "/tmp");
    char *whole = realpath(path, NULL);
    bool is_made = whole && mkdtemp(directory);
    const char *data = arena_printf(arena, "%s/unit.gcda", directory);
    bool sound = (is_made && symlink(whole, data) == 0 &&
                  symlink(notes, with_suffix(arena, data, ".gcno")) == 0) ||
                 FAIL(error, "%s: cannot write: %s; set TMPDIR", directory, strerror(errno));
    sound = sound && run_gcov(arena, gcov, path, as_operand(arena, data), unit, error);
    if (is_made) {
        unlink(data);
        unlink(with_suffix(arena, data, ".gcno"));
        rmdir(directory);
    }
    free(whole);
    return sound;
}

bool tools_read_coverage(Arena *arena, const Program *program, Strings paths, Coverage *coverage,
                         Error *error)
{
    const char *gcov = choose_gcov(arena, program);
    *coverage = (Coverage){0};
    for (int i = 0; i < paths.count; i++) {
        const char *path = paths.at[i], *notes = with_suffix(arena, path, ".gcno");
        bool is_beside = access(notes, F_OK) == 0;
        const char *apart = is_beside ? NULL : find_notes(arena, program, path);
        if (!is_beside && !apart)
            return FAIL(error,
                        "%s: its notes file %s is missing; copy that from the build, which needs "
                        "--coverage, as -fprofile-generate alone writes none",
                        path, path_base(notes));
        CoveredUnit unit;
        if (!(apart ? run_gcov_apart(arena, gcov, path, apart, &unit, error)
                    : run_gcov(arena, gcov, path, as_operand(arena, path), &unit, error)))
            return false;
        PUSH(arena, *coverage, unit);
    }
    return true;
}

static bool start_perf(Tool *tool, const char *const *words, const char *path, Error *error)
{
    return tool_start(tool, words) ||
           FAIL(
               error,
               "%s: cannot run %s to read it: %s; install perf (on Debian, linux-perf), or name it "
               "in PERF",
               path, words[0], strerror(errno));
}

static bool read_samples(Arena *arena, const char *perf, PerfSource source, Recording *recording,
                         Error *error)
{
    const char *operand = as_operand(arena, source.path), *complaint;
    Tool tool;
    if (!start_perf(&tool, (const char *[]){perf, "buildid-list", "--input", operand, NULL},
                    source.path, error))
        return false;
    char *ids = NULL;
    size_t size = 0;
    source.build_ids = getdelim(&ids, &size, '\0', tool.output) > 0 ? arena_string(arena, ids) : "";
    free(ids);
    tool_finish(arena, &tool, &complaint);

    if (!start_perf(&tool,
                    (const char *[]){perf, "script", "--input", operand, PERF_SCRIPT_OPTIONS, NULL},
                    source.path, error))
        return false;
    bool sound = perf_read(arena, tool.output, source, recording, error);
    if (!tool_finish(arena, &tool, &complaint))
        return FAIL(error, "%s: %s cannot read it (%s); record again with perf record -e cpu-clock",
                    source.path, perf, complaint);
    return sound;
}

bool tools_read_samples(Arena *arena, const Program *program, Strings paths, Recording *recording,
                        Error *error)
{
    const char *perf = getenv("PERF"), *home = getenv("HOME");
    Namesakes ours = namesakes_find(arena, program);
    PerfSource source = {.ours = &ours,
                         .cache = home ? arena_printf(arena, "%s/.debug", home) : NULL};
    *recording = (Recording){0};
    for (int i = 0; i < paths.count; i++) {
        source.path = paths.at[i];
        if (!read_samples(arena, perf && *perf ? perf : "perf", source, recording, error))
            return false;
    }
    return recording->samples > 0 ||
           FAIL(error, "%s: it holds no samples; record a longer run, or raise perf's -F",
                paths.at[0]);
}
