/* Statements are numbered first, so that an operand can name one that is read later. */
#include "gcc/import.h"

#include "gcc/checks.h"
#include "gcc/names.h"
#include "gcc/operands.h"

#include <calls.h>
#include <gimple-predict.h>
#include <internal-fn.h>
#include <predict.h>
#include <tree-cfg.h>

extern "C" {
#include "ir/checksum.h"
}

namespace
{

struct Importer {
    NodeBuilder builder;
    Function fn;
    Origin *origin;
    int *block_number; /* by GCC's index */
    int *edge_to;      /* by GCC's index of a block: the edge to it from the current block */
    Strings raw_files, files;
    VECTOR(Case) cases;
    Ints operands; /* of the statement being read */
};

int hint_of(const gimple *statement)
{
    switch (gimple_predict_predictor(statement)) {
    case PRED_COLD_LABEL:
        return HINT_UNLIKELY;
    case PRED_HOT_LABEL:
        return HINT_LIKELY;
    case PRED_GOTO:
        return HINT_GOTO;
    case PRED_CONTINUE:
        return HINT_CONTINUE;
    case PRED_TREE_EARLY_RETURN:
        return HINT_EARLY_RETURN;
    default:
        return -1;
    }
}

bool is_kept(gimple *statement)
{
    switch (gimple_code(statement)) {
    case GIMPLE_DEBUG:
    case GIMPLE_NOP:
        return false;
    case GIMPLE_PHI:
        return !virtual_operand_p(gimple_phi_result(statement));
    case GIMPLE_LABEL: {
        tree label = gimple_label_label(as_a<glabel *>(statement));
        return DECL_NAME(label) && !DECL_ARTIFICIAL(label);
    }
    case GIMPLE_PREDICT:
        return hint_of(statement) >= 0;
    default:
        return !gimple_clobber_p(statement) && !only_checks(statement);
    }
}

tree result_of(gimple *statement)
{
    return is_a<gphi *>(statement) ? gimple_phi_result(statement) : gimple_get_lhs(statement);
}

void number_blocks(Importer *in)
{
    Arena *arena = in->builder.arena, *scratch = in->builder.scratch;
    VECTOR(basic_block) blocks = {};
    basic_block first = single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)), bb;
    PUSH(scratch, blocks, first);
    FOR_EACH_BB_FN (bb, cfun)
        if (bb != first)
            PUSH(scratch, blocks, bb);

    VECTOR(gimple *) statements = {};
    in->block_number = arena_ints(scratch, last_basic_block_for_fn(cfun), -1);
    in->fn.first_statement = NEW(arena, int, blocks.count + 1);
    for (int b = 0; b < blocks.count; b++) {
        in->block_number[blocks.at[b]->index] = b;
        for (gphi_iterator i = gsi_start_phis(blocks.at[b]); !gsi_end_p(i); gsi_next(&i))
            if (is_kept(i.phi()))
                PUSH(scratch, statements, i.phi());
        for (gimple_stmt_iterator i = gsi_start_bb(blocks.at[b]); !gsi_end_p(i); gsi_next(&i))
            if (is_kept(gsi_stmt(i)))
                PUSH(scratch, statements, gsi_stmt(i));
        in->fn.first_statement[b + 1] = statements.count;
    }
    in->fn.cfg.node_count = blocks.count;
    in->origin->blocks = COPY(arena, blocks.at, blocks.count);
    in->origin->statements = COPY(arena, statements.at, statements.count);

    in->builder.nodes.capacity = 2 * statements.count + 4;
    in->builder.nodes.at = NEW(scratch, Node, in->builder.nodes.capacity);
    in->builder.nodes.count = statements.count;
    in->builder.definitions = arena_ints(scratch, (int)num_ssa_names, -1);
    for (int i = 0; i < statements.count; i++) {
        tree result = result_of(statements.at[i]);
        if (result && TREE_CODE(result) == SSA_NAME)
            in->builder.definitions[SSA_NAME_VERSION(result)] = i;
    }
}

