#include "view/terminal.h"

#include "base/file.h"
#include "base/text.h"
#include "ir/demangled.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

/* The length of the printable character at `text`, or 0. Output is UTF-8 in every locale. */
static int decode(const char *text, int *width)
{
    *width = 1;
    if (!(*text & 0x80))
        return *text >= ' ' && *text != 0x7f;
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    wchar_t character;
    int length = (int)mbrtowc(&character, text, strnlen(text, 4), &(mbstate_t){0});
    *width = length > 0 && iswprint(character) ? wcwidth(character) : -1;
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return *width < 0 ? 0 : length;
}

const char *printable(Arena *arena, const char *text)
{
    char *result = NEW(arena, char, 4 * strlen(text) + 1), *end = result;
    while (*text) {
        int width, length = decode(text, &width);
        end = length ? mempcpy(end, text, length)
                     : end + snprintf(end, sizeof "\\xff", "\\x%02x", (unsigned char)*text);
        text += length ? length : 1;
    }
    return result;
}

int text_width(const char *text)
{
    int total = 0;
    while (*text) {
        int width, length = decode(text, &width);
        total += length ? width : 1;
        text += length ? length : 1;
    }
    return total;
}

/* Writes the standard library's names as its users do. */
static const char *familiar_name(Arena *arena, const char *name)
{
    static const char *const spellings[][2] = {
        {"std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >",
         "std::string"},
        {"std::basic_ostream<char, std::char_traits<char> >", "std::ostream"},
        {"std::basic_istream<char, std::char_traits<char> >", "std::istream"},
        {"std::__cxx11::", "std::"},
        {"[abi:cxx11]", ""},
    };
    char *result = NEW(arena, char, strlen(name) + 1), *end = result;
    while (*name) {
        int i = 0;
        while (i < LENGTH(spellings) && !text_starts(name, spellings[i][0]))
            i++;
        end = i < LENGTH(spellings) ? stpcpy(end, spellings[i][1]) : mempcpy(end, name, 1);
        name += i < LENGTH(spellings) ? strlen(spellings[i][0]) : 1;
    }
    return result;
}

const char *short_name(Arena *arena, const char *name, int width)
{
    name = familiar_name(arena, name);
    const char *shown = name;
    for (int limit = 3; limit > 0 && (int)strlen(shown) > width; limit--)
        shown = name_elide(arena, name, limit);
    return shown;
}

const char *brief_name(Arena *arena, const char *name)
{
    return short_name(arena, name_parts(arena, name).qualified, USUAL_NAME_WIDTH / 2);
}

const char *format_count(Arena *arena, double count)
{
    if (count < 999.5 || count >= 1e13)
        return arena_printf(arena, "%.3g", count);
    const char *digits = arena_printf(arena, "%.0f", count);
    char *text = NEW(arena, char, 2 * strlen(digits)), *end = text;
    for (size_t left = strlen(digits); left > 0; left--) {
        *end++ = *digits++;
        if (left > 1 && left % 3 == 1)
            *end++ = ',';
    }
    return text;
}

const char *format_share(Arena *arena, double share)
{
    if (share > 0 && share < 0.0005)
        return "<0.1%";
    if (share >= 0.9995 && share < 1 - 1e-9)
        return ">99.9%";
    return arena_printf(arena, "%.1f%%", 100 * share);
}

const char *format_origin(Arena *arena, const ProgramProfile *program)
{
    if (program->origin)
        return program->origin;
    if (!program_is_measured(program))
        return arena_printf(arena, "estimated (%s) for one run", program->estimator);
    return arena_printf(arena, "measured over %d run%s", program->runs,
                        program->runs == 1 ? "" : "s");
}

const char *display_path(Arena *arena, const ProgramProfile *program, const RoutineProfile *routine,
                         const char *file)
{
    const char *path = routine_path(arena, program, routine, file);
    char *here = getcwd(NULL, 0);
    size_t length = here ? strlen(here) : 0;
    length -= length == 1; /* the root ends in its own slash */
    bool is_below = here && strncmp(path, here, length) == 0 && path[length] == '/';
    free(here);
    return is_below ? path + length + 1 : path_join(arena, "", file);
}
