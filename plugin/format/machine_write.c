/* A body's tables are flat lists of integers, which cost the least to write and to parse. Indices
 * count from 1, and 0 is none. */
#include "format/machine.h"

#include "base/map.h"

const char *const machine_state_names[MACHINE_STATES] = {"none", "link", "recorded"};

typedef struct {
    FILE *out;
    bool is_open; /* the current list has a number */
} Writer;

static void open_list(Writer *writer, const char *opening)
{
    fputs_unlocked(opening, writer->out);
    writer->is_open = false;
}

static void put(Writer *writer, int64_t value)
{
    if (writer->is_open)
        putc_unlocked(',', writer->out);
    writer->is_open = true;
    json_put_integer(writer->out, value);
}

static void put_calls(Writer *writer, const MachineBody *body)
{
    Arena scratch = {0};
    Map numbers = {0};
    Strings symbols = {0};
    open_list(writer, "],\"calls\":[");
    for (const MachineCall *call = body->calls.at; call < body->calls.at + body->calls.count;
         call++) {
        int none = -1,
            *number = call->symbol ? map_slot(&scratch, &numbers, call->symbol, 0) : &none;
        if (call->symbol && *number < 0) {
            *number = symbols.count;
            PUSH(&scratch, symbols, call->symbol);
        }
        int known = MACHINE_ARGUMENTS;
        while (known > 0 && call->arguments[known - 1] < 0)
            known--;
        put(writer, call->block + 1);
        put(writer, call->site + 1);
        put(writer, *number + 1);
        put(writer, call->flags);
        put(writer, known);
        for (int i = 0; i < known; i++)
            put(writer, call->arguments[i]);
    }
    open_list(writer, "],\"symbols\":[");
    for (int i = 0; i < symbols.count; i++) {
        if (i)
            putc_unlocked(',', writer->out);
        json_put_text(writer->out, symbols.at[i]);
    }
    arena_free(&scratch);
}

void machine_write(FILE *out, const MachineBody *body)
{
    Writer writer = {.out = out};
    fputs_unlocked("{\"machine\":", out);
    json_put_text(out, body->symbol);
    open_list(&writer, body->is_shared ? ",\"shared\":true}\n{\"blocks\":" : "}\n{\"blocks\":");
    put(&writer, body->cfg.node_count);
    open_list(&writer, ",\"edges\":[");
    for (int e = 0; e < body->cfg.edge_count; e++) {
        put(&writer, body->cfg.edges[e].from + 1);
        put(&writer, body->cfg.edges[e].to + 1);
        put(&writer, body->guess[e]);
    }
    open_list(&writer, "],\"frames\":[");
    for (int f = 0; f < body->frames.count; f++) {
        put(&writer, body->frames.at[f].function + 1);
        put(&writer, body->frames.at[f].site + 1);
    }
    open_list(&writer, "],\"sites\":[");
    for (const MachineSite *site = body->sites.at; site < body->sites.at + body->sites.count;
         site++) {
        put(&writer, site->frame + 1);
        put(&writer, site->count);
        for (int i = 0; i < site->count; i++)
            put(&writer, body->statements.at[site->first + i]);
    }
    open_list(&writer, "],\"runs\":[");
    for (const MachineRun *run = body->runs.at; run < body->runs.at + body->runs.count; run++) {
        put(&writer, run->block + 1);
        put(&writer, run->site + 1);
        put(&writer, run->instructions);
        put(&writer, run->copies);
    }
    put_calls(&writer, body);
    fputs_unlocked("]}\n", out);
}
