/* Where the work goes: the costliest functions, loops, lines or calls. */
#pragma once

#include "cost/inclusive.h"
#include "view/table.h"

typedef enum {
    BY_FUNCTION,
    BY_LOOP,
    BY_LINE,
    BY_CALL,
    BY_COUNT
} ReportKind;

extern const char *const report_kinds[BY_COUNT];

typedef struct {
    ReportKind by;
    Strings functions; /* globs, or none for all */
    int top;           /* 0 for all */
    bool own;          /* charges the functions of system headers to their callers */
} ReportOptions;

/* The report as --json gives it. */
json_t *report_make(const ProgramProfile *program, const ReportOptions *options);

void report_write(FILE *out, const ProgramProfile *program, const ReportOptions *options);

/* What a reader must know of the routine's numbers, such as "capped". */
json_t *routine_marks(const RoutineProfile *routine);
