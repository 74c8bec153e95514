#include "view/sharers.h"

#include "base/heap.h"
#include "base/text.h"
#include "format/json.h"
#include "ir/demangled.h"

#include <math.h>

void sharers_add(Arena *arena, Sharers *sharers, int routine, double count, double work)
{
    if (count <= 0 && work <= 0)
        return;
    if (!sharers->count || sharers->at[sharers->count - 1].routine != routine)
        PUSH(arena, *sharers, (Sharer){.routine = routine});
    sharers->at[sharers->count - 1].count += count;
    sharers->at[sharers->count - 1].work += work;
}

int sharers_chief(Sharers sharers, int otherwise)
{
    int chief = 0;
    for (int i = 1; i < sharers.count; i++)
        chief = sharers.at[i].work > sharers.at[chief].work ? i : chief;
    return sharers.count ? sharers.at[chief].routine : otherwise;
}

static const char *generic_name(Arena *arena, const char *name)
{
    Strings words = name_scopes(arena, name).words;
    return text_join(arena, words.at, words.count, "::");
}

/* The copies that several units have of a static function keep its name. */
static const char *sum_name(Arena *arena, const ProgramProfile *program, Sharers sharers)
{
    const char *chief = program->routines.at[sharers_chief(sharers, 0)].fn->name;
    const char *generic = generic_name(arena, chief);
    bool are_copies = true, are_instances = true;
    for (int i = 0; i < sharers.count && are_instances; i++) {
        const char *name = program->routines.at[sharers.at[i].routine].fn->name;
        are_copies &= text_equal(name, chief);
        are_instances &= text_equal(generic_name(arena, name), generic);
    }
    return are_copies ? chief
           : are_instances
               ? arena_printf(arena, "%s (sum of %d instances)", generic, sharers.count)
               : arena_printf(arena, "%s, ... (sum of %d functions)", generic, sharers.count);
}

void sharers_describe(json_t *row, const ProgramProfile *program, Sharers sharers, double total)
{
    if (sharers.count < 2)
        return;
    Arena arena = {0};
    double *works = NEW(&arena, double, sharers.count);
    for (int i = 0; i < sharers.count; i++)
        works[i] = sharers.at[i].work;
    const int *order = rank_descending(&arena, works, sharers.count);
    json_t *functions = json_array();
    for (int i = 0; i < sharers.count; i++) {
        const Sharer *sharer = &sharers.at[order[i]];
        const Function *fn = program->routines.at[sharer->routine].fn;
        json_array_append_new(functions,
                              json_pack("{so so sf sf}", "name", json_text(fn->name), "symbol",
                                        json_text(fn->symbol), "count", sharer->count, "self",
                                        fmin(sharer->work / total, 1)));
    }
    json_object_set_new(row, "name", json_text(sum_name(&arena, program, sharers)));
    json_object_set_new(row, "functions", functions);
    arena_free(&arena);
}
