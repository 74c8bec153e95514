/* The unit file, BASE.sprof: the facts of one compilation, as JSON Lines. Several may be put end to
 * end. With `embed`, the section .staticprof holds it as one Zstandard frame, with its size and a
 * checksum.
 *
 * The header has "source", "directory", "output", "language", "compiler", "optimize", "estimator",
 * "discarded" (the static functions that GCC dropped as uncalled) and "code" ("recorded", or "link"
 * under -flto). Records follow, each known by its first key, and then {"end": their number}.
 *
 *   function     name, files (the first holds the definition), line, linkage, flags, signature,
 *                checksum, hash. Two more lines belong to it: its facts and its estimate.
 *   optimized    The same after optimisation, with only facts. The header then has "snapshot".
 *   machine      The symbol of a function or a clone; shared, if the linker keeps one copy. One
 *                more line holds its code.
 *   alias        target, linkage: an alias, a constructor's second name, or a thunk. With ifunc,
 *                the target is a resolver.
 *   declaration  name: a C++ function that is called but not defined here.
 *   variable     linkage; value, if it is a scalar; pointers, pairs of a symbol and the field or
 *                virtual slot that holds its address; perhaps fields (triples of a field, its
 *                offset and its first value), kept and section.
 *
 * The checksum covers the graph, the operations, their integer constants and the callees. The hash
 * also covers operands, types, cases and arguments. Both leave out lines and the names of local
 * variables, so counts survive edits elsewhere in a file. The facts are:
 *
 *   statements   By block, how many it has.
 *   edges        [from, to, EdgeKind], sorted by source.
 *   cases        [edge, low, high]: a range of a switch, and the index of its edge.
 *   parameters   [name, type, size], as for nodes, and then 1 if it is `restrict`.
 *   nodes        The statements in order, then the operands that are not their results.
 *   strings      Those that the nodes name, numbered from 1.
 *   gcc          By edge, GCC's own probability; only in instrumented builds.
 *
 * A node is a row of integers: its operation's position in ir/ops.def, the fields listed there, and
 * the indices of its operands. A Type is 4 * (16 * its width in bits + its Type) + its TYPE_ bits,
 * and Flags are NODE_ bits (ir/function.h). A Line is 2^32 * an index into "files" + the line, and
 * then the column. A Name or a Key is a string, a Size is in bytes, and an eXtra is one more than
 * the index of a node; 0 is none.
 *
 * Version 1 lacks hashes, parameters, columns, the TYPE_ bits and the fields that ops.def lists as
 * added. No version stores GCC's versions of memory, which follow from the order of stores and
 * calls.
 *
 * The estimate has "probabilities" by edge, "frequencies" and "features" by block, "capped" and
 * perhaps "approximate". It is of this unit alone; the command estimates again after linking.
 *
 * Machine code has "blocks", their number, and flat lists of integers, in which indices count from
 * 1 and 0 is none. ir/machine.h explains the terms. Each entry is:
 *
 *   edges        From, to, and GCC's probability of 10,000, or -1 for an exception.
 *   frames       A function, by its place among the unit's, and the site that inlined it.
 *   sites        A frame, a count, and that many of its function's statements, numbered from 0.
 *   runs         A block, a site, instructions, and how many runs of the site they do.
 *   calls        A block, a site, one of "symbols", MACHINE_ flags, a count, and that many
 *                arguments: a constant, a literal's length, or -1. */
#pragma once

#include "base/file.h"
#include "ir/profile.h"

#define UNIT_FORMAT "staticprof-unit"
#define UNIT_VERSION 2
#define UNIT_SUFFIX ".sprof"

extern const char *const linkage_names[LINK_COUNT];

/* `program` is one unit, linked alone and estimated. Returns the number of records written. Those
 * of machine code may follow, and then the end. */
int unit_write(FILE *out, const ProgramProfile *program);
/* One record, with its facts. `key` is "function" or "optimized". */
void unit_write_function(FILE *out, const char *key, const Function *fn);
void unit_write_end(FILE *out, int records);

/* Gathers the units of many files. A zeroed one is empty. */
typedef struct {
    Units units;
    Map shared;        /* by symbol, checksum and hash, the strongest inline function read so far */
    Map shared_bodies; /* the symbols of those whose machine code has been read */
    Map texts;         /* each distinct string once, as an index into `strings` */
    Strings strings;
    bool keeps_repeats; /* of inline functions */
} UnitReader;

/* Adds the units in `bytes`: one, or several end to end. `path` is for messages. After a
 * failure the reader is of no more use. */
bool unit_read(Arena *arena, UnitReader *reader, const char *path, Bytes bytes, Error *error);
