/* The staticprof command. The Makefile lists the files of cli/commands in commands.def. */
#include "base/text.h"
#include "base/version.h"
#include "cli/cache.h"

#define COMMAND(name) extern const Command name##_command;
#include "commands.def"
#undef COMMAND

static const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.def"
#undef COMMAND
    NULL,
};

static void show_help(FILE *out)
{
    fputs("usage: staticprof COMMAND [ARGUMENT...]\n\n"
          "Tells where a program will spend its work, without running it:\n\n"
          "  make CC=\"gcc $(staticprof flags)\"\n"
          "  staticprof report .\n\nCommands:\n",
          out);
    for (const Command *const *command = commands; *command; command++)
        fprintf(out, "  %-10s %s\n", (*command)->name, (*command)->summary);
    fputs("\n'staticprof COMMAND --help' tells more, and 'staticprof --version' the version.\n",
          out);
}

static const Command *find_command(const char *name)
{
    const Command *const *command = commands;
    while (*command && !text_equal((*command)->name, name))
        command++;
    return *command;
}

static bool asks_for_help(const char *word)
{
    return text_find(word, (const char *[]){"help", "--help", "-h"}, 3) >= 0;
}

static const Command *chosen;

static Status run_chosen(Arena *arena, const Arguments *arguments, Error *error)
{
    return cache_run(arena, chosen, arguments, error);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        show_help(stderr);
        return STATUS_BAD_USAGE;
    }
    if (asks_for_help(argv[1])) {
        if (argc == 2 || asks_for_help(argv[2])) {
            show_help(stdout);
            return STATUS_OK;
        }
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    if (text_equal(argv[1], "--version")) {
        puts("staticprof " STATICPROF_VERSION);
        return STATUS_OK;
    }
    if (!(chosen = find_command(argv[1]))) {
        fprintf(stderr, "staticprof: unknown command '%s'; 'staticprof --help' lists them\n",
                argv[1]);
        return STATUS_BAD_USAGE;
    }
    Command cached = *chosen;
    cached.run = run_chosen;
    return (int)command_main(&cached, argc - 1, argv + 1);
}