EdgeKind kind_of(edge e)
{
    gimple *last = gsi_stmt(gsi_last_nondebug_bb(e->src));
    enum gimple_code code = last ? gimple_code(last) : GIMPLE_NOP;
    if (e->flags & EDGE_EH)
        return KIND_EH;
    if (code == GIMPLE_COND)
        return e->flags & EDGE_TRUE_VALUE ? KIND_TRUE : KIND_FALSE;
    if (code == GIMPLE_GOTO)
        return KIND_COMPUTED;
    if (e->flags & EDGE_ABNORMAL)
        return KIND_ABNORMAL;
    if (e->flags & EDGE_FALLTHRU)
        return KIND_FALLTHROUGH;
    if (code == GIMPLE_SWITCH || code == GIMPLE_EH_DISPATCH)
        return KIND_CASE;
    return code == GIMPLE_ASM ? KIND_COMPUTED : KIND_FALLTHROUGH;
}

void read_edges(Importer *in)
{
    Arena *arena = in->builder.arena;
    int most = n_edges_for_fn(cfun), count = 0;
    Edge *ends = NEW(arena, Edge, most);
    in->fn.kinds = NEW(arena, uint8_t, most);
    in->origin->edges = NEW(arena, edge, most);
    for (int b = 0; b < in->fn.cfg.node_count; b++) {
        edge e;
        edge_iterator i;
        FOR_EACH_EDGE (e, i, in->origin->blocks[b]->succs) {
            if (e->dest == EXIT_BLOCK_PTR_FOR_FN(cfun))
                continue;
            ends[count] = Edge{b, in->block_number[e->dest->index]};
            in->fn.kinds[count] = kind_of(e);
            in->origin->edges[count++] = e;
        }
    }
    in->fn.cfg = graph_make(arena, in->fn.cfg.node_count, ends, count);
}

int file_number(Importer *in, const char *file)
{
    for (int i = in->raw_files.count - 1; i >= 0; i--)
        if (in->raw_files.at[i] == file || strcmp(in->raw_files.at[i], file) == 0)
            return i;
    if (in->files.count > UINT16_MAX)
        return 0;
    PUSH(in->builder.scratch, in->raw_files, file);
    PUSH(in->builder.arena, in->files, mapped_path(in->builder.arena, file));
    return in->files.count - 1;
}

void read_location(Importer *in, Node *node, location_t location)
{
    if (LOCATION_LOCUS(location) <= BUILTINS_LOCATION)
        return;
    expanded_location place = expand_location(location);
    if (place.file && place.line > 0) {
        node->file = file_number(in, place.file);
        node->line = place.line;
        node->column = MIN(place.column, UINT8_MAX);
    }
}

void read_macro(Node *node, location_t location)
{
    location = LOCATION_LOCUS(location);
    if (location <= BUILTINS_LOCATION)
        return;
    const line_map *map = linemap_lookup(line_table, location);
    if (linemap_macro_expansion_map_p(map))
        node->key = linemap_map_get_macro_name(linemap_check_macro(map));
    node->flags = in_system_header_at(location) ? NODE_SYSTEM : 0;
}

void add_operand(Importer *in, tree operand)
{
    PUSH(in->builder.scratch, in->operands, import_operand(&in->builder, operand));
}

Op op_of(tree_code code)
{
    // clang-format off
    switch (code) {
    CASE_CONVERT: case FLOAT_EXPR: case FIX_TRUNC_EXPR: return OP_CONVERT;
    case PAREN_EXPR: return OP_COPY;
    case PLUS_EXPR: case POINTER_PLUS_EXPR: return OP_ADD;
    case MINUS_EXPR: case POINTER_DIFF_EXPR: return OP_SUB;
    case MULT_EXPR: case MULT_HIGHPART_EXPR: case WIDEN_MULT_EXPR: return OP_MUL;
    case TRUNC_DIV_EXPR: case CEIL_DIV_EXPR: case FLOOR_DIV_EXPR: case ROUND_DIV_EXPR:
    case EXACT_DIV_EXPR: case RDIV_EXPR: return OP_DIV;
    case TRUNC_MOD_EXPR: case CEIL_MOD_EXPR: case FLOOR_MOD_EXPR: case ROUND_MOD_EXPR: return OP_REM;
    case BIT_AND_EXPR: return OP_AND;
    case BIT_IOR_EXPR: return OP_OR;
    case BIT_XOR_EXPR: return OP_XOR;
    case LSHIFT_EXPR: return OP_SHL;
    case RSHIFT_EXPR: return OP_SHR;
    case MIN_EXPR: return OP_MIN;
    case MAX_EXPR: return OP_MAX;
    case BIT_NOT_EXPR: return OP_NOT;
    case NEGATE_EXPR: return OP_NEGATE;
    case ABS_EXPR: case ABSU_EXPR: return OP_ABS;
    case EQ_EXPR: case UNEQ_EXPR: case UNORDERED_EXPR: return OP_EQ;
    case NE_EXPR: case LTGT_EXPR: case ORDERED_EXPR: return OP_NE;
    case LT_EXPR: case UNLT_EXPR: return OP_LT;
    case GE_EXPR: case UNGE_EXPR: return OP_GE;
    case GT_EXPR: case UNGT_EXPR: return OP_GT;
    case LE_EXPR: case UNLE_EXPR: return OP_LE;
    default: return OP_OTHER;
    }
    // clang-format on
}

