#include "format/callgrind.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#define MOST_POSITIONS 3
#define MOST_COUNT 1e19
#define REMEDY "run valgrind --tool=callgrind again, and let it finish"

/* Names of each kind are numbered apart. */
typedef enum {
    NAME_OBJECT,
    NAME_FILE,
    NAME_FUNCTION
} NameKind;

typedef struct {
    Arena *arena, *scratch;
    Recording *recording;
    Map *processes;
    const char *path;
    int number; /* of the line being read */
    Error *error;

    Map numbered; /* from a kind and a number to an index in `names` */
    Strings names;
    int positions, line_position; /* how many start a line, and which is the source line or -1 */
    int event;                    /* which of the costs is instructions, or -1 */
    double last[MOST_POSITIONS];

    RecordedFunction function, callee; /* the callee's missing parts are the caller's */
    const char *file;                  /* of the lines that follow */
    int current;                       /* the function's index, or -1 */
    double calls;                      /* that the next line makes, or -1 */
    bool is_whole;                     /* the last part has its totals */
} Reader;

bool callgrind_is_start(const char *start)
{
    start += text_starts(start, "\xef\xbb\xbf") ? 3 : 0;
    return text_starts(start, "# callgrind format") || text_starts(start, "events:") ||
           (text_starts(start, "version:") && strstr(start, "\ncreator: callgrind"));
}

static bool damaged(const Reader *in, const char *what)
{
    return FAIL(in->error, "%s:%d: the file is damaged (%s); " REMEDY, in->path, in->number, what);
}

/* Takes "(N) name", "(N)" or "name". What Callgrind does not know is NULL. */
static bool read_name(Reader *in, NameKind kind, char *text, const char **name)
{
    char *end = text;
    long number = *text == '(' && isdigit((unsigned char)text[1]) ? strtol(text + 1, &end, 10) : -1;
    int *slot = NULL;
    if (number >= 0 && *end == ')') {
        slot =
            map_slot(in->scratch, &in->numbered, NULL, map_pair(kind, (int)(number & INT32_MAX)));
        text = end + 1 + strspn(end + 1, " \t");
    }
    if (slot && !*text) {
        *name = *slot < 0 ? NULL : in->names.at[*slot];
        return *slot >= 0 || damaged(in, "a name is used before it is given");
    }
    /* A quote starts a depth of recursion, or the names of callers. */
    if (kind == NAME_FUNCTION)
        text[strcspn(text, "'")] = '\0';
    *name =
        text_equal(text, "???") || (kind == NAME_FUNCTION && text_starts(text, "0x")) ? NULL : text;
    if (slot) {
        *slot = in->names.count;
        PUSH(in->scratch, in->names, *name);
    }
    return true;
}

/* Each is absolute, relative to the last, or "*" for the same. */
static bool read_positions(Reader *in, char **text, double *positions)
{
    for (int i = 0; i < in->positions; i++) {
        char *start = *text + strspn(*text, " \t");
        positions[i] = *start == '*' ? 0 : strtod(start, text);
        if (*start == '*')
            *text = start + 1;
        if (*text == start || !(fabs(positions[i]) < 2 * MOST_COUNT))
            return damaged(in, "a position is not a number");
        positions[i] += isdigit((unsigned char)*start) ? 0 : in->last[i];
    }
    return true;
}

static bool read_count(const Reader *in, char **text, double *count)
{
    *count = strtod(*text, text);
    return (*count >= 0 && *count < MOST_COUNT) || damaged(in, "a count is out of range");
}

static bool read_costs(Reader *in, char *text)
{
    if (in->event < 0)
        return FAIL(in->error,
                    "%s: it counts no instructions (the event Ir); give a file from "
                    "valgrind --tool=callgrind",
                    in->path);
    double cost = 0, positions[MOST_POSITIONS];
    if (!read_positions(in, &text, positions))
        return false;
    memcpy(in->last, positions, in->positions * sizeof(double));
    for (int i = 0; i <= in->event; i++)
        if (!read_count(in, &text, &cost))
            return false;
    if (in->current < 0)
        return damaged(in, "a cost belongs to no function");
    double line =
        in->line_position < 0 ? 0 : fmin(fmax(positions[in->line_position], 0), INT32_MAX);
    int at = recording_line(in->arena, in->recording, in->current, in->file, (int)line);
    if (in->calls < 0) {
        in->recording->lines.at[at].work += cost;
        return true;
    }
    int callee = recording_function(in->arena, in->recording, in->callee);
    recording_add_call(in->arena, in->recording, (RecordedCall){at, callee, in->calls});
    in->calls = -1;
    in->callee = (RecordedFunction){in->function.object, NULL, in->file, 0};
    return true;
}

