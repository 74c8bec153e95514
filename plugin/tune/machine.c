#include "tune/machine.h"

#include "base/text.h"
#include "tune/trial.h"

#include <sched.h>

int machine_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static const char *first_line(Arena *arena, const char *text)
{
    return arena_printf(arena, "%.*s", (int)strcspn(text, "\n"), text);
}

static const char *hardware_name(Arena *arena)
{
    Bytes cpu = {"", 0};
    file_read(arena, "/proc/cpuinfo", &cpu, &(Error){0});
    const char *model = strstr(cpu.at, "model name\t: ");
    return arena_printf(arena, "%s, %d cores",
                        model ? first_line(arena, strchr(model, ':') + 2) : "a processor",
                        machine_cores());
}

bool machine_is_this(const char *name)
{
    Arena arena = {0};
    bool same = text_starts(name, hardware_name(&arena));
    arena_free(&arena);
    return same;
}

const char *machine_name(Arena *arena, Sequences sequences)
{
    const char *text = hardware_name(arena);
    for (int s = 0; s < sequences.count; s++)
        if (s == 0 || !text_equal(sequences.at[s].compiler, sequences.at[s - 1].compiler))
            text =
                arena_printf(arena, "%s, %s", text,
                             first_line(arena, compiler_version(arena, sequences.at[s].compiler)));
    return text;
}
