#include "format/csv_header.h"

#include "base/nearest.h"
#include "base/text.h"

#include <csv.h>
#include <strings.h>

#define SEPARATORS ",;\t"
#define CELLS_OF_A_ROW 3 /* a title has fewer */
#define SHARED_START 3   /* letters by which an abbreviation is known */

size_t csv_line_length(const char *text)
{
    size_t size = strcspn(text, "\r\n");
    return size + (text_starts(text + size, "\r\n") ? 2 : text[size] != '\0');
}

static int list_length(const char *const *list)
{
    int count = 0;
    while (list && list[count])
        count++;
    return count;
}

static bool list_holds(const char *const *list, const char *text, size_t size)
{
    for (; list && *list; list++)
        if (strlen(*list) == size && strncasecmp(*list, text, size) == 0)
            return true;
    return false;
}

typedef struct {
    CsvColumns known;
    int filled, named, required; /* numbers of cells */
} Reading;

static void count_cell(void *text, size_t size, void *context)
{
    Reading *reading = context;
    bool is_required = list_holds(reading->known.required, text, size);
    reading->filled += size > 0;
    reading->required += is_required;
    reading->named += is_required || list_holds(reading->known.optional, text, size);
}

static Reading read_line(const char *text, char separator, CsvColumns known)
{
    Reading reading = {.known = known};
    struct csv_parser library;
    csv_init(&library, 0);
    csv_set_delim(&library, (unsigned char)separator);
    if (*text != '#')
        csv_parse(&library, text, csv_line_length(text), count_cell, NULL, &reading);
    csv_fini(&library, count_cell, NULL, &reading);
    csv_free(&library);
    return reading;
}

/* Excel's first line, which it may quote. Returns the separator, or 0. */
static char stated_separator(const char *text)
{
    text += *text == '"';
    return strncasecmp(text, "sep=", 4) == 0 && !strchr("\r\n\"", text[4]) ? text[4] : '\0';
}

bool csv_find_header(const char *path, const char *text, CsvColumns known, CsvStart *start,
                     Error *error)
{
    const char stated[] = {stated_separator(text), '\0'};
    CsvStart top = {text + (*stated ? csv_line_length(text) : 0), *stated != '\0', ','};
    Reading best = {.named = -1};
    *start = top;
    for (CsvStart at = top;
         *at.text && (!best.filled || best.required < list_length(known.required));
         at.text += csv_line_length(at.text), at.line++) {
        for (const char *separator = *stated ? stated : SEPARATORS; *separator; separator++) {
            Reading reading = read_line(at.text, at.separator = *separator, known);
            bool is_blank = !at.text[strspn(at.text, SEPARATORS " ")] ||
                            strchr("\r\n", at.text[strspn(at.text, SEPARATORS " ")]);
            bool is_wider = at.line == start->line && reading.filled > best.filled;
            if (reading.filled && !is_blank &&
                (reading.named > best.named || (reading.named == best.named && is_wider))) {
                best = reading;
                *start = at;
            }
        }
    }
    int row_cells = best.filled < CELLS_OF_A_ROW ? best.filled : CELLS_OF_A_ROW;
    for (CsvStart at = top; at.line < start->line; at.text += csv_line_length(at.text), at.line++)
        if (row_cells > 1 && read_line(at.text, start->separator, known).filled >= row_cells)
            return FAIL(error,
                        "%s:%d: this looks like a row, but the header is below it, on line %d; "
                        "move the header up, or begin this line with # if it is a title",
                        path, at.line + 1, start->line + 1);
    return true;
}

bool csv_is_remark(const char *column)
{
    return !*column || strstr(column, "remark") || text_starts(column, "note") ||
           text_starts(column, "comment") || text_starts(column, "description");
}

/* A name of the list that the header lacks, and that `column` may be meant for; or NULL. */
static const char *meant_for(const char *column, Strings columns, const char *const *list)
{
    for (; list && *list; list++) {
        Nearest nearest = {.wanted = column};
        nearest_offer(&nearest, *list, *list);
        bool is_near = nearest.distance <= (strlen(*list) > 5 ? 2 : 1) ||
                       strncmp(column, *list, SHARED_START) == 0 || strstr(column, *list);
        if (is_near && text_find(*list, columns.at, columns.count) < 0)
            return *list;
    }
    return NULL;
}

bool csv_check_header(Arena *arena, const char *path, Strings columns, CsvColumns known,
                      Strings *warnings, Error *error)
{
    const char *wanted = text_join(arena, known.required, list_length(known.required), ",");
    for (int c = 0; c < columns.count; c++) {
        const char *name = columns.at[c];
        if ((*name || !*known.required) && text_find(name, columns.at, c) >= 0)
            return FAIL(error, "%s: two columns are named '%s'; remove one", path, name);
        if (!known.optional || csv_is_remark(name) ||
            list_holds(known.required, name, strlen(name)) ||
            list_holds(known.optional, name, strlen(name)))
            continue;
        const char *meant = meant_for(name, columns, known.required);
        if (meant || (meant = meant_for(name, columns, known.optional)))
            return FAIL(error,
                        "%s: unknown column '%s'; name it '%s' if that is meant, or else 'remarks'",
                        path, name, meant);
        PUSH(arena, *warnings,
             arena_printf(arena, "%s: the column '%s' is ignored; those that are read are %s,%s",
                          path, name, wanted,
                          text_join(arena, known.optional, list_length(known.optional), ",")));
    }
    for (const char *const *name = known.required; *name; name++)
        if (text_find(*name, columns.at, columns.count) < 0)
            return FAIL(error, "%s: no column is named '%s'; begin with a header row such as %s",
                        path, *name, wanted);
    return true;
}
