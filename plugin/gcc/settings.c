#include "gcc/settings.h"

#include "base/text.h"
#include "base/version.h"
#include "format/model.h"

typedef enum {
#define ARGUMENT(id, key, value, help) ARGUMENT_##id,
#include "gcc/arguments.def"
#undef ARGUMENT
    ARGUMENT_COUNT
} Argument;

static const struct {
    const char *key, *value, *help;
} arguments[ARGUMENT_COUNT] = {
#define ARGUMENT(id, key, value, help) {key, value, help},
#include "gcc/arguments.def"
#undef ARGUMENT
};

static const char *spelling(Arena *arena, int argument)
{
    const char *key = arguments[argument].key, *value = arguments[argument].value;
    return value ? arena_printf(arena, "%s=%s", key, value) : key;
}

Settings settings_default(void)
{
    return (Settings){.estimator.kind = ESTIMATOR_HEURISTIC};
}

static bool set(Arena *arena, Settings *settings, Argument argument, const char *value,
                Error *error)
{
    switch (argument) {
    case ARGUMENT_FEATURES:
        settings->features = true;
        return true;
    case ARGUMENT_FUNCTION:
        PUSH(arena, settings->functions, value);
        return true;
    case ARGUMENT_MODEL:
        settings->estimator.model = model_load(arena, value, error);
        return settings->estimator.model;
    case ARGUMENT_APPLY:
        settings->apply = true;
        return true;
    case ARGUMENT_HOTNESS:
        settings->hotness = value;
        return true;
    case ARGUMENT_DIGEST:
        settings->hotness_digest = value;
        return true;
    case ARGUMENT_ESTIMATOR:
        settings->names_estimator = true;
        return estimator_find(value, STATIC_ESTIMATORS, &settings->estimator.kind, error);
    case ARGUMENT_OUT_DIR:
        settings->out_dir = value;
        return true;
    case ARGUMENT_OPTIMIZED:
        settings->optimized = true;
        return true;
    case ARGUMENT_EMBED:
        settings->embed = true;
        return true;
    case ARGUMENT_INSTRUMENT:
        return instruments_parse(value, &settings->instruments, error);
    default:
        settings->help = true;
        return true;
    }
}

bool settings_add(Arena *arena, Settings *settings, const char *key, const char *value,
                  Error *error)
{
    for (int i = 0; i < ARGUMENT_COUNT; i++) {
        if (!text_equal(key, arguments[i].key))
            continue;
        if (arguments[i].value ? !value || !*value : value != NULL)
            return FAIL(error, "argument '%s' %s; write -fplugin-arg-staticprof-%s", key,
                        arguments[i].value ? "needs a value" : "takes no value",
                        spelling(arena, i));
        return set(arena, settings, i, value, error);
    }
    const char *valid[ARGUMENT_COUNT];
    for (int i = 0; i < ARGUMENT_COUNT; i++)
        valid[i] = spelling(arena, i);
    return FAIL(error, "unknown argument '%s'; the valid ones are %s", key,
                text_join(arena, valid, ARGUMENT_COUNT, ", "));
}

bool settings_finish(Arena *arena, Settings *settings, Error *error)
{
    Estimator *estimator = &settings->estimator;
    if (!settings->names_estimator && (settings->apply || estimator->model))
        estimator->kind = ESTIMATOR_LEARNED;
    if (estimator->kind == ESTIMATOR_LEARNED && !estimator->model)
        estimator->model = model_load(arena, NULL, error);
    return estimator->kind != ESTIMATOR_LEARNED || estimator->model;
}

void settings_help(FILE *out)
{
    Arena arena = {0};
    fputs("staticprof " STATICPROF_VERSION " writes a static profile, BASE.sprof, beside each "
          "object.\n\nArguments, as -fplugin-arg-staticprof-KEY[=VALUE] after -fplugin:\n",
          out);
    for (int i = 0; i < ARGUMENT_COUNT; i++)
        fprintf(out, "  %-19s %s\n", spelling(&arena, i), arguments[i].help);
    fputs("\nEstimators:\n", out);
    for (int i = 0; i < STATIC_ESTIMATORS; i++)
        fprintf(out, "  %-19s %s%s\n", estimator_names[i], estimator_descriptions[i],
                i == (int)settings_default().estimator.kind ? " (the default)"
                : i == ESTIMATOR_LEARNED                    ? " (the default with apply or model)"
                                                            : "");
    arena_free(&arena);
}
