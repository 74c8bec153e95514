/* Loops as the source wrote them, by which an assumptions file names them. */
#pragma once

#include "analysis/branch_sites.h"

typedef struct {
    Location place; /* with `column`, what names it */
    int column;
    int first_line, last_line; /* any of these names it too */
    int loop;
    const BranchSite *test; /* the one that it was written with, or NULL */
    bool is_top_tested;     /* so its body runs once less often than its head */
    bool is_within; /* it starts the body of another, and the CFG has one loop for the two */
} LoopSite;

typedef VECTOR(LoopSite) LoopSites;

/* Those with a test come first. */
LoopSites loop_sites_find(Arena *arena, SourceText *text, const FunctionAnalysis *analysis,
                          const BranchSites *branches);

/* The one that `loop FILE:LINE:COLUMN` names in a function, or NULL. `file` is one of the
 * function's. Without a column, it is the line's outermost. */
const LoopSite *loop_site_at(const FunctionAnalysis *analysis, LoopSites sites, Location place,
                             int column);

/* The best one by which to name a loop of the CFG, or NULL. */
const LoopSite *loop_site_of(LoopSites sites, int loop);

/* Its blocks and the edges that start its body. */
StatedLoop loop_site_shape(Arena *arena, const FunctionAnalysis *analysis, LoopSites sites,
                           const LoopSite *site);

/* OpenMP and Fortran test a loop at its bottom, and once before it. This gives the edges by which
 * those first tests lead into it. */
Ints loop_site_guards(Arena *arena, const FunctionAnalysis *analysis, const LoopSite *site);

/* The runs of the body for one entry, given how often each edge runs in one call; or 0. */
double loop_body_runs(const Function *fn, const StatedLoop *loop, const double *edge_frequency);
