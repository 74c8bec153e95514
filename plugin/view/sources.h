/* A program's source files: their profiles by line, and their text as it is today. */
#pragma once

#include "base/error.h"
#include "view/lines.h"

typedef struct {
    const char *path;  /* by which to open it */
    const char *shown; /* as reports spell it */
    Ints routines;     /* those with a line in it, in order */
    /* Sorted. They are summed over the routines and counted like `invocations`; `file` is 0. */
    LineProfiles lines;
} SourceFile;

typedef struct {
    VECTOR(SourceFile) files; /* sorted by path */
    Map index;                /* from path */
} Sources;

/* Takes the functions that `patterns` choose. */
Sources sources_find(Arena *arena, const ProgramProfile *program, Strings patterns);

/* The index in `files` of a file that the routine mentions, or -1. */
int sources_index(const Sources *sources, const ProgramProfile *program,
                  const RoutineProfile *routine, const char *file);

/* Splits a file into lines as GCC does, at LF, CR LF or CR. Line n is at[n - 1]. */
bool source_read(Arena *arena, const char *path, Strings *text, Error *error);

/* Whether a file has been written since the unit was. */
bool source_is_newer(Arena *arena, const char *path, const Unit *unit);

/* Why `text`, read from `path`, may not be what was compiled, and the remedy; or NULL. */
const char *source_doubt(Arena *arena, const ProgramProfile *program, const SourceFile *file,
                         const char *path, Strings text);

/* Printable, with tabs turned to spaces. */
const char *source_line_text(Arena *arena, const char *line);

/* A path for a format of one record a line. It keeps its bytes, so that other tools can open the
 * file, unless it holds a line break. */
const char *path_on_one_line(Arena *arena, const char *path);

typedef struct {
    int first, last;
} Span;

typedef VECTOR(Span) Spans;

/* The stretches of a file that show `count` sorted lines in their context. */
Spans source_spans(Arena *arena, const LineProfile *lines, int count);
