/* GCC's own check compares all of how the compiler was configured, which differs between conda's
 * compilers and their own headers. Of that, this one compares only the target. */
#include "gcc/version.h"

static const char *target_of(Arena *arena, const plugin_gcc_version *version)
{
    const char *option = strstr(version->configuration_arguments, "--target=");
    if (!option)
        return "native";
    const char *target = strchr(option, '=') + 1;
    return arena_printf(arena, "%.*s", (int)strcspn(target, " '"), target);
}

bool version_check(const plugin_gcc_version *built_for, const plugin_gcc_version *running)
{
    Arena arena = {};
    const char *fields[][3] = {
        {"version", built_for->basever, running->basever},
        {"target", target_of(&arena, built_for), target_of(&arena, running)},
        {"date stamp", built_for->datestamp, running->datestamp},
        {"development phase", built_for->devphase, running->devphase},
        {"revision", built_for->revision, running->revision},
    };
    bool same = true;
    for (auto &field : fields) {
        if (!same || strcmp(field[1], field[2]) == 0)
            continue;
        const char *driver = getenv("COLLECT_GCC");
        fprintf(stderr,
                "staticprof: error: the plugin was built for a GCC whose %s is '%s', but this "
                "one's is '%s'; rebuild it with 'make GCC=%s BUILD=DIR' in staticprof's source, "
                "and use 'DIR/staticprof flags'\n",
                field[0], field[1], field[2], driver ? driver : "COMPILER");
        same = false;
    }
    arena_free(&arena);
    return same;
}
