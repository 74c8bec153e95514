#include "profile/places.h"

#include "base/file.h"
#include "base/text.h"

#define NO_FILE (-2)

static int add_file(Places *places, const char *path)
{
    int *slot = map_slot(places->arena, &places->known, path, 0);
    if (*slot < 0) {
        *slot = places->paths.count;
        int *last = map_slot(places->arena, &places->by_base, path_base(path), 0);
        PUSH(places->arena, places->earlier, *last);
        *last = places->paths.count;
        PUSH(places->arena, places->paths, path);
    }
    return *slot;
}

Places places_make(Arena *arena, const Program *program)
{
    Places places = {.arena = arena, .of = NEW(arena, int *, program->routines.count)};
    Map spelt = {0};
    for (int r = 0; r < program->routines.count; r++) {
        const Routine *routine = &program->routines.at[r];
        places.of[r] = NEW(arena, int, routine->fn->file_count);
        for (int f = 0; f < routine->fn->file_count; f++) {
            const char *file = routine->fn->files[f];
            int *slot = map_slot(arena, &spelt, file, routine->unit);
            if (*slot < 0)
                *slot = add_file(
                    &places, path_join(arena, program->units.at[routine->unit].directory, file));
            places.of[r][f] = *slot;
        }
    }
    return places;
}

int places_find(Places *places, const char *path)
{
    if (!path)
        return -1;
    int *slot = map_slot(places->arena, &places->known, path, 0);
    if (*slot == -1) {
        const char *plain = path_join(places->arena, "/", path);
        size_t longest = 0;
        *slot = NO_FILE;
        for (int f = map_find(&places->by_base, path_base(path), 0); f >= 0;
             f = places->earlier.at[f]) {
            size_t common = text_common_suffix(places->paths.at[f], plain);
            *slot = common > longest ? f : *slot;
            longest = common > longest ? common : longest;
        }
    }
    return *slot < 0 ? -1 : *slot;
}
