/* Expressions as numbers, given what a caller passes and the counters of the loops around.
 *
 * While one counter runs, a value is a straight line for some number of passes: until something
 * wraps, a remainder starts again or a comparison changes. So a loop is run in a few such
 * stretches, whatever its length, and the result is exact. */
#pragma once

#include "analysis/tests.h"

#define MOST_INPUTS 12 /* of one function */
#define MOST_COUNTERS 12
#define CALLS_LOOP (-2) /* stands for the calls of a binding, as if they were a loop's passes */
#define FOR_EVER ((Wide)1 << 80)

typedef enum {
    INPUT_UNKNOWN,
    INPUT_TYPICAL, /* a size that is good enough to bound a loop, but decides no other test */
    INPUT_SUPPOSED,
    INPUT_STATED, /* it follows by proof from an assumptions file */
    INPUT_PROVED,
} InputKind;

/* at + k * step */
typedef struct {
    Wide at, step;
} Line;

/* The atoms whose values a function's callers may know. */
typedef struct {
    const Atom *at[MOST_INPUTS];
    int count;
} Inputs;

/* What some calls of a function pass it. Where a line has a step, k goes through `calls` values. */
typedef struct {
    uint8_t kinds[MOST_INPUTS];
    Line values[MOST_INPUTS];
    Wide calls;
} Binding;

typedef struct {
    const Tests *tests;
    const Inputs *inputs;
    const Binding *binding; /* NULL if nothing is known */
    bool takes_typical;

    /* The counters that are set, outermost first */
    int loops[MOST_COUNTERS];
    Wide counters[MOST_COUNTERS];
    int count;
    int running;       /* which of them steps, or -1 */
    Wide horizon;      /* lowered to the passes for which the lines given so far hold */
    unsigned touched;  /* a bit for each that was read */
    InputKind weakest; /* of all that was read */
    int fuel;
    int depth; /* of atoms within atoms */

    /* A variable that has no closed form is stepped from pass to pass. */
    const Atom *stepped;
    Wide stepped_pass, stepped_value;
    bool is_stepping;
} Evaluator;

Evaluator evaluator_make(const Tests *tests, const Inputs *inputs, const Binding *binding);

/* Sets the counter of one more loop; false if there is no room. */
bool evaluator_push(Evaluator *evaluator, int loop, Wide counter);
void evaluator_pop(Evaluator *evaluator);

/* These are false if the result is unknown. */
bool evaluate_value(Evaluator *evaluator, const Expression *a, Line *line);
bool evaluate_test(Evaluator *evaluator, int block, Line *line);

/* How many times a test that counts stays in its loop. */
bool evaluate_stays(Evaluator *evaluator, int block, Wide *stays);

/* How many times a block runs for one entry of a loop around it, if nothing else leaves the loop.
 */
bool evaluate_passes(Evaluator *evaluator, int loop, int block, Wide *passes);
