/* Each body gets the frequencies of its blocks for one call, and the calls that were not inlined
 * give each body its count. Every instruction is then charged to the statement that it came from,
 * and to the routine that holds it. */
#include "cost/machine.h"

#include "base/parallel.h"
#include "cost/witnesses.h"
#include "graph/flow.h"
#include "ir/statements.h"

#include <math.h>

#define HOISTED 0.75    /* a pure call that runs less than this share of its statement's runs */
#define LEAST_PINNED 16 /* instructions: a smaller body can be inlined and leave no trace */

/* For one call of a body. */
typedef struct {
    double *block;
    double *call;   /* by call instruction */
    double *passes; /* by call instruction: the runs of its statement for one run of it */
    double work;
} Runs;

typedef struct {
    Arena *arena, *scratch;
    const ProgramProfile *program;
    Bodies bodies;
    Runs *runs;    /* by body */
    double *count; /* by body */
    RoutineCost *costs;
    ArcCost *arcs;
    ProgramCost *whole;
    double *copies; /* by routine that never runs: the calls that its written work is summed over */
    Map library;    /* from a symbol and a source to an index in the routine's `library` */
} Charger;

/* A call is counted by its statement, which is surer than its block, unless it may have moved. */
static void find_runs(Arena *arena, void *charger, int b)
{
    const Charger *in = charger;
    const LinkedBody *body = &in->bodies.all.at[b];
    const MachineBody *code = body->code;
    if (!code)
        return;
    Arena scratch = {0};
    bool is_wanted =
        !in->program->only_running || in->program->routines.at[body->routine].invocations > 0;
    MachineProblem problem =
        is_wanted ? witnesses_find(&scratch, &in->bodies, body) : (MachineProblem){0};
    Runs runs = {
        .block =
            is_wanted ? machine_flow(arena, &problem) : NEW(arena, double, code->cfg.node_count),
        .call = NEW(arena, double, code->calls.count),
        .passes = NEW(arena, double, code->calls.count),
    };
    double *made = NEW(&scratch, double, code->sites.count);
    for (int w = 0; w < problem.witnesses.count; w++) {
        const Witness *witness = &problem.witnesses.at[w];
        if (site_statement(body, witness->site)->op == OP_CALL)
            made[witness->site] += runs.block[witness->block] * witness->copies;
    }
    for (int c = 0; c < code->calls.count; c++) {
        const MachineCall *call = &code->calls.at[c];
        double block = runs.call[c] = runs.block[call->block];
        if (call->site < 0 || !(block > 0))
            continue;
        double passes =
            problem.frequency[call->site] / (made[call->site] > 0 ? made[call->site] : block);
        bool has_moved = call->flags & MACHINE_PURE && passes * HOISTED > 1;
        if (made[call->site] > 0 && !has_moved)
            runs.call[c] = fmin(block * passes, FLOW_MAX);
        else
            runs.passes[c] = passes;
    }
    arena_free(&scratch);
    in->runs[b] = runs;
}

/* For one call of the body. */
static double transfer_calls(const Charger *in, int b, const Transfer *transfer)
{
    const LinkedBody *body = &in->bodies.all.at[b];
    double calls = body->frames[transfer->frame].frequency * transfer->rate;
    if (transfer->arc >= 0 && transfer->call >= 0 &&
        body->code->calls.at[transfer->call].flags & MACHINE_PURE)
        calls /= fmax(in->runs[b].passes[transfer->call], 1);
    return fmin(calls, FLOW_MAX);
}

/* A body whose `fixed` count is not negative takes nothing from its callers. */
static double *solve_counts(const Charger *in, const double *fixed)
{
    int n = in->bodies.all.count;
    VECTOR(Edge) edges = {0};
    VECTOR(double) weights = {0};
    double *source = NEW(in->scratch, double, n);
    for (int b = 0; b < n; b++) {
        const LinkedBody *body = &in->bodies.all.at[b];
        const RoutineProfile *routine = &in->program->routines.at[body->routine];
        source[b] = fixed && fixed[b] >= 0                ? fixed[b]
                    : in->bodies.main[body->routine] == b ? routine->entries
                                                          : 0;
        for (int t = 0; routine->invocations > 0 && t < body->transfers.count; t++) {
            const Transfer *transfer = &body->transfers.at[t];
            if (transfer->target < 0 || (fixed && fixed[transfer->target] >= 0) ||
                !(frame_routine(&in->bodies, body, transfer->frame)->invocations > 0))
                continue;
            PUSH(in->scratch, edges, (Edge){b, transfer->target});
            PUSH(in->scratch, weights, transfer_calls(in, b, transfer));
        }
    }
    Graph graph = graph_make(in->scratch, n, edges.at, edges.count);
    return flow_solve(in->scratch, &graph, &(FlowProblem){.weight = weights.at, .source = source})
        .node;
}

