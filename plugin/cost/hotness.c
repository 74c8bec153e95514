/* Ranks functions by how often their mean instruction runs, which is the time at stake for each
 * byte to be saved, and calls them cold from the bottom up. */
#include "cost/hotness.h"

#include "base/file.h"
#include "base/heap.h"
#include "base/text.h"
#include "ir/checksum.h"
#include "ir/statements.h"

/* Shares of the code. An estimate ranks functions far better than it apportions their work. */
#define DEFAULT_COLD_SHARE 0.4
#define HOT_SHARE 0.1
/* Counts can be trusted with that: by default, cold code does this share of the counted work. */
#define DEFAULT_COLD_WORK 0.01

const char *const tier_names[TIER_COUNT] = {"cold", "warm", "hot"};

static const char *source_of(const Unit *unit, const Function *fn)
{
    return fn->linkage == LINK_LOCAL ? path_base(unit->source) : "";
}

typedef struct {
    double size, work; /* in instructions of the IR, which inlining has not moved about */
} Amount;

static Amount amount_of(const RoutineProfile *routine)
{
    Amount amount = {.size = 1};
    for (int b = 0; b < routine->fn->cfg.node_count; b++) {
        int instructions = block_instructions(routine->fn, b);
        amount.size += instructions;
        amount.work += routine->invocations * routine->profile.block[b] * instructions;
    }
    return amount;
}

static void amount_add(Amount *sum, Amount more)
{
    sum->size += more.size;
    sum->work += more.work;
}

/* A function falls on the side of a boundary that its middle is on. */
static Tier tier_of(const ProgramProfile *program, int cold_percent, Amount own, Amount colder,
                    Amount total)
{
    double place = (colder.size + own.size / 2) / total.size;
    bool is_measured = program_is_measured(program);
    bool is_cold = cold_percent >= 0 ? place < cold_percent / 100.0
                   : is_measured     ? colder.work + own.work <= DEFAULT_COLD_WORK * total.work
                                     : place < DEFAULT_COLD_SHARE;
    bool is_hottest = colder.size + own.size == total.size;
    return is_cold ? TIER_COLD : place < 1 - HOT_SHARE && !is_hottest ? TIER_WARM : TIER_HOT;
}

RatedFunctions hotness_rate(Arena *arena, const ProgramProfile *program, Strings patterns,
                            int cold_percent)
{
    int count = program->routines.count;
    Amount *amounts = NEW(arena, Amount, count), total = {0}, colder = {0};
    double *heat = NEW(arena, double, count);
    for (int r = 0; r < count; r++) {
        amounts[r] = amount_of(&program->routines.at[r]);
        amount_add(&total, amounts[r]);
        heat[r] = amounts[r].work / amounts[r].size;
    }
    const int *order = rank_descending(arena, heat, count);
    Tier *tiers = NEW(arena, Tier, count);
    for (int i = count - 1; i >= 0; i--) {
        tiers[i] = tier_of(program, cold_percent, amounts[order[i]], colder, total);
        amount_add(&colder, amounts[order[i]]);
    }

    RatedFunctions rated = {0};
    for (int i = 0; i < count; i++) {
        const RoutineProfile *routine = &program->routines.at[order[i]];
        const Function *fn = routine->fn;
        /* What only unseen code calls has no estimate, which is not to say that it is cold. */
        bool is_unknown = routine->unreached == UNREACHED_ESCAPED && cold_percent < 100;
        if (!routine->stale && function_is_chosen(fn, patterns))
            PUSH(arena, rated,
                 (RatedFunction){is_unknown ? TIER_WARM : tiers[i], fn->symbol,
                                 source_of(&program->code->units.at[routine->unit], fn),
                                 fn->checksum, fn->hash});
    }
    return rated;
}

/* Of several entries that fit, as when one source is compiled twice, the hottest wins. */
Tier *hotness_match(Arena *arena, RatedFunctions rated, const Unit *unit, int *changed)
{
    int count = unit->functions.count;
    Map by_symbol = {0};
    for (int f = 0; f < count; f++)
        *map_slot(arena, &by_symbol, unit->functions.at[f].symbol, 0) = f;

    int *found = arena_ints(arena, count, -1);
    bool *is_named = NEW(arena, bool, count);
    for (const RatedFunction *entry = rated.at; entry < rated.at + rated.count; entry++) {
        int f = map_find(&by_symbol, entry->symbol, 0);
        const Function *fn = f < 0 ? NULL : &unit->functions.at[f];
        if (!fn || !text_equal(entry->source, source_of(unit, fn)))
            continue;
        is_named[f] = true;
        if (entry->checksum == fn->checksum && hashes_match(entry->hash, fn->hash) &&
            (int)entry->tier > found[f])
            found[f] = entry->tier;
    }

    Tier *tier = NEW(arena, Tier, count);
    *changed = 0;
    for (int f = 0; f < count; f++) {
        tier[f] = found[f] < 0 ? TIER_HOT : (Tier)found[f];
        *changed += is_named[f] && found[f] < 0;
    }
    return tier;
}
