/* The lines of a function in the two builds are aligned by what their statements do. */
#include "cost/moved.h"

#include "analysis/names.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "cost/matching.h"

#include <stdlib.h>

/* The lines of one file that a function has statements on, in order, and a key for each. */
typedef struct {
    Ints lines, keys;
} Listing;

static int by_number(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static Listing listing_of(Arena *arena, const Function *fn, const char *base)
{
    Listing listing = {0};
    Map keys = {0};
    for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++) {
        if (!node->line || !text_equal(path_base(fn->files[node->file]), base))
            continue;
        int *key = map_slot(arena, &keys, NULL, node->line);
        if (*key < 0)
            PUSH(arena, listing.lines, node->line);
        const char *name = node->op == OP_CALL ? call_symbol(fn, node) : node->name;
        *key = (int)(hash_string(hash_number(*key, node->op), name ? name : "") & INT32_MAX);
    }
    if (listing.lines.count)
        qsort(listing.lines.at, listing.lines.count, sizeof(int), by_number);
    for (int i = 0; i < listing.lines.count; i++)
        PUSH(arena, listing.keys, map_find(&keys, NULL, listing.lines.at[i]));
    return listing;
}

/* A line that was edited follows the one before it, and one without statements the one after it.
 * Gives 0 for a new line. */
static int line_before(Arena *arena, Listing after, Listing before, int line)
{
    const int *aligned = keys_align(arena, before.keys, after.keys);
    int i = 0, last = 0;
    while (after.lines.at[i] < line)
        i++;
    while (last < i && aligned[i - last] < 0)
        last++;
    int old = aligned[i - last] < 0 ? last : aligned[i - last] + last;
    for (int k = 0; k < after.keys.count; k++)
        if (k != i && aligned[k] == old)
            return 0;
    return old < before.lines.count ? before.lines.at[old] - (after.lines.at[i] - line) : 0;
}

/* The function that holds a place; of a lambda and the function around it, the lambda. */
static const Routine *routine_at(const Program *program, Location place)
{
    const Routine *found = NULL;
    for (const Routine *it = program->routines.at;
         it < program->routines.at + program->routines.count; it++) {
        const Function *fn = it->fn;
        if (fn->line > place.line || !text_equal(path_base(fn->files[0]), path_base(place.file)) ||
            (found && found->fn->line >= fn->line))
            continue;
        Arena scratch = {0};
        bool reaches = false;
        for (const Node *node = fn->nodes; node < fn->nodes + statement_count(fn); node++)
            reaches |= node->file == 0 && node->line >= place.line;
        if (reaches && path_names_file(&scratch, place.file,
                                       path_join(&scratch, program->units.at[it->unit].directory,
                                                 fn->files[0])))
            found = it;
        arena_free(&scratch);
    }
    return found;
}

static const Routine *namesake(const Program *program, const Function *fn)
{
    const Routine *found = NULL;
    for (const Routine *it = program->routines.at;
         it < program->routines.at + program->routines.count; it++)
        if (text_equal(it->fn->symbol, fn->symbol) &&
            (!found || text_equal(path_base(it->fn->files[0]), path_base(fn->files[0]))))
            found = it;
    return found;
}

static Location place_before(Arena *arena, Location place, const Program *after,
                             const Program *before)
{
    const Routine *now = routine_at(after, place), *then = now ? namesake(before, now->fn) : NULL;
    if (!then)
        return (Location){0};
    Arena scratch = {0};
    Listing old = listing_of(&scratch, then->fn, path_base(then->fn->files[0]));
    place = (Location){path_join(arena, before->units.at[then->unit].directory, then->fn->files[0]),
                       line_before(&scratch, listing_of(&scratch, now->fn, path_base(place.file)),
                                   old, place.line)};
    arena_free(&scratch);
    return place;
}

Assumptions assumptions_move(Arena *arena, Assumptions assumptions, const Program *after,
                             const Program *before)
{
    Assumptions moved = {0};
    for (int i = 0; i < assumptions.count; i++) {
        Assumption it = assumptions.at[i];
        if (!it.place.file || (it.place = place_before(arena, it.place, after, before)).line > 0)
            PUSH(arena, moved, it);
    }
    return moved;
}
