#include "gcc/checks.h"

#include <internal-fn.h>
#include <tree-eh.h>

extern "C" {
#include "base/text.h"
}

namespace
{

constexpr int MOST_FEEDING = 3; /* statements in a row that prepare a check's argument */

bool is_check(gimple *statement)
{
    if (!is_gimple_call(statement) || !gimple_call_internal_p(statement))
        return false;
    tree result = gimple_call_lhs(statement);
    const char *name = internal_fn_name(gimple_call_internal_fn(statement));
    return result ? TREE_CODE(result) != SSA_NAME && text_equal(name, "DEFERRED_INIT")
                  : strstr(name, "SAN_") != nullptr;
}

bool feeds_checks(gimple *statement, int depth)
{
    tree result = gimple_get_lhs(statement);
    if (!result || TREE_CODE(result) != SSA_NAME || SSA_NAME_VAR(result) || has_zero_uses(result) ||
        gimple_has_side_effects(statement) || stmt_can_throw_internal(cfun, statement))
        return false;
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST(use, uses, result)
    {
        gimple *user = USE_STMT(use);
        if (!is_gimple_debug(user) && !is_check(user) &&
            !(depth > 1 && feeds_checks(user, depth - 1)))
            return false;
    }
    return true;
}

} // namespace

bool only_checks(gimple *statement)
{
    return is_check(statement) || (flag_sanitize && feeds_checks(statement, MOST_FEEDING));
}

tree_code checked_operation(const gcall *call)
{
    tree result = gimple_call_lhs(call);
    if (!result || TREE_CODE(result) != SSA_NAME)
        return ERROR_MARK;
    return gimple_call_internal_p(call, IFN_UBSAN_CHECK_ADD)   ? PLUS_EXPR
           : gimple_call_internal_p(call, IFN_UBSAN_CHECK_SUB) ? MINUS_EXPR
           : gimple_call_internal_p(call, IFN_UBSAN_CHECK_MUL) ? MULT_EXPR
                                                               : ERROR_MARK;
}

bool is_profiling_hook(const gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    return callee && (fndecl_built_in_p(callee, BUILT_IN_PROFILE_FUNC_ENTER) ||
                      fndecl_built_in_p(callee, BUILT_IN_PROFILE_FUNC_EXIT));
}
