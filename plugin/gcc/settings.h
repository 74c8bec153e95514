/* What the plugin's arguments ask for. */
#pragma once

#include "estimate/estimate.h"
#include "profile/instruments.h"

#include <stdio.h>

typedef struct {
    bool features, embed, optimized, apply, help, names_estimator;
    unsigned instruments;
    Strings functions;
    const char *out_dir, *hotness, *hotness_digest;
    Estimator estimator;
} Settings;

Settings settings_default(void);

/* `value` is NULL for an argument without one. */
bool settings_add(Arena *arena, Settings *settings, const char *key, const char *value,
                  Error *error);

/* Settles what depends on several arguments. */
bool settings_finish(Arena *arena, Settings *settings, Error *error);

void settings_help(FILE *out);
