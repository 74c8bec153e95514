#include "view/sources.h"

#include "base/file.h"
#include "base/looks.h"
#include "base/text.h"
#include "view/terminal.h"

#include <stdlib.h>
#include <sys/stat.h>

#define TAB_STOP 8
#define CONTEXT 2     /* lines before and after a span */
#define WIDEST_GAP 40 /* lines without code that a span still shows */

static int by_path(const void *a, const void *b)
{
    return strcmp(((const SourceFile *)a)->path, ((const SourceFile *)b)->path);
}

static int by_line(const void *a, const void *b)
{
    return ((const LineProfile *)a)->line - ((const LineProfile *)b)->line;
}

static SourceFile *file_of(Arena *arena, Sources *sources, const ProgramProfile *program, int r,
                           const char *name)
{
    const RoutineProfile *routine = &program->routines.at[r];
    const char *path = routine_path(arena, program, routine, name);
    int *slot = map_slot(arena, &sources->index, path, 0);
    if (*slot < 0) {
        *slot = sources->files.count;
        PUSH(arena, sources->files,
             (SourceFile){.path = path, .shown = display_path(arena, program, routine, name)});
    }
    SourceFile *file = &sources->files.at[*slot];
    if (!file->routines.count || file->routines.at[file->routines.count - 1] != r)
        PUSH(arena, file->routines, r);
    return file;
}

/* `places` leads from a file's path and a line to its index in the file's `lines`. */
static void add_routine(Arena *arena, Sources *sources, Map *places, const ProgramProfile *program,
                        int r)
{
    const RoutineProfile *routine = &program->routines.at[r];
    LineProfiles lines = routine_lines(arena, routine);
    SourceFile *file = NULL;
    for (const LineProfile *line = lines.at; line < lines.at + lines.count; line++) {
        if (line->line <= 0)
            continue;
        if (!file || line->file != line[-1].file)
            file = file_of(arena, sources, program, r, routine->fn->files[line->file]);
        int *slot = map_slot(arena, places, file->path, line->line);
        if (*slot < 0) {
            *slot = file->lines.count;
            PUSH(arena, file->lines, (LineProfile){.line = line->line});
        }
        file->lines.at[*slot].count += routine->invocations * line->count;
        file->lines.at[*slot].work += routine->invocations * line->work;
    }
}

Sources sources_find(Arena *arena, const ProgramProfile *program, Strings patterns)
{
    Sources sources = {0};
    Map places = {0};
    for (int r = 0; r < program->routines.count; r++)
        if (function_is_chosen(program->routines.at[r].fn, patterns))
            add_routine(arena, &sources, &places, program, r);

    if (sources.files.count)
        qsort(sources.files.at, sources.files.count, sizeof(SourceFile), by_path);
    for (int f = 0; f < sources.files.count; f++) {
        SourceFile *file = &sources.files.at[f];
        qsort(file->lines.at, file->lines.count, sizeof(LineProfile), by_line);
        *map_slot(arena, &sources.index, file->path, 0) = f;
    }
    return sources;
}

int sources_index(const Sources *sources, const ProgramProfile *program,
                  const RoutineProfile *routine, const char *file)
{
    Arena scratch = {0};
    int index = map_find(&sources->index, routine_path(&scratch, program, routine, file), 0);
    arena_free(&scratch);
    return index;
}

bool source_read(Arena *arena, const char *path, Strings *text, Error *error)
{
    /* A #line directive can name anything, and reading a pipe or a terminal would never end. */
    struct stat status;
    look_note(LOOK_CONTENT, path);
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL(error, "%s: cannot read: not a regular file; check the path", path);
    Bytes bytes;
    if (!file_read(arena, path, &bytes, error))
        return false;

    *text = (Strings){0};
    const char *at = bytes.at + (text_starts(bytes.at, "\xEF\xBB\xBF") ? 3 : 0);
    for (const char *end = bytes.at + bytes.size; at < end;) {
        PUSH(arena, *text, arena_printf(arena, "%.*s", (int)strcspn(at, "\r\n"), at));
        while (at < end && *at != '\r' && *at != '\n')
            at++;
        at += text_starts(at, "\r\n") ? 2 : 1;
    }
    return true;
}

/* As make judges it, by the unit file that the compiler left beside the object. */
bool source_is_newer(Arena *arena, const char *path, const Unit *unit)
{
    const char *built =
        path_join(arena, unit->directory, arena_printf(arena, "%s.sprof", unit->output));
    struct stat source, output;
    look_note(LOOK_TIME, path);
    look_note(LOOK_TIME, built);
    if (stat(path, &source) != 0 || stat(built, &output) != 0)
        return false;
    return source.st_mtim.tv_sec != output.st_mtim.tv_sec
               ? source.st_mtim.tv_sec > output.st_mtim.tv_sec
               : source.st_mtim.tv_nsec > output.st_mtim.tv_nsec;
}

const char *source_doubt(Arena *arena, const ProgramProfile *program, const SourceFile *file,
                         const char *path, Strings text)
{
    for (int i = 0; i < file->lines.count; i++) {
        int line = file->lines.at[i].line;
        if (line > text.count || !text.at[line - 1][strspn(text.at[line - 1], " \t\f")])
            return arena_printf(
                arena,
                "%s does not match the build (line %d had code, but is %s), so "
                "counts may stand beside the wrong lines; if it has changed, rebuild",
                file->shown, line, line > text.count ? "missing" : "blank");
    }
    const RoutineProfile *routine = &program->routines.at[file->routines.at[0]];
    if (source_is_newer(arena, path, &program->code->units.at[routine->unit]))
        return arena_printf(arena, "%s is newer than the build; if it has changed, rebuild",
                            file->shown);
    return NULL;
}

const char *source_line_text(Arena *arena, const char *line)
{
    char *rest = arena_string(arena, line);
    char *text = NEW(arena, char, TAB_STOP *strlen(line) + 1), *end = text;
    for (int column = 0; rest;) {
        const char *piece = printable(arena, strsep(&rest, "\t\f"));
        end = stpcpy(end, piece);
        if (!rest)
            break;
        column += text_width(piece);
        do
            *end++ = ' ';
        while (++column % TAB_STOP);
    }
    return text;
}

const char *path_on_one_line(Arena *arena, const char *path)
{
    return strpbrk(path, "\r\n") ? printable(arena, path) : path;
}

Spans source_spans(Arena *arena, const LineProfile *lines, int count)
{
    Spans spans = {0};
    for (int i = 0; i < count; i++) {
        int line = lines[i].line;
        if (!i || line - lines[i - 1].line > WIDEST_GAP)
            PUSH(arena, spans, (Span){.first = line > CONTEXT ? line - CONTEXT : 1});
        spans.at[spans.count - 1].last = line < INT32_MAX - CONTEXT ? line + CONTEXT : line;
    }
    return spans;
}
