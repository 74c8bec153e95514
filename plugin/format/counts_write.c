#include "format/counts.h"

#include "format/json.h"

#include <stdlib.h>

Identity identity_of(Arena *arena, const Unit *unit, const Function *fn)
{
    Identity identity = {.symbol = fn->symbol, .checksum = fn->checksum};
    if (fn->linkage == LINK_LOCAL) {
        identity.source = path_join(arena, unit->directory, unit->source);
        identity.output = path_join(arena, unit->directory, unit->output);
    }
    return identity;
}

const char *counts_callee_text(Arena *arena, Identity callee)
{
    json_t *value = json_pack("[ooo*o*]", json_text(callee.symbol), json_checksum(callee.checksum),
                              callee.source ? json_path(callee.source) : NULL,
                              callee.output ? json_path(callee.output) : NULL);
    size_t size = json_dumpb(value, NULL, 0, JSON_COMPACT);
    char *text = NEW(arena, char, size + 1);
    json_dumpb(value, text, size, JSON_COMPACT);
    json_decref(value);
    return text;
}

const char *counts_function_text(Arena *arena, Identity function, const char *plan)
{
    return arena_printf(arena, "{\"function\":%s,\"plan\":\"%s\"",
                        counts_callee_text(arena, function), plan);
}

const char *counts_site_text(Arena *arena, Identity caller, int call)
{
    return arena_printf(arena, "{\"caller\":%s,\"call\":%d", counts_callee_text(arena, caller),
                        call);
}

const char *counts_traced_text(Arena *arena, Identity function, bool alone)
{
    return arena_printf(arena, "{\"traced\":%s%s}", counts_callee_text(arena, function),
                        alone ? ",\"alone\":true" : "");
}
