#include "cost/recorded_changes.h"

#include "base/file.h"

/* Shares of a file's landmarks, and of its work, that can be amiss though it has not changed. */
#define MOST_STRAY 0.2
#define MOST_UNDEFINED 0.01

typedef enum {
    LANDMARK_CALL,
    LANDMARK_DEFINITION
} Landmark;

typedef struct {
    int landmarks, stray;
    double work, undefined_work;
    const char *undefined; /* the name of such a function */
} Signs;

typedef struct {
    Matched *matched;
    Map landmarks[2]; /* by Landmark: the files and lines at which the program has one */
    Signs *files;
} Judge;

static void find_landmarks(Arena *arena, Judge *in, const Program *program)
{
    for (int r = 0; r < program->routines.count; r++) {
        const Function *fn = program->routines.at[r].fn;
        const int *files = in->matched->places.of[r];
        *map_slot(arena, &in->landmarks[LANDMARK_DEFINITION], NULL, map_pair(files[0], fn->line)) =
            0;
        for (int c = 0; c < fn->call_count; c++) {
            const Node *call = &fn->nodes[fn->calls[c]];
            *map_slot(arena, &in->landmarks[LANDMARK_CALL], NULL,
                      map_pair(files[call->file], call->line)) = 0;
        }
    }
}

static void check_landmark(Judge *in, Landmark kind, int file, int line)
{
    if (file < 0 || line <= 0)
        return;
    in->files[file].landmarks++;
    in->files[file].stray += map_find(&in->landmarks[kind], NULL, map_pair(file, line)) < 0;
}

/* Stacks can skip callers, so only counted calls are landmarks. */
static void check_landmarks(Judge *in)
{
    const Recording *recording = in->matched->recording;
    const Holder *holders = in->matched->holders.of;
    Places *places = &in->matched->places;
    for (int f = 0; f < recording->functions.count; f++) {
        int r = holders[f].routine;
        if (r >= 0 && places->of[r][0] == places_find(places, recording->functions.at[f].file))
            check_landmark(in, LANDMARK_DEFINITION, places->of[r][0],
                           recording->functions.at[f].line);
    }
    for (int c = 0; !recording->event && c < recording->calls.count; c++) {
        const RecordedLine *line = &recording->lines.at[recording->calls.at[c].line];
        Holder callee = holders[recording->calls.at[c].callee];
        if (holders[line->function].leader >= 0 && callee.leader >= 0 && !callee.is_part)
            check_landmark(in, LANDMARK_CALL, places_find(places, line->file), line->line);
    }
}

static void weigh_undefined(Judge *in)
{
    const Recording *recording = in->matched->recording;
    for (const RecordedLine *line = recording->lines.at;
         line < recording->lines.at + recording->lines.count; line++) {
        const RecordedFunction *function = &recording->functions.at[line->function];
        Holder holder = in->matched->holders.of[line->function];
        int file = places_find(&in->matched->places, function->file);
        if (file < 0 || (holder.leader < 0 && !holder.is_undefined))
            continue;
        in->files[file].work += line->work;
        if (holder.is_undefined) {
            in->files[file].undefined_work += line->work;
            in->files[file].undefined = function->name;
        }
    }
}

ChangedFiles changed_files_find(Arena *arena, Matched *matched, const Program *program)
{
    Arena scratch = {0};
    int files = matched->places.paths.count, changed = 0, chief = -1;
    Judge in = {matched, .files = NEW(&scratch, Signs, files)};
    find_landmarks(&scratch, &in, program);
    check_landmarks(&in);
    weigh_undefined(&in);

    ChangedFiles found = {.of = NEW(arena, bool, files)};
    for (int f = 0; f < files; f++) {
        const Signs *it = &in.files[f];
        found.of[f] = it->stray > MOST_STRAY * it->landmarks ||
                      it->undefined_work > MOST_UNDEFINED * it->work;
        changed += found.of[f];
        chief = found.of[f] && (chief < 0 || it->work > in.files[chief].work) ? f : chief;
    }
    if (changed)
        found.warning = arena_printf(
            arena,
            "%s: %s%s changed since it was recorded%s, so only the totals of functions are taken; "
            "record this build again",
            matched->recording->path, path_base(matched->places.paths.at[chief]),
            changed > 1 ? arena_printf(&scratch, " and %d more files have", changed - 1) : " has",
            in.files[chief].undefined
                ? arena_printf(&scratch, " (%s is gone)", in.files[chief].undefined)
                : "");
    arena_free(&scratch);
    return found;
}
