/* The calling context tree, as text and as JSON. */
#pragma once

#include "paths/contexts.h"
#include "view/traces.h"

/* What "all" means for estimated contexts, which may be without number. */
#define ALL_CONTEXTS 5000

typedef struct {
    Strings functions; /* globs, or none for all */
    int top;           /* the budget; 0 for all */
    int event;         /* to weigh by, or -1 for work */
    bool own;          /* charges the functions of system headers to their callers */
} ContextOptions;

/* Those that were counted, or else those that the profile implies. */
Contexts contexts_chosen(Arena *arena, const ProgramProfile *program,
                         const ContextOptions *options);

const char *context_name(const ProgramProfile *program, const Context *context);

/* The result as --json gives it. */
json_t *contexts_make(const ProgramProfile *program, const ContextOptions *options);

void contexts_write(FILE *out, const ProgramProfile *program, const ContextOptions *options);
