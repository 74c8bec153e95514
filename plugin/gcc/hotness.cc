/* A cold function gets options of its own, as if it came from a unit built with -Os in a link with
 * -flto. The attributes that seem made for this do harm: GCC takes all that follows a call of a
 * `cold` function to be cold too, and inlines no function that has `optimize`. */
#include "gcc/hotness.h"

#include "gcc/apply.h"

#include <context.h>
#include <opts.h>
#include <tree-inline.h>

extern "C" {
#include "base/text.h"
#include "format/hotness.h"
}

namespace
{

/* No user can spell it. Clones inherit it, and -flto carries it to the link. */
const char COLD_MARK[] = "staticprof cold";

/* Fewer changed functions than this are ordinary edits, or the tests of `configure`. */
const int FEWEST_CHANGES_TO_WARN = 5;

bool is_users_choice(tree decl)
{
    for (const char *name : {"hot", "cold", "optimize", "always_inline", "flatten"})
        if (lookup_attribute(name, DECL_ATTRIBUTES(decl)))
            return true;
    return opts_for_fn(decl) != TREE_OPTIMIZATION(optimization_default_node);
}

/* GCC's limits are for code after its early optimisations, which shrink it: hence the margin. */
bool is_small_enough_to_inline(tree decl)
{
    int limit =
        DECL_DECLARED_INLINE_P(decl) ? param_max_inline_insns_single : param_max_inline_insns_auto;
    return !DECL_UNINLINABLE(decl) && estimate_num_insns_fn(decl, &eni_size_weights) <= 2 * limit;
}

/* GCC inlines little that is optimised for size into a function that is not. So what a faster
 * function might inline is warmed, and then what that might. With -flto any unit may be a caller.
 */
void warm_small_callees(Arena *arena, int count, const Origin *origins, Tier *tier)
{
    Map small_and_cold = {};
    Ints waiting = {};
    for (int f = 0; f < count; f++) {
        tree decl = origins[f].node->decl;
        if (tier[f] == TIER_COLD && is_small_enough_to_inline(decl)) {
            *map_slot(arena, &small_and_cold, nullptr, DECL_UID(decl)) = f;
            if (flag_generate_lto && TREE_PUBLIC(decl) && !DECL_DECLARED_INLINE_P(decl))
                tier[f] = TIER_WARM;
        }
        if (tier[f] != TIER_COLD)
            PUSH(arena, waiting, f);
    }
    while (waiting.count) {
        cgraph_node *caller = origins[waiting.at[--waiting.count]].node;
        for (cgraph_edge *call = caller->callees; call; call = call->next_callee) {
            tree callee = call->callee->function_symbol()->decl;
            int f = map_find(&small_and_cold, nullptr, DECL_UID(callee));
            if (f >= 0 && tier[f] == TIER_COLD) {
                tier[f] = TIER_WARM;
                PUSH(arena, waiting, f);
            }
        }
    }
}

/* What -Os changes, or for warm code the part of that which costs next to no instructions. An
 * option that the command line names keeps its value. */
tree options_for(Tier tier)
{
    gcc_options options = global_options, stated = global_options_set;
#define CHOOSE(option, value) options.x_##option = stated.x_##option ? options.x_##option : (value)
    CHOOSE(param_min_crossjump_insns, 1);
    CHOOSE(str_align_functions, "1");
    CHOOSE(str_align_jumps, "1");
    CHOOSE(str_align_labels, "1");
    if (tier == TIER_COLD) {
        options.x_optimize_size = 1;
        options.x_flag_reorder_blocks_and_partition = 0;
        CHOOSE(flag_reorder_functions, 1);
        CHOOSE(flag_ira_region, IRA_REGION_ONE);
        CHOOSE(flag_optimize_strlen, 0);
        CHOOSE(flag_tree_loop_vectorize, 0);
        CHOOSE(flag_tree_slp_vectorize, 0);
    }
#undef CHOOSE
    return build_optimization_node(&options, &stated);
}

void set_options(Arena *arena, int count, const Origin *origins, Tier *tier)
{
    for (int f = 0; f < count; f++)
        if (is_users_choice(origins[f].node->decl))
            tier[f] = TIER_HOT;
    warm_small_callees(arena, count, origins, tier);

    tree options[TIER_COUNT] = {};
    for (int f = 0; f < count; f++) {
        if (tier[f] == TIER_HOT)
            continue;
        tree decl = origins[f].node->decl;
        if (!options[tier[f]])
            options[tier[f]] = options_for(tier[f]);
        DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl) = options[tier[f]];
        if (tier[f] == TIER_COLD)
            DECL_ATTRIBUTES(decl) =
                tree_cons(get_identifier(COLD_MARK), NULL_TREE, DECL_ATTRIBUTES(decl));
    }
}

const pass_data grouping_description = {
    RTL_PASS, "*staticprof_grouping", OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0,
};

cgraph_node *grouped; /* the function that is being emitted, if it is cold */
node_frequency own_frequency;

/* GCC picks a function's section by its frequency, but also judges its callers by that. So it is
 * unlikely only while it is written out. */
struct GroupingPass : rtl_opt_pass {
    GroupingPass() : rtl_opt_pass(grouping_description, g)
    {
    }

    unsigned execute(function *fn) override
    {
        if (lookup_attribute(COLD_MARK, DECL_ATTRIBUTES(fn->decl))) {
            grouped = cgraph_node::get(fn->decl);
            own_frequency = grouped->frequency;
            grouped->frequency = NODE_FREQUENCY_UNLIKELY_EXECUTED;
        }
        return 0;
    }
};

void end_grouping(void *, void *)
{
    if (grouped)
        grouped->frequency = own_frequency;
    grouped = nullptr;
}

} // namespace

bool hotness_apply(Arena *arena, const Settings *settings, const Unit *unit, const Origin *origins,
                   Error *error)
{
    HotnessFile file;
    if (!hotness_read(arena, settings->hotness, &file, error))
        return false;
    if (settings->hotness_digest && !text_equal(settings->hotness_digest, file.digest))
        return FAIL(error,
                    "%s: the file has changed since these flags were printed; run 'staticprof "
                    "flags --hotness' again, and give the build its new flags",
                    settings->hotness);
    if (!optimize || optimize_size || optimize_debug || deals_in_real_profiles())
        return true;

    int count = unit->functions.count, changed;
    set_options(arena, count, origins, hotness_match(arena, file.functions, unit, &changed));
    /* Not a warning of GCC's, which -Werror would make a failure. */
    if (changed >= FEWEST_CHANGES_TO_WARN && 4 * changed >= count && !flag_compare_debug)
        fnotice(stderr,
                "staticprof: warning: %d of the %d functions in %s have changed since %s was "
                "written, and are left alone; export it from a build with the same source, "
                "compiler and flags\n",
                changed, count, unit->source, settings->hotness);
    return true;
}

void hotness_register_grouping(const char *plugin)
{
    register_pass_info position = {new GroupingPass, "*free_cfg", 1, PASS_POS_INSERT_AFTER};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
    register_callback(plugin, PLUGIN_ALL_PASSES_END, end_grouping, nullptr);
}
