/* Conditions as the source wrote them, by which an assumptions file names branches. GCC makes
 * `a && b` several tests, and C++ first works such a condition out as a value. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/source_text.h"

typedef struct {
    Location place; /* with `column`, what names it */
    int column;
    int last_line; /* of its tests */
    Fork tests;
    Fork operands;   /* those that work out the value that it tests; it may have no blocks */
    int last;        /* the block of its last test */
    int holds;       /* the edge of that block that is taken if the condition holds */
    bool is_unclear; /* it is a ?: whose sides GCC may have swapped */
} BranchSite;

typedef struct {
    VECTOR(BranchSite) all; /* in reverse post-order */
    int *of;                /* by block: the one that it is a test of, or -1 */
} BranchSites;

BranchSites branch_sites_find(Arena *arena, SourceText *text, const FunctionAnalysis *analysis);

/* The one that `branch FILE:LINE:COLUMN` names in a function, or NULL. `file` is one of the
 * function's. Without a column, it is the line's leftmost that is not a loop's own, if any is. */
const BranchSite *branch_site_at(const FunctionAnalysis *analysis, const BranchSites *sites,
                                 Location place, int column);

/* Whether it is the condition that a loop was written with. */
bool branch_site_is_loop(const FunctionAnalysis *analysis, const BranchSite *site);

/* How often a condition holds, given how often each edge runs. */
double branch_site_probability(const BranchSite *site, const double *edge_frequency);
