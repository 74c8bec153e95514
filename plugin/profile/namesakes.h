/* Finds routines by the names that a profiler gives their machine code. A name can stand for
 * several: static functions of different files, or the variants of a C++ destructor. */
#pragma once

#include "ir/program.h"

typedef struct {
    Map names;   /* from a symbol, an alias or a demangled name to a routine */
    int *leader; /* by routine: the first of its namesakes */
} Namesakes;

Namesakes namesakes_find(Arena *arena, const Program *program);

typedef struct {
    int routine;    /* one that has the name, or -1 */
    bool is_symbol; /* the name is not demangled */
    bool is_part;   /* the code was split off its function, which jumps or calls to it */
} NamedCode;

/* Sees through the suffixes of GCC's clones, such as ".isra.0" and " [clone .cold]". */
NamedCode namesakes_look_up(const Namesakes *namesakes, const char *name);
