/* Finds what became of each call of each frame. It was inlined if a frame stands at its site, and
 * is made if an instruction does. Failing both, it may share the instruction of a like call, or be
 * a call of the function itself that became a loop. The rest were optimised away. */
#include "cost/bodies.h"

#include "graph/flow.h"
#include "ir/twins.h"

#include <math.h>

#define UNREACHED_GAIN 0.5 /* of a recursion that nothing calls, and so was never solved */

typedef struct {
    Arena *arena, *scratch;
    const Bodies *bodies;
    const ProgramProfile *program;
    LinkedBody *body;
    Map claimed;    /* pairs of a frame and an arc */
    Map called;     /* from a routine to a body of it that some instruction calls */
    Map libraries;  /* the symbols that instructions call, of functions without a body */
    bool *is_split; /* by frame: the rest of it is in another body */
    bool calls_indirectly;
} Tracer;

static double arc_rate(const Tracer *in, int a)
{
    const Arc *arc = &in->program->arcs.at[a];
    const RoutineProfile *caller = &in->program->routines.at[arc->caller];
    if (caller->invocations > 0)
        return arc->count / caller->invocations;
    return caller->callees[arc->call] == arc->callee ? caller->profile.call[arc->call] : 0;
}

static bool claim(Tracer *in, Transfer transfer)
{
    int *seen = map_slot(in->scratch, &in->claimed, NULL, map_pair(transfer.frame, transfer.arc));
    if (++*seen > 0)
        return false;
    transfer.rate = transfer.arc < 0 ? 1 : arc_rate(in, transfer.arc);
    PUSH(in->arena, in->body->transfers, transfer);
    return true;
}