static bool read_setting(Reader *in, const char *key, char *value)
{
    const char *unused;
    if (text_equal(key, "calls"))
        return read_count(in, &value, &in->calls);
    if (text_equal(key, "cob"))
        return read_name(in, NAME_OBJECT, value, &in->callee.object);
    if (text_equal(key, "cfi") || text_equal(key, "cfl"))
        return read_name(in, NAME_FILE, value, &in->callee.file);
    if (text_equal(key, "cfn"))
        return read_name(in, NAME_FUNCTION, value, &in->callee.name);
    if (text_equal(key, "jfi") || text_equal(key, "jfn"))
        return read_name(in, key[2] == 'i' ? NAME_FILE : NAME_FUNCTION, value, &unused);

    bool sound = true;
    if (text_equal(key, "ob")) {
        sound = read_name(in, NAME_OBJECT, value, &in->function.object);
    } else if (text_equal(key, "fl")) {
        sound = read_name(in, NAME_FILE, value, &in->function.file);
        in->file = in->function.file;
    } else if (text_equal(key, "fi") || text_equal(key, "fe")) {
        sound = read_name(in, NAME_FILE, value, &in->file);
    } else if (text_equal(key, "fn")) {
        sound = read_name(in, NAME_FUNCTION, value, &in->function.name);
        in->file = in->function.file;
        in->current = recording_function(in->arena, in->recording, in->function);
    }
    in->callee = (RecordedFunction){in->function.object, NULL, in->file, 0};
    return sound;
}

/* Counts the words, and finds one. */
static int find_word(char *words, const char *wanted, int *count)
{
    int found = -1;
    *count = 0;
    for (char *word; (word = strsep(&words, " \t"));) {
        found = text_equal(word, wanted) ? *count : found;
        *count += *word != '\0';
    }
    return found;
}

static bool read_header(Reader *in, const char *key, char *value)
{
    int count;
    value += strspn(value, " \t");
    if (text_equal(key, "events")) {
        in->event = find_word(value, "Ir", &count);
    } else if (text_equal(key, "positions")) {
        in->line_position = find_word(value, "line", &in->positions);
        if (in->positions < 1 || in->positions > MOST_POSITIONS)
            return damaged(in, "its positions are not known");
    } else if (text_equal(key, "pid")) {
        in->recording->runs +=
            ++*map_slot(in->arena, in->processes, NULL, strtol(value, NULL, 10)) == 0;
    } else if (text_equal(key, "creator") && text_starts(value, "staticprof")) {
        return FAIL(in->error,
                    "%s: it is an export of staticprof, and no run; give Callgrind's own",
                    in->path);
    } else if (text_equal(key, "creator") || text_equal(key, "part")) {
        in->is_whole = false;
    }
    in->is_whole |= text_equal(key, "totals");
    return true;
}

static bool read_line(Reader *in, char *line)
{
    if (!*line || *line == '#')
        return true;
    if (isdigit((unsigned char)*line) || strchr("+-*", *line))
        return read_costs(in, line);
    char *end = line + strspn(line, "abcdefghijklmnopqrstuvwxyz"), mark = *end;
    if (mark != '=' && mark != ':')
        return damaged(in, "a line is not understood");
    *end = '\0';
    return mark == '=' ? read_setting(in, line, end + 1) : read_header(in, line, end + 1);
}

bool callgrind_read(Arena *arena, const char *path, Bytes bytes, Map *processes,
                    Recording *recording, Error *error)
{
    Arena scratch = {0};
    Reader in = {.arena = arena,
                 .scratch = &scratch,
                 .recording = recording,
                 .processes = processes,
                 .path = path,
                 .error = error,
                 .positions = 1,
                 .event = -1,
                 .current = -1,
                 .calls = -1,
                 .is_whole = true};
    recording->path = recording->path ? recording->path : path;
    char *rest = arena_copy(&scratch, bytes.at, bytes.size + 1, 1);
    rest += text_starts(rest, "\xef\xbb\xbf") ? 3 : 0;
    bool sound = true;
    for (char *line; sound && (line = strsep(&rest, "\n"));) {
        in.number++;
        for (size_t end = strlen(line); end && isspace((unsigned char)line[end - 1]);)
            line[--end] = '\0';
        sound = read_line(&in, line);
    }
    sound = sound && (in.is_whole || damaged(&in, "it ends before its totals"));
    arena_free(&scratch);
    return sound;
}
