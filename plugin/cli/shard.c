#include "cli/shard.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

bool argument_shard(const Arguments *arguments, Shard *shard, Error *error)
{
    const char *text = argument_text(arguments, "shard");
    char *end;
    long index = strtol(text ? text : "1/1", &end, 10);
    long count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || index < 1 || index > count || count > INT_MAX)
        return FAIL(error, "--shard takes I/N, with I from 1 to N, not '%s'", text);
    *shard = (Shard){(int)index - 1, (int)count};
    return true;
}

bool argument_real(const Arguments *arguments, const char *name, double *value, Error *error)
{
    const char *text = argument_text(arguments, name);
    if (!text)
        return true;
    char *end;
    *value = strtod(text, &end);
    return (end != text && !*end && *value >= 0 && isfinite(*value)) ||
           FAIL(error, "--%s takes a number that is not negative, not '%s'", name, text);
}
