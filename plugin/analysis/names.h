/* Finds functions and files by the names that people give them. */
#pragma once

#include "ir/program.h"

/* A function that the program defines or calls. */
typedef struct {
    const char *symbol, *name;
    int routine; /* -1 if no unit defines it */
    int unit;
    const char *qualified, *plain; /* as NameParts has them */
    const char *forms[2];          /* those two, as they are compared loosely */
    Strings slots;                 /* of virtual tables, that hold it */
} Callable;

typedef struct {
    Arena *arena;
    const Program *program;
    VECTOR(Callable) all; /* the routines come first, in order */
    Map numbers;          /* from a symbol, or an own name in lower case, to its `namesakes` */
    VECTOR(Ints) namesakes;
} Names;

Names names_make(Arena *arena, const Program *program);

typedef enum {
    NAMES_DEFINED = 1 << 0,
    NAMES_UNDEFINED = 1 << 1,
    NAMES_WIDE = 1 << 2, /* a glob takes those that it fits loosely even if it fits others fully */
} NameScope;

/* The indices of those that [UNIT:]NAME means. NAME is a symbol, a name or a glob. Failing those,
 * it may leave out namespaces, template arguments and `const`, be in any case in Fortran, or name a
 * pure virtual function for its overriders. */
Ints names_find(const Names *names, const char *text, unsigned scope);

/* NULL if the scope is empty. */
const char *names_nearest(const Names *names, const char *text, unsigned scope);

bool name_is_glob(const char *name);

/* What follows its last colon. */
const char *name_last_part(const char *name);

/* The last colon of UNIT:FUNCTION, as opposed to those of a C++ name; or NULL. */
const char *name_separator(const char *text);

/* Whether the scopes of `text`, as in ns::Class::member, appear in order in a mangled symbol. */
bool symbol_has_scopes(const char *symbol, const char *text);

/* Whether a path is the one that a user names by its last steps. */
bool path_names_file(Arena *arena, const char *name, const char *path);

/* A unit is known by the end of the path of its source, of its object or of its unit file. */
bool unit_matches(Arena *arena, const Unit *unit, const char *name);
