/* Reads a line of JSON that is an object of long lists. Most of a unit is such lines, and a JSON
 * value for each of their numbers would cost four times as much. */
#pragma once

#include "base/vector.h"
#include "format/json.h"

typedef enum {
    LIST_OF_INTEGERS, /* or just one */
    LIST_OF_ROWS,     /* of integers */
    LIST_OF_REALS,
    LIST_OF_TEXTS
} ListKind;

typedef struct {
    const char *key;
    ListKind kind;
    bool is_optional;

    bool is_present;
    VECTOR(int64_t) integers;
    Ints row_ends; /* in `integers` */
    VECTOR(double) reals;
    Strings texts;
} List;

/* Fills those of a line's members that `lists` names, and passes over the others. */
bool lines_next_lists(Arena *arena, Lines *lines, List *const *lists, int count);

/* Takes integers in turn, and remembers whether any was missing or wrong. */
typedef struct {
    const int64_t *next;
    int left;
    bool *sound;
} Row;

static inline int64_t row_take(Row *row, int64_t least, int64_t most)
{
    if (row->left > 0 && *row->next >= least && *row->next <= most) {
        row->left--;
        return *row->next++;
    }
    *row->sound = false;
    return least;
}

static inline bool row_has_more(const Row *row)
{
    return *row->sound && row->left > 0;
}

static inline Row list_whole(const List *list, bool *sound)
{
    return (Row){list->integers.at, list->integers.count, sound};
}

static inline Row list_row(const List *list, int index, bool *sound)
{
    int first = index ? list->row_ends.at[index - 1] : 0;
    return (Row){first ? list->integers.at + first : list->integers.at,
                 list->row_ends.at[index] - first, sound};
}

/* Of a short array that is parsed already. */
Row row_of_array(Arena *arena, const json_t *array, bool *sound);