void read_assignment(Importer *in, Node *node, gassign *statement)
{
    tree value = gimple_assign_rhs1(statement);
    if (TREE_CODE(gimple_assign_lhs(statement)) != SSA_NAME) {
        node->op = OP_STORE;
        add_operand(in, gimple_assign_lhs(statement));
        add_operand(in, value);
        return;
    }
    for (unsigned i = 1; i < gimple_num_ops(statement); i++)
        add_operand(in, gimple_op(statement, i));
    if (!gimple_assign_single_p(statement))
        node->op = op_of(gimple_assign_rhs_code(statement));
    else if (op_is_place(in->builder.nodes.at[in->operands.at[0]].op))
        node->op = OP_LOAD;
    else
        node->op = is_gimple_val(value) || TREE_CODE(value) == ADDR_EXPR ? OP_COPY : OP_OTHER;

    tree_code code = gimple_assign_rhs_code(statement);
    bool is_plain = code == MULT_EXPR || code == TRUNC_DIV_EXPR || code == EXACT_DIV_EXPR ||
                    code == RDIV_EXPR || code == TRUNC_MOD_EXPR;
    if ((op_info[node->op].fields & HAS_KEY) && !is_plain)
        node->key = get_tree_code_name(code);
}

int callee_flags(gcall *call)
{
    int ecf = gimple_call_flags(call);
    tree callee = gimple_call_fndecl(call);
    int flags = (ecf & ECF_NORETURN ? NODE_NORETURN : 0) | (ecf & ECF_MALLOC ? NODE_MALLOC : 0) |
                (ecf & (ECF_CONST | ECF_PURE) ? NODE_PURE : 0) |
                (ecf & ECF_RETURNS_TWICE ? NODE_RETURNS_TWICE : 0) |
                (ecf & ECF_NOTHROW ? NODE_NOTHROW : 0);
    if (!callee)
        return flags;
    return flags | (lookup_attribute("cold", DECL_ATTRIBUTES(callee)) ? NODE_COLD : 0) |
           (lookup_attribute("hot", DECL_ATTRIBUTES(callee)) ? NODE_HOT : 0) |
           (fndecl_built_in_p(callee) ? NODE_BUILTIN : 0) |
           (DECL_IN_SYSTEM_HEADER(callee) ? NODE_SYSTEM : 0);
}

void read_call(Importer *in, Node *node, gcall *call)
{
    tree callee = gimple_call_fndecl(call), result = gimple_call_lhs(call);
    built_in_function builtin = callee && fndecl_built_in_p(callee, BUILT_IN_NORMAL)
                                    ? DECL_FUNCTION_CODE(callee)
                                    : BUILT_IN_NONE;
    unsigned arguments = is_profiling_hook(call) ? 0 : gimple_call_num_args(call);
    if (builtin == BUILT_IN_UNREACHABLE) {
        node->op = OP_UNREACHABLE;
    } else if (arguments >= 2 &&
               (builtin == BUILT_IN_EXPECT || builtin == BUILT_IN_EXPECT_WITH_PROBABILITY ||
                gimple_call_internal_p(call, IFN_BUILTIN_EXPECT))) {
        node->op = OP_EXPECT;
    } else if (checked_operation(call) != ERROR_MARK) {
        node->op = op_of(checked_operation(call));
    } else if (gimple_call_internal_p(call)) {
        node->op = OP_OTHER;
        node->key = internal_fn_name(gimple_call_internal_fn(call));
    } else {
        node->op = OP_CALL;
        node->flags = callee_flags(call);
        if (!callee)
            node->key = signature_of(in->builder.arena, gimple_call_fntype(call));
        add_operand(in, gimple_call_fn(call));
    }
    for (unsigned i = 0; i < arguments; i++)
        add_operand(in, gimple_call_arg(call, i));
    if (result && TREE_CODE(result) != SSA_NAME && (op_info[node->op].fields & HAS_EXTRA)) {
        node->flags |= NODE_WRITES;
        node->extra = import_operand(&in->builder, result) + 1;
    }
}

