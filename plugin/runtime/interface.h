/* What instrumented code calls. Objects outlive the plugin that made them, so this only grows. */
#pragma once

#include <stdint.h>

/* The zeroed pointers that each unit lends to the runtime for its own use. */
#define UNIT_STATE_WORDS 8

/* A function that an indirect call may reach. A list of them ends with a null address. */
typedef struct {
    const void *address;
    const char *name; /* JSON */
} Callee;

/* `functions` has a line for each: its number of counters, then the start of its line in the
 * counts file. Their counters follow each other in `counters`. */
void __staticprof_register(void *state, const char *functions, uint64_t *counters,
                           const Callee *callees);
void __staticprof_unregister(void *state);

/* `site` is the start of the call's line in the counts file. */
void __staticprof_call(const char *site, const void *target);
void __staticprof_call_atomic(const char *site, const void *target);

/* Writes this process's counts so far. It may be called again, and from a signal handler. */
void staticprof_dump(void);
