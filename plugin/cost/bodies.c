#include "cost/bodies.h"

#include "base/text.h"
#include "ir/twins.h"

typedef struct {
    Arena *arena, *scratch;
    const Program *code;
    Bodies bodies;
    Map clones;   /* from a symbol and a unit to a body */
    Map versions; /* from a symbol and a checksum to an index in `functions` */
    VECTOR(const Function *) functions;
    Map twins; /* from a twin_key to a body that is the main one of a routine */
} Linker;

const Node *site_statement(const LinkedBody *body, int site)
{
    const MachineSite *found = site < 0 ? NULL : &body->code->sites.at[site];
    return found && found->count ? body->statements[found->first] : NULL;
}

int arcs_of_call(const Bodies *bodies, int routine, int call, int *first)
{
    const Arc *arcs = bodies->program->arcs.at;
    int low = bodies->first_arc[routine], last = bodies->first_arc[routine + 1];
    for (int high = last; low < high;) {
        int middle = low + (high - low) / 2;
        if (arcs[middle].call < call)
            low = middle + 1;
        else
            high = middle;
    }
    for (*first = low; low < last && arcs[low].call == call;)
        low++;
    return low;
}

static void index_versions(Linker *in)
{
    for (const Unit *unit = in->code->units.at; unit < in->code->units.at + in->code->units.count;
         unit++) {
        for (int f = 0; f < unit->functions.count; f++) {
            const Function *fn = &unit->functions.at[f];
            if (fn->linkage == LINK_LOCAL)
                continue;
            *map_slot(in->scratch, &in->versions, fn->symbol, (int64_t)fn->checksum) =
                in->functions.count;
            PUSH(in->scratch, in->functions, fn);
        }
    }
}

/* The statement of `fn` that is like one of another version of it. The search starts at the same
 * index and widens, since versions differ only by a few handlers. */
static const Node *like_statement(const Function *fn, const Function *version, int index)
{
    const int most_steps = 200;
    const Node *wanted = &version->nodes[index];
    for (int step = 0; step < most_steps; step++) {
        int i = index + (step % 2 ? -(step + 1) / 2 : step / 2);
        const Node *node = i >= 0 && i < statement_count(fn) ? &fn->nodes[i] : NULL;
        if (node && node->op == wanted->op && node->line == wanted->line &&
            node->column == wanted->column)
            return node;
    }
    return NULL;
}

/* A call of one function can hold the code of its twin. */
static int frame_routine_of(const Linker *in, const LinkedBody *body, int f, int named)
{
    const Routine *routines = in->code->routines.at;
    if (f == 0)
        return body->routine;
    int parent = body->frames[frame_parent(body->code, f)].routine;
    const Node *call = site_statement(body, body->code->frames.at[f].site);
    int callee = call && call->op == OP_CALL ? routines[parent].callees[call->number] : -1;
    return named >= 0 && callee >= 0 && functions_are_twins(routines[named].fn, routines[callee].fn)
               ? callee
               : named;
}

static void link_frame(Linker *in, LinkedBody *body, int f, const Ints *sites)
{
    const MachineBody *code = body->code;
    FunctionName name =
        in->code->units.at[body->unit].machine.names.at[code->frames.at[f].function];
    int named = program_find(in->code, body->unit, name.symbol);
    int routine = body->frames[f].routine = frame_routine_of(in, body, f, named);
    if (routine < 0)
        return;
    const Function *fn = in->code->routines.at[routine].fn, *version = fn;
    if (routine == named && fn->checksum != name.checksum) {
        int found = map_find(&in->versions, name.symbol, (int64_t)name.checksum);
        version = found < 0 ? NULL : in->functions.at[found];
    }
    for (int s = 0; version && s < sites->count; s++) {
        const MachineSite *site = &code->sites.at[sites->at[s]];
        for (int i = site->first; i < site->first + site->count; i++) {
            int index = code->statements.at[i];
            if (index < statement_count(version))
                body->statements[i] =
                    version == fn ? &fn->nodes[index] : like_statement(fn, version, index);
        }
    }
}

static void link_frames(Linker *in, LinkedBody *body)
{
    const MachineBody *code = body->code;
    body->frame_count = code ? code->frames.count : 1;
    body->frames = NEW(in->arena, Frame, body->frame_count);
    body->frames[0].routine = body->routine;
    if (!code)
        return;
    Arena scratch = {0};
    Ints *sites = NEW(&scratch, Ints, body->frame_count);
    for (int s = 0; s < code->sites.count; s++)
        PUSH(&scratch, sites[code->sites.at[s].frame], s);
    body->statements = NEW(in->arena, const Node *, code->statements.count);
    for (int f = 0; f < body->frame_count; f++)
        link_frame(in, body, f, &sites[f]);
    arena_free(&scratch);
}

