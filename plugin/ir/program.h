/* Units, linked into one program. */
#pragma once

#include "base/map.h"
#include "ir/unit.h"

/* A function within a program. */
typedef struct {
    const Function *fn;
    int unit;
    int *callees;  /* by call: the routine that it names, or -1 */
    int next_twin; /* another global definition of the same symbol, or -1 */
    bool exported;
} Routine;

typedef struct {
    Units units;
    VECTOR(Routine) routines;
    Map symbols;      /* (symbol, unit or -1 for global scope) to routine */
    Map ifuncs;       /* the same, to the routine that resolves it */
    Map declarations; /* symbol to index in `declared_names` */
    Strings declared_names;
} Program;

/* A call site and one function that it reaches. */
typedef struct {
    int caller, call, callee;
    double count;
} Arc;

typedef VECTOR(Arc) Arcs;

/* Routine r is node r, and arc a is edge a. The arcs must be sorted by caller. */
Graph arcs_graph(Arena *arena, int routines, Arcs arcs);

/* The routine that `symbol` means within a unit, or -1. */
int program_find(const Program *program, int unit, const char *symbol);

/* The routine that resolves `symbol`, or -1 if that is no ifunc. */
int program_find_resolver(const Program *program, int unit, const char *symbol);

/* The demangled name of any function that the program mentions. */
const char *program_symbol_name(const Program *program, int unit, const char *symbol);

/* A routine that was compiled without recording GCC's guess, or NULL. */
const Routine *program_lacks_gcc_guess(const Program *program);

/* Whether `pattern`, a glob, matches the symbol, the name, or the name without its parameters. */
bool function_matches(const Function *fn, const char *pattern);

/* Whether one of the patterns matches, or there are none. */
bool function_is_chosen(const Function *fn, Strings patterns);
