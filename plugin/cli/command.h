/* A command, its options, and the arguments that the user gave it. */
#pragma once

#include "base/file.h"
#include "base/vector.h"

/* The exit status. Anything but STATUS_OK comes with an Error. */
typedef enum {
    STATUS_OK,
    STATUS_BAD_INPUT,
    STATUS_BAD_USAGE,
    STATUS_SLOWER, /* diff --fail-over */
} Status;

#define USAGE(error, ...) (error_set(error, __VA_ARGS__), STATUS_BAD_USAGE)

typedef struct {
    const char *name;
    const char *value; /* what the help calls its value; NULL if it takes none */
    const char *help;
} Option;

// clang-format off
#define OPTION_OUTPUT {"output", "PATH", "write there, not to standard output"}
#define OPTION_JSON {"json", NULL, "write JSON"}
#define OPTION_FUNCTION {"function", "GLOB", "show only these functions"}
// clang-format on

typedef struct {
    Strings operands;
    Strings names, values; /* of the options, in order */
} Arguments;

typedef struct {
    const char *name;
    const char *operands;       /* as the usage line shows them */
    const char *summary;        /* one line */
    const char *description;    /* whole lines */
    const Option *options;      /* up to one without a name */
    void (*show_choices)(void); /* prints a list that ends the help; may be NULL */
    Status (*run)(Arena *arena, const Arguments *arguments, Error *error);
    const char *program; /* an installed one that takes over; it needs only a name and a summary */
} Command;

/* Parses and runs, or shows the help, and prints any error. argv[0] is the command's name. */
Status command_main(const Command *command, int argc, char **argv);

/* The option's last value, "" if it takes none, or NULL if it was not given. */
const char *argument_text(const Arguments *arguments, const char *name);
Strings argument_list(Arena *arena, const Arguments *arguments, const char *name);

/* Warns if the option has values that differ, of which the last counts. Parsing does this for all
 * but the options that command.c lists as repeatable. */
void argument_warn_if_overridden(const Arguments *arguments, const char *name);

/* These leave `value` as it is if the option was not given. Failure is bad usage. */
bool argument_count(const Arguments *arguments, const char *name, int *value, Error *error);
bool argument_choice(const Arguments *arguments, const char *name, const char *const *choices,
                     int count, int *value, Error *error);

/* Opens what -o names, or standard output. */
bool argument_output(Arena *arena, const Arguments *arguments, Output *output, Error *error);

static inline Status status_of(bool succeeded)
{
    return succeeded ? STATUS_OK : STATUS_BAD_INPUT;
}

void warning_print(const char *format, ...) __attribute__((format(printf, 1, 2)));
