#include "analysis/handlers.h"

#include "analysis/roots.h"
#include "base/text.h"

static bool is_vector_table(const MemoryLocation *location)
{
    const Variable *table = location->variable;
    return table && !location->loads && !location->stores.count &&
           (table->section ? !section_is_loaded(table->section) : table->is_kept);
}

static bool has_handler_name(const Function *fn)
{
    return fn->linkage == LINK_GLOBAL && fn->parameter_count == 0 &&
           (text_ends(fn->symbol, "_IRQHandler") || text_ends(fn->symbol, "_Handler") ||
            text_starts(fn->symbol, "__vector_"));
}

bool *handlers_find(Arena *arena, const ValueFlow *flow)
{
    const Program *program = flow->program;
    bool *handlers = NEW(arena, bool, program->routines.count);
    for (int r = 0; r < program->routines.count; r++)
        handlers[r] = !flow->calls[r].count && has_handler_name(program->routines.at[r].fn);
    for (const MemoryLocation *it = flow->locations.at;
         it < flow->locations.at + flow->locations.count; it++) {
        for (int i = 0; is_vector_table(it) && i < it->variable->pointers.count; i++) {
            int routine = program_find(program, it->unit, it->variable->pointers.at[i].symbol);
            if (routine >= 0 && program->routines.at[routine].fn->parameter_count == 0)
                handlers[routine] = true;
        }
    }
    return handlers;
}
