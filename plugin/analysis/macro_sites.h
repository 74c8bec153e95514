/* Loops and conditions that are named by their lines in a macro's definition. Units hold only the
 * macro's name and the line that uses it, so the definition is read from the source. */
#pragma once

#include "analysis/loop_sites.h"

typedef struct {
    const char *name; /* NULL unless the line is in a definition, and has what is wanted */
    bool is_loop;
    int index, count; /* which of the macro's loops, or of its `if`s, the line has */
} MacroLine;

MacroLine macro_line_find(SourceText *text, const Unit *unit, Location place, bool is_loop);

/* Adds the index of its site, among `loops` or `branches`, for each use of the macro. False if a
 * use has more or fewer of them than the definition shows. */
bool macro_sites_find(Arena *arena, const FunctionAnalysis *analysis, MacroLine line,
                      const BranchSites *branches, LoopSites loops, Ints *found);