/* Folding can leave a function as a jump to its twin, with no code of its own. */
static bool only_calls_twin(const Linker *in, const LinkedBody *body)
{
    const MachineBody *code = body->code;
    if (code->calls.count != 1 || code->statements.count || !code->calls.at[0].symbol)
        return false;
    int callee = program_find(in->code, body->unit, code->calls.at[0].symbol);
    return callee >= 0 && callee != body->routine &&
           functions_are_twins(in->code->routines.at[callee].fn,
                               in->code->routines.at[body->routine].fn);
}

static void add_recorded(Linker *in, int u, const MachineBody *code)
{
    const char *origin = in->code->units.at[u].machine.names.at[code->frames.at[0].function].symbol;
    LinkedBody body = {.code = code, .unit = u, .routine = program_find(in->code, u, origin)};
    if (body.routine < 0)
        return;
    const Routine *routine = &in->code->routines.at[body.routine];
    int index = in->bodies.all.count;
    /* Of the versions that target_clones makes, one stands for all. */
    bool is_default = text_equal(code->symbol, arena_printf(in->scratch, "%s.default", origin));
    if (!text_equal(code->symbol, origin) && !is_default) {
        body.is_part = strstr(code->symbol, ".part.");
        *map_slot(in->scratch, &in->clones, code->symbol, u) = index;
    } else if (in->bodies.main[body.routine] < 0 && !only_calls_twin(in, &body) &&
               (routine->unit == u || routine->fn->linkage == LINK_COMDAT)) {
        in->bodies.main[body.routine] = index;
        *map_slot(in->scratch, &in->twins, NULL, (int64_t)twin_key(routine->fn)) = index;
    } else {
        return;
    }
    PUSH(in->arena, in->bodies.all, body);
}

static void add_missing(Linker *in, int r)
{
    const Routine *routine = &in->code->routines.at[r];
    if (routine->fn->linkage == LINK_EXTERNAL)
        return;
    bool is_recorded = in->code->units.at[routine->unit].machine.state == MACHINE_RECORDED;
    int twin = is_recorded ? map_find(&in->twins, NULL, (int64_t)twin_key(routine->fn)) : -1;
    LinkedBody body = twin < 0 ? (LinkedBody){.unit = routine->unit} : in->bodies.all.at[twin];
    body.routine = r;
    in->bodies.main[r] = in->bodies.all.count;
    PUSH(in->arena, in->bodies.all, body);
}

static int callee_body(Linker *in, int unit, const char *symbol)
{
    if (text_ends(symbol, ".localalias"))
        symbol = arena_printf(in->scratch, "%.*s", (int)(strrchr(symbol, '.') - symbol), symbol);
    int clone = map_find(&in->clones, symbol, unit);
    int routine = clone < 0 ? program_find(in->code, unit, symbol) : -1;
    return routine < 0 ? clone : in->bodies.main[routine];
}

Bodies bodies_link(Arena *arena, const ProgramProfile *program)
{
    Arena scratch = {0};
    int count = program->routines.count;
    Linker in = {
        .arena = arena,
        .scratch = &scratch,
        .code = program->code,
        .bodies = {program, .main = arena_ints(arena, count, -1),
                   .first_arc = NEW(arena, int, count + 1)},
    };
    for (int r = 0, a = 0; r <= count; r++) {
        while (a < program->arcs.count && program->arcs.at[a].caller < r)
            a++;
        in.bodies.first_arc[r] = a;
    }
    index_versions(&in);
    for (int u = 0; u < in.code->units.count; u++)
        for (int b = 0; b < in.code->units.at[u].machine.bodies.count; b++)
            add_recorded(&in, u, &in.code->units.at[u].machine.bodies.at[b]);
    for (int r = 0; r < count; r++)
        if (in.bodies.main[r] < 0)
            add_missing(&in, r);

    for (LinkedBody *body = in.bodies.all.at; body < in.bodies.all.at + in.bodies.all.count;
         body++) {
        link_frames(&in, body);
        int calls = body->code ? body->code->calls.count : 0;
        body->callees = arena_ints(arena, calls, -1);
        for (int c = 0; c < calls; c++) {
            const MachineCall *call = &body->code->calls.at[c];
            if (call->symbol && !(call->flags & MACHINE_IN_PLACE))
                body->callees[c] = callee_body(&in, body->unit, call->symbol);
        }
    }
    arena_free(&scratch);
    return in.bodies;
}
