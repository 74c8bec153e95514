#include "gcc/machine.h"

#include "gcc/names.h"
#include "gcc/own_code.h"

// clang-format off
#include <rtl.h>
#include <memmodel.h>
#include <emit-rtl.h>
// clang-format on

extern "C" {
#include "base/text.h"
}

namespace
{

const int MOST_SHAPES = 4; /* that are told apart in one run */

/* What shows how many times a run does the work of its site. */
struct Tally {
    int shapes[MOST_SHAPES], lanes[MOST_SHAPES]; /* lanes are summed over a shape's instructions */
    int shape_count;
    int64_t stored; /* bytes */
};

struct Reader {
    Arena *arena;
    SiteFinder finder;
    MachineBody *body;
    const ConstantArguments *constants;
    int *test_site; /* by GCC's index of a block: that of the jump which ends it, or -1 */
    Ints run_of;    /* by site: its latest run */

    /* Of the current block */
    int block, first_run;
    VECTOR(Tally) tallies;
    int waiting; /* instructions with no source, before the first that has one */
    int last_run;
};

bool is_block_memory(rtx x)
{
    return MEM_P(x) && GET_MODE(x) == BLKmode && GET_CODE(XEXP(x, 0)) != SCRATCH;
}

/* The assignment that is the point of an instruction, or NULL. */
rtx main_set(rtx pattern)
{
    if (GET_CODE(pattern) != PARALLEL)
        return GET_CODE(pattern) == SET ? pattern : NULL_RTX;
    rtx found = NULL_RTX;
    for (int i = 0; i < XVECLEN(pattern, 0); i++) {
        rtx part = XVECEXP(pattern, 0, i);
        if (GET_CODE(part) == SET && (!found || MEM_P(SET_DEST(part))))
            found = part;
    }
    return found;
}

int assembly_instructions(const char *text)
{
    int count = 0;
    for (; *(text += strspn(text, " \t\n;")); text += strcspn(text, "\n;"))
        count += *text != '.' && *text != '#';
    return count;
}

/* Uses, clobbers and scheduling barriers emit nothing. */
int instructions_of(rtx pattern, rtx set)
{
    rtx first = GET_CODE(pattern) == PARALLEL ? XVECEXP(pattern, 0, 0) : pattern;
    rtx source = GET_CODE(first) == SET ? SET_SRC(first) : first;
    switch (GET_CODE(source)) {
    case USE:
    case CLOBBER:
        return first != pattern;
    case ASM_INPUT:
    case ASM_OPERANDS:
        return assembly_instructions(XSTR(source, 0));
    case UNSPEC_VOLATILE:
        return source != pattern || XVECLEN(source, 0) != 1 || XVECEXP(source, 0, 0) != const0_rtx;
    case UNSPEC:
        return set != pattern || GET_MODE(SET_DEST(set)) != BLKmode;
    default:
        return 1;
    }
}

/* A register, a constant, or a slot that stands in for a register. */
bool is_at_hand(rtx x)
{
    if (!MEM_P(x))
        return REG_P(x) || CONSTANT_P(x) || SUBREG_P(x);
    return !MEM_EXPR(x) || MEM_EXPR(x) == get_spill_slot_decl(false);
}

void tally_shape(Tally *tally, int shape, int lanes)
{
    int i = 0;
    while (i < tally->shape_count && tally->shapes[i] != shape)
        i++;
    if (i == MOST_SHAPES)
        return;
    tally->shape_count = MAX(tally->shape_count, i + 1);
    tally->shapes[i] = shape;
    tally->lanes[i] += lanes;
}

void tally_set(Tally *tally, rtx set, const EarlyStatement *statement)
{
    rtx target = SET_DEST(set), source = SET_SRC(set);
    if (is_at_hand(target) && is_at_hand(source))
        return;
    machine_mode mode = GET_MODE(target);
    if (!is_at_hand(target) && MEM_P(target))
        tally->stored += constant_lower_bound(GET_MODE_SIZE(mode));
    bool is_widened = VECTOR_MODE_P(mode) && !statement->is_vector;
    tally_shape(tally, GET_CODE(source) * 2 + MEM_P(target) + (int)mode * 2 * NUM_RTX_CODE,
                is_widened ? (int)constant_lower_bound(GET_MODE_NUNITS(mode)) : 1);
}

int copies_of(const Reader *in, int site, const Tally &tally)
{
    if (!tally.shape_count || !optimize)
        return tally.shape_count > 0;
    int64_t bytes = 0;
    for (int i = 0; tally.stored && i < in->body->sites.at[site].count; i++)
        bytes += site_statement(&in->finder, site, i)->detail;
    if (bytes)
        return (int)MAX(tally.stored / bytes, 1);
    int least = tally.lanes[0];
    for (int i = 1; i < tally.shape_count; i++)
        least = MIN(least, tally.lanes[i]);
    return least;
}

int run_for(Reader *in, int site)
{
    while (in->run_of.count <= site)
        PUSH(in->arena, in->run_of, -1);
    if (in->run_of.at[site] < in->first_run) {
        in->run_of.at[site] = in->body->runs.count;
        PUSH(in->arena, in->body->runs, MachineRun{in->block, site, in->waiting, 0});
        PUSH(in->arena, in->tallies, Tally{});
        in->waiting = 0;
    }
    return in->run_of.at[site];
}

/* Copies and clears share one key, since GCC may do them in place, and then no callee is named. */
int64_t constants_key(location_t location, tree callee)
{
    bool moves_block = !callee || fndecl_built_in_p(callee, BUILT_IN_MEMCPY) ||
                       fndecl_built_in_p(callee, BUILT_IN_MEMSET);
    return (int64_t)location ^ map_pair(moves_block ? 0 : (int)callee_id(callee), 0);
}

MachineCall call_at(const Reader *in, rtx_insn *insn, int site, tree callee)
{
    MachineCall call = {in->block, site, nullptr, 0, {}};
    int row =
        map_find(&in->constants->by_location, nullptr, constants_key(INSN_LOCATION(insn), callee));
    for (int i = 0; i < MACHINE_ARGUMENTS; i++)
        call.arguments[i] = row < 0 ? -1 : in->constants->rows.at[row].values[i];
    return call;
}

/* Without a PLT, the address of a callee is loaded, and only the operand's tree names it. */
tree callee_of(rtx_insn *insn, const char **symbol)
{
    rtx call = get_call_rtx_from(insn), target = call ? XEXP(call, 0) : NULL_RTX;
    *symbol = nullptr;
    if (!target || !MEM_P(target))
        return NULL_TREE;
    bool is_named = GET_CODE(XEXP(target, 0)) == SYMBOL_REF;
    tree decl = is_named ? SYMBOL_REF_DECL(XEXP(target, 0)) : MEM_EXPR(target);
    if (decl && TREE_CODE(decl) != FUNCTION_DECL)
        decl = NULL_TREE;
    if (is_named)
        *symbol = XSTR(XEXP(target, 0), 0) + (*XSTR(XEXP(target, 0), 0) == '*');
    else if (decl && DECL_ASSEMBLER_NAME_SET_P(decl))
        *symbol = symbol_name(decl);
    return decl;
}

int read_call(Reader *in, rtx_insn *insn)
{
    const char *symbol;
    tree callee = callee_of(insn, &symbol);
    int site = site_at(&in->finder, INSN_LOCATION(insn), STATEMENT_CALL, callee_id(callee));
    if (site < 0 && LOCATION_BLOCK(INSN_LOCATION(insn)))
        site = whole_frame_site(&in->finder, frame_at(&in->finder, INSN_LOCATION(insn)));
    MachineCall call = call_at(in, insn, site, callee);
    call.symbol = symbol;
    /* One that may loop for ever stays where it is. GCC counts those that never return among them.
     */
    if (RTL_CONST_OR_PURE_CALL_P(insn) && !RTL_LOOPING_CONST_OR_PURE_CALL_P(insn))
        call.flags = MACHINE_PURE;
    PUSH(in->arena, in->body->calls, call);
    return site;
}

void read_block_move(Reader *in, rtx_insn *insn, int site, rtx set)
{
    MachineCall call = call_at(in, insn, site, NULL_TREE);
    call.symbol = MEM_P(SET_SRC(set)) ? "memcpy" : "memset";
    call.flags = MACHINE_IN_PLACE;
    if (MEM_SIZE_KNOWN_P(SET_DEST(set)))
        call.arguments[2] = constant_lower_bound(MEM_SIZE(SET_DEST(set)));
    PUSH(in->arena, in->body->calls, call);
}

/* A switch or a test of reals takes several jumps, and only the first runs as often as it does. */
bool continues_test(const Reader *in, basic_block bb, int site)
{
    if (in->body->sites.at[site].count > 1)
        return false;
    bool is_alone = in->body->runs.count == in->first_run + 1;
    return single_pred_p(bb) && in->test_site[single_pred(bb)->index] == site &&
           (is_alone || site_statement(&in->finder, site, 0)->is_switch);
}

void add_witness(Reader *in, basic_block bb, rtx_insn *insn, rtx set, int site)
{
    if (!in->body->sites.at[site].count)
        return;
    const EarlyStatement *statement = site_statement(&in->finder, site, 0);
    Tally *tally = &in->tallies.at[in->last_run - in->first_run];
    if (CALL_P(insn) && statement->kind == STATEMENT_CALL) {
        const char *symbol;
        if (!statement->detail || statement->detail == callee_id(callee_of(insn, &symbol)))
            tally_shape(tally, 0, 1);
    } else if (JUMP_P(insn) && statement->kind == STATEMENT_TEST && !single_succ_p(bb)) {
        if (!continues_test(in, bb, site))
            tally_shape(tally, 0, 1);
    } else if (NONJUMP_INSN_P(insn) && statement->kind == STATEMENT_PLAIN && set) {
        tally_set(tally, set, statement);
    }
}

/* Whether instrumentation added it. */
bool is_own(rtx_insn *insn)
{
    const char *symbol = nullptr;
    if (CALL_P(insn))
        callee_of(insn, &symbol);
    return LOCATION_LOCUS(INSN_LOCATION(insn)) == OWN_LOCATION ||
           (symbol && text_starts(symbol, "__staticprof_"));
}

bool ends_function(basic_block bb)
{
    return single_succ_p(bb) && single_succ(bb) == EXIT_BLOCK_PTR_FOR_FN(cfun);
}

void read_block(Reader *in, basic_block bb)
{
    MachineBody *body = in->body;
    in->first_run = body->runs.count;
    in->tallies.count = in->waiting = 0;
    in->last_run = -1;
    location_t known = UNKNOWN_LOCATION; /* that of the last plain instruction */
    int known_site = -1;
    rtx_insn *insn;
    FOR_BB_INSNS(bb, insn)
    {
        if (!NONDEBUG_INSN_P(insn))
            continue;
        location_t location = INSN_LOCATION(insn);
        rtx set = main_set(PATTERN(insn));
        int count = instructions_of(PATTERN(insn), set), site;
        if (!count || ((location != known || CALL_P(insn)) && is_own(insn)))
            continue;
        if (CALL_P(insn)) {
            site = read_call(in, insn);
        } else if (JUMP_P(insn)) {
            site = site_at(&in->finder, location, STATEMENT_TEST, 0);
        } else {
            if (location != known)
                known_site = site_at(&in->finder, known = location, STATEMENT_PLAIN, 0);
            site = known_site;
            if (set && is_block_memory(SET_DEST(set)) && GET_CODE(SET_SRC(set)) != UNSPEC)
                read_block_move(in, insn, site, set);
        }
        if (site < 0 && (location == prologue_location || location == epilogue_location) &&
            (in->block == 0 || ends_function(bb)))
            site = whole_frame_site(&in->finder, 0);

        if (site >= 0) {
            in->last_run = run_for(in, site);
            add_witness(in, bb, insn, set, site);
        }
        (in->last_run < 0 ? in->waiting : body->runs.at[in->last_run].instructions) += count;
    }
    for (int r = in->first_run; r < body->runs.count; r++)
        body->runs.at[r].copies =
            copies_of(in, body->runs.at[r].site, in->tallies.at[r - in->first_run]);
    if (in->waiting)
        PUSH(in->arena, body->runs, MachineRun{in->block, -1, in->waiting, 0});
}

int guess_of(edge e)
{
    if (e->flags & (EDGE_EH | EDGE_ABNORMAL_CALL))
        return MACHINE_EXCEPTIONAL;
    return e->probability.initialized_p()
               ? e->probability.to_reg_br_prob_base() * MACHINE_CERTAIN / REG_BR_PROB_BASE
               : MACHINE_CERTAIN / 2;
}

void read_edges(Arena *arena, MachineBody *body, const basic_block *blocks, int count)
{
    int *number = NEW(arena, int, last_basic_block_for_fn(cfun)), edges = 0;
    for (int b = 0; b < count; b++)
        number[blocks[b]->index] = b;
    Edge *ends = NEW(arena, Edge, n_edges_for_fn(cfun));
    body->guess = NEW(arena, int, n_edges_for_fn(cfun));
    for (int b = 0; b < count; b++) {
        edge e;
        edge_iterator i;
        FOR_EACH_EDGE (e, i, blocks[b]->succs) {
            if (e->dest != EXIT_BLOCK_PTR_FOR_FN(cfun)) {
                body->guess[edges] = guess_of(e);
                ends[edges++] = Edge{b, number[e->dest->index]};
            }
        }
    }
    body->cfg = graph_make(arena, count, ends, edges);
}

int64_t constant_of(tree argument)
{
    if (TREE_CODE(argument) == INTEGER_CST)
        return tree_fits_shwi_p(argument) ? MAX(tree_to_shwi(argument), -1) : -1;
    if (TREE_CODE(argument) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(argument, 0)) == STRING_CST)
        return TREE_STRING_LENGTH(TREE_OPERAND(argument, 0)) - 1;
    return -1;
}

