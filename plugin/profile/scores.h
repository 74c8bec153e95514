/* How well an estimate matches real runs. */
#pragma once

#include "estimate/heuristics.h"
#include "ir/profile.h"

typedef enum {
    ITEM_LOCAL_BLOCKS,
    ITEM_LOCAL_EDGES,
    ITEM_BLOCKS,
    ITEM_EDGES,
    ITEM_CALLS,
    ITEM_FUNCTIONS,
    ITEM_COUNT
} ItemKind;

extern const char *const item_names[ITEM_COUNT];

#define CUT_COUNT 5        /* the top 10%, 20% and so on */
#define LEAST_LOCAL_SIZE 5 /* in blocks: a smaller function has no local score */

/* Wall (1991). A is the top items by real count, and E as many by estimate. */
typedef struct {
    double unweighted; /* the share of A that is in E */
    double weighted;   /* the real counts of E over those of A */
    double strict;     /* the real counts of what is in both, over those of A */
} Overlap;

/* Ties score their expectation under a random order. False if nothing ran. */
bool wall_scores(const double *real, const double *estimated, int count, Overlap cuts[CUT_COUNT]);

#define FIRST_SCREEN 10 /* rows */

/* What a reader of the first screen gets, from each function's own work. */
typedef struct {
    double top_ten;       /* the real work of the ten ranked first, over that of the true ten */
    double hottest;       /* whether the truly hottest is among those ten */
    double hottest_first; /* whether it comes first */
    double overlap;       /* the sum of the lesser of each one's estimated and real share */
} HotSpotScores;

/* Ties score their expectation. All are NAN if nothing ran. */
HotSpotScores hot_spot_scores(const double *real, const double *estimated, int count);

/* By routine, in instructions of the IR: its own work in a run, and 0 unless it is chosen. */
double *scored_work(Arena *arena, const ProgramProfile *program, const bool *chosen);

/* The baseline for that: the size of each routine that the profile calls at all. */
double *scored_sizes(Arena *arena, const ProgramProfile *program, const bool *chosen);

/* A mean over the two-way branches that ran: each alike, and each by its runs. */
typedef struct {
    double per_site, per_run;
} Mean;

/* What cannot be scored, because nothing of its kind ran, is NAN. */
typedef struct {
    Mean miss, brier;
    Overlap wall[ITEM_COUNT][CUT_COUNT];
} Scores;

/* Both are profiles of one program; a NULL estimate is a random one. Only the routines that
 * `chosen` marks count. */
Scores scores_compute(const ProgramProfile *estimate, const ProgramProfile *real,
                      const bool *chosen);

/* A two-way branch that ran. */
typedef struct {
    int routine, block;
    int edge;     /* the true one */
    double runs;  /* in all */
    double taken; /* the share of them that were true */
} Site;

typedef VECTOR(Site) Sites;

Sites sites_that_ran(Arena *arena, const ProgramProfile *real, const bool *chosen);

/* The share of a site's runs that go against the likelier side. */
double site_miss(const Site *site, double probability);

typedef struct {
    Mean coverage; /* where it votes */
    Mean hits;     /* among those */
} HeuristicScore;

void heuristics_score(const ProgramProfile *real, Sites sites,
                      HeuristicScore scores[HEURISTIC_COUNT]);

/* Profiles of one program. */
typedef struct {
    const ProgramProfile *real;
    const ProgramProfile *estimates;
    int estimate_count;
    int studied;       /* the estimate whose costliest errors are listed */
    Strings functions; /* globs, or none for all */
    int top;           /* how many errors; 0 for all */
} Comparison;