static bool may_vanish(const LinkedBody *body)
{
    const MachineBody *code = body->code;
    double size = 0;
    for (int r = 0; code && r < code->runs.count; r++)
        size += code->runs.at[r].instructions;
    for (int e = 0; code && e < code->cfg.edge_count; e++)
        if (code->cfg.edges[e].to == code->cfg.edges[e].from)
            return false;
    return code && size < LEAST_PINNED;
}

/* By routine: a body of it that is surely called, though the call may not be traced, as when it is
 * in a function that was inlined without a trace; or -1. One that is inlined anywhere has none. */
static int *surely_called(const Charger *in)
{
    const ProgramProfile *program = in->program;
    const LinkedBody *bodies = in->bodies.all.at, *end = bodies + in->bodies.all.count;
    int *called = arena_ints(in->scratch, program->routines.count, -1);
    for (const Arc *arc = program->arcs.at; arc < program->arcs.at + program->arcs.count; arc++) {
        int main = in->bodies.main[arc->callee];
        if (arc->count > 0 && program->routines.at[arc->caller].callees[arc->call] < 0 &&
            main >= 0 && bodies[main].code && !may_vanish(&bodies[main]))
            called[arc->callee] = main;
    }
    for (const LinkedBody *body = bodies; body < end; body++) {
        for (int c = 0; body->code && c < body->code->calls.count; c++) {
            const LinkedBody *callee = body->callees[c] < 0 ? NULL : &bodies[body->callees[c]];
            if (callee && !callee->is_part && !(body->code->calls.at[c].flags & MACHINE_PURE) &&
                !may_vanish(callee) && program->routines.at[body->routine].invocations > 0)
                called[callee->routine] = body->callees[c];
        }
    }
    for (const LinkedBody *body = bodies; body < end; body++)
        for (int f = 1; f < body->frame_count; f++)
            if (body->frames[f].routine >= 0 && body->frames[f].routine != body->routine)
                called[body->frames[f].routine] = -1;
    return called;
}

/* All the inlined copies of a routine take its mean profile, so its callees' counts can stray. A
 * routine that was never inlined or hoisted has all its calls, and none has more. */
static double *count_bodies(const Charger *in)
{
    const double *first = solve_counts(in, NULL);
    int routines = in->program->routines.count, n = in->bodies.all.count;
    double *calls = NEW(in->scratch, double, routines), *fixed = NEW(in->scratch, double, n);
    bool *is_loose = NEW(in->scratch, bool, routines);
    for (int b = 0; b < n; b++) {
        const LinkedBody *body = &in->bodies.all.at[b];
        if (!(first[b] > 0))
            continue;
        calls[body->routine] += body->is_part ? 0 : first[b] * body->frames[0].repeats;
        is_loose[body->routine] |= body->is_part || may_vanish(body);
        for (int f = 1; f < body->frame_count; f++)
            if (body->frames[f].routine >= 0)
                is_loose[body->frames[f].routine] = true;
        for (int c = 0; body->code && c < body->code->calls.count; c++)
            if (body->callees[c] >= 0 && body->code->calls.at[c].flags & MACHINE_PURE)
                is_loose[in->bodies.all.at[body->callees[c]].routine] = true;
    }
    const int *called = surely_called(in);
    for (int b = 0; b < n; b++) {
        const LinkedBody *body = &in->bodies.all.at[b];
        int r = body->routine;
        double invocations = in->program->routines.at[r].invocations;
        if (body->is_part)
            fixed[b] = first[b] > invocations ? invocations : -1;
        else if (calls[r] == 0 && called[r] == b)
            fixed[b] = invocations / body->frames[0].repeats;
        else
            fixed[b] = calls[r] > 0 && (!is_loose[r] || calls[r] > invocations)
                           ? first[b] / calls[r] * invocations
                           : -1;
    }
    return solve_counts(in, fixed);
}

