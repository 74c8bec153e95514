/* Text and numbers as people read them. */
#pragma once

#include "ir/profile.h"

/* Writes control characters, and bytes that are not UTF-8, as \xNN. */
const char *printable(Arena *arena, const char *text);

/* How many columns printable text takes. */
int text_width(const char *text);

#define USUAL_NAME_WIDTH 80 /* for a name on a line with other things */

/* Elides template arguments, the deepest first, until a C++ name is at most `width` long. */
const char *short_name(Arena *arena, const char *name, int width);

/* The same for a name within a sentence, without its result and its parameters. */
const char *brief_name(Arena *arena, const char *name);

/* 0.0012, 7.33, 1,024 or 3.1e+15. */
const char *format_count(Arena *arena, double count);

/* 12.5%. What is neither nothing nor all never reads 0.0% or 100.0%. */
const char *format_share(Arena *arena, double share);

/* "estimated (learned), for one run" or "measured over 3 runs". */
const char *format_origin(Arena *arena, const ProgramProfile *program);

/* The shortest path to a file of a routine from the current directory, or else the compiler's. */
const char *display_path(Arena *arena, const ProgramProfile *program, const RoutineProfile *routine,
                         const char *file);
