/* What the values of a function say of each of its tests. */
#pragma once

#include "analysis/averages.h"

typedef enum {
    VERDICT_NONE,
    VERDICT_CONSTANT, /* it always takes `edge` */
    VERDICT_TRIPS,    /* it takes `edge`, which stays in its loop, `value` times for one entry */
    VERDICT_SHARE,    /* it takes `edge` on the share `value` of its runs */
    VERDICT_FULL,     /* the same, where that edge makes a vector grow */
} VerdictKind;

typedef struct {
    double value;
    int edge;
    uint8_t kind;
    bool is_proved; /* it holds for every input, or for all that the binding allows */
    bool is_stated; /* that proof starts from a stated value */
    bool varies;    /* `value` is a mean over the passes of outer loops */
} Verdict;

typedef struct {
    Verdict *at;    /* by block */
    double *passes; /* by loop: how often its head runs for one entry, or 0 if unknown */
} Verdicts;

Verdicts verdicts_find(Arena *arena, const Setting *setting);

/* The edge that a switch takes for a value. */
int switch_edge(const Function *fn, const Node *test, Wide value);