/* What is being charged for one body. */
typedef struct {
    Charger *charger;
    const LinkedBody *body;
    double count;
    double *frame_work; /* by frame, for one call */
} Account;

/* Work that comes from code which never runs goes to the nearest frame that does. */
static int frame_of(const Account *account, int site, Source *source)
{
    const LinkedBody *body = account->body;
    const Node *statement = body->code ? site_statement(body, site) : NULL;
    int frame = site < 0 ? 0 : body->code->sites.at[site].frame;
    for (;;) {
        const RoutineProfile *routine = frame_routine(&account->charger->bodies, body, frame);
        if (!frame || (routine && (routine->invocations > 0 || !(account->count > 0)))) {
            bool runs = statement && routine->profile.block[statement->block] > 0;
            *source =
                (Source){body->frames[frame].routine, runs ? (int)(statement - routine->fn->nodes)
                                                           : statement_count(routine->fn)};
            return frame;
        }
        statement = site_statement(body, body->code->frames.at[frame].site);
        frame = frame_parent(body->code, frame);
    }
}

/* What turns work for one call of the body into written work, before that is divided by `copies`.
 */
static double written_scale(const Account *account, int routine)
{
    double invocations = account->charger->program->routines.at[routine].invocations;
    return invocations > 0 ? account->count / invocations : !(account->count > 0);
}

static void charge(Account *account, int frame, Source source, double work, bool is_library)
{
    Charger *in = account->charger;
    RoutineCost *holder = &in->costs[account->body->routine];
    const WorkFactors *factors = in->program->routines.at[account->body->routine].work_factors;
    int seen = factors && !is_library
                   ? map_find(&factors->index, NULL, map_pair(source.routine, source.statement))
                   : -1;
    work *= seen < 0 ? 1 : factors->of.at[seen];
    account->frame_work[frame] += work;
    in->costs[source.routine].statement[source.statement] +=
        work * written_scale(account, source.routine);
    if (account->count * work > 0)
        PUSH(in->arena, holder->work, (HeldWork){source, account->count * work, is_library});
}

static void charge_library(Account *account, int frame, Source source, const char *symbol,
                           double calls, LibraryPrice price)
{
    Charger *in = account->charger;
    RoutineCost *cost = &in->costs[source.routine];
    const double *factors = in->program->routines.at[source.routine].library_factors;
    if (factors && factors[source.statement] > 0)
        price = (LibraryPrice){price.instructions * factors[source.statement], LIBRARY_KNOWN};
    double work = calls * price.instructions, scale = written_scale(account, source.routine);
    charge(account, frame, source, work, true);
    in->whole->library[price.ground] += account->count * work;
    int *slot =
        map_slot(in->scratch, &in->library, symbol, map_pair(source.routine, source.statement));
    if (*slot < 0) {
        *slot = cost->library.count;
        PUSH(in->arena, cost->library, (LibraryWork){source.statement, symbol, 0, 0});
    }
    cost->library.at[*slot].count += calls * scale;
    cost->library.at[*slot].work += work * scale;
    if (account->count * calls > 0)
        PUSH(in->arena, in->costs[account->body->routine].calls,
             (HeldCall){source, -1, -1, symbol, account->count * calls});
}

/* The share of a statement's calls that reach no routine, if it is an indirect call. */
static double untargeted_share(const Bodies *bodies, int r, const Node *statement)
{
    const RoutineProfile *routine = &bodies->program->routines.at[r];
    if (!statement || statement->op != OP_CALL)
        return 0;
    if (call_symbol(routine->fn, statement))
        return routine->callees[statement->number] < 0;
    int a, end = arcs_of_call(bodies, r, (int)statement->number, &a);
    double calls = routine->invocations * routine->profile.call[statement->number], left = calls;
    bool is_estimate =
        routine->profile.fact; /* which gives all of a call to the targets it knows */
    if (a == end || is_estimate || !(calls > 0))
        return a == end;
    for (; a < end; a++)
        left -= bodies->program->arcs.at[a].count;
    return left > 1e-9 * calls ? left / calls : 0;
}

