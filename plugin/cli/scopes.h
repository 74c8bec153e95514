/* From the inputs of a command line to graphs, one at a time. Only one linked program is in memory
 * at once, so a corpus can be of any size. */
#pragma once

#include "cli/load.h"
#include "cli/shard.h"
#include "features/scope.h"

typedef enum {
    PROFILE_NONE,
    PROFILE_CHOSEN,   /* an estimate, or --counts in its place */
    PROFILE_LABELLED, /* an estimate, and --counts beside it */
} ProfileUse;

typedef struct {
    Per per;
    ProfileUse profile;
    Shard shard; /* of the functions, unit files or inputs */

    /* A failure here ends the whole command, even with --keep-going. */
    bool (*take)(void *context, const Scope *scope, Error *error);
    void *context;
} ScopeRequest;

/* Failure is bad usage. */
bool argument_per(const Arguments *arguments, Per *per, Error *error);

/* Prints a warning for each thing that is left out. */
Status scopes_visit(const Arguments *arguments, Strings inputs, const ScopeRequest *request,
                    Error *error);