/* Calls that share a location keep only the constants that they agree on. */
void add_constants(Arena *arena, ConstantArguments *constants, gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    if (!callee || !DECL_EXTERNAL(callee) || !gimple_call_num_args(call))
        return;
    ConstantArguments::Row row;
    for (unsigned i = 0; i < MACHINE_ARGUMENTS; i++)
        row.values[i] = i < gimple_call_num_args(call) ? constant_of(gimple_call_arg(call, i)) : -1;
    int *known = map_slot(arena, &constants->by_location, nullptr,
                          constants_key(gimple_location(call), callee));
    if (*known < 0) {
        *known = constants->rows.count;
        PUSH(arena, constants->rows, row);
    }
    for (int i = 0; i < MACHINE_ARGUMENTS; i++)
        if (constants->rows.at[*known].values[i] != row.values[i])
            constants->rows.at[*known].values[i] = -1;
}

} // namespace

ConstantArguments constant_arguments_find(Arena *arena)
{
    ConstantArguments constants = {};
    for_statements(cfun, [&](gimple *statement) {
        if (gcall *call = dyn_cast<gcall *>(statement))
            add_constants(arena, &constants, call);
    });
    return constants;
}

bool machine_import(Arena *arena, const EarlyUnit *unit, const ConstantArguments *constants,
                    MachineBody *body)
{
    *body = MachineBody{};
    body->symbol = symbol_name(current_function_decl);
    body->is_shared = linkage_of(current_function_decl) == LINK_COMDAT;
    int function = early_function_find(unit, arena, body->symbol);
    basic_block entry = ENTRY_BLOCK_PTR_FOR_FN(cfun), bb;
    if (function < 0 || !single_succ_p(entry) || single_succ(entry) == EXIT_BLOCK_PTR_FOR_FN(cfun))
        return false;

    VECTOR(basic_block) blocks = {};
    PUSH(arena, blocks, single_succ(entry));
    FOR_EACH_BB_FN (bb, cfun)
        if (bb != blocks.at[0])
            PUSH(arena, blocks, bb);
    read_edges(arena, body, blocks.at, blocks.count);

    Reader in = {};
    in.arena = arena;
    in.finder = site_finder_make(arena, unit, body, function);
    in.body = body;
    in.constants = constants;
    in.test_site = arena_ints(arena, last_basic_block_for_fn(cfun), -1);
    /* A jump may lie before the one that it continues. */
    for (int b = 0; b < blocks.count; b++)
        if (JUMP_P(BB_END(blocks.at[b])) && !single_succ_p(blocks.at[b]))
            in.test_site[blocks.at[b]->index] =
                site_at(&in.finder, INSN_LOCATION(BB_END(blocks.at[b])), STATEMENT_TEST, 0);
    for (in.block = 0; in.block < blocks.count; in.block++)
        read_block(&in, blocks.at[in.block]);
    return true;
}