static void charge_stand_in(Account *account)
{
    const ProgramProfile *program = account->charger->program;
    int r = account->body->routine;
    const RoutineProfile *routine = &program->routines.at[r];
    const Function *fn = routine->fn;
    for (int b = 0; b < fn->cfg.node_count; b++) {
        double runs = routine->profile.block[b];
        Source source = {r, statement_count(fn)};
        FOR_STATEMENTS (node, fn, b) {
            source.statement = (int)(node - fn->nodes);
            charge(account, 0, source, runs * statement_instructions(node), false);
            if (node->op != OP_CALL)
                continue;
            double share = calls_library(program, routine, node)
                               ? 1
                               : untargeted_share(&account->charger->bodies, r, node);
            if (share > 0)
                charge_library(account, 0, source, call_symbol(fn, node),
                               share * routine->profile.call[node->number],
                               library_call_price(program, routine, node));
        }
        charge(account, 0, source, runs * block_jumps(fn, b), false);
    }
}

/* A block with no source takes that of the one before it, or of the one after if that is hotter. */
static int *sites_of_blocks(Arena *arena, const MachineBody *code, const double *runs)
{
    int *site = arena_ints(arena, code->cfg.node_count, -1);
    for (int r = 0; r < code->runs.count; r++)
        site[code->runs.at[r].block] = code->runs.at[r].site;
    for (int b = 0; b < code->cfg.node_count; b++) {
        int nearest = -1;
        FOR_IN (e, &code->cfg, b) {
            int from = code->cfg.edges[e].from;
            if (site[from] >= 0 && (nearest < 0 || runs[from] > runs[nearest]))
                nearest = from;
        }
        if (site[b] < 0 && nearest >= 0)
            site[b] = site[nearest];
    }
    return site;
}

static void charge_code(Account *account, Arena *scratch, const Runs *runs)
{
    const Charger *in = account->charger;
    const LinkedBody *body = account->body;
    const MachineBody *code = body->code;
    const int *block_site = sites_of_blocks(scratch, code, runs->block);
    Source source;
    for (const MachineRun *run = code->runs.at; run < code->runs.at + code->runs.count; run++) {
        int frame = frame_of(account, run->site < 0 ? block_site[run->block] : run->site, &source);
        charge(account, frame, source, runs->block[run->block] * run->instructions, false);
    }
    for (int c = 0; c < code->calls.count; c++) {
        const MachineCall *call = &code->calls.at[c];
        if (body->callees[c] >= 0)
            continue;
        const Node *statement = site_statement(body, call->site);
        int r = statement ? body->frames[code->sites.at[call->site].frame].routine : body->routine;
        double calls =
            runs->call[c] * (call->symbol ? 1 : untargeted_share(&in->bodies, r, statement));
        LibraryPrice price = machine_call_price(in->program, call, &in->program->routines.at[r],
                                                statement, runs->passes[c]);
        int frame =
            frame_of(account, call->site < 0 ? block_site[call->block] : call->site, &source);
        if (call->flags & MACHINE_IN_PLACE)
            charge(account, frame, source, calls * price.instructions, false);
        else if (call->symbol || calls > 0)
            charge_library(account, frame, source, call->symbol, calls, price);
    }
}

static bool is_within_itself(const LinkedBody *body, int frame)
{
    int above = frame_parent(body->code, frame);
    while (above >= 0 && body->frames[above].routine != body->frames[frame].routine)
        above = frame_parent(body->code, above);
    return above >= 0;
}

static void charge_body(Charger *in, int b)
{
    Arena scratch = {0};
    const LinkedBody *body = &in->bodies.all.at[b];
    Account account = {in, body, in->count[b], NEW(&scratch, double, body->frame_count)};
    if (body->code)
        charge_code(&account, &scratch, &in->runs[b]);
    else
        charge_stand_in(&account);

    for (int f = body->frame_count - 1; f >= 0; f--) {
        int r = body->frames[f].routine;
        if (f)
            account.frame_work[frame_parent(body->code, f)] += account.frame_work[f];
        if (r >= 0 && !(account.count > 0) && !(f == 0 && body->is_part))
            in->copies[r] += body->frames[f].frequency;
        if (r >= 0 && f && !is_within_itself(body, f))
            in->costs[r].elsewhere += account.count * account.frame_work[f];
    }
    for (int t = 0; t < body->transfers.count; t++) {
        const Transfer *transfer = &body->transfers.at[t];
        const Frame *frame = transfer->inlined < 0 ? NULL : &body->frames[transfer->inlined];
        if (frame && frame->frequency > 0)
            in->arcs[transfer->arc].inlined +=
                account.count * account.frame_work[transfer->inlined] *
                (transfer_calls(in, b, transfer) * frame->repeats / frame->frequency);
    }
    RoutineCost *holder = &in->costs[body->routine];
    in->runs[b].work = account.frame_work[0];
    holder->held += account.count * account.frame_work[0];
    holder->own_calls += account.count;
    if (body->code)
        PUSH(in->arena, in->whole->bodies,
             (BodyCost){body->code, body->unit, body->routine, account.frame_work[0],
                        account.count});
    if (in->bodies.main[body->routine] == b)
        holder->call = account.frame_work[0];
    arena_free(&scratch);
}

