#include "format/gcov.h"

#include "base/file.h"

#include <jansson.h>
#include <math.h>

#define MOST_LINE 100000000

static const char *take_text(Arena *arena, const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? arena_string(arena, text) : NULL;
}

static int take_line(const json_t *object, const char *key)
{
    return (int)fmin(fmax(json_number_value(json_object_get(object, key)), 0), MOST_LINE);
}

/* Threads that race on a counter can leave a derived count below zero. */
static double take_count(const json_t *object, const char *key)
{
    return fmax(json_number_value(json_object_get(object, key)), 0);
}

/* A call that may throw is listed as two ways: its return, and then its exception. */
static CoveredLine read_line(Arena *arena, const json_t *value)
{
    const json_t *branches = json_object_get(value, "branches"), *branch;
    CoveredLine line = {take_line(value, "line_number"), take_text(arena, value, "function_name"),
                        take_count(value, "count"), NEW(arena, double, json_array_size(branches)),
                        0};
    size_t i;
    json_array_foreach (branches, i, branch) {
        if (!json_is_true(json_object_get(branch, "throw")))
            line.ways[line.way_count++] = take_count(branch, "count");
        else
            line.way_count -= line.way_count > 0;
    }
    return line;
}

static void read_file(Arena *arena, const json_t *value, CoveredFile *file)
{
    const json_t *item;
    size_t i;
    json_array_foreach (json_object_get(value, "functions"), i, item) {
        CoveredFunction function = {take_text(arena, item, "name"), take_line(item, "start_line"),
                                    take_line(item, "end_line"),
                                    take_count(item, "execution_count")};
        if (function.symbol)
            PUSH(arena, file->functions, function);
    }
    json_array_foreach (json_object_get(value, "lines"), i, item)
        PUSH(arena, file->lines, read_line(arena, item));
}

bool gcov_read(Arena *arena, FILE *stream, const char *path, CoveredUnit *unit, Error *error)
{
    json_error_t problem;
    json_t *root = json_loadf(stream, JSON_DECODE_INT_AS_REAL, &problem), *item;
    if (!root)
        return FAIL(
            error,
            "%s: gcov's output is not JSON (%s); it needs GCC 9 or later, and paths in UTF-8", path,
            problem.text);
    const char *directory = take_text(arena, root, "current_working_directory");
    *unit = (CoveredUnit){.path = path};
    size_t i;
    json_array_foreach (json_object_get(root, "files"), i, item) {
        const char *name = take_text(arena, item, "file");
        if (!name)
            continue;
        CoveredFile file = {.path = path_join(arena, directory ? directory : "/", name)};
        read_file(arena, item, &file);
        PUSH(arena, unit->files, file);
    }
    json_decref(root);
    return true;
}