void read_asm(Importer *in, Node *node, gasm *statement)
{
    node->op = gimple_asm_nlabels(statement) ? OP_GOTO : OP_OTHER;
    node->flags = node->op == OP_GOTO ? NODE_VOLATILE : 0;
    node->key = node->op == OP_OTHER ? "asm" : nullptr;
    for (unsigned i = 0; i < gimple_asm_ninputs(statement); i++)
        add_operand(in, TREE_VALUE(gimple_asm_input_op(statement, i)));
    for (unsigned i = 0; i < gimple_asm_noutputs(statement); i++)
        if (TREE_CODE(TREE_VALUE(gimple_asm_output_op(statement, i))) != SSA_NAME)
            node->flags |= NODE_WRITES;
}

void read_phi(Importer *in, Node *node, gphi *phi, int block)
{
    node->op = OP_PHI;
    if (block == 0)
        add_operand(
            in, gimple_phi_arg_def(phi, single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun))->dest_idx));
    FOR_IN (e, &in->fn.cfg, block)
        add_operand(in, gimple_phi_arg_def(phi, in->origin->edges[e]->dest_idx));
}

int by_edge(const void *a, const void *b)
{
    const Case *left = (const Case *)a, *right = (const Case *)b;
    return left->edge != right->edge ? left->edge - right->edge
                                     : (left->low > right->low) - (left->low < right->low);
}

void read_switch(Importer *in, Node *node, gswitch *statement, int block)
{
    node->op = OP_SWITCH;
    add_operand(in, gimple_switch_index(statement));
    FOR_OUT (e, &in->fn.cfg, block)
        in->edge_to[in->origin->edges[e]->dest->index] = e;

    int first = in->cases.count;
    node->number = in->edge_to[gimple_switch_default_bb(cfun, statement)->index];
    for (unsigned i = 1; i < gimple_switch_num_labels(statement); i++) {
        tree label = gimple_switch_label(statement, i);
        tree low = CASE_LOW(label), high = CASE_HIGH(label) ? CASE_HIGH(label) : low;
        int e = in->edge_to[gimple_switch_label_bb(cfun, statement, i)->index];
        PUSH(in->builder.arena, in->cases, Case{e, integer_value(low), integer_value(high)});
    }
    if (in->cases.count > first)
        qsort(in->cases.at + first, in->cases.count - first, sizeof(Case), by_edge);
}

void read_operation(Importer *in, Node *node, gimple *statement, int block)
{
    switch (gimple_code(statement)) {
    case GIMPLE_ASSIGN:
        return read_assignment(in, node, as_a<gassign *>(statement));
    case GIMPLE_CALL:
        return read_call(in, node, as_a<gcall *>(statement));
    case GIMPLE_PHI:
        return read_phi(in, node, as_a<gphi *>(statement), block);
    case GIMPLE_ASM:
        return read_asm(in, node, as_a<gasm *>(statement));
    case GIMPLE_SWITCH:
        read_macro(node, gimple_location(statement));
        return read_switch(in, node, as_a<gswitch *>(statement), block);
    case GIMPLE_COND:
        read_macro(node, gimple_location(statement));
        node->op = OP_IF;
        node->number = op_of(gimple_cond_code(statement));
        add_operand(in, gimple_cond_lhs(statement));
        return add_operand(in, gimple_cond_rhs(statement));
    case GIMPLE_GOTO:
        node->op = OP_GOTO;
        return add_operand(in, gimple_goto_dest(statement));
    case GIMPLE_RETURN:
        node->op = OP_RETURN;
        if (tree value = gimple_return_retval(as_a<greturn *>(statement)))
            add_operand(in, value);
        return;
    case GIMPLE_LABEL:
        node->op = OP_LABEL;
        node->name = source_name(gimple_label_label(as_a<glabel *>(statement)));
        return;
    case GIMPLE_PREDICT:
        node->op = OP_HINT;
        node->number = hint_of(statement);
        return;
    case GIMPLE_EH_DISPATCH:
        node->op = OP_CATCH;
        return;
    case GIMPLE_RESX:
        node->op = OP_RESUME;
        return;
    default:
        node->op = OP_OTHER;
        node->key = gimple_code_name[gimple_code(statement)];
    }
}

