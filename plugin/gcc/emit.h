/* Small builders for the data and the calls that instrumentation adds. */
#pragma once

#include "gcc/gcc.h"

/* An array that is private to the unit. It is zeroed if `items` is null. */
tree emit_array(const char *name, tree item_type, int count, vec<constructor_elt, va_gc> *items);

tree emit_string(const char *text);
tree emit_address(tree place);

/* A function of the runtime, which takes pointers and returns nothing. */
tree runtime_function(const char *name, int parameters);

/* counters[index]++ */
gimple_seq emit_increment(tree counters, int index, bool atomic);

void emit_before(gimple *statement, gimple_seq code);
void emit_after(gimple *statement, gimple_seq code);

/* Whether the unit is compiled for threads, so that counters must be atomic. */
bool uses_threads();

/* Repairs the current function's SSA form and call edges after code was added. */
void finish_emitting();
