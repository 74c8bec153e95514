/* The counts file, which an instrumented process writes: JSON Lines. Several may be put end to end.
 *
 * The header has "forked", if it holds only what ran after a fork, and in a library's own file
 * "process": files with the same number are one run. The last line has "end", the number of
 * records, and "dropped", the indirect calls whose targets found no room.
 *
 * A function is named by its symbol, and its checksum and hash with a dot between them; a static
 * one also by its source and its object, without the suffix. Those that did not run are left out.
 * Version 1 has no hashes and no "blocks", so it misses an edit that changes only an operand.
 * Records refer to each other by their place in the file, from 1.
 *
 *   function     plan has a letter for each wire (profile/counters.h): c is counted, - follows from
 *                the conservation of flow, and 0 carries nothing. counts are those of the counted
 *                wires. blocks has for each [hash, calls, 1 if it ends in a call], then the target
 *                and kind of each edge: enough to solve the counts without the unit.
 *   caller       The index of an indirect call among its calls, from 0; the callee, or null if that
 *                is not instrumented; a count.
 *   traced       A function, for the records below. With alone, its edges are summed from paths.
 *   path         A path's number, of its function, and its count. With until, it ended in that
 *                call.
 *   pair         [caller, caller's path, call, callee, callee's path], and a count.
 *   loop         A loop's index, of its function, and trips: rows of [least, most, count].
 *   context      A function, its parent context and a count; for recursion, deepest and depths. An
 *                orphan found no room under its caller.
 *   event        An event's name, and what one probe costs. Paths and contexts then have sums, by
 *                event, over their intervals.
 *   unavailable  An event that could not be counted, and the cause.
 *   full         A table that overflowed, and the count that it lost.
 *
 * The runtime knows no JSON. The plugin prepares the start of each line, and the runtime adds the
 * numbers. */
#pragma once

#include "base/file.h"
#include "ir/unit.h"
#include "profile/counts.h"

#define COUNTS_FORMAT "staticprof-counts"
#define COUNTS_VERSION 2
#define COUNTS_SUFFIX ".counts"

Identity identity_of(Arena *arena, const Unit *unit, const Function *fn);

/* The starts of the lines for a function and for an indirect call, and the name of a callee. */
const char *counts_function_text(Arena *arena, Identity function, const Function *fn,
                                 const char *plan);
const char *counts_site_text(Arena *arena, Identity caller, int call);
const char *counts_callee_text(Arena *arena, Identity callee);

/* The whole line that introduces a function whose paths or contexts follow. With `alone`, its edges
 * are not counted. */
const char *counts_traced_text(Arena *arena, Identity function, bool alone);

/* Each path is a counts file, or a directory to search for them. */
bool counts_read(Arena *arena, Strings paths, Counts *counts, Error *error);
