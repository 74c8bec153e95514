/* Shared within the runtime. It runs inside any program, perhaps in a signal handler or in that
 * program's own malloc, so it uses neither malloc nor stdio, and it leaves errno as it was. */
#pragma once

#include "runtime/interface.h"
#include "runtime/tracing.h"

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

/* Each shared library holds a copy of the runtime. The loader makes all of them use one copy of
 * the functions in interface.h, and everything else is private to that copy. */
#pragma GCC visibility push(hidden)

/* Lines of a counts file. A zeroed Text is empty. */
typedef struct {
    char *at;
    size_t size, capacity;
    uint64_t lines;
    bool failed; /* memory ran out */
} Text;

void staticprof_put(Text *text, const char *string);
void staticprof_put_bytes(Text *text, const char *bytes, size_t size);
void staticprof_put_number(Text *text, uint64_t number);
void staticprof_put_field(Text *text, const char *before, uint64_t number);
void staticprof_end_line(Text *text, const char *ending);
void staticprof_release(Text *text);

/* One lock guards all but the counters. Signals wait while it is held. */
typedef struct {
    sigset_t signals;
    int error_number;
} Held;

Held staticprof_lock(void);
void staticprof_unlock(const Held *held);

/* units.c: the name of the function at an address, or "null". */
const char *staticprof_callee_name(const void *address);

/* targets.c */
void staticprof_put_targets(Text *text);
uint64_t staticprof_dropped_targets(void);
void staticprof_reset_targets(void);
void staticprof_forget_addresses(void);

/* traced.c. The first tells whether events are counted. */
bool staticprof_start_traces(void);
size_t staticprof_tables_size(const Traced *functions);
void staticprof_put_tables(Text *text, const Traced *functions, const uint64_t *tables);
void staticprof_clear_tables(const Traced *functions, uint64_t *tables);
void staticprof_retire_functions(Traced *functions);
/* Writing the counts stands between these two, so that its events are charged to nothing. */
bool staticprof_pause_traces(void);
void staticprof_resume_traces(void);
void staticprof_put_traces(Text *text);
void staticprof_reset_traces(void);

/* output.c */
void staticprof_choose_directory(void);
void staticprof_choose_new_file(void);
void staticprof_write(const Text *text);
/* One line on standard error, from pieces that end with NULL. */
void staticprof_warn(const char *const *pieces);

#pragma GCC visibility pop
