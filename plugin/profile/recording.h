/* The work that Callgrind or perf recorded in machine code, before it is matched to a program. */
#pragma once

#include "base/map.h"
#include "base/vector.h"

#include <stdbool.h>

typedef struct {
    const char *object; /* the executable or library */
    const char *name;   /* a symbol or a demangled name; NULL if the object has none for it */
    const char *file;   /* NULL without debugging information */
    int line;           /* of its definition; 0 if the tool does not tell */
} RecordedFunction;

/* A line within a function's code, which may be that of something inlined into it. */
typedef struct {
    int function;
    const char *file; /* NULL if unknown, and then the line is 0 */
    int line;
    double work;    /* in instructions */
    double library; /* that of the samples in libraries whose stacks lead here */
} RecordedLine;

typedef struct {
    int line, callee;
    double count; /* of calls; or, from stacks, the work of the samples under them */
} RecordedCall;

typedef struct {
    VECTOR(RecordedFunction) functions;
    VECTOR(RecordedLine) lines;
    VECTOR(RecordedCall) calls;
    Map texts, function_index, line_index, call_index;
    Strings kept;      /* one copy of each text */
    const char *path;  /* of the first file, for messages */
    const char *event; /* that was sampled; NULL if every instruction was counted */
    double samples;
    int runs;
    Strings warnings;
} Recording;

/* These find or add an entry. They copy their texts, any of which may be NULL. */
const char *recording_text(Arena *arena, Recording *recording, const char *text);
int recording_function(Arena *arena, Recording *recording, RecordedFunction function);
int recording_line(Arena *arena, Recording *recording, int function, const char *file, int line);
void recording_add_call(Arena *arena, Recording *recording, RecordedCall call);

/* Whether an object is the kernel, or a library of the system. */
bool is_system_library(const char *path);
