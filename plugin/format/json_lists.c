#include "format/json_lists.h"

#include <stdlib.h>
#include <yajl/yajl_parse.h>

/* Each callback returns whether its token may stand where it does. */
typedef struct {
    Arena *arena;
    List *const *lists;
    int count;
    List *open; /* that of the last key, or NULL if it is passed over */
    int depth;  /* 1 within the object */
} Reader;

static bool is_passed_over(const Reader *in)
{
    return !in->open && in->depth > 0;
}

static bool is_item(const Reader *in, ListKind kind, int depth)
{
    return in->open && in->open->kind == kind && in->depth == depth;
}

static const char *terminated(Arena *arena, const void *text, size_t size)
{
    return memcpy(NEW(arena, char, size + 1), text, size);
}

/* YAJL's own conversion refuses the least integer. */
static bool add_integer(Reader *in, const char *text, size_t size)
{
    int64_t value = 0, sign = *text == '-' ? -1 : 1;
    for (const char *digit = text + (sign < 0); digit < text + size; digit++)
        if (*digit < '0' || *digit > '9' || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, sign * (*digit - '0'), &value))
            return false;
    PUSH(in->arena, in->open->integers, value);
    return true;
}

static int take_number(void *context, const char *text, size_t size)
{
    Reader *in = context;
    if (is_item(in, LIST_OF_ROWS, 3) || is_item(in, LIST_OF_INTEGERS, 2) ||
        is_item(in, LIST_OF_INTEGERS, 1))
        return add_integer(in, text, size);
    if (!is_item(in, LIST_OF_REALS, 2))
        return is_passed_over(in);
    PUSH(in->arena, in->open->reals, strtod(terminated(in->arena, text, size), NULL));
    return true;
}

static int take_text(void *context, const unsigned char *text, size_t size)
{
    Reader *in = context;
    if (!is_item(in, LIST_OF_TEXTS, 2))
        return is_passed_over(in);
    PUSH(in->arena, in->open->texts, terminated(in->arena, text, size));
    return true;
}

static int take_null(void *context)
{
    return is_passed_over(context);
}

static int take_boolean(void *context, int value)
{
    (void)value;
    return is_passed_over(context);
}

static int take_key(void *context, const unsigned char *key, size_t size)
{
    Reader *in = context;
    if (in->depth > 1)
        return true;
    in->open = NULL;
    for (int i = 0; i < in->count && !in->open; i++)
        if (strlen(in->lists[i]->key) == size && memcmp(in->lists[i]->key, key, size) == 0)
            in->open = in->lists[i];
    if (in->open)
        in->open->is_present = true;
    return true;
}

static int start_object(void *context)
{
    Reader *in = context;
    in->depth++;
    return !in->open;
}

static int start_array(void *context)
{
    Reader *in = context;
    bool may = in->depth == 1 || is_item(in, LIST_OF_ROWS, 2) || is_passed_over(in);
    in->depth++;
    return may;
}

static int end_nest(void *context)
{
    Reader *in = context;
    if (is_item(in, LIST_OF_ROWS, 3))
        PUSH(in->arena, in->open->row_ends, in->open->integers.count);
    in->depth--;
    return true;
}

bool lines_next_lists(Arena *arena, Lines *lines, List *const *lists, int count)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = take_null,
        .yajl_boolean = take_boolean,
        .yajl_number = take_number,
        .yajl_string = take_text,
        .yajl_start_map = start_object,
        .yajl_map_key = take_key,
        .yajl_end_map = end_nest,
        .yajl_start_array = start_array,
        .yajl_end_array = end_nest,
    };
    Bytes line;
    if (!lines_take(lines, &line))
        return false;
    Reader in = {arena, lists, count, NULL, 0};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &in);
    yajl_status status = yajl_parse(parser, (const unsigned char *)line.at, line.size);
    if (status == yajl_status_ok)
        status = yajl_complete_parse(parser);
    yajl_free(parser);
    if (status != yajl_status_ok)
        return lines_unreadable(
            lines, line,
            status == yajl_status_error ? "it is not JSON"
            : in.open ? arena_printf(arena, "\"%s\" holds a wrong value", in.open->key)
                      : "it is not an object");
    for (int i = 0; i < count; i++)
        if (!lists[i]->is_present && !lists[i]->is_optional)
            return lines_damaged(lines, arena_printf(arena, "\"%s\" is missing", lists[i]->key));
    return true;
}

Row row_of_array(Arena *arena, const json_t *array, bool *sound)
{
    int count = (int)json_array_size(array);
    int64_t *integers = NEW(arena, int64_t, count);
    for (int i = 0; i < count; i++) {
        *sound &= json_is_integer(json_array_get(array, i));
        integers[i] = json_integer_value(json_array_get(array, i));
    }
    return (Row){integers, count, sound};
}
