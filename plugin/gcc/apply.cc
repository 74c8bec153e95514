/* GCC's own predictor runs later, keeps the probabilities that it finds set, and derives the
 * counts. So a branch is left to GCC by leaving it unset. */
#include "gcc/apply.h"

extern "C" {
#include "estimate/hints.h"
}

bool deals_in_real_profiles()
{
    return flag_branch_probabilities || flag_auto_profile || profile_arc_flag;
}

static void apply_block(const RoutineProfile *routine, const Origin &origin, int block)
{
    profile_probability left = profile_probability::guessed_always();
    edge likeliest = nullptr;
    FOR_OUT (e, &routine->fn->cfg, block) {
        /* GCC would take 0 to mean never, and move the code away for good. */
        int parts = (int)__builtin_lround(routine->profile.probability[e] * REG_BR_PROB_BASE);
        edge way = origin.edges[e];
        way->probability = profile_probability::from_reg_br_prob_base(MAX(parts, 1)).guessed();
        if (!likeliest || way->probability > likeliest->probability)
            likeliest = way;
    }
    FOR_OUT (e, &routine->fn->cfg, block)
        if (origin.edges[e] != likeliest)
            left -= origin.edges[e]->probability;
    if (likeliest)
        likeliest->probability = left;
}

void apply_probabilities(const ProgramProfile *program, const Origin *origins)
{
    for (int r = 0; r < program->routines.count && !deals_in_real_profiles(); r++) {
        const RoutineProfile *routine = &program->routines.at[r];
        const Origin &origin = origins[routine->fn - program->code->units.at[0].functions.at];
        if (!opt_for_fn(origin.node->decl, optimize) ||
            !opt_for_fn(origin.node->decl, flag_guess_branch_prob))
            continue;
        Arena scratch = {};
        const bool *unhinted = branches_without_hints(&scratch, &program->analysis->functions[r]);
        for (int b = 0; b < routine->fn->cfg.node_count; b++)
            if (unhinted[b])
                apply_block(routine, origin, b);
        arena_free(&scratch);
    }
}