Node read_statement(Importer *in, gimple *statement, int block)
{
    Node node = {};
    in->operands.count = 0;
    read_operation(in, &node, statement, block);
    node.operand_count = in->operands.count;
    node.operands = COPY(in->builder.arena, in->operands.at, in->operands.count);
    read_location(in, &node, gimple_location(statement));

    tree result = result_of(statement);
    if (result && (op_info[node.op].fields & HAS_TYPE)) {
        set_type(&node, TREE_TYPE(result));
        tree variable = TREE_CODE(result) == SSA_NAME ? SSA_NAME_VAR(result) : NULL_TREE;
        if (variable && !DECL_ARTIFICIAL(variable))
            node.name = source_name(variable);
    }
    return node;
}

void read_parameters(Arena *arena, Function *fn, tree decl)
{
    fn->parameters = NEW(arena, Parameter, list_length(DECL_ARGUMENTS(decl)));
    for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter)) {
        Node typed = {};
        set_type(&typed, TREE_TYPE(parameter));
        fn->parameters[fn->parameter_count++] = Parameter{source_name(parameter),
                                                          typed.type,
                                                          typed.behaviour,
                                                          typed.bits,
                                                          type_size(TREE_TYPE(parameter)),
                                                          TYPE_RESTRICT(TREE_TYPE(parameter)) != 0};
    }
}

unsigned function_flags(tree decl)
{
    bool hidden =
        DECL_VISIBILITY(decl) == VISIBILITY_HIDDEN || DECL_VISIBILITY(decl) == VISIBILITY_INTERNAL;
    return (hidden ? FN_HIDDEN : 0) |
           (DECL_STATIC_CONSTRUCTOR(decl) || DECL_STATIC_DESTRUCTOR(decl) ? FN_CONSTRUCTOR : 0) |
           (lookup_attribute("cold", DECL_ATTRIBUTES(decl)) ? FN_COLD : 0) |
           (lookup_attribute("hot", DECL_ATTRIBUTES(decl)) ? FN_HOT : 0) |
           (DECL_DECLARED_INLINE_P(decl) ? FN_INLINE : 0) |
           (DECL_IN_SYSTEM_HEADER(decl) ? FN_SYSTEM : 0) |
           (DECL_ARTIFICIAL(decl) ? FN_ARTIFICIAL : 0) |
           (lookup_attribute("used", DECL_ATTRIBUTES(decl)) ? FN_KEPT : 0);
}

} // namespace

Function import_function(Arena *arena, cgraph_node *node, Origin *origin)
{
    Arena scratch = {};
    Importer in = {};
    in.builder.arena = arena;
    in.builder.scratch = &scratch;
    in.origin = origin;
    in.edge_to = NEW(&scratch, int, last_basic_block_for_fn(cfun));
    origin->node = node;

    Function &fn = in.fn;
    tree decl = node->decl;
    expanded_location place = expand_location(DECL_SOURCE_LOCATION(decl));
    file_number(&in, place.file ? place.file : main_input_filename);
    fn.line = place.line;
    fn.name = readable_name(arena, decl);
    fn.symbol = symbol_name(decl);
    fn.signature = signature_of(arena, TREE_TYPE(decl));
    fn.linkage = linkage_of(decl);
    fn.flags = function_flags(decl);
    read_parameters(arena, &fn, decl);

    number_blocks(&in);
    read_edges(&in);
    for (int b = 0; b < fn.cfg.node_count; b++) {
        for (int i = fn.first_statement[b]; i < fn.first_statement[b + 1]; i++) {
            Node statement = read_statement(&in, origin->statements[i], b);
            in.builder.nodes.at[i] = statement;
        }
    }

    fn.nodes = COPY(arena, in.builder.nodes.at, in.builder.nodes.count);
    fn.node_count = in.builder.nodes.count;
    fn.files = in.files.at;
    fn.file_count = in.files.count;
    fn.cases = in.cases.at;
    fn.case_count = in.cases.count;
    function_index(arena, &fn);
    fn.checksum = function_checksum(&fn);
    fn.hash = function_hash(&fn);
    arena_free(&scratch);
    return fn;
}