#define FOR_SITE_CALLS(node, body, site)                                                           \
    for (const Node *const *node##_at = &(body)->statements[(site)->first], *node;                 \
         node##_at < &(body)->statements[(site)->first + (site)->count]; node##_at++)              \
        if ((node = *node##_at) && node->op == OP_CALL)

/* Its frequency is for now that for one call of its parent. */
static void trace_frame(Tracer *in, int f)
{
    LinkedBody *body = in->body;
    Frame *frame = &body->frames[f];
    const MachineSite *site = &body->code->sites.at[body->code->frames.at[f].site];
    const RoutineProfile *parent = frame_routine(in->bodies, body, site->frame);
    double written = 0; /* the calls at the site, wherever they go */
    bool is_known = false;
    FOR_SITE_CALLS(call, body, site)
    {
        is_known = true;
        written += parent->profile.call[call->number];
        int a, end = arcs_of_call(in->bodies, body->frames[site->frame].routine, (int)call->number,
                                  &a);
        for (; a < end; a++) {
            if (in->program->arcs.at[a].callee == frame->routine &&
                claim(in, (Transfer){site->frame, a, .inlined = f, .target = -1, .call = -1})) {
                frame->frequency += arc_rate(in, a);
                frame->is_certain = true;
            }
        }
    }
    if (!frame->is_certain)
        frame->frequency = is_known ? written : 1;
    frame->is_certain |= is_known;
}

/* The call of a part has no location, and takes that of some code before it. */
static void trace_part(Tracer *in, int c)
{
    LinkedBody *body = in->body;
    int routine = in->bodies->all.at[body->callees[c]].routine, site = body->code->calls.at[c].site;
    int f = site < 0 ? 0 : body->code->sites.at[site].frame;
    while (f >= 0 && body->frames[f].routine != routine)
        f = frame_parent(body->code, f);
    for (int other = 0; f < 0 && other < body->frame_count; other++)
        if (body->frames[other].routine == routine && !in->is_split[other])
            f = other;
    if (f < 0 || (f == 0 && body->is_part))
        return;
    in->is_split[f] = true;
    claim(in, (Transfer){f, -1, .inlined = -1, .target = body->callees[c], .call = c});
}

/* The body that an instruction leads to on behalf of an arc, or -1. */
static int target_of(const Tracer *in, int c, const Arc *arc)
{
    const Bodies *bodies = in->bodies;
    int named = in->body->callees[c];
    if (named < 0) {
        bool is_direct = in->program->routines.at[arc->caller].callees[arc->call] >= 0;
        return is_direct && in->body->code->calls.at[c].symbol ? -1 : bodies->main[arc->callee];
    }
    int routine = bodies->all.at[named].routine;
    if (routine == arc->callee)
        return named;
    const RoutineProfile *routines = in->program->routines.at;
    bool is_direct = routines[arc->caller].callees[arc->call] >= 0;
    return is_direct && functions_are_twins(routines[routine].fn, routines[arc->callee].fn)
               ? bodies->main[arc->callee]
               : -1;
}

static void trace_instruction(Tracer *in, int c)
{
    LinkedBody *body = in->body;
    const MachineCall *made = &body->code->calls.at[c];
    int named = body->callees[c];
    if (named >= 0 && in->bodies->all.at[named].is_part) {
        trace_part(in, c);
        return;
    }
    if (named >= 0 && !(made->flags & MACHINE_PURE))
        *map_slot(in->scratch, &in->called, NULL, in->bodies->all.at[named].routine) = named;
    if (named < 0 && made->symbol)
        *map_slot(in->scratch, &in->libraries, made->symbol, 0) = c;
    in->calls_indirectly |= !made->symbol;
    if (made->site < 0 || made->flags & MACHINE_IN_PLACE)
        return;
    const MachineSite *site = &body->code->sites.at[made->site];
    FOR_SITE_CALLS(call, body, site)
    {
        int a, end = arcs_of_call(in->bodies, body->frames[site->frame].routine, (int)call->number,
                                  &a);
        for (; a < end; a++) {
            int target = target_of(in, c, &in->program->arcs.at[a]);
            if (target >= 0)
                claim(in, (Transfer){site->frame, a, .inlined = -1, .target = target, .call = c});
        }
    }
}

/* A call that GCC writes itself, as for an OpenMP region, may have no place to be found by. */
static bool is_called_back(const Tracer *in, const RoutineProfile *routine, const Arc *arc)
{
    const char *symbol =
        call_symbol(routine->fn, &routine->fn->nodes[routine->fn->calls[arc->call]]);
    return symbol && routine->callees[arc->call] < 0 && map_find(&in->libraries, symbol, 0) >= 0;
}

static void trace_rest(Tracer *in, int f)
{
    Frame *frame = &in->body->frames[f];
    const RoutineProfile *routine = &in->program->routines.at[frame->routine];
    bool is_whole = !in->is_split[f] && !(f == 0 && in->body->is_part);
    double gain = 0;
    for (int a = in->bodies->first_arc[frame->routine];
         a < in->bodies->first_arc[frame->routine + 1]; a++) {
        const Arc *arc = &in->program->arcs.at[a];
        bool is_direct = routine->callees[arc->call] >= 0;
        if (map_find(&in->claimed, NULL, map_pair(f, a)) >= 0)
            continue;
        int target = is_whole ? map_find(&in->called, NULL, arc->callee) : -1;
        if (!in->body->code || (is_whole && !is_direct && in->calls_indirectly) ||
            is_called_back(in, routine, arc))
            target = in->bodies->main[arc->callee];
        if (in->body->code && is_direct && arc->callee == frame->routine)
            gain += in->is_split[f] ? 0 : arc_rate(in, a);
        else if (target >= 0)
            claim(in, (Transfer){f, a, .inlined = -1, .target = target, .call = -1});
    }
    frame->repeats = 1 / (1 - fmin(gain, routine->invocations > 0 ? 1 - 1e-12 : UNREACHED_GAIN));
}

void body_trace_calls(Arena *arena, const Bodies *bodies, LinkedBody *body)
{
    Arena scratch = {0};
    Tracer in = {arena,           &scratch, bodies,
                 bodies->program, body,     .is_split = NEW(&scratch, bool, body->frame_count)};
    body->frames[0].frequency = 1;
    body->frames[0].is_certain = true;
    for (int f = 1; f < body->frame_count; f++)
        trace_frame(&in, f);
    /* An indirect call takes what the direct ones at its site leave. */
    for (int is_direct = 1; body->code && is_direct >= 0; is_direct--)
        for (int c = 0; c < body->code->calls.count; c++)
            if ((body->callees[c] >= 0) == is_direct)
                trace_instruction(&in, c);

    for (int f = 0; f < body->frame_count; f++) {
        Frame *frame = &body->frames[f];
        frame->repeats = 1;
        if (frame->routine >= 0)
            trace_rest(&in, f);
        const Frame *parent = f ? &body->frames[frame_parent(body->code, f)] : NULL;
        frame->frequency =
            fmin(frame->frequency * frame->repeats * (parent ? parent->frequency : 1), FLOW_MAX);
        frame->is_certain &= !parent || parent->is_certain;
    }
    arena_free(&scratch);
}
