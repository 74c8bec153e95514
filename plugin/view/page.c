/* The page is the files of page/, which views.mk joins, and then three blocks of data. Details and
 * texts are one JSON value a line, and the page parses a line only when it shows it. So the time to
 * open a page hardly depends on the size of its functions. */
#include "view/page.h"

#include "base/heap.h"
#include "format/json.h"
#include "paths/counted_costs.h"
#include "view/page_data.h"
#include "view/syntax.h"

#include <math.h>
#include <unistd.h>

#define DIGITS 7        /* of a fraction */
#define MOST_WARNINGS 3 /* about changed files */

static const unsigned char shell[] = {
#include "page.inc"
};

/* Only a string can hold '<', and escaping it there keeps any text from ending the block. */
static int put_escaped(const char *text, size_t size, void *out)
{
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            fputs("\\u003c", out);
        else
            putc_unlocked(text[i], out);
    }
    return 0;
}

static void put_value(FILE *out, json_t *value)
{
    json_dump_callback(value, put_escaped, out,
                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(DIGITS));
    fputc('\n', out);
    json_decref(value);
}

static void open_block(FILE *out, const char *id)
{
    fprintf(out, "<script type=\"text/plain\" id=\"%s\">", id);
}

/* A function counts by its greatest share of any profile. */
static bool *choose_routines(const PageData *data)
{
    const ProgramProfile *program = data->page->profiles[0];
    int count = program->routines.count, top = data->page->top;
    double *shares = NEW(data->arena, double, count);
    for (int p = 0; p < data->profile_count; p++)
        for (int r = 0; r < count; r++)
            shares[r] = fmax(shares[r], page_self(data, p, r) / fmax(data->costs[p].total, 1e-300));
    const int *order = rank_descending(data->arena, shares, count);
    bool *listed = NEW(data->arena, bool, count);
    for (int i = 0, kept = 0; i < count && (!top || kept < top); i++) {
        const Function *fn = program->routines.at[order[i]].fn;
        listed[order[i]] = function_is_chosen(fn, data->page->functions) &&
                           !(data->page->own && fn->flags & FN_SYSTEM);
        kept += listed[order[i]];
    }
    return listed;
}

static bool is_shown(const PageData *data, const SourceFile *file)
{
    for (int i = 0; i < file->routines.count; i++)
        if (data->listed[file->routines.at[i]])
            return true;
    return false;
}

/* The path itself if it exists, or else the longest end of it that exists under `directory`. */
static const char *locate(Arena *arena, const char *path, const char *directory)
{
    if (!directory || access(path, F_OK) == 0)
        return path;
    for (const char *end = path; end; end = strchr(end + 1, '/')) {
        const char *moved = arena_printf(arena, "%s/%s", directory, end);
        if (access(moved, F_OK) == 0)
            return moved;
    }
    return path;
}

static Strings read_sources(PageData *data)
{
    Arena *arena = data->arena;
    Strings warnings = {0}, missing = {0};
    int doubtful = 0;
    data->source_texts = NEW(arena, PageSource, data->sources.files.count);
    for (int f = 0; f < data->sources.files.count; f++) {
        const SourceFile *file = &data->sources.files.at[f];
        PageSource *text = &data->source_texts[f];
        if (!is_shown(data, file))
            continue;
        const char *path = locate(arena, file->path, data->page->sources);
        Error error;
        if (source_read(arena, path, &text->lines, &error)) {
            const ProgramProfile *program = data->page->profiles[0];
            int unit = program->routines.at[file->routines.at[0]].unit;
            text->marked =
                syntax_mark(arena, text->lines, syntax_of(&program->code->units.at[unit], path));
            text->problem = source_doubt(arena, program, file, path, text->lines);
            if (text->problem && ++doubtful <= MOST_WARNINGS)
                PUSH(arena, warnings, text->problem);
        } else {
            text->problem = arena_printf(arena, "%s, or give --sources DIR", error.message);
            PUSH(arena, missing, text->problem);
        }
    }
    if (doubtful > MOST_WARNINGS)
        PUSH(arena, warnings,
             arena_printf(arena, "%d more may have changed", doubtful - MOST_WARNINGS));
    if (missing.count)
        PUSH(arena, warnings,
             arena_printf(arena, "the page lacks %d of %d source files: %s", missing.count,
                          data->sources.files.count, missing.at[0]));
    return warnings;
}

Strings page_write(Arena *arena, FILE *out, const Page *page)
{
    const ProgramProfile *program = page->profiles[0];
    PageData data = {
        .arena = arena,
        .page = page,
        .profile_count = page->profiles[1] ? 2 : 1,
        .sources = sources_find(arena, program, (Strings){0}),
    };
    for (int p = 0; p < data.profile_count; p++)
        data.costs[p] = counted_costs(arena, page->profiles[p]);
    data.listed = choose_routines(&data);
    Strings warnings = read_sources(&data);
    page_index_symbols(&data);
    for (int p = 0; p < data.profile_count; p++)
        data.chains[p] = page_chains(&data, p);

    fwrite(shell, 1, sizeof shell, out);
    open_block(out, "summary");
    put_value(out, page_summary(&data));
    fputs("</script>\n", out);

    open_block(out, "details");
    for (int r = 0; r < program->routines.count; r++) {
        put_value(out, data.listed[r] ? page_detail(&data, r) : json_null());
        if (page->progress)
            page->progress(r + 1, program->routines.count);
    }
    fputs("</script>\n", out);

    open_block(out, "texts");
    for (int i = 0; i < data.texts.count; i++)
        put_value(out, json_text(data.texts.at[i]));
    fputs("</script>\n", out);
    return warnings;
}
