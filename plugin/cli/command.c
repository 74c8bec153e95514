#include "cli/command.h"

#include "base/text.h"
#include "cli/installed.h"
#include "cli/threads.h"
#include "view/terminal.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    OPERAND = 1, /* what getopt_long returns for one, when its option string begins with '-' */
    FIRST_OPTION = 256,
};

/* The options whose values add up. */
static bool is_repeatable(const char *name)
{
    static const char *const names[] = {"assume",     "counts", "function", "ignore",
                                        "instrument", "method", "root",     "train"};
    return text_find(name, names, LENGTH(names)) >= 0;
}

static void show_help(Arena *arena, const Command *command)
{
    printf("usage: staticprof %s [OPTION...]%s%s\n\n%s\nOptions:\n", command->name,
           *command->operands ? " " : "", command->operands, command->description);
    Strings repeatable = {0};
    for (const Option *option = command->options; option->name; option++) {
        const char *spelling =
            arena_printf(arena, "%s--%s %s", text_equal(option->name, "output") ? "-o, " : "",
                         option->name, option->value ? option->value : "");
        printf("  %-23s %s\n", spelling, option->help);
        if (is_repeatable(option->name))
            PUSH(arena, repeatable, option->name);
    }
    printf("  %-23s %s\n", "-h, --help", "show this");
    if (repeatable.count)
        printf("\nMay be repeated: --%s\n",
               text_join(arena, repeatable.at, repeatable.count, ", --"));
    if (command->show_choices)
        command->show_choices();
}

static struct option *long_options(Arena *arena, const Command *command, bool *has_output)
{
    VECTOR(struct option) table = {0};
    for (const Option *option = command->options; option->name; option++) {
        int code = FIRST_OPTION + table.count;
        PUSH(arena, table, (struct option){option->name, option->value != NULL, NULL, code});
        *has_output |= text_equal(option->name, "output");
    }
    PUSH(arena, table, (struct option){"help", no_argument, NULL, 'h'});
    PUSH(arena, table, (struct option){0});
    return table.at;
}

static Status parse_and_run(Arena *arena, const Command *command, int argc, char **argv,
                            Error *error)
{
    Arguments arguments = {0};
    bool has_output = false;
    const struct option *table = long_options(arena, command, &has_output);
    optind = 0;
    for (int code;
         (code = getopt_long(argc, argv, has_output ? "-:ho:" : "-:h", table, NULL)) > 0;) {
        if (code == 'h') {
            show_help(arena, command);
            return STATUS_OK;
        }
        if (code == ':')
            return USAGE(error, "%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt >= FIRST_OPTION)
            return USAGE(error, "--%s takes no value", table[optopt - FIRST_OPTION].name);
        if (code == '?')
            return USAGE(error, "unknown option '%s'",
                         optopt ? arena_printf(arena, "-%c", optopt) : argv[optind - 1]);
        if (code == OPERAND) {
            PUSH(arena, arguments.operands, optarg);
        } else {
            PUSH(arena, arguments.names, code == 'o' ? "output" : table[code - FIRST_OPTION].name);
            PUSH(arena, arguments.values, optarg ? optarg : "");
        }
    }
    while (optind < argc)
        PUSH(arena, arguments.operands, argv[optind++]);
    for (const Option *option = command->options; option->name; option++)
        if (!is_repeatable(option->name))
            argument_warn_if_overridden(&arguments, option->name);
    return command->run(arena, &arguments, error);
}

static Status hand_over(Arena *arena, const char *program, char **argv, Error *error)
{
    const char *directory = installed_directory(arena, program, error);
    if (directory) {
        argv[0] = path_join(arena, directory, program);
        execv(argv[0], argv);
        error_set(error, "%s: cannot run: %s; run 'make' or 'make install'", argv[0],
                  strerror(errno));
    }
    return STATUS_BAD_INPUT;
}

Status command_main(const Command *command, int argc, char **argv)
{
    Arena arena = {0};
    Error error;
    parallel_use(threaded_for);
    Status status = command->program ? hand_over(&arena, command->program, argv, &error)
                                     : parse_and_run(&arena, command, argc, argv, &error);
    if (status != STATUS_OK)
        fprintf(stderr, "staticprof: %s\n", error.message);
    if (status == STATUS_BAD_USAGE)
        fprintf(stderr, "'staticprof %s --help' tells more.\n", command->name);
    arena_free(&arena);
    return status;
}

void warning_print(const char *format, ...)
{
    Arena arena = {0};
    Error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "staticprof: warning: %s\n", printable(&arena, text.message));
    arena_free(&arena);
}

const char *argument_text(const Arguments *arguments, const char *name)
{
    for (int i = arguments->names.count - 1; i >= 0; i--)
        if (text_equal(arguments->names.at[i], name))
            return arguments->values.at[i];
    return NULL;
}

Strings argument_list(Arena *arena, const Arguments *arguments, const char *name)
{
    Strings values = {0};
    for (int i = 0; i < arguments->names.count; i++)
        if (text_equal(arguments->names.at[i], name))
            PUSH(arena, values, arguments->values.at[i]);
    return values;
}

void argument_warn_if_overridden(const Arguments *arguments, const char *name)
{
    const char *last = argument_text(arguments, name);
    for (int i = 0; i < arguments->names.count; i++)
        if (text_equal(arguments->names.at[i], name) && !text_equal(arguments->values.at[i], last))
            warning_print("--%s takes one value, so '%s' overrides '%s'", name, last,
                          arguments->values.at[i]);
}

bool argument_count(const Arguments *arguments, const char *name, int *value, Error *error)
{
    const char *text = argument_text(arguments, name);
    if (!text)
        return true;
    char *end;
    errno = 0;
    long number = strtol(text, &end, 10);
    if (errno || end == text || *end || number < 0 || number > INT_MAX)
        return FAIL(error, "--%s takes a whole number from 0 to %d, not '%s'", name, INT_MAX, text);
    *value = (int)number;
    return true;
}

bool argument_choice(const Arguments *arguments, const char *name, const char *const *choices,
                     int count, int *value, Error *error)
{
    const char *text = argument_text(arguments, name);
    int found = text ? text_find(text, choices, count) : *value;
    if (text && found < 0) {
        Arena arena = {0};
        error_set(error, "--%s cannot be '%s'; choose from %s", name, text,
                  text_join(&arena, choices, count, ", "));
        arena_free(&arena);
        return false;
    }
    *value = found;
    return true;
}

bool argument_output(Arena *arena, const Arguments *arguments, Output *output, Error *error)
{
    const char *path = argument_text(arguments, "output");
    return output_open(arena, output, text_equal(path, "-") ? NULL : path, error);
}
