/* What the rounds of profile/partial.c share with the step that makes a profile of them. */
#pragma once

#include "profile/sightings.h"

#define DORMANT 1e-6    /* the least calls of a routine until the end, so that it has a shape */
#define LEAST_RUNS 0.01 /* fewer are none, where the evidence is exact */

typedef struct {
    Circulation *circulation;    /* or NULL */
    const RoutineProfile *shape; /* its frequencies, until it has that */
    bool is_settled, is_whole;
    double calls, roots;
    double wanted, weight; /* the calls that it asks for, and the work that shows it */
    Observations own;
} State;

struct Partial {
    Arena *arena;
    const Observer *observer;
    const ProgramProfile *estimate;
    State *states;
    Arcs arcs;           /* each count is the calls that one run of its site makes */
    Graph graph;         /* of those */
    const bool *reaches; /* by arc, as in profile/inlined.h */
    int *order;          /* callers first */
    int *place;          /* in that */
    ArcSeen *asked;      /* by arc */
    Sightings seen;
};

static inline const RoutineProfile *estimated(const Partial *in, int r)
{
    return &in->estimate->routines.at[r];
}

static inline bool is_direct(const Partial *in, const Arc *arc)
{
    return estimated(in, arc->caller)->callees[arc->call] >= 0;
}

static inline bool is_covered(const Partial *in, int r)
{
    return in->states[r].is_settled || in->seen.routines[r].basis != BASIS_ESTIMATED;
}

static inline bool shows_outside_calls(const Partial *in, int r)
{
    return in->seen.routines[r].basis == BASIS_PARTIAL && in->observer->is_work;
}

/* Those that no routine makes. */
static inline double outside_calls(const Partial *in, int r)
{
    return shows_outside_calls(in, r) ? in->seen.routines[r].outside : in->states[r].roots;
}

/* The profile after the last round. */
ProgramProfile partial_finish(Arena *arena, const Partial *partial);
