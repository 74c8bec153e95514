/* Which functions a second build should optimise for size. */
#pragma once

#include "ir/profile.h"

typedef enum {
    TIER_COLD, /* optimised for size, and grouped apart */
    TIER_WARM, /* for speed, but without padding, and with common tails merged */
    TIER_HOT,  /* as the command line says */
    TIER_COUNT
} Tier;

extern const char *const tier_names[TIER_COUNT];

/* A function, with enough to know it again in a build from another directory. */
typedef struct {
    Tier tier;
    const char *symbol;
    const char *source; /* the last step of its unit's path if it is static, or else "" */
    uint64_t checksum, hash;
} RatedFunction;

typedef VECTOR(RatedFunction) RatedFunctions;

/* The routines that `patterns` choose, the hottest first, but for those whose counts are stale.
 * `cold_percent` is the share of the code that is to be cold, or -1 for the default. */
RatedFunctions hotness_rate(Arena *arena, const ProgramProfile *program, Strings patterns,
                            int cold_percent);

/* By function of the unit. One that is not among `rated` as it now stands is hot, and so is left
 * alone; `*changed` counts those that are there in another version. */
Tier *hotness_match(Arena *arena, RatedFunctions rated, const Unit *unit, int *changed);
