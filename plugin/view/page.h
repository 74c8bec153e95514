/* One HTML page that holds a profile, its sources and the script to explore them. */
#pragma once

#include "estimate/estimate.h"

#include <stdio.h>

#define PAGE_PROFILES 2

typedef struct {
    const char *title;
    const Program *profiles[PAGE_PROFILES]; /* the second is measured, or NULL */
    Estimator estimator;                    /* that of the first */
    const char *function;                   /* a glob, or NULL */
    int top;                                /* how many functions to list; 0 for all */
    const char *sources;                    /* where to look for missing sources, or NULL */
    void (*progress)(int done, int total);  /* may be NULL */
} Page;

/* Returns warnings about sources that are missing or have changed. */
Strings page_write(Arena *arena, FILE *out, const Page *page);
