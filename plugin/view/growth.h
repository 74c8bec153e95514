/* `staticprof growth`: each function's order, hidden growth first. */
#pragma once

#include "cost/growth.h"
#include "format/json.h"

typedef struct {
    Strings functions; /* globs, or none for all but those of system headers */
    int top;           /* 0 for all */
    Strings silenced;  /* globs */
} GrowthOptions;

/* What --json writes. The other two format that. */
json_t *growth_report(const ProgramProfile *program, const Growth *growths,
                      const GrowthOptions *options);
void growth_write(FILE *out, const json_t *report);
json_t *growth_sarif(const json_t *report);
