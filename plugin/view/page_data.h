/* The data of a page, as JSON. page/data.js reads it. */
#pragma once

#include "estimate/estimate.h"
#include "view/calls.h"
#include "view/sources.h"

#include <jansson.h>

#define PAGE_PROFILES 2

typedef struct {
    const char *title;
    const ProgramProfile *profiles[PAGE_PROFILES]; /* the second is measured, or NULL */
    Estimator estimator;                           /* that of the first */
    Strings functions;                             /* globs, or none for all */
    int top;                                       /* how many functions to list; 0 for all */
    bool own;                  /* charges the functions of system headers to their callers */
    const double *named_roots; /* from roots_choose, or NULL */
    const char *sources;       /* where to look for missing sources, or NULL */
    void (*progress)(int done, int total); /* may be NULL */
} Page;

typedef struct {
    Strings lines;
    const char **marked; /* the same, from syntax_mark */
    const char *problem; /* why it is missing or in doubt, or NULL */
} PageSource;

typedef struct {
    Arena *arena;
    const Page *page;
    int profile_count;
    Costs costs[PAGE_PROFILES];
    bool *listed; /* by routine */
    Sources sources;
    PageSource *source_texts; /* by file */
    Strings texts;            /* that details refer to by number, so that each is kept once */
    Map text_numbers;
    Map symbols;                    /* to the first routine that has each */
    int *namesakes;                 /* by routine: the next with its symbol, or -1 */
    json_t **chains[PAGE_PROFILES]; /* by routine: from page_chains, or NULL */
} PageData;

/* What the page needs at once: the profiles, the files, the functions and who calls whom. */
json_t *page_summary(PageData *data);

/* What it needs to show one routine. Adds to `texts`. */
json_t *page_detail(PageData *data, int r);

/* The numbers by which the data refers to a routine's file and to a text; -1 for NULL. */
int file_number(const PageData *data, const RoutineProfile *routine, const char *file);
int text_number(PageData *data, const char *text);

int text_at(PageData *data, const json_t *object, const char *key);

/* A number with no more digits than the page shows. */
json_t *page_figure(double value);

/* A routine's own work, as the list of functions has it. */
double page_self(const PageData *data, int p, int r);

/* page_findings.c: what `report` and `why` say of one profile. */
void page_index_symbols(PageData *data);
json_t *page_findings(PageData *data, int p);
json_t **page_chains(PageData *data, int p);

/* page_traces.c: parts of the summary and of a detail, for one profile. */
json_t *page_contexts(const ProgramProfile *program, bool own);
json_t *page_paths(Arena *arena, PageData *data, const ProgramProfile *program, int r);
