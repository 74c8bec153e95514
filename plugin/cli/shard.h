/* --shard I/N: one of N parts of a job, for N machines or processes. */
#pragma once

#include "cli/command.h"

typedef struct {
    int index, count; /* `index` is from 0, and the user's I from 1 */
} Shard;

/* Without the option there is one shard. Failure is bad usage. */
bool argument_shard(const Arguments *arguments, Shard *shard, Error *error);

/* Leaves `value` as it is if the option was not given. Failure is bad usage. */
bool argument_real(const Arguments *arguments, const char *name, double *value, Error *error);

/* Shards take runs of consecutive items, so their outputs join in order. */
static inline int shard_first(Shard shard, int total)
{
    return (int)((long long)total * shard.index / shard.count);
}

static inline int shard_end(Shard shard, int total)
{
    return shard_first((Shard){shard.index + 1, shard.count}, total);
}
