/* Which functions a run can mention at all. */
#pragma once

#include "estimate/supply.h"

typedef enum {
    LIVE_NOT,
    LIVE_CALLED,
    LIVE_ADDRESSED, /* live code or data holds its address */
} Liveness;

/* By routine. A virtual function is addressed once its class's constructor is live. Unless the run
 * starts at main, all code and data are live. */
uint8_t *liveness_find(Arena *arena, const Supply *supply);