/* The call of a part stands for the call that inlined the rest of its routine. */
static void add_held_calls(Charger *in, int b)
{
    const LinkedBody *body = &in->bodies.all.at[b];
    int *inlined_by = arena_ints(in->scratch, body->frame_count, -1);
    for (int t = 0; t < body->transfers.count; t++) {
        const Transfer *transfer = &body->transfers.at[t];
        if (transfer->inlined >= 0)
            inlined_by[transfer->inlined] = transfer->arc;
        int a = transfer->arc < 0 ? inlined_by[transfer->frame] : transfer->arc;
        double calls = in->count[b] * transfer_calls(in, b, transfer);
        if (transfer->target < 0 || a < 0 || !(calls > 0))
            continue;
        const Arc *arc = &in->program->arcs.at[a];
        in->arcs[a].count += calls;
        in->arcs[a].called += calls * in->runs[transfer->target].work;
        Source source = {arc->caller, in->program->routines.at[arc->caller].fn->calls[arc->call]};
        PUSH(in->arena, in->costs[body->routine].calls,
             (HeldCall){source, a, arc->callee, NULL, calls});
    }
}

static void finish_routine(Charger *in, int r)
{
    const RoutineProfile *routine = &in->program->routines.at[r];
    const Function *fn = routine->fn;
    RoutineCost *cost = &in->costs[r];
    double scale = routine->invocations > 0 || !(in->copies[r] > 0) ? 1 : 1 / in->copies[r];
    for (int s = 0; s <= statement_count(fn); s++) {
        int block = s < statement_count(fn) ? fn->nodes[s].block : 0;
        cost->statement[s] *= scale;
        if (routine->profile.block[block] > 0)
            cost->block[block] += cost->statement[s] / routine->profile.block[block];
    }
    for (int i = 0; i < cost->library.count; i++) {
        cost->library.at[i].count *= scale;
        cost->library.at[i].work *= scale;
    }
    cost->is_inlined = routine->invocations > 0 && !(cost->own_calls > 0);
}

RoutineCost *machine_costs(Arena *arena, const ProgramProfile *program, ProgramCost *whole)
{
    Arena scratch = {0};
    int routines = program->routines.count;
    Charger in = {
        .arena = arena,
        .scratch = &scratch,
        .program = program,
        .bodies = bodies_link(&scratch, program),
        .costs = NEW(arena, RoutineCost, routines),
        .arcs = NEW(arena, ArcCost, program->arcs.count),
        .whole = whole,
        .copies = NEW(&scratch, double, routines),
    };
    for (int r = 0; r < routines; r++) {
        const Function *fn = program->routines.at[r].fn;
        in.costs[r].statement = NEW(arena, double, statement_count(fn) + 1);
        in.costs[r].block = NEW(arena, double, fn->cfg.node_count);
    }
    in.runs = NEW(&scratch, Runs, in.bodies.all.count);
    for (int b = 0; b < in.bodies.all.count; b++)
        body_trace_calls(&scratch, &in.bodies, &in.bodies.all.at[b]);
    parallel_for(&scratch, in.bodies.all.count, find_runs, &in);
    in.count = count_bodies(&in);
    for (int b = 0; b < in.bodies.all.count; b++)
        charge_body(&in, b);
    for (int b = 0; b < in.bodies.all.count; b++)
        add_held_calls(&in, b);
    for (int r = 0; r < routines; r++)
        finish_routine(&in, r);
    whole->arcs = in.arcs;
    arena_free(&scratch);
    return in.costs;
}
