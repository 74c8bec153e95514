#include "format/debug_lines.h"

#include "base/file.h"
#include "base/looks.h"
#include "base/map.h"
#include "base/text.h"
#include "base/vector.h"

#include <elfutils/libdwfl.h>
#include <sys/stat.h>

#define PAGE 4096

struct DebugLines {
    Arena *arena;
    Dwfl *session;
    Dwfl_Module *module;
    Map symbols; /* from a name and its place in the page to an index in `addresses` */
    VECTOR(GElf_Addr) addresses;
    Map definitions; /* from the same index to a line */
    Map paths;       /* from libdw's name for a file, by its address, to an index in `absolute` */
    Strings absolute;
};

static bool has_build_id(Arena *arena, Dwfl_Module *module, const char *wanted)
{
    const unsigned char *bits;
    GElf_Addr unused;
    int size =
        dwfl_module_getelf(module, &unused) ? dwfl_module_build_id(module, &bits, &unused) : 0;
    char *found = NEW(arena, char, 2 * (size_t)(size > 0 ? size : 0) + 1);
    for (size_t i = 0; (int)i < size; i++)
        snprintf(found + 2 * i, 3, "%02x", bits[i]);
    return size > 0 && text_starts(wanted, found);
}

DebugLines *debug_lines_open(Arena *arena, const char *path, const char *build_id)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    struct stat status;
    look_note(LOOK_ELSE, path);
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    DebugLines *lines = NEW(arena, DebugLines, 1);
    *lines = (DebugLines){.arena = arena, .session = dwfl_begin(&callbacks)};
    lines->module = dwfl_report_elf(lines->session, path, path, -1, 0, true);
    dwfl_report_end(lines->session, NULL, NULL);
    if (!lines->module || (build_id && !has_build_id(arena, lines->module, build_id))) {
        debug_lines_close(lines);
        return NULL;
    }
    for (int i = 1, count = dwfl_module_getsymtab(lines->module); i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        const char *name =
            dwfl_module_getsym_info(lines->module, i, &symbol, &address, NULL, NULL, NULL);
        if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC) {
            *map_slot(arena, &lines->symbols, name, (int64_t)(address % PAGE)) =
                lines->addresses.count;
            PUSH(arena, lines->addresses, address);
        }
    }
    return lines;
}

void debug_lines_close(DebugLines *lines)
{
    if (lines)
        dwfl_end(lines->session);
}

static DebugLine line_at(DebugLines *lines, GElf_Addr address)
{
    DebugLine found = {0};
    Dwfl_Line *row = dwfl_module_getsrc(lines->module, address);
    const char *file = row ? dwfl_lineinfo(row, NULL, &found.line, NULL, NULL, NULL) : NULL;
    if (!file)
        return found;
    int *slot = map_slot(lines->arena, &lines->paths, NULL, (int64_t)(intptr_t)file);
    if (*slot < 0) {
        const char *directory = dwfl_line_comp_dir(row);
        *slot = lines->absolute.count;
        PUSH(lines->arena, lines->absolute,
             path_join(lines->arena, directory ? directory : "/", file));
    }
    found.file = lines->absolute.at[*slot];
    return found;
}

typedef struct {
    Dwarf_Addr address;
    int line;
} Definition;

static int match_definition(Dwarf_Die *function, void *context)
{
    Definition *wanted = context;
    if (dwarf_haspc(function, wanted->address) <= 0)
        return DWARF_CB_OK;
    dwarf_decl_line(function, &wanted->line);
    return DWARF_CB_ABORT;
}

/* 0 if it is not known. */
static int definition_line(DebugLines *lines, int symbol)
{
    int *line = map_slot(lines->arena, &lines->definitions, NULL, symbol);
    if (*line >= 0)
        return *line;
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = dwfl_module_addrdie(lines->module, lines->addresses.at[symbol], &bias);
    Definition wanted = {lines->addresses.at[symbol] - bias, 0};
    if (unit)
        dwarf_getfuncs(unit, match_definition, &wanted, 0);
    return *line = wanted.line;
}

DebugLine debug_lines_find(DebugLines *lines, CodeAddress code, DebugLine *start)
{
    int found = map_find(&lines->symbols, code.symbol,
                         (int64_t)((code.address - (uint64_t)code.offset) % PAGE));
    *start = (DebugLine){0};
    if (found < 0)
        return *start;
    *start =
        (DebugLine){line_at(lines, lines->addresses.at[found]).file, definition_line(lines, found)};
    return line_at(lines, lines->addresses.at[found] + (uint64_t)code.offset);
}
