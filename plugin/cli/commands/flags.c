#include "base/text.h"
#include "cli/command.h"
#include "cli/installed.h"
#include "format/hotness.h"
#include "profile/instruments.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define ARGUMENT " -fplugin-arg-staticprof-"
#define SPECIAL_TO_SHELL " \t\n\"'\\$`*?[;&|<>()#"

static const char *find_library_directory(Arena *arena, Error *error)
{
    const char *directory = installed_directory(arena, "staticprof.so", error);
    if (!directory || !strpbrk(directory, SPECIAL_TO_SHELL))
        return directory;
    error_set(error,
              "%s: a shell would split or expand this path in the flags; move the directory, or "
              "'make install' elsewhere",
              directory);
    return NULL;
}

static bool require_runtime(Arena *arena, const char *directory, Error *error)
{
    const char *runtime = path_join(arena, directory, "libstaticprof-rt.a");
    return access(runtime, R_OK) == 0 ||
           FAIL(error,
                "%s is missing, and --instrument needs it; install a POSIX C library for the "
                "compiler's target, and run 'make' again",
                runtime);
}

/* A build runs the compiler in many directories, so a file's path is made absolute. */
static bool find_file(Arena *arena, const char **path, Error *error)
{
    char *absolute = realpath(*path, NULL);
    if (!absolute)
        return FAIL(error, "%s: cannot read: %s; check the path", *path, strerror(errno));
    *path = arena_string(arena, absolute);
    free(absolute);
    return !strpbrk(*path, SPECIAL_TO_SHELL) ||
           FAIL(error, "%s: a shell would split or expand this path in the flags; move the file",
                *path);
}

static Status run(Arena *arena, const Arguments *arguments, Error *error)
{
    if (arguments->operands.count)
        return USAGE(error, "flags takes only options, not '%s'", arguments->operands.at[0]);
    Strings lists = argument_list(arena, arguments, "instrument");
    const char *list = text_join(arena, lists.at, lists.count, ",");
    unsigned instruments = 0;
    if (lists.count && !instruments_parse(list, &instruments, error))
        return STATUS_BAD_USAGE;
    const char *model = argument_text(arguments, "model");
    const char *hotness = argument_text(arguments, "hotness");
    HotnessFile file = {0};
    if ((model && !find_file(arena, &model, error)) ||
        (hotness &&
         !(hotness_read(arena, hotness, &file, error) && find_file(arena, &hotness, error))))
        return STATUS_BAD_INPUT;
    const char *directory = find_library_directory(arena, error);
    Output output;
    if (!directory || (instruments && !require_runtime(arena, directory, error)) ||
        !output_open(arena, &output, NULL, error))
        return STATUS_BAD_INPUT;

    printf("-fplugin=%s/staticprof.so", directory);
    if (argument_text(arguments, "features"))
        fputs(ARGUMENT "dump-cfg-features", stdout);
    if (argument_text(arguments, "embed"))
        fputs(ARGUMENT "embed", stdout);
    if (argument_text(arguments, "optimized"))
        fputs(ARGUMENT "optimized", stdout);
    if (argument_text(arguments, "apply"))
        fputs(ARGUMENT "apply", stdout);
    if (model)
        printf(ARGUMENT "estimator=learned" ARGUMENT "model=%s", model);
    /* A compiler cache sees the flags, but not the files that they name. */
    if (hotness)
        printf(ARGUMENT "hotness=%s" ARGUMENT "hotness-digest=%s", hotness, file.digest);
    /* The specs file adds the runtime to a link, wherever on the line it stands. */
    if (instruments)
        printf(ARGUMENT "instrument=%s -specs=%s/staticprof.specs -L%s", list, directory,
               directory);
    putchar('\n');
    return status_of(output_close(&output, error));
}

const Command flags_command = {
    .name = "flags",
    .operands = "",
    .summary = "print the compiler flags that switch the plugin on",
    .description = "Prints flags that are good anywhere on a compile or link line:\n\n"
                   "  make CC=\"gcc $(staticprof flags)\"\n",
    .options =
        (const Option[]){
            {"features", NULL, "also write BASE.cfg.yaml: ten counts a block, and the edges"},
            {"embed", NULL, "also carry each unit in its object, and so in the executable"},
            {"optimized", NULL, "also record each function after optimisation, for --at optimized"},
            {"instrument", "LIST", "count real runs: " INSTRUMENT_LIST},
            {"apply", NULL, "hand the estimated probabilities to GCC's optimisers"},
            {"hotness", "FILE", "optimise cold functions for size; see 'export --format hotness'"},
            {"model", "FILE", "estimate with a model of your own, as for --apply"},
            {0},
        },
    .run = run,
};
