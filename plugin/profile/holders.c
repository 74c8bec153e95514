/* A recording also holds libraries and other processes, whose functions can have our names. One
 * with debugging information is ours if its file is. Otherwise its whole object is judged. */
#include "profile/holders.h"

#include "base/text.h"
#include "profile/counts.h"

#define CONVINCING 5 /* functions with our names, in one object */
/* Instructions in one run, of code that Callgrind never has names for. */
#define START_UP_WORK 500
#define NOTEWORTHY 0.01 /* of all work */

typedef struct {
    const char *path;
    int ours, others; /* named functions, but for main and those of system headers */
    double work, unnamed;
    bool is_stripped;
} Object;

typedef struct {
    VECTOR(Object) all;
    int *of; /* by recorded function */
} Objects;

/* What the C library and the compiler add to every executable, and OpenMP's SIMD clones. */
static bool is_start_up(const char *name)
{
    return (name[0] == '_' && name[1] != 'Z') || text_starts(name, "_ZGV") || name[0] == '(' ||
           strchr(name, '@') || text_ends(name, "register_tm_clones") ||
           text_equal(name, "frame_dummy");
}

static Objects list_objects(Arena *arena, const Program *program, const Recording *recording,
                            const NamedCode *named)
{
    Objects objects = {.of = NEW(arena, int, recording->functions.count)};
    Map index = {0};
    for (int f = 0; f < recording->functions.count; f++) {
        const RecordedFunction *function = &recording->functions.at[f];
        int *slot = map_slot(arena, &index, function->object, 0);
        if (*slot < 0) {
            *slot = objects.all.count;
            PUSH(arena, objects.all, (Object){.path = function->object ? function->object : "???"});
        }
        Object *object = &objects.all.at[objects.of[f] = *slot];
        if (function->name && !text_equal(function->name, "main")) {
            object->ours += named[f].routine >= 0 &&
                            !(program->routines.at[named[f].routine].fn->flags & FN_SYSTEM);
            object->others += named[f].routine < 0 && !is_start_up(function->name);
        }
    }
    for (const RecordedLine *line = recording->lines.at;
         line < recording->lines.at + recording->lines.count; line++) {
        Object *object = &objects.all.at[objects.of[line->function]];
        object->work += line->work;
        object->unnamed += recording->functions.at[line->function].name ? 0 : line->work;
    }
    for (Object *it = objects.all.at; it < objects.all.at + objects.all.count; it++)
        it->is_stripped =
            it->unnamed > it->work / 2 && it->unnamed > START_UP_WORK * (recording->runs + 1.0);
    return objects;
}

static bool is_ours(const Program *program, const Object *object, Places *places, const char *file)
{
    if (!object->ours && (object->others || is_system_library(object->path)))
        return false;
    if (file)
        return places_find(places, file) >= 0;
    return !object->is_stripped && (object->ours >= CONVINCING || object->ours >= object->others ||
                                    2 * object->ours >= program->routines.count);
}

static const char *find_stripped(const Objects *objects, bool any_is_ours)
{
    const Object *heaviest = NULL;
    double all = 0;
    for (const Object *it = objects->all.at; it < objects->all.at + objects->all.count; it++) {
        all += it->work;
        bool is_installed = text_starts(it->path, "/usr/bin") || text_starts(it->path, "/bin");
        if (is_system_library(it->path) || (any_is_ours && (is_installed || !it->is_stripped)))
            continue;
        heaviest = heaviest && heaviest->work >= it->work ? heaviest : it;
    }
    return heaviest && heaviest->is_stripped && (!any_is_ours || heaviest->work > NOTEWORTHY * all)
               ? heaviest->path
               : NULL;
}

/* The only one of the namesakes that fits its symbol and its file, or -1. */
static int single_out(const Program *program, const int *next, Places *places, NamedCode code,
                      int leader, const char *path)
{
    int found = -1, file = places_find(places, path);
    const char *symbol = program->routines.at[code.routine].fn->symbol;
    if (next[leader] < 0)
        return leader;
    for (int r = leader; r >= 0; r = next[r]) {
        if ((code.is_symbol && !text_equal(program->routines.at[r].fn->symbol, symbol)) ||
            (file >= 0 && places->of[r][0] != file))
            continue;
        if (found >= 0)
            return -1;
        found = r;
    }
    return found;
}

bool holders_find(Arena *arena, const Program *program, const Namesakes *namesakes, Places *places,
                  const Recording *recording, Holders *holders, Error *error)
{
    int count = recording->functions.count, *next = arena_ints(arena, program->routines.count, -1);
    for (int r = program->routines.count - 1; r >= 0; r--) {
        if (namesakes->leader[r] != r) {
            next[r] = next[namesakes->leader[r]];
            next[namesakes->leader[r]] = r;
        }
    }
    NamedCode *named = NEW(arena, NamedCode, count);
    for (int f = 0; f < count; f++)
        named[f] = namesakes_look_up(namesakes, recording->functions.at[f].name);
    Objects objects = list_objects(arena, program, recording, named);

    bool any_is_ours = false;
    holders->of = NEW(arena, Holder, count);
    for (int f = 0; f < count; f++) {
        const char *file = recording->functions.at[f].file;
        const Object *object = &objects.all.at[objects.of[f]];
        int r = named[f].routine;
        holders->of[f] =
            (Holder){-1, -1,
                     .is_undefined = r < 0 && file && recording->functions.at[f].name &&
                                     !is_start_up(recording->functions.at[f].name) &&
                                     is_ours(program, object, places, file)};
        if (r < 0 || program->routines.at[r].fn->linkage == LINK_EXTERNAL ||
            !is_ours(program, object, places, file))
            continue;
        int leader = namesakes->leader[r];
        holders->of[f] = (Holder){leader, single_out(program, next, places, named[f], leader, file),
                                  named[f].is_part, false};
        any_is_ours |= !(program->routines.at[r].fn->flags & FN_SYSTEM);
    }
    holders->stripped = find_stripped(&objects, any_is_ours);
    if (!any_is_ours && holders->stripped)
        return FAIL(error,
                    "%s: the functions of %s have no names, as it is stripped%s; record an "
                    "executable that has its symbols, built with -g if you can",
                    recording->path, holders->stripped,
                    recording->event ? ", or was moved or rebuilt after the run" : "");
    return any_is_ours || FAIL(error, "%s: " ANOTHER_PROGRAM, recording->path);
}
